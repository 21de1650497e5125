import type { Files, PermissionRule } from "@covey/contracts";
import { looseName, parseRule } from "@covey/internal";
import { type Anchors, type PathPattern, pathPattern } from "./path-pattern.js";
import { looksAbsolute, type Readings, readingsOf } from "./readings.js";
import { commandRestriction, type TextPattern, textPattern } from "./text-pattern.js";
import { scopeKindOf } from "./tool-names.js";

/** The acts that a rule speaks of, whichever tool does them. */
type Scope =
  | { kind: "read" | "write"; pattern: PathPattern }
  | { kind: "command" | "fetch"; pattern: TextPattern }
  | { kind: "agent" | "skill" | "workflow"; patterns: readonly TextPattern[] };

export interface CompiledRule {
  text: string;
  source: string;
  /** A deny or ask rule. Where a match is in doubt, it matches and an allow rule does not. */
  restricts: boolean;
  tool: string;
  /** Whether it covers every call of its tool. */
  whole: boolean;
  scope?: Scope;
}

/** In settings these names alone stand for a whole kind of act. In a profile, a name is just that tool. */
const EVERYTHING: ReadonlyMap<string, string> = new Map([
  ["Read", "//**"],
  ["Edit", "//**"],
  ["Bash", "*"],
  ["WebFetch", "domain:*"],
]);

/** One for an approval. A restriction gives one for each thing that it may mean. */
export function compileRule(
  { behavior, rule: text, source, base }: PermissionRule,
  folders: Omit<Anchors, "base">,
  origin: "settings" | "profile",
): CompiledRule[] {
  const { tool, specifier } = parseRule(text);
  const restricts = behavior !== "allow";
  const kind = scopeKindOf(tool);
  const { others, doubts = [], fault }: Readings = restricts ? readingsOf(text) : { others: [] };
  // A restriction that means nothing to Covey must not fail open. One that begins with ! only tries to make an exception.
  const whole = specifier === undefined || (fault !== undefined && !specifier.startsWith("!"));
  const rule = { text, source, restricts, tool, whole };
  const written = whole
    ? [origin === "settings" || fault ? EVERYTHING.get(tool) : undefined]
    : [specifier, ...others, ...doubts];
  const isPath = kind === "read" || kind === "write";
  // Few know that one slash starts at the settings' folder, so `/etc/passwd` is taken both ways.
  const specifiers = written.flatMap((each) =>
    restricts && isPath && looksAbsolute(each ?? "", [base, folders.userHome]) ? [each, `/${each}`] : [each],
  );
  return specifiers.map((each) =>
    kind && each ? { ...rule, scope: scopeOf(kind, each, { ...folders, base }, restricts) } : rule,
  );
}

/** Lets a path rule follow the symlinks in its own text. One in the project could lead anywhere, so it widens no approval. */
export async function followLinks(rule: CompiledRule, files: Files): Promise<CompiledRule> {
  const { scope } = rule;
  if (scope?.kind !== "read" && scope?.kind !== "write") return rule;
  const { pattern } = scope;
  if (!rule.restricts && !pattern.absolute) return rule;
  const real = await Promise.all(pattern.roots.map((root) => files.realPath(root).catch(() => root)));
  return { ...rule, scope: { ...scope, pattern: { ...pattern, roots: [...new Set([...pattern.roots, ...real])] } } };
}

function scopeOf(kind: Scope["kind"], specifier: string, anchors: Anchors, restricts: boolean): Scope {
  switch (kind) {
    case "read":
    case "write":
      return { kind, pattern: pathPattern(specifier, anchors, restricts) };
    case "command":
      return { kind, pattern: restricts ? commandRestriction(specifier) : textPattern(specifier) };
    case "fetch":
      return { kind, pattern: textPattern(hostOf(specifier)) };
    case "agent":
    case "skill":
    case "workflow":
      return { kind, patterns: specifier.split(",").flatMap(namePatterns) };
  }
}

/** `review *` and `review:*` are the skill with any arguments; the second is also all of the plugin `review`. */
function namePatterns(name: string): TextPattern[] {
  const withoutArguments = textPattern(looseName(name.trim().replace(/[ :]\*$/, "")));
  return name.trim().endsWith(":*") ? [withoutArguments, textPattern(`${looseName(name)}*`)] : [withoutArguments];
}

function hostOf(specifier: string): string {
  const [, host = "", port = ""] = /^domain:\s*(.*?)\.?(:\d+)?$/i.exec(specifier) ?? [];
  const url = `http://${host}`;
  return (!host.includes("*") && URL.canParse(url) ? new URL(url).hostname : host.toLowerCase()) + port;
}

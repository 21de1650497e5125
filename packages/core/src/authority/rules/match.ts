import { looseName } from "@covey/internal";
import { type Act, type Call, type CommandAct, type FileAct, isFileAct, type ToolFacts } from "../acts.js";
import type { CompiledRule } from "./compile.js";
import { matchesPath, type PathPattern } from "./path-pattern.js";
import type { TextPattern } from "./text-pattern.js";
import { mayNameTool, namesTool } from "./tool-names.js";

/** The first rule that covers this act of the call. */
export function findRule(rules: readonly CompiledRule[], act: Act, call: Call): CompiledRule | undefined {
  return rules.find((rule) => coversCall(rule, call) || coversAct(rule, act, call.tool));
}

/** The first restriction that may turn out to cover an act of which a part is known only when it runs. */
export function findPossibleRule(rules: readonly CompiledRule[], act: Act): CompiledRule | undefined {
  if (act.kind === "unknown") {
    const kinds = act.of === "command" ? ["command", "read", "write"] : [act.of];
    return rules.find(({ scope }) => scope && kinds.includes(scope.kind));
  }
  if (act.kind !== "command" || act.knownStart === undefined) return undefined;
  const start = act.knownStart;
  return rules.find(({ scope }) => scope?.kind === "command" && scope.pattern.couldMatch(start));
}

/** Whether an allow rule spells out this very line, so that whoever wrote it has seen all that it does. */
export function spellsOut({ scope }: CompiledRule, { shell }: Call): boolean {
  return scope?.kind === "command" && scope.pattern.exact && scope.pattern.head === shell?.line;
}

/** The path patterns among these rules that bind a tool's reads, or its writes. */
export function pathPatterns(rules: readonly CompiledRule[], kind: FileAct["kind"], tool: ToolFacts): PathPattern[] {
  return rules.flatMap((rule) => (rule.scope?.kind === kind && reaches(rule, tool) ? [rule.scope.pattern] : []));
}

function coversCall(rule: CompiledRule, call: Call): boolean {
  if (rule.whole && (rule.restricts ? mayNameTool : namesTool)(rule.tool, call.tool)) return true;
  if (!call.shell || rule.scope?.kind !== "command") return false;
  return rule.restricts ? rule.scope.pattern.matches(call.shell.line) : spellsOut(rule, call);
}

function coversAct(rule: CompiledRule, act: Act, tool: ToolFacts): boolean {
  const { scope, restricts } = rule;
  if (!scope) return act.kind === "write" && act.via === "output" && (rule.tool === "Write" || rule.tool === "Edit");
  switch (scope.kind) {
    case "read":
    case "write":
      return (
        isFileAct(act) && act.kind === scope.kind && reaches(rule, tool) && coversFile(scope.pattern, act, restricts)
      );
    case "command":
      return act.kind === "command" && (restricts ? forbids : permits)(scope.pattern, act);
    case "fetch":
      return act.kind === "fetch" && [act.host, `${act.host}:${act.port}`].some(scope.pattern.matches);
    case "agent":
    case "skill": {
      const names = act.kind === scope.kind ? [act.name, ...act.aliases].map(looseName) : [];
      return scope.patterns.some((pattern) => names.some(pattern.matches));
    }
    case "workflow":
      if (act.kind !== "workflow" || !(act.saved || restricts)) return false;
      return scope.patterns.some((pattern) => pattern.matches(looseName(act.name)));
  }
}

/** `Read(x)` binds every reader; `Grep(x)` and `Glob(x)` only their own tool. */
function reaches(rule: CompiledRule, tool: ToolFacts): boolean {
  return (rule.tool !== "Grep" && rule.tool !== "Glob") || rule.tool === tool.name;
}

function coversFile(pattern: PathPattern, { path, original, named }: FileAct, restricts: boolean): boolean {
  if (matchesPath(pattern, path) || (original !== undefined && matchesPath(pattern, original))) return true;
  return restricts && named !== undefined && matchesPath(pattern, named);
}

function forbids(pattern: TextPattern, { text, typed, synonyms, prefix, inner }: CommandAct): boolean {
  // After just any program, `git push` is a command, but `rm` may be a subcommand, as in `docker rm`.
  const started = inner && (inner.likely || /\S \S/.test(pattern.head)) ? inner.texts : [];
  return [text, typed, prefix.text + text, ...synonyms, ...started].some(pattern.matches);
}

function permits(pattern: TextPattern, { text, typed, prefix }: CommandAct): boolean {
  if (!prefix.matters && (pattern.matches(text) || pattern.matches(typed))) return true;
  // A rule must name the inner program too: otherwise `Bash(env:*)` would be the whole shell.
  const namesProgram = prefix.text !== "" && pattern.head.length > prefix.text.length;
  return namesProgram && (pattern.matches(prefix.text + text) || pattern.matches(prefix.text + typed));
}

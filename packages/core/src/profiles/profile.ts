import { basename } from "node:path";
import {
  type Diagnostic,
  messageOf,
  PERMISSION_MODES,
  type PermissionMode,
  type Profile,
  REASONING_LEVELS,
  type Source,
} from "@covey/contracts";
import { isRecord, normalizeGlobs, runBy } from "@covey/internal";
import { readDocument } from "./document.js";
import { isRestriction, restrictionResembling } from "./field-names.js";
import { FieldReader, fieldsOf } from "./field-reader.js";
import { readHooks } from "./hooks.js";
import { findLostRestriction } from "./lost-restrictions.js";
import { readModelSettings } from "./model-settings.js";
import { applyPermissions, readToolSwitches, type ToolLimits } from "./opencode.js";
import { defined, fullName, intendedName, type Origin } from "./origin.js";
import { deniedRules, grantedRules } from "./tool-rules.js";

export interface ParsedProfile {
  /** Absent if there is an error, or if the file is a README. */
  profile?: Profile;
  /** The name of a skipped file that may hold a restriction. No other profile should answer to it. */
  heldName?: string;
  diagnostics: Diagnostic[];
}

/** Reads a Markdown profile. It never throws, and never runs what it reads. */
export async function parseProfile(text: string, origin: Origin): Promise<ParsedProfile> {
  const { path } = origin;
  const document = await readDocument(text);
  const isReadme = /^readme\b/i.test(basename(path));
  if (isReadme && !(document && "fields" in document && document.fields.some((field) => field.name === "name"))) {
    return { diagnostics: [] };
  }
  if (document === undefined) {
    const message = "Skipped: it has no frontmatter. Start it with name and description between two lines of ---.";
    return { diagnostics: [{ path, line: 1, severity: "warning", message }] };
  }
  if ("problem" in document) {
    const diagnostic: Diagnostic = { path, line: document.line, severity: "error", message: document.problem };
    return { ...skipped([diagnostic]), heldName: intendedName(text, origin) };
  }
  const reader = new FieldReader(document.fields, path);
  const lost = findLostRestriction(document);
  if (lost) reader.report("error", lost.problem, lost.line);
  const parsed = assemble(reader, document.body, origin);
  if (parsed.profile || !(lost || document.fields.some(({ name }) => isRestriction(name)))) return parsed;
  return { ...parsed, heldName: reader.text("name") ?? intendedName(text, origin) };
}

/** Reads a profile given as an object with the same fields and a `prompt`, as in `--agents`. */
export function readProfile(definition: Record<string, unknown>, origin: Origin): ParsedProfile {
  const fields = fieldsOf(definition);
  const reader = new FieldReader(fields, origin.path);
  for (const { key, name } of fields) {
    const meant = key === name ? restrictionResembling(key) : undefined;
    if (meant && !reader.has(meant) && key !== "allowedTools")
      reader.report("error", `${key} looks like the restriction ${meant}. Correct it.`);
  }
  return assemble(reader, "", origin);
}

function skipped(diagnostics: Diagnostic[]): ParsedProfile {
  return {
    diagnostics: diagnostics.map((diagnostic) =>
      diagnostic.severity === "error" ? { ...diagnostic, message: `Skipped: ${diagnostic.message}` } : diagnostic,
    ),
  };
}

function assemble(reader: FieldReader, body: string, origin: Origin): ParsedProfile {
  const { tools, disallowedTools } = readToolLimits(reader, origin);
  const omitsInstructions = reader.flag("omitClaudeMd");
  const prompt = body.trim() || (reader.text("prompt") ?? "");
  const instructions = readInstructions(reader, prompt);
  const { pluginRoot } = origin;
  const profile = defined<Profile>({
    name: fullName(reader, reader.text("name") ?? origin.fallbackName ?? openCodeName(origin.path), origin),
    description: readDescription(reader),
    prompt: pluginRoot ? prompt.replace(/\$\{(CLAUDE|COVEY)_PLUGIN_ROOT\}/g, () => pluginRoot) : prompt,
    instructions,
    tools,
    childTools: readChildTools(reader, origin),
    disallowedTools: disallowedTools.length > 0 ? disallowedTools : undefined,
    model: readModel(reader),
    thoughtLevel: reader.choice("thoughtLevel", REASONING_LEVELS),
    ...readModelSettings(reader),
    skills: reader.names("skills"),
    mcpServers: reader.names("mcpServers"),
    permissionMode: readMode(reader, origin.source),
    readOnly: reader.flag("readOnly"),
    sandboxed: reader.flag("sandboxed"),
    check: reader.text("check"),
    writes: readWrites(reader),
    hooks: readHooks(reader, origin),
    memory: reader.choice("memory", ["user", "project", "local"]),
    isolation: readIsolation(reader, origin),
    driver: reader.text("driver"),
    outputSchema: readSchema(reader),
    maxTurns: reader.positive(reader.has("maxTurns") ? "maxTurns" : "steps", "integer"),
    maxBudgetUsd: reader.positive("maxBudgetUsd", "number"),
    background: reader.flag("background"),
    color: readColor(reader),
    injectAgentsMd: reader.flag("injectAgentsMd") ?? (omitsInstructions === undefined ? undefined : !omitsInstructions),
    aliases: [],
    source: origin.source,
    path: origin.path,
    enabled: reader.flag("disable") !== true,
  });
  if (instructions !== undefined) {
    if (profile.injectAgentsMd)
      reader.warn("injectAgentsMd", "injectAgentsMd is not used, since instructions is the whole prompt.");
    profile.injectAgentsMd = false;
  }
  readProgram(reader, profile);
  if (profile.name === "fork")
    reader.report("error", "The name fork is reserved. Choose another.", reader.lineOf("name"));
  if (reader.text("kind") === "remote")
    reader.report("error", "Gemini CLI's remote agents are not supported.", reader.lineOf("kind"));
  return reader.failed ? skipped(reader.diagnostics) : { profile, diagnostics: reader.diagnostics };
}

function readProgram(reader: FieldReader, profile: Profile): void {
  const program = reader.text("program");
  if (program === undefined) return;
  if (reader.has("driver")) reader.report("error", "driver cannot be set beside program.", reader.lineOf("driver"));
  const isInPlace = reader.has("isolation") && profile.isolation === undefined;
  if (profile.isolation === "remote" || (isInPlace && !profile.readOnly))
    reader.reject("isolation", "must be worktree for a program, unless the profile is readOnly");
  Object.assign(profile, runBy(program, profile));
}

function openCodeName(path: string): string | undefined {
  return /[\\/]\.?opencode[\\/]agents?[\\/]/.test(path) ? basename(path).replace(/\.(md|markdown)$/i, "") : undefined;
}

function readDescription(reader: FieldReader): string {
  const description = reader.text("description");
  if (!description)
    reader.report(
      "error",
      "description is missing. Add one that says when to use this agent.",
      reader.lineOf("description") ?? 1,
    );
  return description?.replace(/\\{1,2}n/g, "\n") ?? "";
}

function readInstructions(reader: FieldReader, prompt: string): string | undefined {
  if (!reader.has("instructions")) return undefined;
  if (!prompt) return reader.text("instructions");
  reader.warn("instructions", "instructions is not used, since it would replace the prompt. Keep one of them.");
  return undefined;
}

function readChildTools(reader: FieldReader, origin: Origin): string[] | undefined {
  const value = reader.value("childTools");
  if (value === undefined || (Array.isArray(value) && value.length === 0)) return undefined;
  return grantedRules(reader, "childTools", value, origin) ?? ["*"];
}

function readToolLimits(reader: FieldReader, origin: Origin): ToolLimits {
  if (reader.has("tools") && reader.has("allowedTools"))
    reader.reject("allowedTools", "repeats tools. Keep one of them");
  const field = reader.has("tools") ? "tools" : "allowedTools";
  const value = reader.value(field);
  if (Array.isArray(value) && value.length === 0) {
    reader.report(
      "info",
      `An empty ${field} inherits every tool. For no tools, write ${field}: none.`,
      reader.lineOf(field),
    );
  }
  const limits = isRecord(value)
    ? readToolSwitches(reader, value)
    : { tools: grantedRules(reader, field, value, origin), disallowedTools: [] };
  const disallowedTools = [...new Set([...limits.disallowedTools, ...deniedRules(reader, origin)])];
  return applyPermissions(reader, { tools: limits.tools, disallowedTools });
}

/** A display name, such as `Claude Sonnet 4.5 (copilot)`, becomes the model's id. Of a list, the first counts. */
function readModel(reader: FieldReader): string | undefined {
  const value = reader.value("model");
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (first === undefined) return undefined;
  if (typeof first !== "string") return reader.reject("model", "must be a name, such as provider/model");
  if (/[/:$]/.test(first)) return first.trim();
  const id = first.replace(/\([^()]*\)$/, "").trim();
  if (!/\s/.test(id) && !/^(claude|gpt|inherit$|main$|sonnet$|opus$|haiku$|fable$)/i.test(id)) return id;
  const dashed = id
    .toLowerCase()
    .replace(/\s+/g, "-")
    .replace(/^(?=(sonnet|opus|haiku|fable)-\d)/, "claude-");
  return dashed.startsWith("claude-") ? dashed.replaceAll(".", "-") : dashed;
}

function readMode(reader: FieldReader, source: Source): PermissionMode | undefined {
  const drop = (why: string): undefined => void reader.warn("permissionMode", `permissionMode is dropped: ${why}.`);
  if (!reader.has("permissionMode")) return undefined;
  if (source === "project") return drop("a project's profile cannot set it. To forbid changes, use readOnly: true");
  const mode = reader.choice("permissionMode", [...PERMISSION_MODES, "dontAsk", "delegate"]);
  if (mode === undefined || mode === "plan") return mode;
  if (source === "plugin") return drop("a plugin's profile may only set plan");
  if (mode === "dontAsk" || mode === "delegate") return drop(`Covey has no ${mode} mode, so the session's applies`);
  return mode === "bypassPermissions" ? drop("no profile may set bypassPermissions. Use acceptEdits or auto") : mode;
}

function readIsolation(reader: FieldReader, { isolations = [] }: Origin): Profile["isolation"] {
  const added = isolations === "any" ? (/^[\w-]+$/.exec(String(reader.value("isolation"))) ?? []) : isolations;
  const isolation = reader.choice("isolation", ["worktree", "remote", "none", ...added]);
  return isolation === "none" ? undefined : (isolation as Profile["isolation"]);
}

/** A list, or globs separated by commas. `none` and an empty list allow no change. */
function readWrites(reader: FieldReader): string[] | undefined {
  if (!reader.has("writes")) return undefined;
  const value = reader.value("writes");
  if (value === undefined)
    return reader.failed ? undefined : reader.reject("writes", "is empty. List globs, or write none");
  if (value === "none") return [];
  const globs: unknown = typeof value === "string" ? value.split(/,(?![^{}]*\})/) : value;
  if (!Array.isArray(globs) || !globs.every((glob) => typeof glob === "string"))
    return reader.reject("writes", "must be a list of globs, such as [src/**, README.md]");
  try {
    normalizeGlobs(globs, "/");
  } catch (error) {
    return void reader.report("error", messageOf(error), reader.lineOf("writes"));
  }
  return globs.map((glob) => glob.trim());
}

function readSchema(reader: FieldReader): Record<string, unknown> | undefined {
  const value = reader.value("outputSchema");
  return value === undefined || isRecord(value) ? value : reader.reject("outputSchema", "must be a JSON Schema object");
}

function readColor(reader: FieldReader): string | undefined {
  const color = reader.text("color")?.toLowerCase();
  if (color === undefined || /^([a-z][a-z -]{1,23}|#[\da-f]{3}|#[\da-f]{6})$/.test(color)) return color;
  return reader.reject("color", "must be a word such as blue, or a hex colour");
}

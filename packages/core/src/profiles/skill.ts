import { type Diagnostic, REASONING_LEVELS, type Skill } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { type Field, readDocument } from "./document.js";
import { FieldReader } from "./field-reader.js";
import { readHooks } from "./hooks.js";
import { defined, fullName, type Origin } from "./origin.js";
import { readTomlCommand } from "./toml-command.js";
import { grantedRules } from "./tool-rules.js";

export interface ParsedSkill {
  skill?: Skill;
  diagnostics: Diagnostic[];
}

/** Reads a `SKILL.md`, or a slash command in Markdown or TOML. With no description, the first line serves as one. */
export async function parseSkill(text: string, origin: Origin): Promise<ParsedSkill> {
  const { path, source, pluginRoot } = origin;
  const document = (await (/\.toml$/i.test(path) ? readTomlCommand(text) : readDocument(text))) ?? {
    fields: [],
    body: text,
  };
  if ("problem" in document) {
    return { diagnostics: [{ path, line: document.line, severity: "error", message: `Skipped: ${document.problem}` }] };
  }
  const reader = new FieldReader(document.fields, path);
  const body = document.body.trim();
  const description = [reader.text("description") ?? firstLine(body), reader.text("whenToUse")]
    .filter(Boolean)
    .join(" ");
  const hidden = reader.flag("disableModelInvocation");
  const skill = defined<Skill>({
    name: fullName(reader, callableName(reader.text("name"), origin.fallbackName), origin),
    description,
    body,
    argumentHint: reader.text("argumentHint"),
    allowedTools: readApprovals(document.fields, origin, reader),
    modelInvocable: hidden === undefined ? undefined : !hidden,
    userInvocable: reader.flag("userInvocable"),
    context: reader.text("context")?.toLowerCase() === "fork" || reader.flag("subtask") ? "fork" : undefined,
    agent: reader.text("agent"),
    rootOnly: reader.flag("rootOnly"),
    model: readModel(reader),
    arguments: readArguments(reader),
    hooks: readHooks(reader, origin),
    aliases: [],
    source,
    path,
    pluginRoot,
  });
  if (reader.has("disallowedTools"))
    reader.warn("disallowedTools", "A skill's disallowed-tools has no effect. Use a deny rule, or a PreToolUse hook.");
  if (description === "") reader.report("error", "Skipped: the file is empty.", 1);
  return { ...(reader.failed ? {} : { skill }), diagnostics: reader.diagnostics };
}

/** `effort` is the model's reasoning level. */
function readModel(reader: FieldReader): string | undefined {
  const model = reader.text("model");
  const level = reader.choice("thoughtLevel", REASONING_LEVELS);
  if (level && !model?.includes("$")) return `${model ?? "inherit"}$${level}`;
  return model?.toLowerCase() === "inherit" ? undefined : model;
}

/** Names, or maps with a `name`. A place is kept for one that cannot be a placeholder, so that the rest do not shift. */
function readArguments(reader: FieldReader): string[] | undefined {
  const value = reader.value("arguments");
  if (value === undefined) return undefined;
  const items = Array.isArray(value) ? value : isRecord(value) ? Object.keys(value) : String(value).split(/[\s,]+/);
  const names = items
    .map((item) =>
      String(isRecord(item) ? item.name : item)
        .trim()
        .replace(/^\$/, ""),
    )
    .filter(Boolean);
  const odd = names.find((name) => !/^[a-z_][\w-]*$/i.test(name));
  if (odd) reader.warn("arguments", `${JSON.stringify(odd)} cannot name an argument. Use letters, digits, _ and -.`);
  return names.length > 0 ? names : undefined;
}

/** A name with spaces is a title, and could not be typed after a slash. */
function callableName(stated: string | undefined, fallback: string | undefined): string | undefined {
  return stated !== undefined && !/\s/.test(stated) ? stated : (fallback ?? stated)?.replace(/\s+/g, "-");
}

function firstLine(body: string): string {
  return (body.split("\n", 1)[0] ?? "").replace(/^#+\s*/, "").slice(0, 200);
}

/** `allowed-tools` approves and does not restrict, so a list that cannot be read only means that its calls ask. */
function readApprovals(fields: readonly Field[], origin: Origin, reader: FieldReader): string[] | undefined {
  const own = new FieldReader(fields.filter((field) => field.name === "allowedTools").slice(0, 1), origin.path);
  // Unknown names stay, so that what a project's skill asks for does not vary with the plugins that are loaded.
  const rules = grantedRules(own, "allowedTools", own.value("allowedTools"), { keepsUnknownTools: true });
  for (const { message, line } of own.diagnostics) reader.report("warning", message, line);
  return own.failed || rules?.length === 0 ? undefined : rules;
}

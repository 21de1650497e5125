import { statSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, messageOf } from "@covey/contracts";
import { isRecord, isWithin } from "@covey/internal";
import { locateInside } from "../files/containment.js";
import { type JsonObject, readJsonObject, readTextFile, textIn } from "../files/json-file.js";

/** Hooks by event, or MCP servers by name: without the `hooks` or `mcpServers` wrapper, and not yet checked. */
export interface JsonPart {
  /** Its own file, or the manifest if it is written there. */
  path: string;
  value: JsonObject;
}

export interface PluginParts {
  /** Each is a file, or a folder to search. None lies inside another of its list. */
  agents: string[];
  skills: string[];
  commands: string[];
  workflows?: string[];
  /** Commands that the manifest names itself; `text` is as a command's file would be. */
  inlineCommands: { name: string; path: string; text: string }[];
  hooks: JsonPart[];
  mcpServers: JsonPart[];
  /** The code entry. */
  main?: string;
}

interface Reading {
  root: string;
  manifest: JsonObject;
  manifestPath: string;
  diagnostics: Diagnostic[];
  absentPart: Diagnostic["severity"];
}

const ROOT_VARIABLE = /^\$\{(?:CLAUDE|COVEY|ZCODE)_PLUGIN_ROOT\}/;

export async function readParts(reading: Reading): Promise<PluginParts> {
  const { commands } = reading.manifest;
  return {
    agents: listedOrUsual(reading, "agents"),
    skills: skillPaths(reading),
    commands: isRecord(commands) ? [] : listedOrUsual(reading, "commands"),
    inlineCommands: isRecord(commands) ? inlineCommands(reading, commands) : [],
    workflows: listedOrUsual(reading, "workflows"),
    hooks: await jsonParts(reading, "hooks", "hooks/hooks.json"),
    mcpServers: await jsonParts(reading, "mcpServers", ".mcp.json"),
    main: codeEntry(reading),
  };
}

function listedOrUsual(reading: Reading, field: string): string[] {
  return reading.manifest[field] == null ? usualPath(reading, field) : outermost(listedPaths(reading, field));
}

/**
 * Listed skills are loaded as well as `skills/`. If any listed one is inside `skills/`, only the listed ones are, since
 * several plugins may share that folder.
 */
function skillPaths(reading: Reading): string[] {
  const listed = listedPaths(reading, "skills");
  const picks = listed.some((path) => isWithin(path, join(reading.root, "skills")));
  const paths = outermost([...(picks ? [] : usualPath(reading, "skills")), ...listed]);
  return paths.length > 0 ? paths : usualPath(reading, "SKILL.md");
}

function inlineCommands(reading: Reading, commands: JsonObject): PluginParts["inlineCommands"] {
  return Object.entries(commands).flatMap(([name, command]) => {
    const { source, content, description, argumentHint } = isRecord(command) ? command : { source: command };
    if (typeof content === "string") {
      const fields = Object.entries({ description: textIn(description), "argument-hint": textIn(argumentHint) });
      const lines = fields.flatMap(([key, value]) => (value ? [`${key}: ${JSON.stringify(value)}\n`] : []));
      const text = lines.length > 0 && !content.startsWith("---") ? `---\n${lines.join("")}---\n${content}` : content;
      return [{ name, path: reading.manifestPath, text }];
    }
    return declaredPath(reading, `commands.${name}`, source).flatMap((path) => {
      try {
        return [{ name, path, text: readTextFile(path) ?? "" }];
      } catch (error) {
        return report(reading, messageOf(error), path);
      }
    });
  });
}

async function jsonParts(reading: Reading, field: string, usual: string): Promise<JsonPart[]> {
  const items = itemsOf(reading.manifest[field]);
  const listed = items.flatMap((item) => (isRecord(item) ? [] : declaredPath(reading, field, item)));
  const parts: JsonPart[] = [];
  for (const path of new Set([...usualPath(reading, usual), ...listed])) {
    try {
      parts.push({ path, value: (await readJsonObject(path)) ?? {} });
    } catch (error) {
      report(reading, `${messageOf(error)} What it holds is left out.`, path);
    }
  }
  parts.push(...items.filter(isRecord).map((value) => ({ path: reading.manifestPath, value })));
  return parts.map(({ path, value }) => {
    const wrapped = value[field];
    return { path, value: isRecord(wrapped) ? wrapped : value };
  });
}

function codeEntry(reading: Reading): string | undefined {
  const { main } = reading.manifest;
  const [path] = main == null ? [] : declaredPath(reading, "main", main);
  if (!path || statSync(path).isFile()) return path;
  return report(reading, '"main" names a folder. Name the JavaScript file that exports the plugin.')[0];
}

function listedPaths(reading: Reading, field: string): string[] {
  return itemsOf(reading.manifest[field]).flatMap((item) => declaredPath(reading, field, item));
}

function declaredPath(reading: Reading, field: string, item: unknown): string[] {
  const written = textIn(item);
  if (!written) return report(reading, `"${field}" must be a path such as "./${field}", or a list of paths.`);
  const { path, fault } = locateInside(reading.root, written.replace(ROOT_VARIABLE, "."));
  if (path) return [path];
  if (fault === "outside")
    return report(reading, `"${field}" names ${written}, which is outside the plugin. Move it inside.`);
  const message = `"${field}" names ${written}, which does not exist. Add it, or correct the path.`;
  reading.diagnostics.push({
    path: reading.manifestPath,
    severity: field === "main" ? "error" : reading.absentPart,
    message,
  });
  return [];
}

function usualPath(reading: Reading, usual: string): string[] {
  const { path, fault } = locateInside(reading.root, usual);
  if (fault !== "outside") return path ? [path] : [];
  return report(reading, "It links outside the plugin and is left out. Move it inside.", join(reading.root, usual));
}

function report(reading: Reading, message: string, path = reading.manifestPath): never[] {
  reading.diagnostics.push({ path, severity: "error", message });
  return [];
}

const itemsOf = (value: unknown): unknown[] => (value == null ? [] : [value].flat());

function outermost(paths: string[]): string[] {
  const distinct = [...new Set(paths)];
  return distinct.filter((path) => !distinct.some((other) => other !== path && isWithin(path, other)));
}

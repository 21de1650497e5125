import { existsSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import type { Diagnostic, Paths, Profile, SavedWorkflow, Skill } from "@covey/contracts";
import {
  type Origin,
  type ParsedProfile,
  type ParsedSkill,
  type PluginTools,
  parseProfile,
  parseSkill,
} from "@covey/core";
import { readFoundFile, walkFiles } from "../files.js";
import type { DefinitionFolders } from "./folders.js";
import { standIn } from "./stand-ins.js";
import { readWorkflows } from "./workflows.js";

export interface Discovery {
  paths: Paths;
  diagnostics: Diagnostic[];
  pluginTools?: PluginTools;
}

/** In order of precedence. Until names are settled, `aliases` holds the names that each would like as well. */
export interface Definitions {
  profiles: Profile[];
  skills: Skill[];
  workflows?: SavedWorkflow[];
}

export type Owner = Pick<Origin, "source" | "pluginName" | "pluginRoot">;

const MARKDOWN = /\.(md|markdown)$/i;
const COMMAND_FILE = /\.(md|markdown|toml)$/i;
const SKILL_FILE = /^skill\.(md|markdown)$/i;

export async function readDefinitions(
  places: DefinitionFolders,
  owner: Owner,
  discovery: Discovery,
): Promise<Definitions> {
  const { diagnostics, pluginTools } = discovery;
  const workflows = readWorkflows(places.workflows ?? [], owner, diagnostics);
  const found: Definitions = { profiles: [], skills: [], workflows };
  const seen = new Set<string>();
  const scratch = Buffer.allocUnsafe(64 * 1024);

  /** The Markdown files under a place, each once however many links lead to it. One that cannot be read has no text. */
  function* markdownIn(
    place: string,
    marker?: RegExp,
    kinds = MARKDOWN,
  ): Generator<{ path: string; text: string | undefined }> {
    for (const file of walkFiles(place, { diagnostics, within: owner.pluginRoot, marker })) {
      if (!(marker ? marker.test(basename(file.path)) : kinds.test(file.path)) || seen.has(file.real)) continue;
      seen.add(file.real);
      yield { path: file.path, text: readFoundFile(file, scratch, diagnostics) };
    }
  }

  for (const place of places.agents) {
    for (const { path, text } of markdownIn(place)) {
      const origin = { ...owner, path, ...pluginTools };
      const parsed: ParsedProfile =
        text === undefined
          ? { heldName: basename(path).replace(MARKDOWN, ""), diagnostics: [] }
          : await parseProfile(text, origin);
      collect(found, parsed, diagnostics);
      // A plugin's names are its own, so nothing lies below them.
      if (parsed.heldName && owner.source !== "plugin") found.profiles.push(standIn(parsed.heldName, origin));
    }
  }
  for (const place of places.skills) {
    for (const { path, text } of markdownIn(place, SKILL_FILE)) {
      if (text === undefined) continue;
      const fallbackName = basename(dirname(path));
      collect(found, await parseSkill(text, { ...owner, path, fallbackName }), diagnostics, [fallbackName]);
    }
  }
  for (const place of places.commands) {
    for (const { path, text } of markdownIn(place, undefined, COMMAND_FILE)) {
      const stem = basename(path).replace(COMMAND_FILE, "");
      // Authors who serve several clients write one command in both forms.
      if (!MARKDOWN.test(path) && existsSync(path.replace(COMMAND_FILE, ".md"))) continue;
      if (text === undefined || (/^readme$/i.test(stem) && !text.trimStart().startsWith("---"))) continue;
      const fallbackName = (relative(place, path) || stem).replace(COMMAND_FILE, "").replaceAll(sep, ":");
      const names = [stem, owner.pluginName ? `${owner.pluginName}:${fallbackName}` : fallbackName];
      collect(found, await parseSkill(text, { ...owner, path, fallbackName }), diagnostics, names);
    }
  }
  return found;
}

/** Adds what was parsed to `found`. A skill also answers to `otherNames`, where nothing else has them. */
export function collect(
  found: Definitions,
  parsed: ParsedProfile & ParsedSkill,
  diagnostics: Diagnostic[],
  otherNames: readonly string[] = [],
): void {
  diagnostics.push(...parsed.diagnostics);
  if (parsed.profile) found.profiles.push(parsed.profile);
  if (parsed.skill) found.skills.push({ ...parsed.skill, aliases: otherNames });
}

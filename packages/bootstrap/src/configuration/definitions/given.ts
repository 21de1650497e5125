import { CoveyError, type Plugin, type ProfileDefinition } from "@covey/contracts";
import { type Origin, type ParsedProfile, parseProfile, parseSkill, readProfile } from "@covey/core";
import { isRecord } from "@covey/internal";
import { parseJson } from "../json.js";
import { collect, type Definitions, type Discovery, type Owner } from "./read.js";

/** The agents and skills that a plugin defines in code. */
export async function definitionsOf(
  plugin: Plugin,
  owner: Owner,
  { diagnostics, pluginTools }: Discovery,
): Promise<Definitions> {
  const found: Definitions = { profiles: [], skills: [] };
  const origin = { ...owner, path: `plugin ${plugin.name}`, ...pluginTools };
  for (const agent of plugin.agents ?? []) {
    collect(
      found,
      typeof agent === "string" ? await parseProfile(agent, origin) : readDefinition(agent, origin),
      diagnostics,
    );
  }
  for (const skill of plugin.skills ?? []) {
    if (typeof skill === "string") collect(found, await parseSkill(skill, origin), diagnostics);
    else {
      const name = owner.pluginName ? `${owner.pluginName}:${skill.name}` : skill.name;
      found.skills.push({ ...skill, name, aliases: [], source: owner.source, pluginRoot: owner.pluginRoot });
    }
  }
  // These come from no file.
  for (const definition of [...found.profiles, ...found.skills]) delete definition.path;
  return found;
}

function readDefinition(definition: ProfileDefinition, origin: Origin): ParsedProfile {
  if (origin.source === "built-in")
    return { profile: { ...definition, aliases: [], source: "built-in", enabled: true }, diagnostics: [] };
  // In code an empty list grants nothing, where in a file it inherits.
  return readProfile({ ...definition, tools: definition.tools?.length === 0 ? "none" : definition.tools }, origin);
}

/** `--agents`: a map from names to definitions. */
export async function readFlagAgents(
  json: string | undefined,
  { diagnostics, pluginTools }: Discovery,
): Promise<Definitions> {
  const found: Definitions = { profiles: [], skills: [] };
  if (json === undefined) return found;
  for (const [name, definition] of Object.entries((await parseJson(json, "--agents", "usage")).value)) {
    const fault = (problem: string): CoveyError => new CoveyError(`--agents, ${name}: ${problem}`, { code: "usage" });
    if (!isRecord(definition))
      throw fault('it must be an object. The form is {"name": {"description": "…", "prompt": "…"}}.');
    const parsed = readProfile({ ...definition, name }, { path: "--agents", source: "flag", ...pluginTools });
    const errors = parsed.diagnostics.filter(({ severity }) => severity === "error");
    if (!parsed.profile) throw fault(errors.map(({ message }) => message.replace(/^Skipped: /, "")).join(" "));
    delete parsed.profile.path;
    collect(found, parsed, diagnostics);
  }
  return found;
}

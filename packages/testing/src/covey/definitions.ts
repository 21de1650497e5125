import {
  CoveyError,
  type Diagnostic,
  type Plugin,
  type Profile,
  type ProfileDefinition,
  type Skill,
} from "@covey/contracts";
import { type Origin, parseProfile, parseSkill, readProfile } from "@covey/core";

interface Definitions {
  profiles: Profile[];
  skills: Skill[];
  diagnostics: Diagnostic[];
}

export function isBuiltIn({ name }: Plugin): boolean {
  return name.startsWith("covey:");
}

/**
 * The plugins' agents and skills, and the user's own profiles, named as an installed Covey names them.
 * Where that would skip a faulty one, this throws, since a test must not pass without it.
 */
export async function readDefinitions(
  plugins: readonly Plugin[],
  userProfiles: readonly (ProfileDefinition | string)[],
): Promise<Definitions> {
  const found: Definitions = { profiles: [], skills: [], diagnostics: [] };
  const toolNames = plugins.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
  const isPluginTool = (name: string): boolean => toolNames.includes(name);
  const isolations = plugins.flatMap((plugin) => plugin.isolations ?? []).map(({ name }) => name);
  await add(found, { agents: userProfiles }, { path: "profiles", source: "user", isPluginTool, isolations });
  for (const plugin of plugins) {
    const owner = isBuiltIn(plugin)
      ? { source: "built-in" as const }
      : { source: "plugin" as const, pluginName: plugin.name };
    await add(found, plugin, { ...owner, path: `plugin ${plugin.name}`, isPluginTool, isolations });
  }
  const errors = found.diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new CoveyError(errors.map(({ path, message }) => `${path}: ${message}`).join("\n"));

  const skills = named(found.skills);
  const fullName = (name: string): string => skills.find(({ aliases }) => aliases.includes(name))?.name ?? name;
  const profiles = named(found.profiles).map((profile) => ({ ...profile, skills: profile.skills?.map(fullName) }));
  return { ...found, profiles, skills };
}

async function add(
  found: Definitions,
  { agents = [], skills = [] }: Pick<Plugin, "agents" | "skills">,
  origin: Origin,
): Promise<void> {
  const { source, pluginName } = origin;
  for (const agent of agents) {
    const { profile, diagnostics } =
      typeof agent === "string" ? await parseProfile(agent, origin) : fromCode(agent, origin);
    if (profile) found.profiles.push({ ...profile, path: undefined });
    found.diagnostics.push(...diagnostics);
  }
  for (const given of skills) {
    const { skill, diagnostics = [] } =
      typeof given === "string"
        ? await parseSkill(given, origin)
        : { skill: { ...given, name: pluginName ? `${pluginName}:${given.name}` : given.name, aliases: [], source } };
    if (skill) found.skills.push({ ...skill, path: undefined });
    found.diagnostics.push(...diagnostics);
  }
}

function fromCode(definition: ProfileDefinition, origin: Origin): ReturnType<typeof readProfile> {
  const { source } = origin;
  if (source === "built-in") return { profile: { ...definition, aliases: [], source, enabled: true }, diagnostics: [] };
  // In code an empty list grants nothing, where in a file it inherits.
  return readProfile({ ...definition, tools: definition.tools?.length === 0 ? "none" : definition.tools }, origin);
}

/** The first of each name wins, and a plugin's bare name is an alias if nothing else has it. */
function named<Item extends Profile | Skill>(items: readonly Item[]): Item[] {
  const winners = items.filter((item) => items.find(({ name }) => name === item.name) === item);
  const bare = ({ name, source }: Item): string => (source === "plugin" ? name.slice(name.indexOf(":") + 1) : name);
  return winners.map((item) => {
    const isFree = item.source === "plugin" && winners.every((other) => other === item || bare(other) !== bare(item));
    return { ...item, aliases: isFree ? [bare(item)] : [] };
  });
}

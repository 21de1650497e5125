import {
  type AgentDefinition,
  type Configuration,
  DEFAULT_SETTINGS,
  definePlugin,
  type PermissionRule,
  type Plugin,
  type Ports,
  type ProfileDefinition,
  type Provider,
  type Settings,
} from "@covey/contracts";
import { appAgents, corePlugins, type Environment } from "@covey/core";
import { MEMORY_PATHS } from "../ports/memory-ports.js";
import { isBuiltIn, readDefinitions } from "./definitions.js";

type Section = "subagents" | "permissions" | "sandbox" | "memory";

export interface Setup {
  /** The plugins under test. Core's own, which delegate, retry and compact, are always there. */
  plugins?: readonly Plugin[];
  /** An app's agents, as `createCovey` takes them. Name the root's in `session.agent`. */
  agents?: readonly AgentDefinition[];
  /** The user's own profiles, as definitions or Markdown. */
  profiles?: readonly (ProfileDefinition | string)[];
  settings?: Partial<Omit<Settings, Section>> & { [Name in Section]?: Partial<Settings[Name]> };
  /** Permission rules, such as `Bash(git:*)`. */
  rules?: { [Behavior in PermissionRule["behavior"]]?: readonly string[] };
  /** Anything else that an installed Covey finds in files, such as `instructions` or `hooks`. */
  configuration?: Partial<Configuration>;
}

/** What core makes sessions from, with nothing read from the machine. */
export async function assemble(setup: Setup, ports: Ports, provider: Provider): Promise<Environment> {
  const model = definePlugin({ name: "covey:test-model", providers: [provider] });
  const app = setup.agents && appAgents(setup.agents);
  const given = [...(app ? [app.plugin] : []), ...(setup.plugins ?? [])];
  // Each nests where an installed Covey puts it: others' outermost, and adapters such as the workspace's among core's.
  const plugins = [...given.filter((plugin) => !isBuiltIn(plugin)), ...corePlugins(given.filter(isBuiltIn)), model];
  const rules = (["deny", "ask", "allow"] as const).flatMap((behavior) => rulesOf(behavior, setup.rules?.[behavior]));
  const definitions = await readDefinitions(plugins, setup.profiles ?? []);
  const subagents = { ...(app && { maxDepth: app.maxDepth }), ...setup.settings?.subagents };
  const configuration: Configuration = {
    paths: MEMORY_PATHS,
    trusted: true,
    awaitingTrust: [],
    settings: settingsOf({ ...setup.settings, subagents }, provider),
    rules,
    hooks: [],
    mcpServers: {},
    instructions: [],
    ...definitions,
    profiles: [...(app?.profiles ?? []), ...definitions.profiles],
    ...setup.configuration,
  };
  const saveAllowRules = async (allowed: string[]): Promise<void> => {
    configuration.rules = [...configuration.rules, ...rulesOf("allow", allowed)];
  };
  return { configuration, ports, plugins, saveAllowRules };
}

function rulesOf(behavior: PermissionRule["behavior"], rules: readonly string[] = []): PermissionRule[] {
  return rules.map((rule) => ({ behavior, rule, source: "the test", base: MEMORY_PATHS.projectRoot }));
}

function settingsOf(given: Setup["settings"] = {}, { name, defaultModel }: Provider): Settings {
  const defaults = structuredClone(DEFAULT_SETTINGS);
  return {
    ...defaults,
    model: defaultModel && `${name}/${defaultModel}`,
    ...given,
    subagents: { ...defaults.subagents, ...given.subagents },
    permissions: { ...defaults.permissions, ...given.permissions },
    sandbox: { ...defaults.sandbox, ...given.sandbox },
    memory: { ...defaults.memory, ...given.memory },
  };
}

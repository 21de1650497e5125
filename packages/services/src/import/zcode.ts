import { join } from "node:path";
import { type Profile, REASONING_LEVELS } from "@covey/contracts";
import { readAgentState } from "../agents/agent-state.js";
import { changeAgentState, setAgentEnabled } from "../agents/change-state.js";
import { type JsonObject, textIn } from "../files/json-file.js";
import { memorySteps } from "./memory.js";
import { pluginSteps } from "./plugins.js";
import { hasProject } from "./project-files.js";
import { serverSteps } from "./settings.js";
import { foreignJson, objectAt, type Planning, type Step, skipped, step, stringsIn } from "./step.js";

/** The names that imported agent state may refer to. */
export interface KnownNames {
  profiles: readonly Pick<Profile, "name">[];
  /** The names of the providers that Covey knows. */
  providers: readonly string[];
}

export async function zcodeSteps(planning: Planning, known: KnownNames): Promise<Step[]> {
  const { paths } = planning;
  const home = join(paths.userHome, ".zcode");
  const config = await foreignJson(planning, join(home, "cli", "config.json"));
  const steps = [
    ...(await pluginSteps(planning, join(home, "cli", "plugins"), objectAt(config, "plugins", "enabledPlugins"))),
    ...(await serverSteps(planning, "user", objectAt(config, "mcp", "servers"))),
  ];
  for (const file of hasProject(paths) ? [".zcode/config.json", "zcode.json"] : []) {
    const servers = objectAt(await foreignJson(planning, join(paths.projectRoot, file)), "mcp", "servers");
    steps.push(...(await serverSteps(planning, "local", servers)));
  }
  const names = [
    ...known.profiles.map(({ name }) => name),
    ...steps.flatMap(({ item }) => item.contents?.agents ?? []),
  ];
  for (const folder of [join(home, "v2"), home]) {
    const state = await foreignJson(planning, join(folder, "agents-state.json"));
    steps.push(...(await stateSteps(planning, state, names, known.providers)));
  }
  return [...steps, ...memorySteps(planning, home, ".zcode", steps)];
}

async function stateSteps(
  planning: Planning,
  state: JsonObject,
  names: string[],
  providers: readonly string[],
): Promise<Step[]> {
  const { coveyHome } = planning.paths;
  const present = await readAgentState(coveyHome);
  const disabling = stringsIn(state.disabledAgentIds).map((id) => {
    const name = profileNamed(id, names);
    const disable = (): Promise<void> => setAgentEnabled(name, false, coveyHome);
    const subject = { kind: "agent-state", name: `disable ${name}`, scope: "user" } as const;
    return step(planning, subject, undefined, present.disabled.has(name) ? "present" : disable);
  });
  const choosing = [...modelsIn(state, "builtIn"), ...modelsIn(state, "pluginAgent")].map(([id, model]) => {
    const name = profileNamed(id, names);
    const subject = { kind: "agent-state", name: `model of ${name}`, scope: "user" } as const;
    const provider = /^(?:custom:([^:]+):|([^/]+)\/)/.exec(model)?.slice(1).find(Boolean);
    // With a model that cannot be resolved, every call of that agent would fail.
    if (provider && !providers.includes(provider)) {
      return skipped(
        planning,
        subject,
        `it is ${model}; add the provider "${provider}" to settings, then import again`,
      );
    }
    const choose = (): Promise<void> =>
      changeAgentState(coveyHome, ({ models }) => void (models.has(name) || models.set(name, model)));
    return step(planning, subject, model, present.models.has(name) ? "present" : choose);
  });
  return [...disabling, ...choosing];
}

/** ZCode's ids are `source:scope:name` and `plugin:plugin@marketplace:name`, with the name in lower case. */
function profileNamed(id: string, names: readonly string[]): string {
  const name = id
    .replace(/^plugin:([^:@]+)(?:@[^:]*)?:/, "$1:")
    .replace(/^(?:(?:user|project|workspace|built-in):){1,2}/, "");
  return names.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
}

/** Newer ZCode versions keep one map of selections. If it is present, the older pair of maps is ignored. */
function modelsIn(state: JsonObject, whose: "builtIn" | "pluginAgent"): [id: string, model: string][] {
  const selections = state[`${whose}ModelSelectionOverrides`];
  return Object.entries(objectAt(selections ?? state[`${whose}ModelOverrides`])).flatMap(([id, choice]) => {
    const { providerId, modelId, options } = objectAt(choice);
    const model = textIn(choice) ?? (textIn(providerId) && textIn(modelId) && `${providerId}/${modelId}`);
    const stated = selections ? objectAt(options).reasoningLevel : objectAt(state, `${whose}ThoughtLevelOverrides`)[id];
    const level = REASONING_LEVELS.find((known) => known === stated);
    return model ? [[id, level && !model.includes("$") ? `${model}$${level}` : model]] : [];
  });
}

// The mode, the model and the reasoning level, as an editor's menus.
import { RequestError, type SessionConfigOption, type SessionModeState } from "@agentclientprotocol/sdk";
import { PERMISSION_MODES, type PermissionMode, REASONING_LEVELS, type SessionClient } from "@covey/contracts";

const MODES: Readonly<Record<PermissionMode, { name: string; description: string }>> = {
  default: { name: "Ask", description: "Asks before edits, and before commands that change anything" },
  acceptEdits: { name: "Accept edits", description: "Edits the workspace without asking" },
  plan: { name: "Plan", description: "Changes nothing until you approve a plan" },
  auto: { name: "Auto", description: "Edits, and runs commands in the sandbox, without asking" },
  bypassPermissions: { name: "Bypass permissions", description: "Asks only where a rule says so" },
};
const NO_LEVEL = "default";

export function modesOf({ state }: SessionClient): SessionModeState {
  return { currentModeId: state.mode, availableModes: PERMISSION_MODES.map((id) => ({ id, ...MODES[id] })) };
}

export function optionsOf({ state }: SessionClient, models: readonly string[]): SessionConfigOption[] {
  const [model, level] = split(state.model);
  const named = (values: Iterable<string>): { value: string; name: string }[] =>
    [...values].map((value) => ({ value, name: value }));
  return [
    {
      id: "mode",
      name: "Mode",
      category: "mode",
      type: "select",
      currentValue: state.mode,
      options: PERMISSION_MODES.map((value) => ({ value, ...MODES[value] })),
    },
    {
      id: "model",
      name: "Model",
      category: "model",
      type: "select",
      currentValue: model,
      options: named(new Set([...models.map((each) => split(each)[0]), model])),
    },
    {
      id: "reasoning",
      name: "Reasoning",
      category: "thought_level",
      type: "select",
      currentValue: level,
      options: named([NO_LEVEL, ...REASONING_LEVELS]),
    },
  ];
}

/** Gives a warning if there is one, as for a model that is not known. */
export async function setOption(client: SessionClient, id: string, value: unknown): Promise<string | undefined> {
  const [model, level] = split(client.state.model);
  if (id === "mode") return void (await client.request("setMode", { mode: oneOf(PERMISSION_MODES, value) }));
  if (id === "reasoning") return setModel(client, model, oneOf([NO_LEVEL, ...REASONING_LEVELS], value));
  if (id !== "model")
    throw RequestError.invalidParams(undefined, `the options are mode, model and reasoning, not "${id}"`);
  if (typeof value !== "string" || !value.trim()) throw RequestError.invalidParams(undefined, "name a model");
  return setModel(client, value, value.includes("$") ? NO_LEVEL : level);
}

async function setModel(client: SessionClient, model: string, level: string): Promise<string | undefined> {
  const argument = level === NO_LEVEL ? model : `${model}$${level}`;
  const result = await client.request("command", { name: "model", argument });
  return result.kind === "done" ? result.warning : undefined;
}

function split(model: string): [name: string, level: string] {
  const [name = model, level = NO_LEVEL] = model.split("$");
  return [name, level];
}

function oneOf<Value extends string>(values: readonly Value[], given: unknown): Value {
  const found = values.find((value) => value === given);
  if (found) return found;
  throw RequestError.invalidParams(undefined, `${JSON.stringify(given)} is not one of ${values.join(", ")}`);
}

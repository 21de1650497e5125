import { join } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { type JsonObject, readJsonObject } from "../files/json-file.js";

/** What a person chose for profiles whose files are not theirs to edit. Names are full: `plugin:name` for a plugin's. */
export interface AgentState {
  disabled: ReadonlySet<string>;
  /** Replaces the profile's own `model`. */
  models: ReadonlyMap<string, string>;
}

export function agentStatePath(coveyHome: string): string {
  return join(coveyHome, "agents-state.json");
}

/** Throws if the file is damaged: carrying on without it would enable what was disabled. */
export async function readAgentState(coveyHome: string): Promise<AgentState> {
  return (await readAgentStateFile(coveyHome)).state;
}

/** The state, and the whole of the file, so that a writer can keep keys that it does not know. */
export async function readAgentStateFile(coveyHome: string): Promise<{ state: AgentState; file: JsonObject }> {
  const path = agentStatePath(coveyHome);
  try {
    const file = (await readJsonObject(path)) ?? {};
    return { state: stateIn(file, path), file };
  } catch (error) {
    const advice = "It says which agents are disabled. Mend it, or delete it to enable them all.";
    throw new CoveyError(`${messageOf(error)} ${advice}`, { cause: error });
  }
}

function stateIn({ disabled = [], models = {} }: JsonObject, path: string): AgentState {
  if (!Array.isArray(disabled) || disabled.some((name) => typeof name !== "string")) {
    throw new CoveyError(`Cannot read ${path}: "disabled" must be a list of names.`);
  }
  if (!isRecord(models) || Object.values(models).some((model) => typeof model !== "string")) {
    throw new CoveyError(`Cannot read ${path}: "models" must map names to models.`);
  }
  return {
    disabled: new Set(disabled.map((name: string) => name.trim())),
    models: new Map(Object.entries(models).map(([name, model]) => [name.trim(), String(model).trim()])),
  };
}

import { type AgentSpec, CoveyError, type ModelCall, type ModelSettings, modelSettingsSchema } from "@covey/contracts";
import { looseName } from "@covey/internal";
import type { State } from "../kernel/state.js";

const NAMES = ["temperature", "topP", "toolChoice", "maxOutputTokens"] as const;
/** A forced tool may be one that can never succeed, because it is denied, say. */
const MAX_FORCED_FAILURES = 3;

/** The settings that the sources give, a later one's over an earlier one's. Undefined if they give none. */
export function mergeSettings(...sources: readonly (ModelSettings | undefined)[]): ModelSettings | undefined {
  const given = sources.flatMap((source) =>
    NAMES.flatMap((name) => (source?.[name] === undefined ? [] : [[name, source[name]]])),
  );
  if (given.length === 0) return undefined;
  const { data, error } = modelSettingsSchema.safeParse(Object.fromEntries(given));
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new CoveyError(`A model setting is not valid (${faults.join("; ")}).`, { code: "usage" });
}

/** Throws if a tool is forced that the agent is not offered, which every provider would refuse. */
export function assertChoiceIsOffered({ modelSettings, prompt, type }: AgentSpec): void {
  const choice = modelSettings?.toolChoice;
  if (typeof choice !== "object" || prompt.tools.some(({ name }) => name === choice.name)) return;
  const names = prompt.tools.map(({ name }) => name);
  const meant = names.find((name) => looseName(name) === looseName(choice.name));
  const hint = meant ? `Write ${meant}.` : `Its tools are: ${names.join(", ") || "none"}.`;
  throw new CoveyError(`toolChoice names ${choice.name}, which ${type} is not offered. ${hint}`, { code: "usage" });
}

/** What an agent's next request sets. A forced choice ends once it is met, or the agent could never answer. */
export function settingsFor({ spec, toolsUsed, failedCalls }: State, { info, onWarning }: ModelCall): ModelSettings {
  const { toolChoice, maxOutputTokens, ...sampling } = spec.modelSettings ?? {};
  const isMet =
    typeof toolChoice === "object" ? toolsUsed.has(toolChoice.name) : toolChoice === "required" && toolsUsed.size > 0;
  const isGivenUp = toolChoice !== "none" && failedCalls >= MAX_FORCED_FAILURES;
  // Servers count the output limit against the window.
  const mostOutput = Math.ceil(info.contextWindow / 2);
  if (maxOutputTokens && maxOutputTokens > mostOutput)
    onWarning?.(`maxOutputTokens is lowered to ${mostOutput}, which is half of the model's window.`);
  return {
    ...sampling,
    ...(toolChoice && !isMet && !isGivenUp && spec.prompt.tools.length > 0 && { toolChoice }),
    ...(maxOutputTokens && { maxOutputTokens: Math.min(maxOutputTokens, mostOutput) }),
  };
}

// What version 0.1 read of a project. Trust that it stored covers this, so these lists never grow.

import type { HookBinding } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { SettingsInput } from "../settings/schema.js";

/** `true` keeps a value whole, and `*` stands for any name. */
type Shape = true | { readonly [key: string]: Shape };

const fields = (names: string): Record<string, Shape> =>
  Object.fromEntries(names.split(" ").map((name) => [name, true]));

const SETTINGS: Shape = {
  ...fields("model subagentModel modelAliases prices maxBudgetUsd subagents"),
  providers: { "*": fields("api baseUrl apiKey apiKeyEnv headers defaultModel models contextWindow maxOutputTokens") },
  permissions: fields("defaultMode additionalDirectories"),
  sandbox: fields("writable"),
  memory: fields("enabled use"),
  webSearch: fields("backend url apiKeyEnv"),
  remote: fields("address queue namespace"),
};

const EVENTS = "PreToolUse PostToolUse UserPromptSubmit SessionStart Stop SubagentStart SubagentStop".split(" ");
const HOOK = fields("event matcher command args timeoutSeconds if async once onFailure source pluginRoot");

export function firstReleaseValues(values: SettingsInput): SettingsInput {
  return pick(values, SETTINGS);
}

export function firstReleaseHooks(hooks: readonly HookBinding[]): HookBinding[] {
  const isCommand = (hook: HookBinding): boolean => hook.type === undefined;
  return hooks.filter((hook) => EVENTS.includes(hook.event) && isCommand(hook)).map((hook) => pick(hook, HOOK));
}

function pick<Value>(value: Value, shape: Shape): Value {
  if (shape === true || !isRecord(value)) return value;
  const kept = Object.entries(value).flatMap(([key, inner]) => {
    const part = Object.hasOwn(shape, key) ? shape[key] : shape["*"];
    return part ? [[key, pick(inner, part)]] : [];
  });
  return Object.fromEntries(kept);
}

import { type ModelInfo, REASONING_LEVELS, type ReasoningLevel } from "@covey/contracts";
import { bareId, claudeVersion, geminiVersion, gptVersion, isOpenAi, isOpenAiReasoner, versionOf } from "./families.js";

/** From the least to the most. Empty for a model that takes no level. */
type Levels = readonly ReasoningLevel[];

const THREE: Levels = ["low", "medium", "high"];
/** What most servers take as `reasoning_effort`. */
const COMMON: Levels = ["off", ...THREE];
/** Thinking can only be turned off or on. */
export const SWITCH: Levels = ["off", "high"];
const THINKS_UNASKED =
  /^grok-(?:4|code)(?!.*non-reasoning)|^kimi-k2(?:\.7|-thinking)|^minimax-m|deepseek-r1|qwq|-thinking\b/;
/** The output tokens to allow for thinking about a short chore. */
const ROOM = { off: 0, minimal: 2048, low: 8192, medium: 16_000, high: 24_000, xhigh: 24_000, max: 24_000 };

/** The levels that a model takes, or undefined if its family is unknown. */
export function levelsOf(modelId: string): Levels | undefined {
  const id = bareId(modelId);
  if (id.includes("claude-")) return claudeLevels(claudeVersion(id));
  if (isOpenAi(id)) return isOpenAiReasoner(id) ? openAiLevels(id) : [];
  if (id.startsWith("gemini-")) return geminiLevels(id);
  if (id.startsWith("gpt-oss")) return THREE;
  if (id.startsWith("grok-")) return grokLevels(id);
  if (THINKS_UNASKED.test(id)) return [];
  if (/^deepseek-(?:v[4-9]|flash|pro|chat|reasoner)/.test(id)) return ["off", "low", "high", "max"];
  if (versionOf("glm-", id) >= 503 || versionOf("kimi-k", id) >= 300) return ["low", "high", "max"];
  if (versionOf("glm-", id) === 502) return ["off", "high", "max"];
  if (versionOf("glm-", id) >= 405 || versionOf("kimi-k", id) >= 205) return SWITCH;
  if (/^magistral|^mistral-(?:small|medium)-(?:latest|2[6-9]\d\d)/.test(id)) return SWITCH;
  if (/^mistral-large-(?:latest|[4-9]\b)/.test(id)) return THREE;
  return undefined;
}

export function claudeLevels(version: number): Levels {
  if (version < 307) return [];
  if (version < 406) return REASONING_LEVELS;
  if (version === 406) return [...COMMON, "max"];
  // From 5 they think by default, and many refuse to be told not to.
  return [...(version < 500 ? COMMON : THREE), "xhigh", "max"];
}

export function geminiLevels(id: string): Levels {
  const version = geminiVersion(id);
  const pro = /-pro\b/.test(id);
  if (version < 205) return [];
  if (version < 300) return REASONING_LEVELS.slice(pro ? 1 : 0);
  if (pro) return version === 300 ? ["low", "high"] : THREE;
  return version < 307 ? ["minimal", ...THREE] : THREE;
}

function openAiLevels(id: string): Levels {
  const gpt = gptVersion(id);
  if (gpt === 0) return THREE;
  if (/-pro\b/.test(id)) return gpt === 500 ? ["high"] : ["medium", "high", "xhigh"];
  if (/-codex\b/.test(id)) return gpt < 502 ? THREE : [...THREE, "xhigh"];
  if (gpt === 500) return ["minimal", ...THREE];
  if (gpt === 501) return COMMON;
  if (gpt < 506) return [...COMMON, "xhigh"];
  const canStop = gpt < 600 ? !id.includes("-cyber") : /^gpt-(?:6-sol|6-luna|6\.1-terra)\b/.test(id);
  return [...(canStop ? COMMON : THREE), "xhigh", "max"];
}

function grokLevels(id: string): Levels {
  if (id.startsWith("grok-3-mini")) return ["low", "high"];
  const version = versionOf("grok-", id);
  // 4.20 came before 4.3.
  if (version < 403 || version === 420) return [];
  return [...(version === 403 ? COMMON : THREE), "xhigh"];
}

/** The lowest supported level that is at least `level`, or else the highest. */
export function nearestLevel(level: ReasoningLevel, supported: Levels): ReasoningLevel | undefined {
  const rank = (of: ReasoningLevel): number => REASONING_LEVELS.indexOf(of);
  return supported.find((candidate) => rank(candidate) >= rank(level)) ?? supported.at(-1);
}

/** The level to ask a model for, if it takes any. `otherwise` stands for the levels of an unknown family. */
export function levelFor(modelId: string, level: ReasoningLevel, otherwise = COMMON): ReasoningLevel | undefined {
  return nearestLevel(level, levelsOf(modelId) ?? otherwise);
}

type OpenAiEffort = Exclude<ReasoningLevel, "off"> | "none";

export function asEffort(level: ReasoningLevel | undefined): OpenAiEffort | undefined {
  return level === "off" ? "none" : level;
}

/** The effort in OpenAI's terms. A server that hosts another maker's model seldom knows more than the common ones. */
export function effortFor(modelId: string, level: ReasoningLevel): OpenAiEffort | undefined {
  const own = levelFor(modelId, level);
  const id = bareId(modelId);
  return asEffort(isOpenAi(id) || id.startsWith("grok-") ? own : own && nearestLevel(own, COMMON));
}

/** `local`: the server can ask any model not to think, though not every model obeys. */
export function leastReasoning(modelId: string, local: boolean): ModelInfo["leastReasoning"] {
  const [level] = levelsOf(modelId) ?? [];
  if (level) return { level, tokens: ROOM[level] };
  if (THINKS_UNASKED.test(bareId(modelId))) return { level: "low", tokens: ROOM.low };
  return local ? { level: "off", tokens: ROOM.minimal } : undefined;
}

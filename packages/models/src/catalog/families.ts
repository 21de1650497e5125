import { REASONING_LEVELS, type ReasoningLevel } from "@covey/contracts";

const OTHER_FAMILIES = /glm|deepseek|kimi|qwen|minimax|gpt|llama|gemma|mistral/i;

/** A version as one comparable number: 4.5 is 405, and 4.10 is 410. */
function version(major: string | undefined, minor: string | undefined): number {
  return Number(major) * 100 + Number(minor ?? 0);
}

/** The version of a Claude model, in any of its spellings. An id without one counts as the newest. */
export function claudeVersion(modelId: string): number {
  const found = /claude-(?:[a-z]+-)?v?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)/i.exec(modelId);
  if (found) return version(found[1], found[2]);
  // Other makers' servers that speak Anthropic's protocol follow its older form of thinking.
  return OTHER_FAMILIES.test(modelId) ? 405 : Infinity;
}

/** The version of a GPT model; 0 for any other model, and for `gpt-35`, which is Azure's name for 3.5. */
export function gptVersion(modelId: string): number {
  const found = /^(?:ft:)?gpt-(?!35)(\d+)(?:\.(\d+))?/i.exec(modelId);
  return found ? version(found[1], found[2]) : 0;
}

export function isClaude(modelId: string): boolean {
  return /^claude-/i.test(modelId);
}

export function isGemini(modelId: string): boolean {
  return /^(?:models\/)?gemini-[^:]*$/i.test(modelId);
}

export function isOpenAi(modelId: string): boolean {
  return /^(?:ft:)?(?:gpt-(?!oss)|chatgpt-|codex-|o\d(?:$|[-:]))/i.test(modelId);
}

/** GPT-5 and later, the o-series and Codex. */
export function prefersResponses(modelId: string): boolean {
  return gptVersion(modelId) >= 500 || /^(?:ft:)?(?:codex-|o\d(?:$|[-:]))/i.test(modelId);
}

export function isOpenAiReasoner(modelId: string): boolean {
  return prefersResponses(modelId) && !/-chat\b/.test(modelId);
}

/** The lowest supported level that is at least `level`, or else the highest. */
export function nearestLevel<Level extends ReasoningLevel>(
  level: ReasoningLevel,
  supported: readonly [Level, ...Level[]],
): Level {
  const rank = (of: ReasoningLevel): number => REASONING_LEVELS.indexOf(of);
  return supported.reduce((best, next) => (rank(best) >= rank(level) ? best : next));
}

type OpenAiEffort = Exclude<ReasoningLevel, "off"> | "none";

export function asEffort(level: ReasoningLevel): OpenAiEffort {
  return level === "off" ? "none" : level;
}

/** The effort to ask for in OpenAI's terms. Each of its models refuses some values, and those that cannot reason all. */
export function effortFor(modelId: string, level: ReasoningLevel): OpenAiEffort | undefined {
  if (!isOpenAi(modelId)) return asEffort(nearestLevel(level, ["off", "low", "medium", "high"]));
  return isOpenAiReasoner(modelId) ? asEffort(nearestLevel(level, openAiLevels(modelId))) : undefined;
}

function openAiLevels(modelId: string): [ReasoningLevel, ...ReasoningLevel[]] {
  const gpt = gptVersion(modelId);
  if (gpt === 0) return ["low", "medium", "high"];
  if (/-pro\b/.test(modelId)) return gpt === 500 ? ["high"] : ["medium", "high", "xhigh"];
  if (/-codex\b/.test(modelId)) return gpt < 502 ? ["low", "medium", "high"] : ["low", "medium", "high", "xhigh"];
  if (gpt === 500) return ["minimal", "low", "medium", "high"];
  if (gpt === 501) return ["off", "low", "medium", "high"];
  if (gpt < 506) return ["off", "low", "medium", "high", "xhigh"];
  return ["off", "low", "medium", "high", "xhigh", "max"];
}

/** An output limit that the model accepts, if its family is known. */
export function familyOutputLimit(modelId: string): number | undefined {
  const id = modelId.replace(/^.*\//, "");
  if (/claude-/i.test(id)) {
    const claude = claudeVersion(id);
    if (claude < 305) return 4096;
    return claude < 307 ? 8192 : 32_000;
  }
  if (/gpt-3\.5|gpt-4(?:$|-)|gpt-4o-2024-05-13/.test(id)) return 4096;
  if (/gpt-4o|gpt-4\.5|gpt-.*chat/.test(id)) return 16_384;
  if (isOpenAi(id) || /^(?:deepseek-(?:v[4-9]|flash|reasoner)|glm-[5-9])/i.test(id)) return 32_000;
  return undefined;
}

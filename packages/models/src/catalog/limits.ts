// What a model's family allows. A model newer than Covey counts as the newest of its family.
import { bareId, claudeVersion, geminiVersion, gptVersion, isOpenAi, isOpenAiReasoner, versionOf } from "./families.js";

/** Thinking counts against the output limit, and providers advise about this much for it. */
const THINKING_OUTPUT = 64_000;

interface Limits {
  window?: number;
  /** An output limit that the model accepts. */
  output?: number;
}

export function familyLimits(modelId: string): Limits {
  const id = bareId(modelId);
  if (id.includes("claude-")) return claudeLimits(id);
  if (isOpenAi(id)) return openAiLimits(id);
  if (id.startsWith("gemini-")) {
    const output = geminiVersion(id) < 205 ? 8192 : /-(?:argon|carbon|image)\b/.test(id) ? 32_000 : THINKING_OUTPUT;
    return { window: 1_048_576, output };
  }
  const window = thinkerWindow(id);
  if (window) return { window, output: THINKING_OUTPUT };
  if (/^mistral-(?:small|medium|large)-(?:latest|2[6-9]\d\d|[4-9]\b)/.test(id))
    return { window: 256_000, output: 32_000 };
  if (/^grok-(?:[34]|code)/.test(id)) return { output: 30_000 };
  if (/^(?:gpt-oss|magistral|deepseek-reasoner)/.test(id)) return { output: 32_000 };
  return /^(?:qwen-?3|kimi-|glm-)/.test(id) ? { output: 16_384 } : {};
}

function claudeLimits(id: string): Limits {
  const version = claudeVersion(id);
  const window = version >= 406 && version < Infinity ? 1_000_000 : 200_000;
  if (version < 307) return { window, output: version < 305 ? 4096 : 8192 };
  return { window, output: version < 405 && id.includes("opus") ? 32_000 : THINKING_OUTPUT };
}

function openAiLimits(id: string): Limits {
  if (/gpt-3\.?5|gpt-4(?:$|-)|gpt-4o-2024-05-13/.test(id)) return { output: 4096 };
  if (/gpt-4o|gpt-4\.5|gpt-.*chat/.test(id)) return { output: 16_384 };
  if (!isOpenAiReasoner(id)) return { output: 32_000 };
  const version = gptVersion(id);
  const large = version >= 504 && !/-(?:mini|nano|cyber)\b/.test(id);
  return { window: large ? 1_050_000 : version ? 400_000 : 200_000, output: THINKING_OUTPUT };
}

/** The window of the other makers' current thinking models. */
function thinkerWindow(id: string): number | undefined {
  const [glm, kimi, grok] = [versionOf("glm-", id), versionOf("kimi-k", id), versionOf("grok-", id)];
  if (/^deepseek-(?:v[4-9]|flash|pro)/.test(id) || glm >= 502) return 1_000_000;
  if (kimi >= 300) return 1_048_576;
  if (grok >= 405) return 500_000;
  if (kimi >= 205 || id.startsWith("kimi-k2-thinking")) return 262_144;
  return glm >= 406 || id.startsWith("minimax-m") ? 200_000 : undefined;
}

const OTHER_FAMILIES = /glm|deepseek|kimi|qwen|minimax|gpt|llama|gemma|mistral/i;

/** A version as one comparable number: 4.5 is 405, and 4.10 is 410. */
function version(major: string | undefined, minor: string | undefined): number {
  return Number(major) * 100 + Number(minor ?? 0);
}

/** An id in lower case, without what a gateway puts before it, such as `openai/` or `us.anthropic.`. */
export function bareId(modelId: string): string {
  return modelId.toLowerCase().replace(/^(?:.*\/)?(?:[a-z]+\.)*/, "");
}

/** The version that follows a family's name, such as `glm-`; 0 for a model of another family. */
export function versionOf(family: string, modelId: string): number {
  const found = new RegExp(`${family}(\\d{1,2})(?:[-.](\\d{1,2})(?![\\db]))?(?!\\d)`, "i").exec(modelId);
  return found ? version(found[1], found[2]) : 0;
}

/** The version of a model that speaks Gemini's protocol. An id without one counts as the newest, but Gemma as none. */
export function geminiVersion(modelId: string): number {
  return versionOf("gemini-", modelId) || (/gemma/i.test(modelId) ? 0 : Infinity);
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

/** From GPT-5.6, a prefix that ends before the request does is cached only if it is marked. */
export function takesBreakpoints(modelId: string): boolean {
  return gptVersion(bareId(modelId)) >= 506;
}

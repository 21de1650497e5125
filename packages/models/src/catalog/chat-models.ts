import { claudeVersion, gptVersion } from "./families.js";

const NOT_FOR_AGENTS =
  /embed|tts|whisper|audio|realtime|transcribe|image|moderation|search|instruct|computer-use|^ft:|live/;
/** The catalog keeps the prices of models that their makers have retired, and seldom says so. */
const OLDEST = { claude: 405, gpt: 401 };

/** The models of a catalog in genai-prices that are worth offering, the newest first. */
export async function chatModels(catalog: string): Promise<{ id: string; contextWindow?: number }[]> {
  const { findProvider } = await import("@pydantic/genai-prices");
  const isCurrent = (id: string): boolean => {
    if (catalog === "anthropic") return claudeVersion(id) >= OLDEST.claude;
    return catalog !== "openai" || gptVersion(id) >= OLDEST.gpt || /^o[3-9]/.test(id);
  };
  return (findProvider({ providerId: catalog })?.models ?? [])
    .filter(({ id, deprecated }) => !deprecated && !NOT_FOR_AGENTS.test(id) && isCurrent(id))
    .map(({ id, context_window }) => ({ id, ...(context_window && { contextWindow: context_window }) }))
    .sort((a, b) => b.id.localeCompare(a.id, "en", { numeric: true }));
}

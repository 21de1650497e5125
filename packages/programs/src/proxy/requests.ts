// Reads a program's HTTP request as a model call, and changes no more of it than its limit on output.
import type { Block, Message, ModelApi } from "@covey/contracts";
import { type Json, listOf, objectOf, textIn } from "../json.js";

const ROUTES: readonly [ModelApi, RegExp][] = [
  ["anthropic", /^(?:\/v1)?\/messages$/],
  ["chat", /^(?:\/v1)?\/chat\/completions$/],
  ["responses", /^(?:\/v1)?\/responses$/],
  ["gemini", /^\/v1\w*\/models\/([\w.-]+):(stream)?generateContent$/i],
];

const LIMIT_FIELDS = {
  anthropic: ["max_tokens"],
  chat: ["max_completion_tokens", "max_tokens"],
  responses: ["max_output_tokens"],
  gemini: ["maxOutputTokens", "max_output_tokens"],
} as const;

const LEAST_THINKING_TOKENS = 1024;
const AN_IMAGE: Block = { type: "image", mediaType: "image/png", data: "" };

export interface ModelRoute {
  api: ModelApi;
  /** Gemini's API has these in the address, and the others in the body. */
  model?: string;
  isStreamed?: boolean;
}

export function routeOf(method: string, path: string): ModelRoute | undefined {
  for (const [api, pattern] of method === "POST" ? ROUTES : []) {
    const match = pattern.exec(path.replace(/\?.*/s, ""));
    if (match) return api === "gemini" ? { api, model: match[1], isStreamed: match[2] !== undefined } : { api };
  }
  return undefined;
}

/** The most output that the request asks for, if it says. */
export function outputLimitOf(api: ModelApi, body: Json): number | undefined {
  const limits = LIMIT_FIELDS[api].map((field) => settingsOf(api, body)[field]);
  const given = limits.filter((limit): limit is number => Number.isSafeInteger(limit) && Number(limit) > 0);
  return given.length > 0 ? Math.max(...given) : undefined;
}

export function withOutputLimit(api: ModelApi, body: Json, limit: number): Json {
  const settings = { ...settingsOf(api, body) };
  const present = LIMIT_FIELDS[api].filter((field) => field in settings);
  for (const field of present.length > 0 ? present : [LIMIT_FIELDS[api][0]]) settings[field] = limit;
  if (api === "gemini") return { ...body, generation_config: undefined, generationConfig: settings };
  // Anthropic refuses a budget for thinking that leaves no room to answer.
  const thinking = objectOf(body.thinking);
  if (api !== "anthropic" || !(Number(textIn(thinking.budget_tokens)) >= limit)) return settings;
  const fits = limit > LEAST_THINKING_TOKENS;
  return { ...settings, thinking: fits ? { ...thinking, budget_tokens: limit - 1 } : { type: "disabled" } };
}

/** A stream of chat completions reports its usage only if asked. */
export function withUsage(api: ModelApi, body: Json): Json {
  if (api !== "chat" || body.stream !== true) return body;
  return { ...body, stream_options: { ...objectOf(body.stream_options), include_usage: true } };
}

/** A program's own steps offer tools. Its chores, such as naming the session, do not. */
export function offersTools(body: Json): boolean {
  const isOffer = (item: unknown): boolean => listOf(objectOf(item).tools).length > 0;
  return [body, ...listOf(body.input)].some(isOffer);
}

/** A message that is as large as the request, from which the budget works out what it could cost. */
export function sized(body: Json): Message {
  const images: Block[] = [];
  const text = JSON.stringify(body, function (this: Json, key, value: unknown) {
    const type = key === "data" && (this.media_type ?? this.mimeType ?? this.mime_type);
    const isImage = /^(image_)?url$/.test(key)
      ? textIn(value).startsWith("data:image/")
      : textIn(type).startsWith("image/");
    if (!isImage) return value;
    images.push(AN_IMAGE);
    return "";
  });
  return { role: "user", parts: [{ type: "text", text }, ...images] };
}

function settingsOf(api: ModelApi, body: Json): Json {
  return api === "gemini" ? { ...objectOf(body.generation_config), ...objectOf(body.generationConfig) } : body;
}

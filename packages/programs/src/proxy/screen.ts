// A provider can do more for a caller than answer: fetch a page, call a server, read the account's files, or bill at a
// higher rate. That would take a program past its sandbox or its budget, so such a request is refused.
import { type Json, listOf, objectOf, textIn } from "../json.js";

/** The types of the tools that the program runs itself, or that only look through its other tools. */
const OWN_TOOL =
  /^(function|custom|namespace|local_shell|apply_patch|tool_search(_.*)?|(bash|text_editor|memory|computer)_\d+)$/;
const OWN_GEMINI_TOOL = /^function_?declarations$/i;

const REFUSED_FIELDS = [
  ...["mcp_servers", "container", "web_search_options", "search_parameters", "plugins", "models", "fallbacks"],
  ...["previous_response_id", "conversation", "prompt", "background", "cachedContent", "cached_content"],
];
const REFERENCE_KEYS = /^(file_?id|file_?ur[il]|image_url|url)$/i;
/** These hold a tool's own arguments, results and schemas, which the provider only reads as text. */
const FREE_FORM = new Set([
  "args",
  "response",
  "tools",
  "input_schema",
  "parameters",
  "action",
  "citations",
  "annotations",
]);
const CONVERSATION_FIELDS = ["messages", "input", "contents", "system", "systemInstruction", "system_instruction"];
const LONG_CACHE = "the one-hour cache, which costs more";

/** What the request asks for that is more than a model call, if anything. */
export function beyondModelCall(body: Json): string | undefined {
  const field = REFUSED_FIELDS.find((name) => (Array.isArray(body[name]) ? body[name].length > 0 : body[name]));
  if (field) return `the field ${field}`;
  if (textIn(body.model).endsWith(":online")) return "a model that searches the web";
  const tier = [body.service_tier, body.speed].find((value) => value === "priority" || value === "fast");
  if (tier) return `the ${tier} tier, which costs more`;
  const settings = { ...objectOf(body.generation_config), ...objectOf(body.generationConfig) };
  if ([body.n, settings.candidateCount, settings.candidate_count].some((count) => Number(textIn(count)) > 1))
    return "several replies at once";
  if ([body, ...listOf(body.tools)].some(hasLongCache)) return LONG_CACHE;
  return providersTool(body) ?? referenceIn(CONVERSATION_FIELDS.map((name) => body[name]));
}

function hasLongCache(holder: unknown): boolean {
  return objectOf(objectOf(holder).cache_control).ttl === "1h";
}

function providersTool(holder: Json): string | undefined {
  for (const tool of [holder.tools ?? []].flat().map(objectOf)) {
    const isGeminis = tool.type === undefined && tool.name === undefined;
    const kinds = isGeminis ? Object.keys(tool) : [textIn(tool.type ?? "custom")];
    const kind = kinds.find((each) => !(isGeminis ? OWN_GEMINI_TOOL : OWN_TOOL).test(each));
    const found = kind === undefined ? providersTool(tool) : `the provider's tool ${kind.slice(0, 100)}`;
    if (found) return found;
  }
  return undefined;
}

function referenceIn(value: unknown): string | undefined {
  const object = objectOf(value);
  const tool = providersTool(object);
  if (tool) return tool;
  if (object.type === "item_reference") return "an item that the provider has stored";
  if (hasLongCache(object)) return LONG_CACHE;
  const entries = Array.isArray(value) ? listOf(value).map((inner) => ["", inner] as const) : Object.entries(object);
  for (const [key, inner] of entries) {
    if (FREE_FORM.has(key) || (key === "input" && object.type === "tool_use")) continue;
    const isReference = REFERENCE_KEYS.test(key) && typeof inner === "string" && !inner.startsWith("data:");
    const found = isReference ? "a file that the provider would fetch" : referenceIn(inner);
    if (found) return found;
  }
  return undefined;
}

import { isDeepStrictEqual } from "node:util";
import { isSchema as isFields } from "./subschema.js";

/**
 * Whether a result's content says all that its structured content does, so that showing both would only repeat it.
 * Servers put the same JSON in a text block, or wrap what they return in an object of one field, such as `result`.
 */
export function isHeldBy(content: readonly unknown[], structured: unknown): boolean {
  const texts = content.flatMap((block) => (isFields(block) && typeof block.text === "string" ? block.text : []));
  const values = texts.map(parsed);
  const holds = (value: unknown): boolean =>
    (typeof value === "string" && value.trim() !== "" && texts.some((text) => text.trim() === value.trim())) ||
    (value instanceof Object && texts.some((text) => text.includes(JSON.stringify(value)))) ||
    (content.length > 0 && [...values, values, texts, content].some((form) => isDeepStrictEqual(form, value)));
  const fields = isFields(structured) ? Object.values(structured) : undefined;
  return holds(structured) || (fields?.length === 1 && holds(fields[0])) || (fields?.length === 0 && texts.length > 0);
}

/** The JSON in a text, also behind a sentence or in a fence. */
function parsed(text: string): unknown {
  const end = Math.max(text.lastIndexOf("}"), text.lastIndexOf("]"));
  try {
    return JSON.parse(end < 0 ? text : text.slice(text.search(/[[{]/), end + 1));
  } catch {
    return undefined;
  }
}

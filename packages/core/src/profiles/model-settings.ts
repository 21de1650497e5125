import type { ModelSettings } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { FieldReader } from "./field-reader.js";

export function readModelSettings(reader: FieldReader): ModelSettings {
  return {
    temperature: readNumber(reader, "temperature", 2),
    topP: readNumber(reader, "topP", 1),
    toolChoice: readToolChoice(reader),
    maxOutputTokens: reader.positive("maxOutputTokens", "integer"),
  };
}

function readNumber(reader: FieldReader, name: string, most: number): number | undefined {
  const text = reader.text(name);
  if (text === undefined) return undefined;
  const number = Number(text);
  return number >= 0 && number <= most ? number : reader.reject(name, `must be a number from 0 to ${most}`);
}

/** A word of Covey's or of a provider's (Anthropic says `any`), or a tool's name, bare or as `{name}`. */
function readToolChoice(reader: FieldReader): ModelSettings["toolChoice"] {
  const value = reader.value("toolChoice");
  if (value === undefined) return undefined;
  const text = isRecord(value) ? value.name : value;
  if (typeof text !== "string" || !/^[\w-]+$/.test(text.trim()))
    return reader.reject("toolChoice", "must be auto, required, none or the name of a tool");
  const word = isRecord(value) ? "" : text.trim().toLowerCase();
  if (word === "auto" || word === "required" || word === "none") return word;
  return word === "any" ? "required" : { name: text.trim() };
}

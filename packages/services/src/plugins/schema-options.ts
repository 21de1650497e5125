import { isRecord } from "@covey/internal";
import { type JsonObject, textIn } from "../files/json-file.js";
import type { PluginOption } from "./user-config.js";

const TYPES = { string: "string", number: "number", integer: "number", boolean: "boolean" } as const;

/** The settings of a plugin's code that can be typed on a command line: plain values, and lists of them. */
export function schemaOptions({ properties, required }: JsonObject = {}): PluginOption[] {
  return Object.entries(isRecord(properties) ? properties : {}).flatMap(([key, field]) => {
    const item = isRecord(field) && field.type === "array" ? field.items : field;
    if (!isRecord(field) || !isRecord(item) || !Object.hasOwn(TYPES, String(item.type))) return [];
    const bound = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);
    return {
      key,
      type: TYPES[item.type as keyof typeof TYPES],
      title: textIn(field.title) ?? textIn(field.description),
      required: Array.isArray(required) && required.includes(key),
      sensitive: Boolean(field.sensitive),
      multiple: item !== field,
      default: field.default,
      choices: Array.isArray(item.enum) ? item.enum.map(String) : undefined,
      min: bound(item.minimum),
      max: bound(item.maximum),
    };
  });
}

import { isRecord } from "@covey/internal";
import type { JsonObject } from "./json.js";

/** References that each hold several more can make a small schema huge. Past this many, they allow anything. */
const MAX_EXPANSIONS = 500;
const DROPPED = ["$schema", "$id", "$comment", "$anchor", "$defs", "definitions"];
const SCHEMA_MAPS = ["properties", "patternProperties"];
const SCHEMA_LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
const SCHEMAS = ["items", "additionalProperties", "propertyNames", "not"];

/**
 * A schema for Gemini and Moonshot, which refuse a reference that has neighbours, loops or points outside `$defs`. So
 * each is written out, as found in `root`, and allows anything where it loops. The tool still checks its input.
 */
export function plainSchema(schema: JsonObject, root: JsonObject): JsonObject {
  let expansions = 0;

  function convert(given: unknown, trail: readonly unknown[]): JsonObject {
    if (!isRecord(given)) return {};
    const { $ref, ...own } = given;
    if (typeof $ref !== "string") return tidy(mapValues(own, (value, key) => keyword(key, value, trail)));
    const target = referent($ref, root);
    const expands = isRecord(target) && !trail.includes(target) && expansions++ < MAX_EXPANSIONS;
    return convert(expands ? { ...target, ...own } : own, [...trail, target]);
  }

  function keyword(key: string, value: unknown, trail: readonly unknown[]): unknown {
    const inner = (each: unknown): JsonObject => convert(each, trail);
    if (DROPPED.includes(key)) return undefined;
    if (SCHEMA_MAPS.includes(key) && isRecord(value)) return mapValues(value, inner);
    if (SCHEMA_LISTS.includes(key) && Array.isArray(value)) return value.map(inner);
    // The older form of a tuple.
    if (key === "items") return inner(Array.isArray(value) ? { anyOf: value } : value);
    return SCHEMAS.includes(key) && isRecord(value) ? inner(value) : value;
  }

  return convert(schema, []);
}

function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** Gemini does not read `const` and will not require an undescribed property; Moonshot refuses `type` beside `anyOf`. */
function tidy({ const: only, required, ...schema }: JsonObject): JsonObject {
  const { properties, type, anyOf } = schema;
  const described = (name: string): boolean => isRecord(properties) && Object.hasOwn(properties, name);
  return {
    ...schema,
    ...(type !== undefined &&
      Array.isArray(anyOf) && { type: undefined, anyOf: anyOf.map((one) => ({ type, ...one })) }),
    ...(only !== undefined && { enum: [only] }),
    ...(Array.isArray(required) && { required: required.filter(described) }),
  };
}

/** What a reference within the same schema points to. */
export function referent(pointer: unknown, root: JsonObject): unknown {
  if (typeof pointer !== "string" || !pointer.startsWith("#/")) return undefined;
  const keys = pointer.split("/").slice(1);
  return keys.reduce<unknown>(
    (at, key) => (isRecord(at) ? at[key.replaceAll("~1", "/").replaceAll("~0", "~")] : undefined),
    root,
  );
}

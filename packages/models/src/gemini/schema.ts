import { isObject, type JsonObject } from "../wire/json.js";
import { referent } from "../wire/tools.js";

/** References that each hold several more can make a small schema huge. Past this many, they allow anything. */
const MAX_EXPANSIONS = 500;
const DROPPED = ["$schema", "$id", "$comment", "$anchor", "$defs", "definitions"];
const SCHEMA_MAPS = ["properties", "patternProperties"];
const SCHEMA_LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
const SCHEMAS = ["items", "additionalProperties", "propertyNames", "not"];

/**
 * A schema for `parametersJsonSchema`, which refuses a reference that has neighbours, loops or points outside `$defs`.
 * So each is written out, as found in `root`, and allows anything where it loops. The tool still checks its input.
 */
export function geminiSchema(schema: JsonObject, root: JsonObject): JsonObject {
  let expansions = 0;

  function convert(given: unknown, trail: readonly unknown[]): JsonObject {
    if (!isObject(given)) return {};
    const { $ref, ...own } = given;
    if (typeof $ref !== "string") return tidy(mapValues(own, (value, key) => keyword(key, value, trail)));
    const target = referent($ref, root);
    const expands = isObject(target) && !trail.includes(target) && expansions++ < MAX_EXPANSIONS;
    return convert(expands ? { ...target, ...own } : own, [...trail, target]);
  }

  function keyword(key: string, value: unknown, trail: readonly unknown[]): unknown {
    const inner = (each: unknown): JsonObject => convert(each, trail);
    if (DROPPED.includes(key)) return undefined;
    if (SCHEMA_MAPS.includes(key) && isObject(value)) return mapValues(value, inner);
    if (SCHEMA_LISTS.includes(key) && Array.isArray(value)) return value.map(inner);
    // The older form of a tuple.
    if (key === "items") return inner(Array.isArray(value) ? { anyOf: value } : value);
    return SCHEMAS.includes(key) && isObject(value) ? inner(value) : value;
  }

  return convert(schema, []);
}

function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** Gemini does not read `const`, and refuses to require a property that is not described. */
function tidy({ const: only, required, ...schema }: JsonObject): JsonObject {
  const { properties } = schema;
  const described = (name: string): boolean => isObject(properties) && Object.hasOwn(properties, name);
  return {
    ...schema,
    ...(only !== undefined && { enum: [only] }),
    ...(Array.isArray(required) && { required: required.filter(described) }),
  };
}

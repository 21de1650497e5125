import { CoveyError, messageOf, z } from "@covey/contracts";

/** JSON can be parsed at any depth, but copying or storing a deeper value could overflow the stack. */
export const MAX_JSON_DEPTH = 200;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_JSON_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

/** `value` as it would be read back from storage. Throws, naming it as `what`, if JSON cannot hold it. */
export function copyAsJson<Value>(value: Value, what: string): Value {
  if (typeof value === "string" || typeof value === "boolean") return value;
  try {
    const text = JSON.stringify(value);
    // A replacer is slow, and only what became `{}` can have been a collection.
    if (text?.includes("{}")) JSON.stringify(value, refuseCollections);
    return text === undefined ? (undefined as Value) : JSON.parse(text);
  } catch (cause) {
    throw new CoveyError(`${what} is not JSON: ${messageOf(cause).split("\n")[0]}`, { cause });
  }
}

/** JSON would store these as `{}`, with no error. */
function refuseCollections(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) throw new Error("it holds a Map or a Set");
  return value;
}

/** What a model must write for `schema` to accept it. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      // zod bounds every integer, which tells a model nothing.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return json;
}

/** Providers take only a plain object as a tool's input. */
export function isToolInput(schema: Record<string, unknown>): boolean {
  const isObject = schema.type === undefined ? "properties" in schema : schema.type === "object";
  return isObject && !schema.oneOf && !schema.anyOf && !schema.allOf;
}

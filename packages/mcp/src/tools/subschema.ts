export type Schema = Record<string, unknown>;

const MAX_DEPTH = 32;
const TYPES = new Set(["object", "array", "string", "number", "integer", "boolean", "null"]);

export function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Gives a keyword's value in a form that JSON Schema 2020-12 allows, or undefined to leave it out. */
type Repair = (value: unknown, nested: (schema: unknown) => Schema) => unknown;

const text: Repair = (value) => (typeof value === "string" ? value : undefined);
const number: Repair = (value) => (Number.isFinite(value) ? value : undefined);
const count: Repair = (value) => (Number.isInteger(value) && Number(value) >= 0 ? value : undefined);
const flag: Repair = (value) => (typeof value === "boolean" ? value : undefined);
const one: Repair = (value, nested) => (isSchema(value) ? nested(value) : undefined);
const list: Repair = (value, nested) => (Array.isArray(value) && value.length > 0 ? value.map(nested) : undefined);
const map: Repair = (value, nested) =>
  isSchema(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, nested(each)])) : undefined;

/** The keywords that tell a model something. The server checks the input against its own schema anyway. */
const KEYWORDS = new Map<string, Repair>(
  Object.entries({
    type: typeOf,
    title: text,
    description: text,
    format: text,
    pattern: (value) => (isPattern(value) ? value : undefined),
    default: (value) => value,
    const: (value) => value,
    enum: (value) => (Array.isArray(value) && value.length > 0 ? value : undefined),
    examples: (value) => (Array.isArray(value) ? value : undefined),
    minimum: number,
    maximum: number,
    exclusiveMinimum: number,
    exclusiveMaximum: number,
    multipleOf: (value) => (Number.isFinite(value) && Number(value) > 0 ? value : undefined),
    minLength: count,
    maxLength: count,
    minItems: count,
    maxItems: count,
    minProperties: count,
    maxProperties: count,
    uniqueItems: flag,
    deprecated: flag,
    required: (value) =>
      Array.isArray(value) ? [...new Set(value.filter((key) => typeof key === "string"))] : undefined,
    properties: map,
    additionalProperties: (value, nested) => flag(value, nested) ?? one(value, nested),
    items: one,
    prefixItems: list,
    anyOf: list,
    oneOf: list,
    allOf: list,
    $ref: text,
    $defs: map,
    definitions: map,
  } satisfies Record<string, Repair>),
);

/** A schema that is valid in draft 2020-12, from one in any draft or none. It may allow more than the original. */
export function repairSchema(schema: unknown, depth = 0): Schema {
  if (!isSchema(schema) || depth > MAX_DEPTH) return {};
  const repaired: Schema = {};
  for (const [keyword, value] of Object.entries(fromOlderDrafts(schema))) {
    const kept = KEYWORDS.get(keyword)?.(value, (nested) => repairSchema(nested, depth + 1));
    if (kept !== undefined) repaired[keyword] = kept;
  }
  // OpenAI refuses an array without `items`.
  if ([repaired.type].flat().includes("array")) repaired.items ??= {};
  return repaired;
}

/** Calls `visit` for a repaired schema and for each schema within it. */
export function eachSchema(schema: Schema, visit: (schema: Schema) => void): void {
  visit(schema);
  for (const [keyword, value] of Object.entries(schema)) {
    KEYWORDS.get(keyword)?.(value, (nested) => {
      if (isSchema(nested)) eachSchema(nested, visit);
      return {};
    });
  }
}

function fromOlderDrafts(schema: Schema): Schema {
  const modern = { ...schema };
  if (Array.isArray(schema.items)) modern.prefixItems ??= schema.items;
  if (schema.exclusiveMinimum === true) Object.assign(modern, { exclusiveMinimum: schema.minimum, minimum: undefined });
  if (schema.exclusiveMaximum === true) Object.assign(modern, { exclusiveMaximum: schema.maximum, maximum: undefined });
  if (schema.nullable === true && schema.type) modern.type = [schema.type, "null"].flat();
  // Providers know no `patternProperties`, and without it `false` would forbid those keys.
  if (schema.patternProperties) modern.additionalProperties = undefined;
  const required = Object.entries(isSchema(schema.properties) ? schema.properties : {})
    .filter(([, property]) => isSchema(property) && property.required === true)
    .map(([key]) => key);
  if (required.length > 0) modern.required = [schema.required, required].flat();
  return modern;
}

function typeOf(value: unknown): unknown {
  const types = [...new Set([value].flat().map((type) => (typeof type === "string" ? type.toLowerCase() : "")))];
  if (!types.every((type) => TYPES.has(type))) return undefined;
  return types.length > 1 ? types : types[0];
}

function isPattern(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(new RegExp(value, "u"));
  } catch {
    return false;
  }
}

import { unescape as unescapeUri } from "node:querystring";
import { isDeepStrictEqual } from "node:util";
import { legal, withDigest } from "./names.js";
import { eachSchema, isSchema, repairSchema, type Schema } from "./subschema.js";

/** Anthropic's rule for the names of a tool's parameters. */
const LEGAL_PARAMETER = /^[a-zA-Z0-9_.-]{1,64}$/;

export interface PortableInput {
  /** An object schema that providers accept. One bad schema would fail every request of the session. */
  schema: Schema;
  /** Gives renamed parameters the names that the server knows. */
  restore(input: Record<string, unknown>): Record<string, unknown>;
}

interface Shape {
  properties: Map<string, unknown>;
  required: string[];
}

export function portableInput(original: unknown): PortableInput {
  const root = repairSchema(original);
  const { properties, required } = shapeOf(root, root, new Map());
  const names = parameterNames([...properties.keys()]);
  const serverNames = new Map([...names].map(([theirs, ours]) => [ours, theirs]));
  const flattened = ["$ref", "allOf", "anyOf", "oneOf"].some((keyword) => keyword in root);
  const parts = {
    type: "object",
    description: root.description,
    properties: Object.fromEntries([...properties].map(([key, schema]) => [names.get(key), schema])),
    required: required.length > 0 ? [...new Set(required.map((key) => names.get(key) ?? key))] : undefined,
    additionalProperties: flattened ? undefined : root.additionalProperties,
    $defs: root.$defs,
    definitions: root.definitions,
  };
  const schema: Schema = JSON.parse(JSON.stringify(parts, wellFormed));
  eachSchema(schema, (each) => {
    if (!resolveRef(schema, each.$ref)) delete each.$ref;
  });
  return {
    schema,
    restore: (input) =>
      Object.fromEntries(Object.entries(input).map(([key, value]) => [serverNames.get(key) ?? key, value])),
  };
}

/** The parameters of a schema and of all that it combines, since providers refuse a combination at the top. */
function shapeOf(schema: Schema, root: Schema, known: Map<Schema, Shape>): Shape {
  const earlier = known.get(schema);
  if (earlier) return earlier;
  const shape: Shape = {
    properties: new Map(Object.entries(isSchema(schema.properties) ? schema.properties : {})),
    required: Array.isArray(schema.required) ? [...schema.required] : [],
  };
  known.set(schema, shape);
  const shapes = (...lists: unknown[]): Shape[] =>
    lists.flat().flatMap((each) => (isSchema(each) ? shapeOf(each, root, known) : []));

  for (const part of shapes(resolveRef(root, schema.$ref), schema.allOf)) absorb(shape, part);
  for (const choices of [shapes(schema.anyOf), shapes(schema.oneOf)]) absorb(shape, eitherOf(choices));
  return shape;
}

function absorb(shape: Shape, part: Shape): void {
  for (const [key, property] of part.properties) if (!shape.properties.has(key)) shape.properties.set(key, property);
  shape.required = [...new Set([...shape.required, ...part.required])];
}

function eitherOf(choices: readonly Shape[]): Shape {
  const forms = new Map<string, unknown[]>();
  for (const [key, property] of choices.flatMap((choice) => [...choice.properties])) {
    const seen = forms.get(key) ?? [];
    if (!seen.some((form) => isDeepStrictEqual(form, property))) forms.set(key, [...seen, property]);
  }
  return {
    properties: new Map([...forms].map(([key, anyOf]) => [key, anyOf.length > 1 ? { anyOf } : anyOf[0]])),
    required: choices[0]?.required.filter((key) => choices.every((choice) => choice.required.includes(key))) ?? [],
  };
}

function parameterNames(keys: readonly string[]): Map<string, string> {
  const taken = new Set(keys);
  const rename = (key: string): string => {
    const plain = legal(key);
    const name = LEGAL_PARAMETER.test(plain) && !taken.has(plain) ? plain : withDigest(plain, key);
    taken.add(name);
    return name;
  };
  return new Map(keys.map((key) => [key, LEGAL_PARAMETER.test(key) ? key : rename(key)]));
}

/** The schema that a reference within the document points to. */
function resolveRef(root: Schema, ref: unknown): Schema | undefined {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  let target: unknown = root;
  for (const step of ref.split("/").slice(1)) {
    const key = unescapeUri(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target = target instanceof Object && Object.hasOwn(target, key) ? Reflect.get(target, key) : undefined;
  }
  return isSchema(target) ? target : undefined;
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

// Mends a call's name and arguments by the schema of the tool that was offered.

import { type Tool, type ToolCall, type ToolSpec, toolInputs } from "@covey/contracts";
import { isRecord, looseName } from "@covey/internal";
import { type Fields, parseLiteral } from "./literal.js";

const MAX_DEPTH = 32;
const MAX_ALTERNATIVES = 256;
const MAX_ENCODINGS = 3;
export const ARGUMENT_KEYS = ["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"];

/** The tools that an agent was offered, found by a name as a model may write it. */
export class Offer {
  readonly specs: readonly ToolSpec[];
  readonly #tools: readonly Pick<Tool, "name" | "aliases">[];

  constructor(specs: readonly ToolSpec[], tools: readonly Pick<Tool, "name" | "aliases">[]) {
    this.specs = specs;
    this.#tools = tools;
  }

  find(written: string): ToolSpec | undefined {
    const asWritten = this.specs.find((spec) => spec.name === written);
    if (asWritten) return asWritten;
    const name = written.replace(/<\|.*/s, "").replace(/^(?:functions?|tools?|default_api)[.:/]|:\d+$/g, "");
    const exact = this.specs.find((spec) => spec.name === name);
    // The exact name of a tool that was not offered means that tool.
    if (exact || this.#tools.some((tool) => tool.name === name)) return exact;
    const loose = looseName(name);
    const matches = (each: string): boolean => looseName(each) === loose;
    const aliased = this.#tools.find(({ aliases }) => aliases?.some(matches))?.name;
    const found = this.specs.filter((spec) => matches(spec.name) || spec.name === aliased);
    return found.length === 1 ? found[0] : undefined;
  }

  mend(call: ToolCall): ToolCall {
    const spec = this.find(call.name);
    if (!spec || (spec.name === call.name && call.malformed === undefined && isPlainlyRight(call.input, spec)))
      return call;
    const isAlias = this.#tools.some(({ aliases }) => aliases?.includes(call.name));
    const name = isAlias ? call.name : spec.name;
    const { malformed, ...rest } = call;
    const given = malformed === undefined ? call.input : decoded(malformed);
    return isRecord(given) ? { ...rest, name, input: mendInput(given, spec) } : { ...call, name };
  }
}

/** Nearly every call: each argument is the tool's own, and a plain value of the right type. */
function isPlainlyRight(input: unknown, { inputSchema: { properties } }: ToolSpec): boolean {
  if (!isRecord(input) || !isRecord(properties)) return false;
  return Object.keys(input).every((key) => Object.hasOwn(properties, key) && hasPlainType(input[key], properties[key]));
}

function hasPlainType(value: unknown, schema: unknown): boolean {
  return typeof value !== "object" && isRecord(schema) && schema.type === typeof value;
}

/** Whether the arguments are all the tool's own, with none missing. */
export function fits(input: Fields, spec: ToolSpec): boolean {
  const keys = Object.keys(mendInput(input, spec));
  const { properties, required } = shapeOf(spec.inputSchema);
  return keys.every((key) => Object.hasOwn(properties, key)) && required.every((key) => keys.includes(key));
}

/** What a string spells, however often it was encoded; any other value as it is. */
export function decoded(given: unknown): unknown {
  let value = given;
  for (let round = 0; round < MAX_ENCODINGS && typeof value === "string"; round++) value = parseLiteral(value);
  return value;
}

export function mendInput(input: Fields, { name, inputSchema }: ToolSpec): Fields {
  // Covey's own tools pass over a parameter that they do not know. To another, it may mean something.
  const context = { root: inputSchema, isClosed: Object.hasOwn(toolInputs, name) };
  const mended = mendValue(unwrapped(input, inputSchema), inputSchema, context, 0);
  if (!isRecord(mended)) return input;
  // Some servers parse the text of a JSON file, however often the model tries again.
  const isParsed = name === "Write" && typeof mended.content === "object" && mended.content !== null;
  return isParsed ? { ...mended, content: `${JSON.stringify(mended.content, null, 2)}\n` } : mended;
}

interface Context {
  root: Fields;
  isClosed: boolean;
}

/** Takes the arguments out of `{"arguments": …}`. */
function unwrapped(input: Fields, schema: Fields): Fields {
  const [key = "", ...others] = Object.keys(input);
  if (others.length > 0 || !ARGUMENT_KEYS.includes(key)) return input;
  const { properties, required } = shapeOf(schema);
  const inner = required.length > 0 && !Object.hasOwn(properties, key) && decoded(input[key]);
  return isRecord(inner) ? inner : input;
}

function mendValue(given: unknown, schema: unknown, context: Context, depth: number): unknown {
  if (depth > MAX_DEPTH || hasPlainType(given, schema)) return given;
  const options = alternatives(schema, context.root);
  const taking = (value: unknown): Fields[] => options.filter((option) => takes(option, value));
  const value = typeof given === "string" && taking(given).length === 0 ? decoded(given) : given;
  const [only, ...others] = taking(value);
  // A long number would lose digits.
  if (!only || (value !== given && typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER))
    return given;
  if (others.length > 0) return value;
  if (isRecord(value)) return mendFields(value, only, context, depth + 1);
  if (!Array.isArray(value)) return value;
  const tuple = [only.prefixItems, only.items].find(Array.isArray) ?? [];
  return value.map((item, at) => mendValue(item, tuple[at] ?? only.items, context, depth + 1));
}

function mendFields(fields: Fields, schema: Fields, context: Context, depth: number): Fields {
  const { properties, required } = shapeOf(schema);
  const isClosed = context.isClosed || (schema.additionalProperties === false && !schema.patternProperties);
  const keys = Object.keys(fields);
  const nameFor = (key: string): string => {
    if (Object.hasOwn(properties, key)) return key;
    const loose = looseName(key);
    const isAlike = (other: string): boolean => looseName(other) === loose;
    const [name, ...rivals] = Object.keys(properties).filter(isAlike);
    // In a flag of one letter, case is meaning.
    if (!name || rivals.length > 0 || loose.length < 2 || keys.filter(isAlike).length > 1) return key;
    return isClosed || required.includes(name) ? name : key;
  };
  return Object.fromEntries(
    keys.flatMap((key) => {
      const name = nameFor(key);
      const rest = schema.patternProperties ? undefined : schema.additionalProperties;
      const own = Object.hasOwn(properties, name) ? properties[name] : rest;
      const isOmitted = fields[key] === null && !required.includes(name);
      if (isOmitted && !alternatives(own, context.root).some((option) => takes(option, null))) return [];
      return [[name, mendValue(fields[key], own, context, depth)]];
    }),
  );
}

function shapeOf({ properties, required }: Fields): { properties: Fields; required: string[] } {
  return { properties: isRecord(properties) ? properties : {}, required: Array.isArray(required) ? required : [] };
}

/** The plain schemas of which a value must fit one. What cannot be followed takes anything, so nothing is changed. */
function alternatives(schema: unknown, root: Fields): Fields[] {
  const plain: Fields[] = [];
  const queue = [schema];
  for (const each of queue) {
    if (!isRecord(each) || queue.length > MAX_ALTERNATIVES) return [{}];
    const { type, $ref, anyOf, oneOf, allOf } = each;
    const branches = anyOf ?? oneOf ?? (Array.isArray(allOf) && allOf.length === 1 ? allOf : undefined);
    if (type === undefined && typeof $ref === "string") queue.push(target($ref, root));
    else if (type === undefined && Array.isArray(branches)) queue.push(...branches.slice(0, MAX_ALTERNATIVES));
    else plain.push(each);
  }
  return plain;
}

function target(reference: string, root: Fields): unknown {
  const [start, ...path] = reference.split("/");
  return start === "#" ? path.reduce<unknown>((at, key) => (isRecord(at) ? at[key] : undefined), root) : undefined;
}

/** Whether the value is of a type that the schema takes. */
function takes(schema: Fields, value: unknown): boolean {
  if (value === null && schema.nullable === true) return true;
  const listed = "const" in schema ? [schema.const] : schema.enum;
  const types = schema.type ?? (Array.isArray(listed) ? listed.map(typeOf) : typeOf(value));
  const isOf = (type: unknown): boolean => type === typeOf(value) || (type === "integer" && Number.isInteger(value));
  return Array.isArray(types) ? types.some(isOf) : isOf(types);
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

import type { Prompt } from "@covey/contracts";
import { ProviderError, type ToolSpec } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { JsonObject } from "./json.js";
import { legalToolName } from "./names.js";
import { plainSchema, referent } from "./plain-schema.js";

export const OPENAI_MAX_TOOLS = 128;

type ObjectSchema = JsonObject & { type: "object" };

interface Shape {
  properties: Map<string, unknown>;
  required: string[];
}

/** The tools with schemas that every provider accepts. What cannot be mended is an error that names the tool. */
export function legalTools(tools: readonly ToolSpec[], max = Infinity): (ToolSpec & { inputSchema: ObjectSchema })[] {
  if (tools.length > max) {
    refuse(
      `This agent has ${tools.length} tools, and its model's API takes at most ${max}. ` +
        "Connect fewer MCP servers, or narrow the agent with `tools` or `mcpServers` in its profile.",
    );
  }
  const names = new Set<string>();
  return tools.map((tool) => {
    const name = JSON.stringify(tool.name);
    if (legalToolName(tool.name) !== tool.name)
      refuse(`Rename the tool ${name}: use up to 64 letters, digits, _ or -.`);
    if (names.has(tool.name)) refuse(`Two tools are named ${name}. Rename one of them.`);
    names.add(tool.name);
    return { ...tool, inputSchema: objectSchema(tool.inputSchema) };
  });
}

/** The same, for a server that takes only part of JSON Schema. */
export function plainTools(tools: readonly ToolSpec[], max: number): ToolSpec[] {
  return legalTools(tools, max).map((tool, at) => ({
    ...tool,
    inputSchema: plainSchema(tool.inputSchema, tools[at]?.inputSchema ?? {}),
  }));
}

function refuse(message: string): never {
  throw new ProviderError("rejected", message);
}

/** A plain object schema that allows all that `schema` does. The tool still checks its input against the original. */
function objectSchema(schema: JsonObject): ObjectSchema {
  const { $schema, $ref, anyOf, oneOf, allOf, not, enum: _, ...rest } = schema;
  if (!$ref && !anyOf && !oneOf && !allOf) {
    return { ...withItems(rest), type: "object", properties: mend(rest.properties ?? {}) };
  }
  const { additionalProperties, required: __, ...kept } = rest;
  const { properties, required } = shapeOf(schema, schema, []);
  const merged = { ...kept, properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
  return { ...withItems(merged), type: "object" };
}

function shapeOf(schema: unknown, root: JsonObject, trail: readonly unknown[]): Shape {
  if (!isRecord(schema) || trail.includes(schema)) return { properties: new Map(), required: [] };
  const shapes = (list: unknown): Shape[] =>
    Array.isArray(list) ? list.map((branch) => shapeOf(branch, root, [...trail, schema])) : [];
  const own: Shape = {
    properties: new Map(Object.entries(isRecord(schema.properties) ? schema.properties : {})),
    required: Array.isArray(schema.required) ? schema.required : [],
  };
  const all = [
    own,
    ...shapes([referent(schema.$ref, root)]),
    ...shapes(schema.allOf),
    eitherOf(shapes(schema.anyOf)),
    eitherOf(shapes(schema.oneOf)),
  ];
  return { properties: mergeProperties(all), required: [...new Set(all.flatMap((shape) => shape.required))] };
}

function eitherOf(shapes: readonly Shape[]): Shape {
  const required = (shapes[0]?.required ?? []).filter((name) => shapes.every((shape) => shape.required.includes(name)));
  return { properties: mergeProperties(shapes), required };
}

/** A property that the shapes describe differently may take any of those forms. */
function mergeProperties(shapes: readonly Shape[]): Map<string, unknown> {
  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, form] of shapes.flatMap((shape) => [...shape.properties])) {
    forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(form), form));
  }
  return new Map(
    [...forms].map(([name, distinct]) => {
      const anyOf = [...distinct.values()];
      return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
    }),
  );
}

/** OpenAI refuses an array schema that has no `items`, at any depth. */
function withItems(schema: JsonObject): JsonObject {
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, mend(value)]));
  return [schema.type].flat().includes("array") && !("items" in schema) ? { ...copy, items: {} } : copy;
}

function mend(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(mend);
  return isRecord(value) ? withItems(value) : value;
}

const patternless = new WeakMap<Prompt, Prompt>();

/** The tool still checks its input against the pattern. A property that is named `pattern` is a schema, so it stays. */
export function withoutPatterns(prompt: Prompt): Prompt {
  const isPattern = (key: string, value: unknown): boolean => key === "pattern" && typeof value === "string";
  const known = patternless.get(prompt) ?? {
    ...prompt,
    tools: JSON.parse(JSON.stringify(prompt.tools), (key, value) => (isPattern(key, value) ? undefined : value)),
  };
  patternless.set(prompt, known);
  return known;
}

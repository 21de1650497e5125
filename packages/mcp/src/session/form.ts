import type { ElicitRequestFormParams } from "@modelcontextprotocol/client";
import { z } from "zod";
import { schemaCheck } from "../tools/output-check.js";

export type Value = string | number | boolean | string[];

/** One field of a server's form, as a question whose answer is text. */
export interface Field {
  name: string;
  title: string;
  /** Differs from field to field, since answers are found by their question. */
  text: string;
  options: { label: string; description: string }[];
  multiSelect: boolean;
  /** Neither, if it is left out. */
  read(answer: string): { value?: Value; fault?: string };
}

const SKIP = "Leave it out";
const BOOLEANS: readonly Choice[] = [
  { label: "Yes", value: true },
  { label: "No", value: false },
];

interface Choice {
  label: string;
  value: string | boolean;
}

const titled = z.array(z.object({ const: z.string(), title: z.string().optional() })).optional();
const choicesSchema = z.object({
  enum: z.array(z.string()).optional(),
  enumNames: z.array(z.string()).optional(),
  oneOf: titled,
  anyOf: titled,
});

export function fieldsOf({ properties, required = [] }: ElicitRequestFormParams["requestedSchema"]): Field[] {
  return Object.entries(properties).map(([name, schema]) => {
    const { type, title = name, description, default: preset } = schema;
    const isRequired = required.includes(name);
    const choices = type === "boolean" ? BOOLEANS : choicesOf("items" in schema ? schema.items : schema);
    const presets = [preset ?? []].flat().filter((value) => value !== "");
    const listed = choices.length > 0 ? choices : presets.map((value) => ({ label: String(value), value }));
    const options = listed.map(({ label, value }) => ({
      label,
      description: presets.includes(value) ? "the default" : "",
    }));
    const kind = "format" in schema ? schema.format : /number|integer/.test(type) && type;
    const label = [title === name ? name : `${title} (${name})`, kind && `[${kind}]`].filter(Boolean).join(" ");
    return {
      name,
      title,
      text: description ? `${label}: ${description}` : label,
      options: isRequired ? options : [...options, { label: SKIP, description: "" }],
      multiSelect: type === "array",
      read(answer) {
        const typed = answer.trim();
        if (typed === SKIP && !isRequired) return {};
        if (!typed && (preset !== undefined || !isRequired)) return { value: preset };
        const value = typed ? parseValue(typed, type, choices) : undefined;
        const fault = value === undefined ? expected(type, choices) : schemaCheck({ ...schema })(value);
        return fault ? { fault: `That cannot be used: ${fault.replace(/^data\b/, "it")}.` } : { value };
      },
    };
  });
}

function choicesOf(schema: unknown): Choice[] {
  const { enum: values = [], enumNames, oneOf, anyOf = oneOf ?? [] } = choicesSchema.safeParse(schema).data ?? {};
  const choices = [
    ...values.map((value, index) => ({ label: enumNames?.[index] ?? value, value })),
    ...anyOf.map(({ const: value, title }) => ({ label: title ?? value, value })),
  ];
  const isShared = (label: string): boolean => choices.filter((each) => each.label === label).length > 1;
  return choices.map(({ label, value }) => ({ label: isShared(label) ? `${label} (${value})` : label, value }));
}

function parseValue(typed: string, type: string, choices: readonly Choice[]): Value | undefined {
  if (type === "number" || type === "integer")
    return /^-?[\d.]+(e[+-]?\d+)?$/i.test(typed) && Number.isFinite(Number(typed)) ? Number(typed) : undefined;
  if (type === "array") return severalOf(typed, choices);
  return choices.length > 0 ? oneOf(typed, choices) : typed;
}

function oneOf(typed: string, choices: readonly Choice[]): Choice["value"] | undefined {
  const loosely = ({ label, value }: Choice): boolean =>
    [label, String(value)].some((text) => text.trim().toLowerCase() === typed.toLowerCase());
  return (choices.find(({ label }) => label === typed) ?? choices.find(loosely))?.value;
}

/** Front ends join the chosen labels with commas, and a label may hold one. */
function severalOf(typed: string, choices: readonly Choice[]): string[] | undefined {
  const pieces = typed.split(",");
  const values = new Set<string>();
  for (let start = 0, end = pieces.length; start < pieces.length; ) {
    const piece = pieces.slice(start, end).join(",").trim();
    const value = oneOf(piece, choices);
    if (value !== undefined) values.add(String(value));
    if (value !== undefined || piece === SKIP) [start, end] = [end, pieces.length];
    else if (--end === start) return undefined;
  }
  return [...values];
}

function expected(type: string, choices: readonly Choice[]): string {
  if (choices.length > 0) return `choose from ${choices.map(({ label }) => label).join("; ")}`;
  return type === "string" ? "it needs an answer" : "it must be a number";
}

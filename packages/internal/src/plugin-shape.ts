// Plugins are JavaScript from anywhere, so their shape is checked before it is relied on.
import { PHASES } from "@covey/contracts";

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
export const isText = (value: unknown): boolean => typeof value === "string" && value.trim() !== "";
export const isFunction = (value: unknown): boolean => typeof value === "function";
export const isNamed = (item: unknown): item is Record<string, unknown> => isRecord(item) && isText(item.name);
const hasOptionalFunctions = (item: Record<string, unknown>, ...keys: string[]): boolean =>
  keys.every((key) => item[key] === undefined || isFunction(item[key]));

const COMMANDS: [string, (item: unknown) => boolean] = [
  "{name, description, run}, each named with letters, digits, _ and -",
  (item) => isNamed(item) && /^\w[\w-]*$/.test(String(item.name)) && isText(item.description) && isFunction(item.run),
];

/** For each list of a plugin: what its items must be, and how to tell. */
const LISTS: Readonly<Record<string, [what: string, fits: (item: unknown) => boolean]>> = {
  agents: ["Markdown texts or {name, description, prompt}", (item) => isText(item) || isNamed(item)],
  skills: [
    "Markdown texts or {name, description, body}",
    (item) => isText(item) || (isNamed(item) && isText(item.description) && isText(item.body)),
  ],
  tools: ["tools from defineTool", (item) => isRecord(item) && typeof item.name === "string"],
  providers: [
    "{name, describe, stream}",
    (item) => isNamed(item) && isFunction(item.describe) && isFunction(item.stream),
  ],
  middleware: [
    `{name, and functions such as model or tool}, with no phase or one of ${PHASES.join(", ")}`,
    (item) =>
      isNamed(item) &&
      hasOptionalFunctions(item, "model", "tool", "run", "prompt", "prepare") &&
      (item.phase === undefined || PHASES.some((phase) => phase === item.phase)),
  ],
  drivers: ["{name, run}", (item) => isNamed(item) && isFunction(item.run)],
  isolations: [
    "{name, description, prepare}",
    (item) =>
      isNamed(item) && isText(item.description) && isFunction(item.prepare) && hasOptionalFunctions(item, "discard"),
  ],
  sections: [
    "{name, and the functions text or restate}",
    (item) => isNamed(item) && hasOptionalFunctions(item, "text", "restate"),
  ],
  commands: COMMANDS,
  subcommands: COMMANDS,
  notes: ["notes from defineNote", (item) => isNamed(item) && isFunction(item.covers)],
};

/** What is wrong with the lists of a plugin, or of the parts that its `setup` gave. */
export function listsFault(parts: object): string | undefined {
  for (const [key, list] of Object.entries(parts)) {
    const [what, fits] = (Object.hasOwn(LISTS, key) && LISTS[key]) || [];
    if (fits && list != null && !(Array.isArray(list) && list.every(fits))) return `${key} must be a list of ${what}`;
  }
  return undefined;
}

import { CoveyError, cutToBytes, type Terms } from "@covey/contracts";
import { escapeGlob, looseName, normalizeGlobs } from "@covey/internal";

/** A path, a line of text, a table's row, or a JSON value. */
export type BatchItem = string | number | boolean | null | object;

const PLACEHOLDER = /\{item(?:\.([^.{}\n][^{}\n]*))?\}/g;
const SUBJECT_LENGTH = 72;

/** Keeps a value from meaning anything at its place, which comes after `before`. */
type AsText = (value: string, before: string) => string;

const asWritten: AsText = (value) => value;

export function itemText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Puts the item in for `{item}`, and its fields for `{item.field}`. What is put in is not looked at again. */
export function fillTemplate(template: string, item: BatchItem, asText = asWritten): string {
  return template.replace(PLACEHOLDER, (placeholder, path: string | undefined, at: number) => {
    const value = path === undefined ? item : valueAt(item, path);
    if (value !== undefined) return asText(itemText(value), template.slice(0, at));
    throw new CoveyError(
      `${asText === asWritten ? "The prompt" : "A term"} uses ${placeholder}, which this item lacks: ${cutToBytes(itemText(item), 200)}`,
    );
  });
}

/** For a commit of the item's changes: the prompt's first line if that names the item, or else the item and that line. */
export function subjectFor(prompt: string, item: BatchItem): string {
  const [line = ""] = prompt.trim().split("\n");
  const filled = fillTemplate(line, item);
  const name =
    typeof item === "string"
      ? item
      : fieldsIn([prompt])
          .slice(0, 1)
          .map((path) => itemText(valueAt(item, path)))[0];
  const subject = line.search(PLACEHOLDER) >= 0 ? filled : `${name ?? itemText(item)}: ${filled}`;
  const letters = Array.from(
    subject
      .slice(0, SUBJECT_LENGTH * 4)
      .replace(/\s+/g, " ")
      .trim()
      .replace(/\.$/, ""),
  );
  return letters.length > SUBJECT_LENGTH ? `${letters.slice(0, SUBJECT_LENGTH - 1).join("")}…` : letters.join("");
}

/** One item's terms. The item stays one word in the command, and one path in a glob. */
export function fillTerms({ check, writes }: Terms, item: BatchItem): Terms {
  return {
    check: check && fillTemplate(check, item, asShellWord),
    writes: writes?.map((glob) => fillTemplate(glob, item, escapeGlob)),
  };
}

function asShellWord(value: string, before: string): string {
  if (/^[\w./@:+-]+$/.test(value)) return value;
  const quoted = `'${value.replaceAll("'", "'\\''")}'`;
  // A quote that is open there is closed around it.
  const open = /['"]/.exec(before.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(['"]).*/gs, "$1"))?.[0] ?? "";
  return open + quoted + open;
}

/** Throws unless every item gives a whole prompt, and terms that can be used. */
export function checkTemplate(
  { prompt: template, ...terms }: Terms & { prompt: string },
  items: readonly BatchItem[],
): void {
  if (terms.check?.trim() === "") throw new CoveyError("The check is empty. Give a command.", { code: "usage" });
  if (template.search(PLACEHOLDER) < 0)
    throw new CoveyError("The prompt has no {item}, so every child would get the same task. Add it.", {
      code: "usage",
    });
  for (const [index, item] of items.entries()) {
    if (!fillTemplate(template, item).trim()) throw new CoveyError(`Item ${index + 1} gives an empty prompt.`);
    normalizeGlobs(fillTerms(terms, item).writes ?? [], "/");
  }
}

/** The fields that the templates name. */
export function fieldsIn(templates: readonly string[]): string[] {
  return [...new Set([...templates.join("\n").matchAll(PLACEHOLDER)].flatMap(([, path]) => path ?? []))];
}

/** The keys that a name means: itself, or else those that differ in letter case, or also in spaces, `_` and `-`. */
export function keysNamed(keys: readonly string[], name: string): string[] {
  const forms = [(key: string) => key, (key: string) => key.toLowerCase(), looseName];
  const found = forms.map((form) => keys.filter((key) => key !== "" && form(key) === form(name)));
  return found.find((each) => each.length > 0) ?? [];
}

/** A column's name may hold a dot. */
function valueAt(item: BatchItem, path: string): unknown {
  const nested = path.split(".").reduce(fieldOf, item);
  return nested === undefined ? fieldOf(item, path) : nested;
}

function fieldOf(value: unknown, name: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  const [key, other] = Object.hasOwn(value, name) ? [name] : keysNamed(Object.keys(value), name);
  return key === undefined || other !== undefined ? undefined : Reflect.get(value, key);
}

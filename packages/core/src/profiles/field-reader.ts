import type { Diagnostic } from "@covey/contracts";
import type { Field } from "./document.js";
import { fieldNamed, isRestriction } from "./field-names.js";

/** The fields of a definition given as an object. */
export function fieldsOf(definition: Record<string, unknown>): Field[] {
  return Object.entries(definition)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, name: fieldNamed(key) ?? key, lines: [], inline: "", reading: { value } }));
}

/** Hands out a definition's values, and gathers what is wrong with them. */
export class FieldReader {
  readonly diagnostics: Diagnostic[] = [];
  readonly #fields = new Map<string, Field>();
  readonly #path: string;

  constructor(fields: readonly Field[], path: string) {
    this.#path = path;
    for (const field of fields) {
      if (!this.#fields.has(field.name)) this.#fields.set(field.name, field);
      else if (isRestriction(field.name)) this.report("error", `${field.key} is given twice. Keep one.`, field.line);
      else if (fieldNamed(field.key))
        this.report("warning", `${field.key} is given twice; the first counts.`, field.line);
    }
  }

  get failed(): boolean {
    return this.diagnostics.some((diagnostic) => diagnostic.severity === "error");
  }

  has(name: string): boolean {
    return this.#fields.has(name);
  }

  lineOf(name: string): number | undefined {
    return this.#fields.get(name)?.line;
  }

  report(severity: Diagnostic["severity"], message: string, line?: number): void {
    this.diagnostics.push({ path: this.#path, ...(line === undefined ? {} : { line }), severity, message });
  }

  warn(name: string, message: string): void {
    this.report("warning", message, this.lineOf(name));
  }

  /** An error for a restriction, which must not be lost; a warning for any other field. */
  reject(name: string, fault: string): undefined {
    const subject = `${this.#fields.get(name)?.key ?? name} ${fault}`;
    if (isRestriction(name) || name === "outputSchema") this.report("error", `${subject}.`, this.lineOf(name));
    else this.warn(name, `${subject}. It is ignored.`);
  }

  /** Undefined if the field is absent, blank or unreadable. */
  value(name: string): unknown {
    const reading = this.#fields.get(name)?.reading;
    if (reading === undefined) return undefined;
    if ("unreadable" in reading) return this.reject(name, `cannot be read (${reading.unreadable}). Write it as YAML`);
    return reading.value === null || reading.value === "" ? undefined : reading.value;
  }

  text(name: string): string | undefined {
    const value = this.value(name);
    if (value === undefined) return undefined;
    return typeof value === "object" ? this.reject(name, "must be text") : String(value).trim() || undefined;
  }

  flag(name: string): boolean | undefined {
    const value = this.value(name);
    return value === undefined ? undefined : (asFlag(value) ?? this.reject(name, "must be true or false"));
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name)?.toLowerCase();
    if (text === undefined) return undefined;
    return (
      choices.find((choice) => choice.toLowerCase() === text) ??
      this.reject(name, `must be one of ${choices.join(", ")}`)
    );
  }

  positive(name: string, kind: "integer" | "number"): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const number = Number(text);
    const fits = number > 0 && (kind === "integer" ? Number.isSafeInteger(number) : Number.isFinite(number));
    return fits ? number : this.reject(name, `must be a positive ${kind}`);
  }

  /** A list, or names separated by commas or spaces. */
  names(name: string): string[] | undefined {
    const value = this.value(name);
    if (value === undefined) return undefined;
    const items: unknown[] = Array.isArray(value) ? value : typeof value === "string" ? value.split(/[\s,]+/) : [value];
    if (items.some((item) => typeof item === "object")) return this.reject(name, "must be a list of names, not a map");
    return [...new Set(items.map((item) => String(item).trim()).filter(Boolean))];
  }
}

export function asFlag(value: unknown): boolean | undefined {
  if (typeof value === "object") return undefined;
  if (/^(true|yes|on)$/i.test(String(value))) return true;
  return /^(false|no|off)$/i.test(String(value)) ? false : undefined;
}

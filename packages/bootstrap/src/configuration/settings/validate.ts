import type { Diagnostic } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import type { JsonSource, KeyPath } from "../json.js";
import { type SettingsInput, settingsSchema } from "./schema.js";

/** Throws at a value of the wrong type. An unknown key is a warning, and is left out. */
export function validateSettings(source: JsonSource, diagnostics: Diagnostic[]): SettingsInput {
  // zod would compile the schema first, which a few small files do not repay.
  const result = settingsSchema.safeParse(source.value, { jitless: true });
  if (result.success) return result.data;
  let known: unknown = source.value;
  for (const issue of result.error.issues) {
    if (issue.code !== "unrecognized_keys") throw source.fault(issue.path, `${nameOf(issue.path)} ${issue.message}.`);
    for (const key of issue.keys) {
      const keys = [...issue.path, key];
      const message = `Unknown setting ${nameOf(keys)} is ignored. Check its spelling and where it stands.`;
      if (!key.startsWith("//"))
        diagnostics.push({ path: source.path, line: source.lineOf(keys), severity: "warning", message });
      known = without(known, keys);
    }
  }
  return settingsSchema.parse(known);
}

function nameOf(keys: KeyPath): string {
  return keys
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .slice(1);
}

function without(value: unknown, [key, ...rest]: KeyPath): unknown {
  if (!isRecord(value) || typeof key !== "string") return value;
  const { [key]: inner, ...others } = value;
  return rest.length === 0 ? others : { ...others, [key]: without(inner, rest) };
}

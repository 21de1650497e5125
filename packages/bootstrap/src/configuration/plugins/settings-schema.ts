import type { Plugin, PluginInfo } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { z } from "zod";

type Values = Pick<PluginInfo, "options" | "secretOptions">;

/** What the schema of a plugin's settings adds to its manifest's options. `unknown` names those that neither has. */
export function describeSettings(
  code: Plugin | undefined,
  { options, secretOptions }: Values,
  inManifest: readonly string[],
): Pick<PluginInfo, "settingsSchema" | "secretOptions"> & { unknown: string[] } {
  const settingsSchema = code?.settings && jsonSchemaOf(code.settings);
  if (!settingsSchema) return { secretOptions, unknown: [] };
  const fields = isRecord(settingsSchema.properties) ? settingsSchema.properties : undefined;
  const secrets = Object.entries(fields ?? {}).flatMap(([key, field]) => (isSensitive(field) ? key : []));
  const isKnown = (key: string): boolean =>
    !fields || Boolean(settingsSchema.additionalProperties) || Object.hasOwn(fields, key) || inManifest.includes(key);
  return {
    settingsSchema,
    secretOptions: [...new Set([...secretOptions, ...secrets])],
    unknown: Object.keys(options).filter((key) => !isKnown(key)),
  };
}

function isSensitive(field: unknown): boolean {
  return isRecord(field) && Boolean(field.sensitive);
}

/** A schema that has none, as one of zod 3, still parses. */
function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> | undefined {
  try {
    return z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  } catch {
    return undefined;
  }
}

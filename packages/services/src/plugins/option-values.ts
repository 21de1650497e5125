import { messageOf, type PluginInfo } from "@covey/contracts";
import type { JsonObject } from "../files/json-file.js";
import { readPluginOptions } from "./options.js";
import { checkedValue, type PluginOption } from "./user-config.js";

type Values = Pick<PluginInfo, "options" | "secretOptions" | "missingOptions">;

/** The manifest's defaults, then what is stored in `coveyHome`, then what is `given`. `faults` says what was left out. */
export async function pluginOptionValues(
  { name, options: declared }: { name: string; options: readonly PluginOption[] },
  { coveyHome, given }: { coveyHome?: string; given?: JsonObject },
): Promise<Values & { faults: string[] }> {
  const faults: string[] = [];
  const note = (error: unknown): undefined => void faults.push(messageOf(error));
  const stored = coveyHome === undefined ? undefined : await readPluginOptions(coveyHome, name).catch(note);
  const options: JsonObject = { ...stored?.values, ...given };
  for (const option of declared) {
    const written = Object.hasOwn(options, option.key) ? options[option.key] : undefined;
    let value = option.default;
    try {
      value = checkedValue(option, written) ?? value;
    } catch (error) {
      note(error);
    }
    if (value === undefined) delete options[option.key];
    else options[option.key] = value;
  }
  const keysOf = (test: (option: PluginOption) => boolean): string[] => declared.filter(test).map(({ key }) => key);
  return {
    options,
    secretOptions: [...new Set([...keysOf(({ sensitive }) => sensitive), ...(stored?.secrets ?? [])])],
    missingOptions: keysOf(({ key, required }) => required && !Object.hasOwn(options, key)),
    faults,
  };
}

import { CoveyError, type Plugin, type PluginContext } from "@covey/contracts";

/** What a plugin's user gave it, before its schema has parsed that. */
export interface PluginData {
  /** The name that its options are stored under. */
  name: string;
  options: Readonly<Record<string, unknown>>;
  /** Makes it, if need be. */
  dataFolder(): string;
}

/** Throws, naming each setting that does not fit. Values are not shown, since one may be a secret. */
export function pluginContext({ settings: schema }: Plugin, { name, options, dataFolder }: PluginData): PluginContext {
  const parsed = schema?.safeParse(structuredClone(options));
  if (parsed?.error) {
    const faults = parsed.error.issues.map(({ path, message }) => {
      const isUnset = path.length === 1 && !Object.hasOwn(options, String(path[0]));
      return `${path.join(".") || "settings"}: ${isUnset ? "it is not set" : message}`;
    });
    const how = `Set them with \`covey plugin configure ${name}\`, or under plugins.${name} in settings.`;
    throw new CoveyError(`its settings are not valid (${faults.join("; ")}). ${how}`, { code: "plugin" });
  }
  return {
    settings: parsed ? parsed.data : structuredClone(options),
    get dataFolder() {
      return dataFolder();
    },
  };
}

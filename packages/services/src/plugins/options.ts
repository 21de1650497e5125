// What the person has answered to a plugin's options. It is kept by name, so it outlives updates.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { CoveyError, type Paths } from "@covey/contracts";
import { type JsonObject, readJsonObject } from "../files/json-file.js";
import { withLock } from "../files/lock.js";
import { removeTree, writeJson } from "../files/write-file.js";
import { installRootOf } from "./installed.js";
import { isLegalName } from "./names.js";
import { expandPath } from "./parse-source.js";
import { checkedValue, type PluginOption } from "./user-config.js";

/** Secrets lie with the providers' keys, which no tool opens and no sandbox shows. */
function filesOf(coveyHome: string, name: string): { open: string; secret: string } {
  return {
    open: join(installRootOf(coveyHome, "plugins"), "options", `${name}.json`),
    secret: join(coveyHome, "credentials", "plugins", `${name}.json`),
  };
}

/** `secrets` names the values that were stored as such. They stay secret, whatever a later manifest says. */
export async function readPluginOptions(
  coveyHome: string,
  name: string,
): Promise<{ values: JsonObject; secrets: string[] }> {
  if (!isLegalName(name)) return { values: {}, secrets: [] };
  const files = filesOf(coveyHome, name);
  const [open, secret = {}] = [await readJsonObject(files.open), await readJsonObject(files.secret)];
  return { values: { ...open, ...secret }, secrets: Object.keys(secret) };
}

/** Checks what was typed, and gives the values to store. A blank gives undefined, which removes a value. */
export function checkedOptions(
  options: readonly PluginOption[],
  typed: Readonly<Record<string, string>>,
  paths: Paths,
): JsonObject {
  const checked = Object.entries(typed).map(([key, text]) => {
    const option = options.find((each) => each.key === key);
    if (!option) {
      const known = options.length > 0 ? `Its options: ${options.map(({ key }) => key).join(", ")}.` : "It has none.";
      throw new CoveyError(`The plugin has no option ${JSON.stringify(key)}. ${known}`, { code: "usage" });
    }
    const value = checkedValue(option, text);
    if (value === undefined || (option.type !== "file" && option.type !== "directory")) return [key, value];
    const absolute = (path: unknown): string => expandPath(String(path), paths);
    return [key, Array.isArray(value) ? value.map(absolute) : absolute(value)];
  });
  return Object.fromEntries(checked);
}

export function savePluginOptions(
  coveyHome: string,
  { name, options }: { name: string; options: readonly PluginOption[] },
  changes: JsonObject,
): Promise<void> {
  const files = filesOf(coveyHome, name);
  return withLock(join(installRootOf(coveyHome, "plugins"), "records"), async () => {
    const { values, secrets } = await readPluginOptions(coveyHome, name);
    const isSecret = (key: string): boolean =>
      options.some((each) => each.key === key && each.sensitive) || (secrets.includes(key) && !(key in changes));
    const entries = Object.entries({ ...values, ...changes }).filter(([, value]) => value !== undefined);
    for (const kind of ["secret", "open"] as const) {
      const own = entries.filter(([key]) => isSecret(key) === (kind === "secret"));
      if (own.length === 0) removeTree(files[kind]);
      else {
        mkdirSync(dirname(files[kind]), { recursive: true, mode: 0o700 });
        writeJson(files[kind], Object.fromEntries(own), 0o600);
      }
    }
  });
}

export function removePluginOptions(coveyHome: string, name: string): void {
  for (const path of Object.values(filesOf(coveyHome, name))) if (existsSync(path)) removeTree(path);
}

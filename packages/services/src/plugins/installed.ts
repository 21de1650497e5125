import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { readJsonObject, textIn } from "../files/json-file.js";
import { folderOfCopy } from "./named-copy.js";
import { isLegalName } from "./names.js";
import type { PluginSource } from "./source.js";
import { isDisabled } from "./switch.js";

/** A fetched copy of a plugin or a marketplace. */
export interface Installed {
  name: string;
  folder: string;
  version?: string;
  /** Exactly what was fetched: a commit, `package@version`, or a digest of the files. */
  pin: string;
  /** A hash of the fetched files, to tell whether an update changes anything. */
  digest?: string;
  source: PluginSource;
  /** A plugin that is switched off: no session loads it. */
  disabled?: true;
}

/**
 * The folder that holds `records/<name>.json` and `copies/<name>/` for each installed plugin or marketplace.
 * Renaming the record into place completes an install, so a killed install changes nothing, and a damaged record
 * affects no other.
 */
export function installRootOf(coveyHome: string, kind: "plugins" | "marketplaces"): string {
  return join(coveyHome, kind);
}

export const recordPath = (installRoot: string, name: string): string => join(installRoot, "records", `${name}.json`);
export const copiesPath = (installRoot: string, name: string): string => join(installRoot, "copies", name);

export const holdsPlugins = (installRoot: string): boolean => basename(installRoot) === "plugins";

/** Disabled ones too. */
export async function listInstalledPlugins(
  coveyHome: string,
): Promise<{ plugins: Installed[]; diagnostics: Diagnostic[] }> {
  const { items, diagnostics } = await readInstalled(installRootOf(coveyHome, "plugins"));
  return { plugins: items, diagnostics };
}

export async function readInstalled(installRoot: string): Promise<{ items: Installed[]; diagnostics: Diagnostic[] }> {
  const items: Installed[] = [];
  const diagnostics: Diagnostic[] = [];
  let path = installRoot;
  const report = (error: unknown): void =>
    void diagnostics.push({ path, severity: "error", message: messageOf(error) });
  try {
    for (const name of installedNames(installRoot)) {
      path = recordPath(installRoot, name);
      const item = await readRecord(installRoot, name).catch(report);
      if (item) items.push(item);
    }
  } catch (error) {
    report(error);
  }
  return { items, diagnostics };
}

/** Sorted. Includes names whose record is damaged. */
export function installedNames(installRoot: string): string[] {
  const records = join(installRoot, "records");
  if (!existsSync(records)) return [];
  const names = readdirSync(records).flatMap((file) => (file.endsWith(".json") ? [file.slice(0, -5)] : []));
  return names.filter(isLegalName).sort();
}

export async function readRecord(installRoot: string, name: string): Promise<Installed | undefined> {
  if (!isLegalName(name)) return undefined;
  const damaged = (cause?: unknown): CoveyError =>
    new CoveyError(`The record of "${name}" is damaged. Remove "${name}", then install it again.`, { cause });
  const record = await readJsonObject(recordPath(installRoot, name)).catch((error) => Promise.reject(damaged(error)));
  if (!record) return undefined;
  const [copy, pin] = [textIn(record.copy), textIn(record.pin)];
  if (!pin || !isRecord(record.source)) throw damaged();
  const source = record.source as PluginSource;
  // A marketplace in a local folder has no copy: it is read where it lies.
  const place = copy
    ? join(copiesPath(installRoot, name), basename(copy))
    : source.kind === "folder" && textIn(source.path);
  if (!place) throw damaged();
  const folder = copy && holdsPlugins(installRoot) ? folderOfCopy(place, name) : place;
  const installed = { name, folder, version: textIn(record.version), pin, digest: textIn(record.digest), source };
  return isDisabled(installRoot, name) ? { ...installed, disabled: true } : installed;
}

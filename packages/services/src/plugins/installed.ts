import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { CoveyError, type Diagnostic, messageOf } from "@covey/contracts";
import { isObject, readJsonObject, textIn } from "../files/json-file.js";
import { isLegalName } from "./names.js";
import type { PluginSource } from "./source.js";

/** A fetched copy of a plugin or a marketplace. */
export interface Installed {
  name: string;
  folder: string;
  version?: string;
  /** Exactly what was fetched: a commit, `package@version`, or a digest of the files. */
  pin: string;
  /** Of the files as they were fetched: it tells whether an update changes anything. */
  digest?: string;
  source: PluginSource;
}

/**
 * A shelf holds `records/<name>.json` and `copies/<name>/<id>/` for each thing on it. Renaming the record into place is
 * what installs a copy, so a killed install changes nothing, and a damaged record affects no other.
 */
export function shelfOf(coveyHome: string, kind: "plugins" | "marketplaces"): string {
  return join(coveyHome, kind);
}

export const recordPath = (shelf: string, name: string): string => join(shelf, "records", `${name}.json`);
export const copiesPath = (shelf: string, name: string): string => join(shelf, "copies", name);

export async function listInstalledPlugins(
  coveyHome: string,
): Promise<{ plugins: Installed[]; diagnostics: Diagnostic[] }> {
  const { items, diagnostics } = await readShelf(shelfOf(coveyHome, "plugins"));
  return { plugins: items, diagnostics };
}

export async function readShelf(shelf: string): Promise<{ items: Installed[]; diagnostics: Diagnostic[] }> {
  const items: Installed[] = [];
  const diagnostics: Diagnostic[] = [];
  let path = shelf;
  const report = (error: unknown): void =>
    void diagnostics.push({ path, severity: "error", message: messageOf(error) });
  try {
    for (const name of namesOn(shelf)) {
      path = recordPath(shelf, name);
      const item = await readRecord(shelf, name).catch(report);
      if (item) items.push(item);
    }
  } catch (error) {
    report(error);
  }
  return { items, diagnostics };
}

/** Sorted; those with a damaged record too. */
export function namesOn(shelf: string): string[] {
  const records = join(shelf, "records");
  if (!existsSync(records)) return [];
  const names = readdirSync(records).flatMap((file) => (file.endsWith(".json") ? [file.slice(0, -5)] : []));
  return names.filter(isLegalName).sort();
}

export async function readRecord(shelf: string, name: string): Promise<Installed | undefined> {
  if (!isLegalName(name)) return undefined;
  const damaged = (cause?: unknown): CoveyError =>
    new CoveyError(`The record of "${name}" is damaged. Remove "${name}", then install it again.`, { cause });
  const record = await readJsonObject(recordPath(shelf, name)).catch((error) => Promise.reject(damaged(error)));
  if (!record) return undefined;
  const [copy, pin] = [textIn(record.copy), textIn(record.pin)];
  if (!pin || !isObject(record.source)) throw damaged();
  const source = record.source as PluginSource;
  // A marketplace in a local folder has no copy: it is read where it lies.
  const folder = copy ? join(copiesPath(shelf, name), basename(copy)) : source.kind === "folder" && textIn(source.path);
  if (!folder) throw damaged();
  return { name, folder, version: textIn(record.version), pin, digest: textIn(record.digest), source };
}

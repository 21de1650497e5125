import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import querystring from "node:querystring";
import { CoveyError, type Diagnostic, messageOf, type Paths, type PermissionRule } from "@covey/contracts";
import { writeAtomically } from "@covey/services";
import { tryReadText } from "./files.js";
import { isFolder } from "./paths.js";

// Each provider's key is a file of its own, so two logins at once need no lock, and a damaged file costs one key.
const FOLDER = "credentials";
const SUFFIX = ".key";

type Home = Pick<Paths, "coveyHome">;

function fileOf({ coveyHome }: Home, provider: string): string {
  return join(coveyHome, FOLDER, encodeURIComponent(provider) + SUFFIX);
}

/** The key to the secrets in sessions' stored options. */
export function sessionsKeyFile({ coveyHome }: Home): string {
  return join(coveyHome, FOLDER, "sessions.secret");
}

/** The keys that `covey login` stored, by provider. A file that others could read is made private. */
export function readStoredKeys(home: Home, diagnostics: Diagnostic[]): Map<string, string> {
  const keys = new Map<string, string>();
  for (const provider of tryListing(home, diagnostics)) {
    const path = fileOf(home, provider);
    const key = tryReadText(path, diagnostics)?.trim();
    if (!key) continue;
    keys.set(provider, key);
    const warn = (message: string): void => void diagnostics.push({ path, severity: "warning", message });
    try {
      if (makePrivate(path, 0o600)) warn("Others could read this key. Now only you can; consider replacing it.");
    } catch (error) {
      warn(`Others can read this key, and its mode cannot be changed: ${messageOf(error)}.`);
    }
  }
  return keys;
}

function tryListing(home: Home, diagnostics: Diagnostic[]): string[] {
  try {
    return listStoredKeys(home);
  } catch (error) {
    const message = `Stored keys are not used: ${messageOf(error)}.`;
    diagnostics.push({ path: join(home.coveyHome, FOLDER), severity: "error", message });
    return [];
  }
}

/** The providers that have a stored key. */
export function listStoredKeys({ coveyHome }: Home): string[] {
  const folder = join(coveyHome, FOLDER);
  if (!isFolder(folder)) return [];
  const names = readdirSync(folder).filter((name) => name.endsWith(SUFFIX));
  // Unlike `decodeURIComponent`, this does not throw at a stray file's name.
  return names.map((name) => querystring.unescape(name.slice(0, -SUFFIX.length))).sort();
}

/** Stores a provider's key where its owner alone can read it, and gives the file. `reload` puts it to use. */
export function storeKey(home: Home, provider: string, pasted: string): string {
  const key = pasted
    .replace(/[\u200b-\u200f\u2060]/g, "")
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2");
  if (!key) throw new CoveyError("No key was given.", { code: "usage" });
  if (!/^[!-~]{1,16384}$/.test(key) || /^[A-Z_]+_(?:KEY|TOKEN)=./.test(key)) {
    throw new CoveyError("That is not a key alone: a key is one word of plain characters. Copy it again.", {
      code: "usage",
    });
  }
  const [folder, path] = [join(home.coveyHome, FOLDER), fileOf(home, provider)];
  try {
    mkdirSync(home.coveyHome, { recursive: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    makePrivate(folder, 0o700);
    // The new file takes the mode of the one that it replaces.
    if (existsSync(path)) makePrivate(path, 0o600);
  } catch (cause) {
    throw new CoveyError(`Cannot store the key in ${folder}: ${messageOf(cause)}.`, { cause });
  }
  writeAtomically(path, `${key}\n`, 0o600);
  return path;
}

/** False if there was none. */
export function removeStoredKey(home: Home, provider: string): boolean {
  const wasStored = listStoredKeys(home).includes(provider);
  if (wasStored) rmSync(fileOf(home, provider), { force: true });
  return wasStored;
}

/** As deny rules, these bind every tool and every mode, and hide the folder from sandboxed commands. */
export function storedKeyRules({ coveyHome }: Home): PermissionRule[] {
  if (!existsSync(join(coveyHome, FOLDER))) return [];
  return ["Read", "Edit"].map((tool) => ({
    behavior: "deny",
    rule: `${tool}(/${FOLDER}/**)`,
    source: "covey login",
    base: coveyHome,
  }));
}

/** Whether others had any access. */
function makePrivate(path: string, mode: number): boolean {
  const isLoose = (statSync(path).mode & 0o077) !== 0;
  if (isLoose) chmodSync(path, mode);
  return isLoose;
}

import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { join, sep } from "node:path";
import { CoveyError, codeOf, type Diagnostic, decodeText, messageOf } from "@covey/contracts";
import { MAX_DEFINITION_BYTES } from "@covey/core";
import { isWithin } from "@covey/internal";
import { isPlaceholder } from "./paths.js";

/** A link to a large tree must not stall every start. */
const MAX_FOLDERS = 20_000;

/** The text of a file of at most 1 MB, or undefined if there is none. */
export function readText(path: string): string | undefined {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats && fs.lstatSync(path, { throwIfNoEntry: false }))
      throw new Error("it links to a file that is gone. Mend or remove the link");
    if (!stats || (stats.isDirectory() && isPlaceholder(path))) return undefined;
    if (!stats.isFile()) throw new Error("it is not a file. Move it away");
    if (stats.size > MAX_DEFINITION_BYTES) throw new Error("it is over 1 MB. Make it smaller");
    return decodeText(fs.readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    const reason = codeOf(error) === "EACCES" ? "permission denied. Check its owner and mode" : messageOf(error);
    throw new CoveyError(`Cannot read ${path}: ${reason}.`, { code: "settings", cause: error });
  }
}

/** As `readText`, for a file whose loss does not stop the run. */
export function tryReadText(path: string, diagnostics: Diagnostic[]): string | undefined {
  try {
    return readText(path);
  } catch (error) {
    diagnostics.push({ path, severity: "error", message: messageOf(error).replace(`Cannot read ${path}`, "Skipped") });
    return undefined;
  }
}

/**
 * As `tryReadText`, for the thousands of files that a walk may find. Most are small and clean, and those need no
 * `stat`, no buffer of their own and no decoder.
 */
export function readFoundFile({ path }: FoundFile, scratch: Buffer, diagnostics: Diagnostic[]): string | undefined {
  let file: number | undefined;
  try {
    file = fs.openSync(path, "r");
    const size = fs.readSync(file, scratch, 0, scratch.length, null);
    const isWhole = size < scratch.length && fs.readSync(file, scratch, size, 1, null) === 0;
    const bytes = scratch.subarray(0, size);
    if (isWhole && isUtf8(bytes) && bytes[0] !== 0xef && !bytes.includes(0x0d) && !bytes.includes(0))
      return bytes.toString();
  } catch {
    // The careful reader says what is wrong.
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
  return tryReadText(path, diagnostics);
}

export interface FoundFile {
  path: string;
  real: string;
}

export interface Walk {
  diagnostics: Diagnostic[];
  /** Links that leave this real folder are not followed. */
  within?: string | undefined;
  /** A folder that holds such a file yields it alone. */
  marker?: RegExp;
  /** Whether to pass over a name. By default, hidden ones and `node_modules`. */
  ignores?: (name: string) => boolean;
}

/** Every file under `root`, in order of name, through symlinks. What is reached twice is listed once. */
export function walkFiles(root: string, walk: Walk): FoundFile[] {
  if (!fs.existsSync(root)) return [];
  const { diagnostics, within, marker, ignores = isClutter } = walk;
  const found: FoundFile[] = [];
  const seen = new Set<string>();
  let folders = 0;
  const warn = (path: string, message: string): undefined =>
    void diagnostics.push({ path, severity: "warning", message });

  function visit(path: string, real: string, kind: fs.Dirent | fs.Stats): void {
    if (kind.isSymbolicLink()) {
      follow(path);
    } else if (!seen.has(real)) {
      seen.add(real);
      if (kind.isDirectory()) enter(path, real);
      else if (kind.isFile()) found.push({ path, real });
    }
  }

  function follow(path: string): undefined {
    if (!fs.existsSync(path)) return warn(path, "Skipped: it links to nothing. Mend or remove the link.");
    const real = fs.realpathSync.native(path);
    if (within && !isWithin(real, within)) return warn(path, `Skipped: it links outside ${within}. Copy it in.`);
    visit(path, real, fs.statSync(real));
  }

  function enter(path: string, real: string): undefined {
    if (++folders === MAX_FOLDERS)
      warn(root, `Only its first ${MAX_FOLDERS} folders are searched. Remove links to large trees.`);
    if (folders >= MAX_FOLDERS) return;
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      return warn(path, `Skipped: the folder cannot be read (${messageOf(error)}).`);
    }
    const marked = marker && entries.find((entry) => marker.test(entry.name));
    for (const entry of marked ? [marked] : entries) {
      if (!ignores(entry.name))
        visit(path + sep + entry.name, real === sep ? join(real, entry.name) : real + sep + entry.name, entry);
    }
  }

  follow(root);
  return found;
}

function isClutter(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

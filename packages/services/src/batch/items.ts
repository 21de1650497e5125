import { isUtf8 } from "node:buffer";
import { createReadStream, existsSync } from "node:fs";
import { resolve } from "node:path";
import { CoveyError, codeOf, decodeText, messageOf } from "@covey/contracts";
import { type BatchItem, parseItems } from "./parse-items.js";
import { fieldsIn } from "./template.js";

const MAX_ITEMS = 100_000;
const MAX_FILE_BYTES = 64 * 1024 * 1024;

export interface ItemSource {
  /** Globs or paths. */
  each?: readonly string[];
  /** A file of lines, JSON Lines, CSV or TSV. */
  itemsFile?: string;
  /** The prompt and the terms. If one names a field, as `{item.title}`, a file that is not JSON is read as a table. */
  templates?: readonly string[];
  /** Hears of a table's rows that are not empty, and are no items. */
  onSkipped?(message: string): void;
  /** What is read in place of that file, such as standard input. */
  input?: AsyncIterable<Uint8Array>;
}

/** Throws unless there is at least one. */
export async function readItems(source: ItemSource, cwd: string): Promise<BatchItem[]> {
  const { each, itemsFile } = source;
  if ((each === undefined) === (itemsFile === undefined))
    throw new CoveyError("Name the items with either --each GLOB or --items FILE.", { code: "usage" });
  const items = itemsFile === undefined ? await matchAll(each ?? [], cwd) : await readFrom(itemsFile, cwd, source);
  if (items.length <= MAX_ITEMS) return items;
  throw new CoveyError(`There are ${items.length} items, and a batch takes ${MAX_ITEMS} at most. Split them.`);
}

async function matchAll(patterns: readonly string[], cwd: string): Promise<string[]> {
  const isExclusion = (pattern: string): boolean => pattern.startsWith("!") && !pattern.startsWith("!(");
  const exclusions = patterns.filter(isExclusion).map((pattern) => pattern.slice(1));
  const wanted = patterns.filter((pattern) => !isExclusion(pattern));
  if (wanted.length === 0 || wanted.includes(""))
    throw new CoveyError("--each needs a glob, such as 'src/**/*.ts'.", { code: "usage" });
  const matches = await Promise.all(wanted.map((pattern) => match(pattern, exclusions, cwd)));
  const paths = [...new Set(matches.flat())];
  if (paths.length > 0) return paths;
  throw new CoveyError(`Nothing is left of ${wanted.join(", ")} without ${exclusions.join(", ")}. Leave out less.`);
}

async function match(pattern: string, exclusions: readonly string[], cwd: string): Promise<string[]> {
  const { glob, escapePath } = await import("tinyglobby");
  // The shell may have expanded the glob already, into names such as `[id].tsx`.
  const exists = existsSync(resolve(cwd, pattern));
  if (exists && exclusions.length === 0) return [pattern];
  const wantsFolders = pattern.endsWith("/");
  const paths = await glob(exists ? escapePath(pattern) : pattern, {
    cwd,
    ignore: [...exclusions, ...(pattern.includes("node_modules") ? [] : ["**/node_modules/**"])],
    absolute: pattern.startsWith("/"),
    expandDirectories: false,
    onlyFiles: !exists && !wantsFolders,
    onlyDirectories: wantsFolders,
  });
  if (paths.length > 0 || exists) return paths.sort();
  const hint = wantsFolders ? "" : " To match folders, end the glob with /.";
  throw new CoveyError(`Nothing in ${cwd} matches ${pattern}.${hint}`);
}

async function readFrom(
  name: string,
  cwd: string,
  { input, templates = [], onSkipped }: ItemSource,
): Promise<BatchItem[]> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of input ?? createReadStream(resolve(cwd, name))) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) throw new Error("it is larger than 64 MB, so split it");
      chunks.push(chunk);
    }
  } catch (error) {
    throw new CoveyError(
      `Cannot read ${name}: ${codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error)}.`,
    );
  }
  const items = await parseItems(await textIn(Buffer.concat(chunks)), name, {
    columns: fieldsIn(templates),
    onSkipped,
  });
  if (items.length === 0) throw new CoveyError(`${name} holds no items. Put one on each line.`);
  return items;
}

/** A spreadsheet saves CSV in its country's encoding. */
async function textIn(bytes: Buffer): Promise<string> {
  if (isUtf8(bytes) || bytes.includes(0)) return decodeText(bytes);
  const charset = (await import("@covey/internal/charset")).guessCharset(bytes);
  return decodeText(charset ? Buffer.from(charset.decode(bytes)) : bytes);
}

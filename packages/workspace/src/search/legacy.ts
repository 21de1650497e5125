// ripgrep reads a file with no byte-order mark as UTF-8, so files in older encodings are searched again, each in its own.
import { join } from "node:path";
import { codeOf, type Files } from "@covey/contracts";
import { encodingOf } from "../files/encoding.js";
import type { Search, Searcher } from "./searcher.js";

/** A byte that goes on with no character, or a character that does not go on. */
const NOT_UTF8 = String.raw`(?-u:(?:^|[\x00-\x7f])[\x80-\xbf]|[\xc0-\xff](?:[^\x80-\xbf]|$))`;
const MAX_FILES = 2000;
const MAX_LINES = 100_000;
const SAMPLE_BYTES = 1024 * 1024;
const INCOMPLETE = "[In some files that are not UTF-8, only ASCII was looked for. Search one, or Read it.]";
/** Names that files declare, and that ripgrep knows by another. */
const LABELS: Readonly<Record<string, string>> = { cp932: "sjis", cp936: "gbk", cp949: "euc-kr", cp950: "big5" };

export interface LegacyMatches {
  /** ripgrep's lines for each file that was searched in its own encoding, by its name for the file. */
  lines: Map<string, string[]>;
  caveat?: string;
}

/** `suspects` are the files that may be in such an encoding. If absent, they are looked for. */
export async function legacyMatches(
  searcher: Searcher,
  search: Omit<Search, "onLine">,
  files: Files,
  suspects?: readonly string[],
): Promise<LegacyMatches> {
  const names = suspects ?? (await notUtf8(searcher, search));
  const found: LegacyMatches = { lines: new Map(), caveat: names.length > MAX_FILES ? INCOMPLETE : undefined };
  const labels = new Map<string, string>();
  for (const name of names.slice(0, MAX_FILES)) {
    const label = await labelOf(join(search.folder, search.file ?? name), files);
    if (label) labels.set(name, label);
  }
  let room = MAX_LINES;
  for (const label of new Set(labels.values())) {
    const lines = new Map([...labels].flatMap(([name, each]) => (each === label ? [[name, [] as string[]]] : [])));
    const onLine = (line: string): boolean => {
      if (lines.get(nameIn(line))?.push(line)) room -= 1;
      return room > 0;
    };
    const caveat = await searcher
      .search({ ...search, flags: [...search.flags, `--encoding=${label}`], onLine })
      .catch((error: unknown) => {
        if (codeOf(error) !== "search_failed") throw error;
        return INCOMPLETE;
      });
    const isWhole = !caveat && room > 0;
    if (!isWhole) found.caveat = caveat ?? INCOMPLETE;
    for (const [name, own] of lines) if (isWhole || own.length > 0) found.lines.set(name, own);
  }
  return found;
}

/** Gives `onLine` those matches in place of what a search as UTF-8 finds in the same files, and the rest of them last. */
export async function searchWith(
  { lines, caveat }: LegacyMatches,
  searcher: Searcher,
  search: Search,
): Promise<string | undefined> {
  const waiting = new Map(lines);
  let wantsMore = true;
  const onLine = (line: string): boolean => {
    const name = nameIn(line);
    wantsMore = (lines.has(name) ? (waiting.get(name) ?? []) : [line]).every(search.onLine);
    waiting.delete(name);
    return wantsMore;
  };
  const own = await searcher.search({ ...search, onLine });
  if (wantsMore) [...waiting.values()].flat().every(search.onLine);
  return own ?? caveat;
}

function nameIn(line: string): string {
  return line.split("\0", 1)[0] ?? "";
}

async function notUtf8(searcher: Searcher, search: Omit<Search, "onLine">): Promise<string[]> {
  const names: string[] = [];
  const types = search.flags.filter((flag) => flag.startsWith("--type="));
  await searcher.search({
    ...search,
    flags: [`--regexp=${NOT_UTF8}`, "--null", "--with-filename", "--sort=path", "--count", "--max-count=1", ...types],
    onLine(line) {
      const name = nameIn(line);
      if (search.mayRead?.(join(search.folder, search.file ?? name)) !== false) names.push(name);
      return names.length <= MAX_FILES;
    },
  });
  return names;
}

async function labelOf(path: string, files: Files): Promise<string | undefined> {
  const bytes = await files.read(path, { start: 0, length: SAMPLE_BYTES }).catch(() => undefined);
  const name = bytes && (await encodingOf(bytes))?.name.toLowerCase();
  return !name || name.startsWith("utf-") ? undefined : (LABELS[name] ?? name);
}

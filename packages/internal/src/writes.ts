// The globs of `writes`. They start at an agent's working folder, so they hold in a worktree and on a worker too.
import { relative, resolve } from "node:path";
import { CoveyError } from "@covey/contracts";
import { isWithin } from "./paths.js";

const MAX_GLOBS = 1000;
const MAX_GLOB_LENGTH = 1000;
const WILDCARD = /^(?:[^\\*?]|\\.)*[*?]/s;
/** The first `{a,b}` that has no braces inside it. */
const ALTERNATIVES = /(?<!\\)\{((?:[^\\{},]|\\.)*(?:,(?:[^\\{},]|\\.)*)+)\}/s;

/** Expands braces, and writes each glob from `cwd`. Throws, saying why, for one that cannot be used. */
export function normalizeGlobs(written: readonly string[], cwd: string): string[] {
  const globs = written.map((glob) => glob.trim());
  for (const glob of globs) {
    const fault = faultIn(glob);
    if (fault) throw new CoveyError(`writes cannot hold ${JSON.stringify(glob.slice(0, 100))}: ${fault}.`, USAGE);
  }
  for (let at = 0; at < globs.length; ) {
    if (globs.length > MAX_GLOBS) throw new CoveyError(`writes may hold ${MAX_GLOBS} globs at most.`, USAGE);
    const glob = globs[at] ?? "";
    const found = ALTERNATIVES.exec(glob);
    if (!found) at++;
    else {
      const [head, tail] = [glob.slice(0, found.index), glob.slice(found.index + found[0].length)];
      globs.splice(at, 1, ...(found[1] ?? "").split(/(?<!\\),/).map((choice) => head + choice + tail));
    }
  }
  const fromCwd = (glob: string): string => relative(cwd, resolve(cwd, glob.replace(/\/$/, "/**"))) || "**";
  return [...new Set(globs.map(fromCwd))];
}

const USAGE = { code: "usage" };

function faultIn(glob: string): string | undefined {
  if (glob === "") return "it is empty";
  if (glob.length > MAX_GLOB_LENGTH || /[\0\n]/.test(glob)) return "it is not a path";
  if (glob.startsWith("!")) return "it lists what may be changed, and takes no exclusions";
  return /^~(\/|$)/.test(glob) ? "write the path from the working folder" : undefined;
}

/** A glob that matches this path and what lies below it, whatever characters it has. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{},]|^[!~]/g, "\\$&");
}

/** The file or folder that a glob covers wholly, if it names one. Brackets are taken as written, as in `app/[id]`. */
export function wholePlace(glob: string, cwd: string): { path: string; isFolder: boolean } | undefined {
  const name = glob.replace(/(^|\/)\*\*(\/\*\*?)*$/, "");
  return WILDCARD.test(name) ? undefined : { path: resolve(cwd, unescaped(name)), isFolder: name !== glob };
}

/** Whether one of the globs covers this absolute path. */
export function coversPath(globs: readonly string[], cwd: string, path: string): boolean {
  return globs.some((glob) => {
    const place = wholePlace(glob, cwd);
    if (place && isWithin(path, place.path)) return true;
    const [ups = ""] = /^(\.\.\/)*/.exec(glob) ?? [];
    const start = resolve(cwd, ups);
    return isWithin(path, start) && matches(glob.slice(ups.length).split("/"), relative(start, path).split("/"));
  });
}

/** Whether an agent's `writes`, and those of all above it, let it change this absolute path. */
export function mayWrite(
  limits: readonly { globs: readonly string[] }[] | undefined,
  cwd: string,
  path: string,
): boolean {
  return limits?.every(({ globs }) => coversPath(globs, cwd, path)) ?? true;
}

function matches(segments: readonly string[], names: readonly string[]): boolean {
  const fits = (segment: string, name: string): boolean =>
    unescaped(segment) === name ||
    matchesInOrder(segment.match(/\\.|\[[^\]]+\]|./gsu) ?? [], "*", [...name], fitsCharacter);
  return matchesInOrder(segments, "**", names, fits);
}

/** `any` stands for any number of items. Only the last one met is tried again, so no pattern can make this slow. */
function matchesInOrder(
  parts: readonly string[],
  any: string,
  items: readonly string[],
  fits: (part: string, item: string) => boolean,
): boolean {
  let retry: { part: number; item: number } | undefined;
  let at = 0;
  for (let index = 0; index < items.length; ) {
    const part = parts[at];
    if (part === any) retry = { part: ++at, item: index };
    else if (part !== undefined && fits(part, items[index] ?? "")) [at, index] = [at + 1, index + 1];
    else if (retry) [at, index] = [retry.part, ++retry.item];
    else return false;
  }
  return parts.slice(at).every((part) => part === any);
}

function fitsCharacter(part: string, character: string): boolean {
  const [, negation, set] = /^\[([!^]?)(.+)\]$/su.exec(part) ?? [];
  if (set === undefined) return part === "?" || unescaped(part) === character;
  const isInSet = [...set.matchAll(/(.)(?:-(.))?/gsu)].some(
    ([, from = "", to = from]) => from <= character && character <= to,
  );
  return isInSet !== (negation !== "");
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, "$1");
}

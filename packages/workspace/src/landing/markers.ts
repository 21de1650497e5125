import type { Git } from "@covey/internal/git";
import { differences } from "./trees.js";

const MARKER = "^((<{7,}|>{7,}|\\|{7,})( .*)?|={7})\r?$";
const OPENS_OR_CLOSES = /^[<>]{7,} /;

/** Files that a landing put markers in, and the child's tree before that. */
export interface Marked {
  paths: readonly string[];
  before: string;
}

/**
 * The files that have gained conflict markers since `base`. Lines that were there before, in any of the changed files,
 * do not count. A row of equals signs alone may be a heading, so it counts only in a file that was marked.
 */
export async function filesWithMarkers(git: Git, base: string, tree: string, marked?: Marked): Promise<string[]> {
  const suspects = (await differences(git, base, tree, `-G${MARKER}`)).map(({ path }) => path);
  if (suspects.length === 0) return [];
  const own = marked && (await git.resolve(`${marked.before}^{tree}`));
  const old = [...(await markerLines(git, base, suspects)), ...(own ? await markerLines(git, own, suspects) : [])];
  const known = old.map(({ line }) => line);
  const found = new Set<string>();
  for (const { path, line } of await markerLines(git, tree, suspects)) {
    if (!OPENS_OR_CLOSES.test(line) && !marked?.paths.includes(path)) continue;
    if (known.includes(line)) known.splice(known.indexOf(line), 1);
    else found.add(path);
  }
  return [...found];
}

async function markerLines(git: Git, tree: string, paths: string[]): Promise<{ path: string; line: string }[]> {
  // A name that is not UTF-8 was read with a placeholder, for which a wildcard must stand.
  const pathspecs = paths.map((path) => path.replace(/[\\*?[:]/g, "\\$&").replaceAll("\uFFFD", "*"));
  const grep = ["grep", "-z", "--text", "--no-color", "--no-line-number", "--no-column", "-E", MARKER];
  const output = (await git.ask(...grep, tree, "--", ...pathspecs)) ?? "";
  return Array.from(output.matchAll(/\w+:([^\0]+)\0([^\r\n]*)/g), ([, path = "", line = ""]) => ({ path, line }));
}

// One file's change in git's patch format. Texts have one character for each byte.
import type { Step } from "../store/log.js";
import type { Version } from "../versions.js";
import { type Hunk, hunksOf, isBinary, linesOf } from "./merge.js";
import type { Contents } from "./revert.js";

const CONTEXT = 3;
const NOTHING = Buffer.alloc(0);
const NO_FILE = "/dev/null";

interface Patch {
  text: string;
  added: number;
  removed: number;
  isBinary: boolean;
}

export function patchOf(step: Step, contents: Contents): Patch {
  const { name, before, after } = step;
  if (before && after && before.kind !== after.kind) {
    const [gone, come] = [patchOf({ ...step, after: null }, contents), patchOf({ ...step, before: null }, contents)];
    return { ...come, text: gone.text + come.text, removed: gone.removed, isBinary: gone.isBinary || come.isBinary };
  }
  // A path outside the project stays absolute, so that applying the patch cannot put it inside.
  const [a, b] = ["a/", "b/"].map((side) => quoted(name.startsWith("/") ? name : side + name));
  const header = `diff --git ${a} ${b}\n${modeLines(before, after)}`;
  const plain = { added: 0, removed: 0, isBinary: false };
  if (before?.id === after?.id) return { ...plain, text: header };
  const [from = NOTHING, to = NOTHING] = [before, after].map(
    (version) => (version && contents.get(version)) ?? NOTHING,
  );
  const [left, right] = [before ? a : NO_FILE, after ? b : NO_FILE];
  if (isBinary(from) || isBinary(to))
    return { ...plain, isBinary: true, text: `${header}Binary files ${left} and ${right} differ\n` };
  const lines = linesOf(from);
  const hunks = hunksOf(lines, linesOf(to));
  const tab = name.includes(" ") ? "\t" : "";
  return {
    text: hunks.length > 0 ? `${header}--- ${left}${tab}\n+++ ${right}${tab}\n${bodyOf(lines, hunks)}` : header,
    added: hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0),
    removed: hunks.reduce((sum, { start, end }) => sum + end - start, 0),
    isBinary: false,
  };
}

function bodyOf(lines: readonly string[], hunks: readonly Hunk[]): string {
  const groups: Hunk[][] = [];
  for (const [index, hunk] of hunks.entries()) {
    if (hunk.start - (hunks[index - 1]?.end ?? Number.NEGATIVE_INFINITY) > 2 * CONTEXT) groups.push([]);
    groups.at(-1)?.push(hunk);
  }
  let shift = 0;
  const range = (start: number, count: number): string => `${count === 0 ? start : start + 1},${count}`;
  const texts = groups.map((group) => {
    const start = Math.max(0, (group[0]?.start ?? 0) - CONTEXT);
    const end = Math.min(lines.length, (group.at(-1)?.end ?? 0) + CONTEXT);
    const growth = group.reduce((sum, hunk) => sum + hunk.lines.length - (hunk.end - hunk.start), 0);
    let text = `@@ -${range(start, end - start)} +${range(start + shift, end - start + growth)} @@\n`;
    let at = start;
    for (const hunk of group) {
      text += signed(" ", lines.slice(at, hunk.start)) + signed("-", lines.slice(hunk.start, hunk.end));
      text += signed("+", hunk.lines);
      at = hunk.end;
    }
    shift += growth;
    return text + signed(" ", lines.slice(at, end));
  });
  return texts.join("");
}

function signed(sign: string, lines: readonly string[]): string {
  return lines.map((line) => sign + line + (line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n")).join("");
}

function modeLines(before: Version | null, after: Version | null): string {
  const [from, to] = [before, after].map((version) => version && modeOf(version));
  if (!from) return `new file mode ${to}\n`;
  if (!to) return `deleted file mode ${from}\n`;
  if (from !== to) return `old mode ${from}\nnew mode ${to}\n`;
  // Git has only two modes for a file, and reads any other as one of those.
  const [exactFrom, exactTo] = [before, after].map((version) => (0o100000 | (version?.mode ?? 0)).toString(8));
  return exactFrom === exactTo ? "" : `old mode ${exactFrom}\nnew mode ${exactTo}\n`;
}

function modeOf({ kind, mode }: Version): string {
  return kind === "link" ? "120000" : mode & 0o100 ? "100755" : "100644";
}

function quoted(name: string): string {
  const escaped = name.replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === name ? name : `"${escaped}"`;
}

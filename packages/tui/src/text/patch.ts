import type { FileDiff } from "@covey/contracts";
import { countsOf } from "../transcript/call-lines.js";
import { pathSpan } from "../transcript/change-lines.js";
import { diffLines } from "./diff.js";
import { BOLD, DIM, type Line, span } from "./line.js";
import { paragraph, wrap } from "./wrap.js";

const FILE = "diff --git ";
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Git's patch, for reading: a heading for each file, and none of what only `git apply` needs. */
export function patchLines(patch: string, width: number): Line[] {
  return patch.split(/(?<=\n)(?=diff --git )/).flatMap((ofFile): Line[] => {
    const [head = "", ...rest] = ofFile.split(/(?<=\n)(?=@@ -)/);
    const [first = "", ...facts] = head.split("\n");
    if (!first.startsWith(FILE)) return [];
    const path = pathOf(first.slice(FILE.length));
    const notes = facts
      .filter((line) => line !== "" && !/^(index|---|\+\+\+) /.test(line))
      .map((line) => (line === "GIT binary patch" ? "binary file" : line.replace(/ file mode 100644$/, " file")));
    const diff = { path, hunks: rest.map(hunkOf) };
    return [
      [],
      ...wrap([span("── ", DIM), pathSpan(path, BOLD), ...countsOf(diff)], width),
      ...notes.flatMap((note) => paragraph(note, width, DIM)),
      ...diffLines(diff, width),
    ];
  });
}

function hunkOf(text: string): FileDiff["hunks"][number] {
  const [head = "", ...lines] = text.split("\n");
  const [, oldStart = 1, newStart = 1] = /^@@ -(\d+)\S* \+(\d+)/.exec(head) ?? [];
  return { oldStart: Number(oldStart), newStart: Number(newStart), lines: lines.filter((line) => /^[-+ ]/.test(line)) };
}

/** From `a/NAME b/NAME`, which git quotes as C does if the name is unusual. */
function pathOf(names: string): string {
  const [, quote, name = names] = /^("?)a\/(.*)\1 \1b\/\2\1$/s.exec(names) ?? [];
  if (!quote) return name;
  const bytes = Buffer.from(name)
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

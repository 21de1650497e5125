import { pathSpan } from "../transcript/change-lines.js";
import { signedLines } from "./diff.js";
import { ACCENT, BOLD, DIM, type Line, span } from "./line.js";
import { paragraph, wrap } from "./wrap.js";

const FILE = "diff --git ";
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Git's patch, for reading: a heading for each file, and none of what only `git apply` needs. */
export function patchLines(patch: string, width: number): Line[] {
  let isInHunk = false;
  return patch.split("\n").flatMap((line): Line[] => {
    if (line.startsWith(FILE)) {
      isInHunk = false;
      return [[], ...wrap([span("── ", DIM), pathSpan(pathOf(line.slice(FILE.length)), BOLD)], width)];
    }
    if (line.startsWith("@@")) {
      isInHunk = true;
      return paragraph(line, width, ACCENT);
    }
    if (line === "") return [];
    if (isInHunk) return signedLines(line, width);
    if (/^(index|---|\+\+\+) /.test(line)) return [];
    return paragraph(
      line === "GIT binary patch" ? "binary file" : line.replace(/ file mode 100644$/, " file"),
      width,
      DIM,
    );
  });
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

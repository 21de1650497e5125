export interface FileChange {
  path: string;
  /** The hunks, with the new file's line numbers. */
  lines: { number: number | undefined; text: string }[];
}

const HUNK = /^@@ -\d+(?:,\d+)? \+(\d+)/;

/** Reads what `git diff --no-prefix --no-renames` prints. */
export function parseDiff(diff: string): FileChange[] {
  return `\n${diff}`.split("\ndiff --git ").slice(1).map(parseFile);
}

function parseFile(section: string): FileChange {
  const [names = "", ...rest] = section.trimEnd().split("\n");
  let next: number | undefined;
  const lines = rest.flatMap((text): FileChange["lines"] => {
    const start = HUNK.exec(text)?.[1];
    if (start) next = Number(start);
    if (next === undefined) return /^(index|---|\+\+\+) /.test(text) ? [] : [{ number: undefined, text }];
    return [{ number: /^[+ ]/.test(text) ? next++ : undefined, text }];
  });
  // Without renames or prefixes, the header holds one name twice.
  return { path: unquoted(names.slice(0, (names.length - 1) / 2)), lines };
}

/** Git writes an unusual name as a C string. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const controls: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };
  const character = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (controls[code] ?? code);
  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, character);
}

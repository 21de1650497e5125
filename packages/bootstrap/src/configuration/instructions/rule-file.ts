// A file in `rules/`: Markdown whose frontmatter may limit it to certain `paths`.
import { type Diagnostic, type Instruction, messageOf } from "@covey/contracts";
import { splitFrontmatter } from "@covey/core";
import { coversPath, normalizeGlobs } from "@covey/internal";

type Scope = NonNullable<Instruction["scope"]>;

/** Quoted, or up to a comma that is not in braces. */
const ITEM = /["“]([^"“”]*)["”]|['‘]([^'‘’]*)['’]|(?:\{[^{}]*\}|[^,\s])(?:\{[^{}]*\}|[^,])*/g;

/** A rule whose paths cannot be read applies everywhere, so that it is not lost. */
export function parseRuleFile(
  whole: string,
  path: string,
  base: string,
  diagnostics: Diagnostic[],
): Pick<Instruction, "text" | "scope"> {
  const warn = (problem: string, line: number): void =>
    void diagnostics.push({
      path,
      line,
      severity: "warning",
      message: `${problem} Until then the rule applies to all files.`,
    });
  const head = splitFrontmatter(whole);
  if (head && "problem" in head) warn(head.problem, head.line);
  // Two horizontal rules around some prose are not frontmatter.
  if (!head || "problem" in head || (head.fields.length === 0 && head.close > head.open + 1)) return { text: whole };
  const text = head.body.trim();
  const lines = head.lines.slice(0, head.close);
  const start = lines.findIndex((line) => /^\s*["']?(paths?|globs)["']?\s*[:：]/i.test(line));
  if (start < 0) return { text };
  const end = head.fields.find((field) => field.start > start)?.start;
  try {
    const written = globsIn(lines.slice(start, end));
    const [globs, except] = [false, true].map((isExclusion) =>
      normalizeGlobs(written.filter((glob) => glob.startsWith("!") === isExclusion).map(asInGitignore), "/"),
    );
    if (!globs || !except || (except.length === 0 && (globs.length === 0 || globs.includes("**/**")))) return { text };
    return { text, scope: { base, globs: globs.length > 0 ? globs : ["**"], except } };
  } catch (error) {
    warn(`${messageOf(error).replace(/^writes/, "paths")} Correct it.`, start + 1);
    return { text };
  }
}

/** Not read as YAML, to which an unquoted glob that starts with `*` or `{` is an error. */
function globsIn(lines: readonly string[]): string[] {
  const value = lines
    .map((line, at) => (at === 0 ? line.replace(/^[^:：]*[:：]/, "") : line.replace(/^\s*(-\s*|\*\s+)/, "")))
    .map((line) =>
      line
        .replace(/(^|\s)#(\s.*|$)|^\s*#.*/, "")
        .replace(/^\s*([|>][-+]?|~|null)\s*$/, "")
        .trim(),
    )
    .filter(Boolean)
    .join(",")
    .replace(/^\[(.*)\]$/, "$1");
  return [...value.matchAll(ITEM)].flatMap(([bare, double, single]) => {
    const quoted = double ?? single;
    // People also put a whole list in one pair of quotes.
    return quoted === undefined
      ? bare.trim()
      : (quoted.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []).map((glob) => glob.trim());
  });
}

/** With no slash before its end, a pattern matches at any depth. One that matches a folder covers what is in it. */
function asInGitignore(written: string): string {
  const glob = written
    .replace(/^!/, "")
    .replace(/\\+(?=[\w*])/g, "/")
    .replace(/\/(\*\*)?$/, "");
  const floats = !written.replace(/\/$/, "").includes("/") && !glob.includes("/");
  const pattern = (floats && glob !== "**" ? `**/${glob}` : glob).replace(/(^|\/)\*\*(?=[^/])/g, "$1**/*");
  return pattern.endsWith("/*") && !floats ? pattern : `${pattern}/**`;
}

export function covers({ base, globs, except }: Scope, path: string): boolean {
  return coversPath(globs, base, path) && !coversPath(except, base, path);
}

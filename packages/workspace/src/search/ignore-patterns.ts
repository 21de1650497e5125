// Patterns as ripgrep reads them in ignore files and in `--glob`. The `ignore` package would give other results: it
// has no braces, and hides all that is below an ignored folder even when the search starts there.
import { CoveyError } from "@covey/contracts";

export interface Pattern {
  negated: boolean;
  foldersOnly: boolean;
  regex: RegExp;
}

/** `**` as a whole name, a character class, an escape, or any one character. */
const TOKENS = /(?<=^|[/{,])\*\*(?:\/|$)|\[[!^]?\]?[^\]]*\]|\\.|./gsu;

/** The patterns of an ignore file. A line that is not valid is skipped. */
export function parseIgnoreFile(text: string): Pattern[] {
  return text.split(/\r?\n/).flatMap((line) => {
    try {
      return parsePattern(line) ?? [];
    } catch {
      return [];
    }
  });
}

export function parseGlobs(globs: readonly string[]): Pattern[] {
  return globs.flatMap((glob) => {
    try {
      return parsePattern(glob) ?? [];
    } catch (cause) {
      throw new CoveyError(`The search failed: error parsing glob '${glob}'. Check its brackets and braces.`, {
        cause,
      });
    }
  });
}

/** The pattern that decides about a relative path: the last one that matches. */
export function lastMatch(patterns: readonly Pattern[], path: string, isFolder: boolean): Pattern | undefined {
  return patterns.findLast(({ foldersOnly, regex }) => (isFolder || !foldersOnly) && regex.test(path));
}

function parsePattern(line: string): Pattern | undefined {
  const trimmed = line.endsWith("\\ ") ? line : line.trimEnd();
  if (trimmed === "" || trimmed.startsWith("#")) return undefined;
  const [, bang, root, glob = "", slash] = /^(!?)(\/?)(.*?)(\/?)$/s.exec(trimmed) ?? [];
  const anchored = root || glob.includes("/") ? glob : `**/${glob}`;
  return { negated: bang === "!", foldersOnly: slash === "/", regex: regexOf(anchored) };
}

/** Throws on a class or a brace that is not closed. */
function regexOf(glob: string): RegExp {
  let braces = 0;
  const source = glob.replace(TOKENS, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token === "**") return ".+";
    if (token === "*") return "[^/]*";
    if (token === "?") return "[^/]";
    if (token === "{" || token === "}") {
      braces += token === "{" ? 1 : -1;
      return token === "{" ? "(?:" : ")";
    }
    if (token === "," && braces > 0) return "|";
    if (token === "[" || token === "\\") throw new SyntaxError(`${token} is not complete`);
    if (!token.startsWith("[")) return token.replace(/^\\/, "").replace(/[$()*+.?[\\\]^{|}]/, "\\$&");
    const members = token.slice(1, -1).replace(/^!/, "^");
    return `[${members.replace(/[[\\\]]/g, "\\$&")}]`;
  });
  return new RegExp(`^${source}$`, "su");
}

/** A pattern in which `*` stands for any text. */
export interface TextPattern {
  /** The text before its first `*`. */
  head: string;
  /** Whether it has no `*`. */
  exact: boolean;
  matches(text: string): boolean;
  /** Whether some text that begins with `start` matches. */
  couldMatch(start: string): boolean;
}

/** `ls *` and `ls:*` match `ls` and `ls -l`, but not `lsof`. A backslash makes `*`, `(`, `)` or itself plain. */
export function textPattern(source: string): TextPattern {
  const pieces = splitAtStars(source.replace(/ ?:\*(?= |$)/g, " *"));
  const head = pieces[0] ?? "";
  const exact = pieces.length === 1;
  // People write `npm run test:*` for `npm run test:unit` too.
  const literally = / .*:\*( |$)/s.test(source) ? splitAtStars(source) : undefined;
  const spellings = [pieces, dropOpenEnd(pieces), literally].filter((each) => each !== undefined);
  return {
    head,
    exact,
    matches: (text) => spellings.some((each) => fits(each, text)),
    couldMatch: (start) =>
      `${head} ` === start ||
      spellings.some(
        ([first = "", ...rest]) => first.startsWith(start) || (rest.length > 0 && start.startsWith(first)),
      ),
  };
}

/**
 * The pattern of a deny or ask rule. A star between words may stand for no word, and an option after such a star may
 * stand anywhere: `git push * --force` also covers `git push --force origin`.
 */
export function commandRestriction(source: string): TextPattern {
  const written = source.replace(/\s+/g, " ");
  const spaced = written.replace(/ ?:\*(?= )/g, " *");
  const open = / \* (\S+ )*-[^\s*]+$/.test(spaced) ? `${spaced} *` : spaced;
  const patterns = [...new Set([written, open, open.replaceAll(" * ", " ")])].map(textPattern);
  return {
    ...textPattern(written),
    matches: (text) => patterns.some((pattern) => pattern.matches(text)),
    couldMatch: (start) => patterns.some((pattern) => pattern.couldMatch(start)),
  };
}

/** The pattern that matches this text and no other. */
export function escapeText(text: string): string {
  return text.replace(/[\\*()]/g, "\\$&");
}

function splitAtStars(source: string): string[] {
  const pieces = [""];
  for (const [token] of source.matchAll(/\\[\\*()]|./gs)) {
    if (token === "*") pieces.push("");
    else pieces[pieces.length - 1] += token.slice(-1);
  }
  return pieces;
}

function dropOpenEnd(pieces: readonly string[]): string[] | undefined {
  const beforeStar = pieces.at(-2);
  if (pieces.at(-1) !== "" || !beforeStar?.endsWith(" ")) return undefined;
  return [...pieces.slice(0, -2), beforeStar.slice(0, -1)];
}

// Not a regular expression, since several stars would make one slow on a long command.
function fits(pieces: readonly string[], text: string): boolean {
  const [first = "", ...rest] = pieces;
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

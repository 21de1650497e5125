import fuzzysort from "fuzzysort";

const MAX_FILES = 50;

export interface CommandHint {
  name: string;
  description: string;
  argumentHint?: string;
}

export interface Suggestion {
  label: string;
  detail: string;
  /** What takes the place of the word being typed. */
  text: string;
}

/** The word before the cursor, if it is one that can be completed: a leading `/name`, or `@path` anywhere. */
export function completable(before: string): string | undefined {
  return /^\/[^\s/]*$/.exec(before)?.[0] ?? /(?<!\S)@\S*$/.exec(before)?.[0];
}

export function suggestCommands(word: string, commands: readonly CommandHint[]): Suggestion[] {
  const typed = word.slice(1).toLowerCase();
  const rank = ({ name }: CommandHint): number => (name === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2);
  return commands
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ name, description, argumentHint }) => ({
      label: `/${name}`,
      detail: argumentHint ? `${description} · ${argumentHint}` : description,
      text: `/${name} `,
    }));
}

export function suggestFiles(word: string, paths: readonly string[]): Suggestion[] {
  const typed = word.slice(1);
  const found = typed ? fuzzysort.go(typed, paths, { limit: MAX_FILES }).map(({ target }) => target) : paths;
  const suggestions = found
    .slice(0, MAX_FILES)
    .filter((path) => !(path === typed && path.endsWith("/")))
    .map((path) => ({
      label: path,
      detail: "",
      // A folder stays open, to be completed further.
      text: /\s/.test(path) ? `@"${path}" ` : `@${path}${path.endsWith("/") ? "" : " "}`,
    }));
  // A folder that is named in full comes first, or Enter would put one of its files in its place.
  const isFolder = typed.endsWith("/") && paths.includes(typed);
  return isFolder ? [{ label: typed, detail: "this folder", text: `${word} ` }, ...suggestions] : suggestions;
}

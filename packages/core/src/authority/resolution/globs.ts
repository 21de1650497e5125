import type { Files } from "@covey/contracts";
import { inFolder } from "@covey/internal";

const MAX_MATCHES = 2000;

/** The paths that the shell may put in a pattern's place, or undefined if there are too many to judge. */
export async function expandGlob(glob: string, folder: string, files: Files): Promise<string[] | undefined> {
  let found = [glob.startsWith("/") ? "/" : folder];
  for (const segment of glob.split("/").filter((part) => part !== "")) {
    const tokens: string[] = segment.match(/\\.|./gsu) ?? [];
    if (!tokens.includes("*") && !tokens.includes("?")) {
      found = found.map((parent) => inFolder(parent, tokens.map(plain).join("")));
      continue;
    }
    const matches = async (parent: string): Promise<string[]> => {
      const names = await files.list(parent).catch(() => []);
      const visible = names.filter((name) => !name.startsWith(".") || segment.startsWith("."));
      return visible.filter((name) => fits(tokens, [...name])).map((name) => inFolder(parent, name));
    };
    found = (await Promise.all(found.map(matches))).flat();
    if (found.length > MAX_MATCHES) return undefined;
  }
  return found;
}

function plain(token: string): string {
  return token.replace(/^\\(?=.)/s, "");
}

/** Keeps every place in the name that the tokens so far can reach, so that it never has to go back. */
function fits(tokens: readonly string[], name: readonly string[]): boolean {
  let reached = [0];
  for (const token of tokens) {
    const [first] = reached;
    if (first === undefined) return false;
    const takes = (at: number): boolean => (token === "?" ? at < name.length : name[at] === plain(token));
    if (token === "*") reached = Array.from({ length: name.length - first + 1 }, (_, offset) => first + offset);
    else reached = reached.filter(takes).map((at) => at + 1);
  }
  return reached.includes(name.length);
}

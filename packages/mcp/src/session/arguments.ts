import { CoveyError } from "@covey/contracts";
import type { ServerPrompt } from "../client/lists.js";

const WORD = /(?:([\w.-]+)=)?(?:"([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+))/g;

export function argumentHint({ arguments: declared }: ServerPrompt): string {
  return declared.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(" ");
}

/**
 * Reads `name=value` words, and gives the others to the remaining arguments in order. Quotes keep a value together, and
 * the last argument takes all that is left, as it was typed.
 */
export function promptArguments(prompt: ServerPrompt, command: string, typed: string): Record<string, string> {
  const names = prompt.arguments.map(({ name }) => name);
  const values = new Map<string, string>();
  const rest = typed.replace(WORD, (whole, name?: string, double?: string, single?: string, bare?: string) => {
    if (name === undefined || !names.includes(name)) return whole;
    values.set(name, double ?? single ?? bare ?? "");
    return "";
  });
  const words = [...rest.matchAll(WORD)];
  const free = names.filter((name) => !values.has(name));
  for (const [position, name] of free.entries()) {
    const word = words[position];
    if (!word) break;
    const takesRest = position === free.length - 1 && words.length > free.length;
    const plain = word[1] === undefined ? (word[2] ?? word[3] ?? word[0]) : word[0];
    values.set(name, takesRest ? rest.slice(word.index).trim() : plain);
  }
  const missing = prompt.arguments.filter(({ name, required }) => required && !values.has(name));
  const fault =
    (missing.length > 0 && `needs ${missing.map(({ name }) => name).join(" and ")}`) ||
    (names.length > 0 && free.length === 0 && words.length > 0 && "was given more than it takes");
  if (fault) throw new CoveyError(`/${command} ${fault}. Use /${command} ${argumentHint(prompt)}`, { code: "usage" });
  return Object.fromEntries(values);
}

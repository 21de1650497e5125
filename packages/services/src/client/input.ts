import type { SlashCommand } from "@covey/contracts";
import { looseName, withinTypos } from "@covey/internal";

/** What a person means by what they typed. */
export type TypedInput =
  | { kind: "prompt" }
  | { kind: "shell"; command: string }
  | { kind: "command"; name: string; argument: string }
  | { kind: "unknown"; name: string; near: string[] };

type Known = Pick<SlashCommand, "name" | "aliases" | "source">;

/** A skill is a prompt. So is a text that starts with a path, such as `/etc/hosts is odd`, or with a Markdown image. */
export function readInput(text: string, commands: readonly Known[]): TypedInput {
  if (/^!(?!\[\S)/.test(text)) return { kind: "shell", command: text.slice(1).trim() };
  const [, typed, argument = ""] = /^\/([\p{L}\p{N}][\p{L}\p{N}_:-]*)(?:\s+(.*))?$/su.exec(text) ?? [];
  if (typed === undefined) return { kind: "prompt" };
  const namesOf = ({ name, aliases = [] }: Known): string[] => [name, ...aliases];
  const wanted = looseName(typed);
  const found =
    commands.find((each) => namesOf(each).includes(typed)) ??
    commands.find((each) => namesOf(each).map(looseName).includes(wanted));
  if (found) return found.source === "skill" ? { kind: "prompt" } : { kind: "command", name: found.name, argument };
  const isNear = (name: string): boolean => withinTypos(wanted, looseName(name), wanted.length > 5 ? 2 : 1);
  const near = commands.filter((each) => [...namesOf(each), each.name.replace(/^.*:/, "")].some(isNear));
  return { kind: "unknown", name: typed, near: [...new Set(near.map(({ name }) => name))].slice(0, 3) };
}

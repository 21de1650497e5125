// `covey undo` is a slip for a command. As a task it would go to a model, which might do anything to oblige.
import { COMMANDS } from "./commands/index.js";

const NESTED = new Map([
  ...["undo", "redo", "diff", "rewind"].map((verb) => [verb, `sessions ${verb}`] as const),
  ...["land", "apply", "prune"].map((verb) => [verb, `worktrees ${verb}`] as const),
  ["resume", "--resume"],
  ["continue", "--continue"],
]);
/** A flag that only a command has, or an id. */
const ARGUMENT = /^(--(all|check|into|dry-run|force|json|help)\b|[\da-f]{6}[\da-f-]*$)/;

/** The command that these arguments were meant to be, if they do not read as a task. */
export function meantCommand(argv: readonly string[]): string | undefined {
  const [first = "", second, third] = argv;
  const isPlain = (next: string | undefined): boolean => next === undefined || ARGUMENT.test(next);
  if (argv.includes("-p") || argv.includes("--print")) return undefined;
  if (first === "resume" && second === undefined) return "--continue";
  if (NESTED.has(first) && isPlain(second)) return NESTED.get(first);
  const near = [`${first}s`, first.replace(/s$/, "")].find((name) => COMMANDS.has(name));
  if (!near) return undefined;
  if (isPlain(second)) return near;
  return /^[a-z]+$/.test(second ?? "") && isPlain(third) ? `${near} ${second}` : undefined;
}

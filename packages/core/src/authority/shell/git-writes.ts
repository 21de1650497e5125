// The files of a checkout that git's subcommands remove or overwrite. Those that move between commits lose nothing.
import { changesIn, type FileUse, HERE, uses } from "./behaviour.js";
import { hasOption, names, optionsNamed, readArguments, valuesOf } from "./options.js";
import type { Argument } from "./words.js";

const VALUED: ReadonlyMap<string, string> = new Map([
  ["checkout", "-b -B --orphan"],
  ["restore", "-s --source"],
  ["clean", "-e --exclude"],
  ["stash", "-m --message"],
  ["archive", "-o"],
  ["format-patch", "-o --output-directory"],
  ["config", "-f --file"],
]);

export function gitWrites(subcommand: string, words: Argument[]): FileUse[] {
  const found = readArguments(words, names(VALUED.get(subcommand) ?? ""));
  const { operands } = found;
  const has = (list: string): boolean => hasOption(found, names(list));
  const anywhereIf = (list: string): FileUse[] => changesIn(has(list) ? [HERE] : []);
  const matching = (paths: Argument[]): FileUse[] => [...pathspecs(paths), ...anywhereIf("--pathspec-from-file")];
  const action = operands[0]?.value ?? "";
  switch (subcommand) {
    case "rm":
      return has("--cached -n --dry-run") ? [] : matching(operands);
    case "mv":
      return has("-n --dry-run") ? [] : moves(operands);
    case "restore":
      return has("-S --staged") && !has("-W --worktree") ? [] : matching(operands);
    case "checkout":
    case "checkout-index":
      return [...matching(has("-b -B --orphan") ? [] : operands), ...anywhereIf("-f --force")];
    case "clean":
      return has("-n --dry-run") ? [] : matching(operands.length > 0 ? operands : [HERE]);
    case "stash": {
      const paths = action === "push" ? operands.slice(1) : words[0]?.value.startsWith("-") ? operands : [];
      return paths.length > 0 ? matching(paths) : anywhereIf("-u -a --include-untracked --all");
    }
    case "reset":
      return anywhereIf("--hard");
    case "switch":
      return anywhereIf("-f --force --discard-changes");
    case "read-tree":
      return anywhereIf("-u");
    case "apply":
    case "am":
      return has("--check --stat --numstat --cached") && !has("--apply") ? [] : changesIn([HERE]);
    case "merge-file":
      return has("-p --stdout") ? [] : uses("write", "argument", operands.slice(0, 1));
    case "archive":
    case "format-patch":
    case "config":
      return uses("write", "mention", valuesOf(optionsNamed(found, names(VALUED.get(subcommand) ?? ""))));
    case "bundle":
    case "worktree":
    case "clone":
      return uses("write", "mention", operands.slice(1));
    default:
      return [];
  }
}

/** Git expands a pattern by itself, at any depth, so one may stand for any file. */
function pathspecs(words: readonly Argument[]): FileUse[] {
  const isPattern = words.some(({ value }) => /^:|[*?[]/.test(value));
  return [...uses("write", "argument", words, true).map(ofLink), ...changesIn(isPattern ? [HERE] : [])];
}

function moves(operands: readonly Argument[]): FileUse[] {
  const goesTo = operands.at(-1);
  const sources = uses("write", "argument", operands.slice(0, -1), true).map((use) => ({ ...use, goesTo }));
  return [...sources.map(ofLink), ...uses("write", "argument", operands.slice(-1))];
}

function ofLink(use: FileUse): FileUse {
  return { ...use, ofLink: true };
}

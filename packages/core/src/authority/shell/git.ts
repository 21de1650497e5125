import { type Behaviour, HERE, mentions, uses } from "./behaviour.js";
import { gitConfig, HARMLESS_SETTING } from "./git-config.js";
import { gitWrites } from "./git-writes.js";
import { type Arguments, hasOption, names, optionsNamed, readArguments, valuesOf } from "./options.js";
import { type Argument, isKnown } from "./words.js";

const OWN_VALUED = names("-C -c --git-dir --work-tree --namespace --config-env");
const OWN_HARMLESS = names("-C -P --no-pager --no-optional-locks --literal-pathspecs");

const READING = names(`status log show diff blame shortlog whatchanged grep describe rev-parse rev-list ls-files ls-tree
  cat-file merge-base name-rev show-ref for-each-ref count-objects diff-tree diff-index check-ignore`);

/** Subcommands that only read when their first operand is one of these. An empty one stands for none. */
const READING_WITH: ReadonlyMap<string, readonly string[]> = new Map([
  ["stash", ["list", "show"]],
  ["worktree", ["list"]],
  ["remote", ["", "get-url"]],
  ["submodule", ["", "status"]],
  ["reflog", ["", "show"]],
]);

const LIST_FILTERS = names("--contains --no-contains --merged --no-merged --points-at --sort --format");
const LIST_OPTIONS = [
  ...LIST_FILTERS,
  ...names("-l --list -r -v -n --all --remotes --verbose --show-current --no-color"),
];

/** Options and operands with which a subcommand starts another program. */
const RUNNING_OPTIONS = names("--exec --upload-pack --receive-pack --extcmd --ext-diff --open-files-in-pager");
const RUNNING_WITH: ReadonlyMap<string, readonly string[]> = new Map([
  ["rebase", ["-x"]],
  ["grep", ["-O"]],
  ["clone", names("-u -c --config --template")],
  ["bisect", ["run"]],
  ["submodule", ["foreach"]],
]);
const ALWAYS_RUNNING = names("difftool mergetool filter-branch for-each-repo");

export function gitBehaviour(words: Argument[], home: string): Behaviour {
  const own = readArguments(words, OWN_VALUED, true);
  const [subcommand, ...rest] = own.operands;
  const name = subcommand?.value ?? "";
  const found = readArguments(rest, ["--output", ...(name === "commit" ? ["-m"] : []), ...LIST_FILTERS]);
  const outputs = optionsNamed(found, ["--output"]);
  const runsUnknown = own.options.some(loadsSettings) || startsProgram(name, found);
  const plainOptions = own.options.every((option) => OWN_HARMLESS.includes(option.name) || option.name === "-c");
  // `git stash -m list` makes a stash.
  const isStashing = name === "stash" && rest[0] !== found.operands[0];
  const config = name === "config" ? gitConfig(rest, home) : undefined;
  const isReading = config ? config.reads : reads(name, found);
  const readOnly =
    isReading && !isStashing && plainOptions && !runsUnknown && outputs.length === 0 && words.every(isKnown);

  const paths = [...found.operands, ...valuesOf(found.options.filter((option) => option.name !== "-m"))];
  const files = [...mentions(paths), ...uses("write", "output", valuesOf(outputs))];
  if (readOnly) {
    files.push({ kind: "read", via: "argument", word: HERE, seeksRepository: true });
    files.push(...uses("read", "argument", name === "grep" ? paths.slice(1) : paths));
  }
  if (name === "grep") files.push(...uses("read", "argument", [HERE], true));
  if (name === "diff" && hasOption(found, ["--no-index"]))
    files.push(...uses("read", "argument", found.operands, true));
  if (config) files.push(...config.files);
  if (!readOnly) files.push(...gitWrites(name, rest));
  const movesTo = valuesOf(optionsNamed(own, ["-C", "--work-tree"]));
  return { readOnly, files, runsUnknown, movesTo, plainly: own.operands };
}

function reads(subcommand: string, found: Arguments): boolean {
  const { options, operands } = found;
  const first = operands[0]?.value ?? "";
  if (subcommand === "branch" || subcommand === "tag") {
    const lists = options.every(
      ({ name }) => LIST_OPTIONS.includes(name) || (subcommand === "branch" && name === "-a"),
    );
    return lists && (operands.length === 0 || hasOption(found, ["-l", "--list"]));
  }
  if (subcommand === "symbolic-ref") {
    return operands.length === 1 && options.every(({ name }) => name === "--short" || name === "-q");
  }
  return READING.includes(subcommand) || (READING_WITH.get(subcommand)?.includes(first) ?? false);
}

/** Git's settings name programs to run: pagers, aliases, monitors and more. */
function loadsSettings({ name, value }: Arguments["options"][number]): boolean {
  if (name === "-c") return !value || !isKnown(value) || !HARMLESS_SETTING.test(value.value);
  return name === "--config-env" || name === "--exec-path";
}

function startsProgram(subcommand: string, found: Arguments): boolean {
  const triggers = RUNNING_WITH.get(subcommand) ?? [];
  if (ALWAYS_RUNNING.includes(subcommand) || triggers.includes(found.operands[0]?.value ?? "")) return true;
  return hasOption(found, [...RUNNING_OPTIONS, ...triggers]);
}

import { suffixBackups } from "./backups.js";
import { type Behaviour, changesIn, type FileUse, HERE, mentions, uses } from "./behaviour.js";
import { findBehaviour } from "./find.js";
import { gitBehaviour } from "./git.js";
import {
  HANDLERS,
  HARMLESS_VARIABLE,
  type Handler,
  PLAIN_EDITS,
  READERS,
  type Reader,
  VERSIONED,
} from "./known-programs.js";
import { hasOption, names, optionsNamed, readArguments, tailOf, valuesOf } from "./options.js";
import { awkBehaviour, sedBehaviour } from "./stream-editors.js";
import { type Argument, isKnown, plainArgument, unknownArgument } from "./words.js";
import { archiveWrites, likelyWrites, linkBehaviour, patchBehaviour } from "./writers.js";

const SPECIAL: ReadonlyMap<string, (words: Argument[], home: string) => Behaviour> = new Map([
  ["git", gitBehaviour],
  ["find", findBehaviour],
  ["sed", sedBehaviour],
  ["awk", awkBehaviour],
  ["gawk", awkBehaviour],
  ["mawk", awkBehaviour],
  ["date", dateBehaviour],
  ["ln", linkBehaviour],
  ["link", linkBehaviour],
  ["patch", patchBehaviour],
  ["dd", ddBehaviour],
  ["set", setBehaviour],
  ["export", variablesBehaviour],
  ["read", variablesBehaviour],
]);

const LINKED_FILES: FileUse = { kind: "read", via: "descent", word: unknownArgument("wherever symlinks lead") };

/** What a program does with these arguments. One that is not known may do anything. */
export function behaviourOf(program: string, words: Argument[], home: string): Behaviour {
  const asksVersion = words.length === 1 && names(VERSIONED.get(program) ?? "").includes(words[0]?.value ?? "");
  if (asksVersion) return { readOnly: true, files: [] };
  const reader = READERS.get(program);
  if (reader) return readerBehaviour(reader, words);
  const handler = HANDLERS.get(program);
  if (handler) {
    const files = [...handledFiles(handler, words), ...archiveWrites(program, words)];
    return { readOnly: false, files, edits: isPlainEdit(program, words) };
  }
  return (
    SPECIAL.get(program)?.(words, home) ?? {
      readOnly: false,
      unfamiliar: true,
      files: [...mentions(words), ...likelyWrites(program, words)],
    }
  );
}

function readerBehaviour(reader: Reader, words: Argument[]): Behaviour {
  const valued = names(reader.valued ?? "");
  const found = readArguments(words, valued);
  const has = (list = ""): boolean => hasOption(found, names(list));
  const skipsPattern = reader.patternUnless !== undefined && !has(reader.patternUnless);
  // An unknown word may turn out to be several, so it is never taken for just the pattern.
  const operands = found.operands.filter(
    (word, index) => !(skipsPattern && index === 0 && isKnown(word) && !word.glob),
  );
  const outputs = valuesOf(optionsNamed(found, names(reader.outputs ?? "")));
  if (reader.secondIsOutput) outputs.push(...operands.filter((word, index) => index > 0 || word.glob));

  const descends = reader.descends === true || has(reader.descends);
  // The word after an unfamiliar long option may be its value and not an operand.
  const mayLackOperand = operands.length <= found.options.filter(({ name, value }) => name[1] === "-" && !value).length;
  const inputs = (descends || reader.lists) && mayLackOperand ? [...operands, HERE] : operands;
  // What an unfamiliar option is given may be a file.
  const optionFiles = valuesOf(
    found.options.filter(({ name }) => /^(-f|--file)$/.test(name) || !valued.includes(name)),
  );
  if (has(reader.indirect)) optionFiles.push(unknownArgument("the files that a file lists"));

  const hasRiskyOptions = Boolean(reader.outputs ?? reader.runs ?? reader.unsafe ?? reader.secondIsOutput);
  const mayHideOption = hasRiskyOptions && (reader.noFiles ? words.slice(0, 1) : words).some((word) => !isKnown(word));
  const runsUnknown = has(reader.runs);
  return {
    readOnly: !(runsUnknown || mayHideOption || has(reader.unsafe) || has(reader.outputs) || outputs.length > 0),
    runsUnknown,
    files: reader.noFiles
      ? []
      : [
          ...uses("read", "argument", inputs, descends),
          ...uses("read", "argument", optionFiles),
          ...uses("write", "output", outputs),
          ...(has(reader.follows) ? [LINKED_FILES] : []),
        ],
  };
}

function handledFiles(handler: Handler, words: Argument[]): FileUse[] {
  const { changes, reads, ofLinks, removesWith = "", valued = "", suffixOption } = handler;
  const found = readArguments(words, changes === "none" ? [] : ["-t", "--target-directory", ...names(valued)]);
  const { operands } = found;
  const folders = valuesOf(optionsNamed(found, ["-t", "--target-directory"]));
  const [target] = folders.length > 0 ? folders : operands.slice(-1);
  const sources = changes === "none" || folders.length > 0 ? operands : operands.slice(0, -1);
  const read = uses("read", "argument", reads ? sources : [], true);
  if (reads && hasOption(found, ["-L", "-h", "--dereference"])) read.push(LINKED_FILES);
  if (changes === "none" || !target) return [...read, ...mentions(words)];

  const changed = changes === "all" || hasOption(found, names(removesWith)) ? sources : [];
  // With `src/`, `-T` or `--delete`, it is the target's own content that changes.
  const fillsTarget = hasOption(found, ["-T", "--no-target-directory"]) || removesWith !== "";
  const backups = suffixOption ? suffixBackups(found, suffixOption) : [];
  const backupFolders = valuesOf(found.options.filter(({ name }) => name === "--backup-dir")).map((folder) =>
    folder.value.startsWith("/") || !isKnown(folder)
      ? folder
      : { ...plainArgument(`${target.value}/${folder.value}`), knownStart: target.knownStart },
  );
  const writes = [
    ...uses("write", "argument", [...changed, ...backupFolders], true),
    ...uses("write", "argument", [target], !reads).map((use) => ({ ...use, backups })),
  ];
  return [
    ...read.map((use) => ({ ...use, goesTo: target, backups })),
    ...writes.map((use) => ({ ...use, ofLink: ofLinks })),
    ...(fillsTarget ? changesIn([target]) : []),
  ];
}

function isPlainEdit(program: string, words: Argument[]): boolean {
  const plain = PLAIN_EDITS.get(program);
  if (plain === undefined || !words.every(isKnown)) return false;
  return readArguments(words, []).options.every(({ name }) => names(plain).includes(name));
}

function dateBehaviour(words: Argument[]): Behaviour {
  // `-Iseconds` has its value attached, and `-I` has none.
  const { options, operands } = readArguments(
    words.filter(({ value }) => !value.startsWith("-I")),
    names("-d --date"),
  );
  const shows = options.every(({ name }) => /^(-[duR]|--(date|utc|iso-8601|rfc-\w+))$/.test(name));
  const formats = operands.every(({ value }) => value.startsWith("+"));
  return { readOnly: shows && formats && words.every((word) => isKnown(word) && !word.glob), files: mentions(words) };
}

function setBehaviour(words: Argument[]): Behaviour {
  const onlyStrictness = words.length > 0 && words.every(({ value }) => /^([-+][eux]*o?|pipefail)$/.test(value));
  return { readOnly: onlyStrictness, files: [] };
}

function variablesBehaviour(words: Argument[]): Behaviour {
  const variables = words.filter(({ value }) => value !== "-r").map(({ value }) => value.replace(/=.*/s, ""));
  return {
    readOnly: variables.length > 0 && variables.every((name) => HARMLESS_VARIABLE.test(name)),
    files: mentions(words),
  };
}

function ddBehaviour(words: Argument[]): Behaviour {
  const operand = (name: string): Argument[] =>
    words.filter(({ value }) => value.startsWith(name)).map((word) => tailOf(word, name.length));
  return {
    readOnly: false,
    files: [...uses("read", "argument", operand("if=")), ...uses("write", "argument", operand("of="))],
  };
}

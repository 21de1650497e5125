import { type Behaviour, HERE, uses } from "./behaviour.js";
import { type Argument, isKnown, unknownArgument } from "./words.js";

const RUNS = /^-(exec|ok)(dir)?$/;
const PRINTS_TO_FILE = /^-(fprint[0f]?|fls)$/;

export function findBehaviour(words: Argument[]): Behaviour {
  const rest = words.filter(({ value }) => !/^(-[HLP]|--)$/.test(value));
  const expression = rest.findIndex(({ value }) => /^(-.|[(!]$)/.test(value));
  const named = rest.splice(0, expression < 0 ? rest.length : expression);
  const starts = named.length > 0 ? named : [HERE];
  const runs: Argument[][] = [];
  const files = uses("read", "argument", starts);
  let runsUnknown = false;

  for (let word = rest.shift(); word; word = rest.shift()) {
    if (RUNS.test(word.value)) {
      runs.push(takeCommand(rest));
      // It runs in folders that are not known, where its relative paths may mean anything.
      runsUnknown ||= word.value.endsWith("dir");
    } else if (word.value === "-delete") files.push(...uses("write", "output", starts, true));
    else if (PRINTS_TO_FILE.test(word.value)) files.push(...uses("write", "output", rest.splice(0, 1)));
    else if (word.value === "-files0-from") files.push(...uses("read", "argument", [unknownArgument(word.value)]));
  }
  const readOnly = words.every(isKnown) && files.every(({ kind }) => kind === "read");
  return { readOnly, files, runs, runsUnknown };
}

function takeCommand(rest: Argument[]): Argument[] {
  const end = rest.findIndex(({ value }, index) => value === ";" || (value === "+" && rest[index - 1]?.value === "{}"));
  const command = rest.splice(0, end < 0 ? rest.length : end);
  return command.map((word) => (word.value.includes("{}") ? unknownArgument(word.typed, word.value === "{}") : word));
}

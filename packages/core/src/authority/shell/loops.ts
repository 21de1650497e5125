import type { Findings, Setting, ShellFile } from "./commands.js";
import type { Folders } from "./folders.js";
import { type Argument, isKnown } from "./words.js";

const MAX_FILES = 2000;

/** Reads a loop. Where its variable names a file to read, each of `values` is judged, unless the body may set it anew. */
export function fillingIn(
  name: string,
  values: readonly Argument[],
  { findings, folders }: Setting,
  readLoop: (findings: Findings) => Folders,
): Folders {
  const inner: Findings = { acts: [], files: [] };
  const after = readLoop(inner);
  const leavesAlone = (act: Findings["acts"][number]): boolean =>
    act.kind === "command" && act.effect !== "write" && !variablesSetBy(act.text).includes(name);
  // A value with a space or a wildcard in its text becomes other names wherever the variable is not quoted.
  const plain =
    values.length > 0 && values.every((word) => !(word.glob ? /\s|\\[*?]/ : /[\s*?[]/).test(word.glob ?? word.value));
  const known = plain && values.length * inner.files.length <= MAX_FILES && inner.acts.every(leavesAlone);
  const isVariable = ({ kind, word, folders: at }: ShellFile): boolean =>
    kind === "read" &&
    !isKnown(word) &&
    [`$${name}`, `\${${name}}`].includes(word.value) &&
    at.every((folder) => folders.includes(folder));

  for (const act of inner.acts) findings.acts.push(act);
  for (const file of inner.files) {
    for (const word of known && isVariable(file) ? values : [file.word]) findings.files.push({ ...file, word });
  }
  return after;
}

function variablesSetBy(text: string): string[] {
  return text.split(/\W+/, /^(\S*\/)?(export|read|for) /.test(text) ? undefined : 1);
}

// The copy that a program keeps of a file that it replaces. It is a write to a path that the line does not spell.
import { basename, dirname, join } from "node:path";
import { type Arguments, hasOption, names, optionsNamed, valuesOf } from "./options.js";
import { type Argument, plainArgument } from "./words.js";

export interface Backup {
  suffix: Argument;
  /** A `*` in it stands for the file's name, and the result may lie in any folder. */
  isTemplate?: boolean;
  /** It is named after what a symlink leads to. */
  followsLinks?: boolean;
}

/** Of `sed -i` and `perl -i`. */
export function inPlaceBackups(suffixes: readonly Argument[], followsLinks = false): Backup[] {
  return suffixes.flatMap((suffix) => (suffix.value === "" ? [] : { suffix, isTemplate: true, followsLinks }));
}

/** Of programs that take `--backup` and `--suffix`. `short` is their letter for the latter. */
export function suffixBackups(found: Arguments, short: string, usual = "~"): Backup[] {
  const given = valuesOf(optionsNamed(found, [short, "--suffix"])).at(-1);
  const control = valuesOf(optionsNamed(found, ["--backup"])).at(-1)?.value ?? "";
  if (!(given || hasOption(found, names("-b --backup"))) || control === "none" || control === "off") return [];
  // Some versions pass over a suffix with a slash. The first numbered backup stands for them all.
  const simple = [...(given ? [given] : []), ...(!given || given.value.includes("/") ? [plainArgument(usual)] : [])];
  const numbered = control === "simple" || control === "never" ? [] : [plainArgument(".~1~")];
  return [...(control === "numbered" || control === "t" ? [] : simple), ...numbered].map((suffix) => ({ suffix }));
}

/** Where the backup of a file may lie. `file` is spelled as the program gets it. */
export function backupNames({ suffix: { value }, isTemplate }: Backup, file: string): string[] {
  if (!isTemplate || !value.includes("*")) return [file + value];
  // Versions differ in whether `*` is the whole path or its last part.
  const filled = (name: string): string => value.split("*").join(name);
  const beside = filled(basename(file));
  return [...new Set([filled(file), beside.startsWith("/") ? beside : join(dirname(file), beside)])];
}

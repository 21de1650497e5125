import { resolve } from "node:path";
import { inFolder } from "@covey/internal";
import { type Argument, isKnown } from "./words.js";

/** The folders in which a command may find itself. `undefined` stands for one that is not known. */
export type Folders = readonly (string | undefined)[];

const MAX_FOLDERS = 8;

export function either(...sets: Folders[]): Folders {
  const all = [...new Set(sets.flat())];
  return all.length > MAX_FOLDERS ? [undefined] : all;
}

/** After a move to `target`. The shell's own `cd` takes `..` off the path as typed; other programs follow symlinks first. */
export function moved(from: Folders, target: Argument, by: "shell" | "program"): Folders {
  if (!isKnown(target) || target.glob || target.value.startsWith("-")) return [undefined];
  const starts = target.value.startsWith("/") ? ["/"] : from;
  return either(starts.map((folder) => folder && (by === "shell" ? resolve : inFolder)(folder, target.value)));
}

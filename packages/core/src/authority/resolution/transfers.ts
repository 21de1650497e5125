// Copies and moves, which put files where the line does not name them.
import { basename } from "node:path";
import type { Files } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { type Act, type CommandAct, type FileAct, isFileAct } from "../acts.js";
import type { ShellFile } from "../shell/commands.js";

/** A copy keeps its mode, so one in such a folder could take the name of a program that runs unasked. */
const PROGRAM_FOLDER = /\/\.?s?bin(\/[^/]*)?$/;

/** The target may be a folder, in which each source lands under its own name. */
export function landingsOf({ goesTo, backups, folders, command }: ShellFile, sources: readonly string[]): ShellFile[] {
  if (!goesTo) return [];
  return sources.map((source) => {
    const value = `${goesTo.value}/${basename(source)}`;
    const word = { value, typed: value, knownStart: goesTo.knownStart };
    return { kind: "write", via: "argument", word, descends: true, backups, folders, command };
  });
}

/** Paths are judged before the line runs. A copy or a move that may change where they lead is no plain edit. */
export async function distrustTransfers(acts: readonly Act[], files: Files): Promise<void> {
  const named = acts.filter(isFileAct).filter(({ via }) => via !== "descent");
  for (const act of acts) {
    const transfers = act.kind === "command" && act.effect === "edit" && /^(cp|mv) /.test(act.synonyms[0] ?? "");
    if (transfers && !(await isPlain(act, named, files))) act.effect = "write";
  }
}

async function isPlain(command: CommandAct, acts: readonly FileAct[], files: Files): Promise<boolean> {
  const own = acts.filter((act) => act.command === command);
  const sources = own.filter(({ kind }) => kind === "read");
  const targets = own.filter(({ kind, path }) => kind === "write" && !sources.some((source) => source.path === path));
  if (targets.some(({ path }) => PROGRAM_FOLDER.test(path))) return false;
  if (sources.some(({ named, path }) => (named ?? path).replace(/\/$/, "") !== path)) return false;

  const isFolder = async ({ path }: FileAct): Promise<boolean> =>
    (await files.stat(path).catch(() => undefined))?.kind === "folder";
  if (!(await Promise.all(sources.map(isFolder))).includes(true)) return true;
  // A folder brings along the symlinks in it, and meets those of a folder that it is merged into.
  const isBelow = (act: FileAct): boolean => targets.some(({ path }) => path !== act.path && isWithin(act.path, path));
  const usedLater = acts.some((act) => act.command !== command && isBelow(act));
  return !usedLater && (await Promise.all(targets.map(isFolder))).filter(Boolean).length <= 1;
}

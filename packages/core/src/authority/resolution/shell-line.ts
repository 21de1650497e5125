import { basename, dirname, resolve as resolvePath } from "node:path";
import { inFolder, isWithin, transplant } from "@covey/internal";
import { type Act, type FileAct, isFileAct, onlyReads, type UnknownAct } from "../acts.js";
import { matchesPath } from "../rules/path-pattern.js";
import { backupNames } from "../shell/backups.js";
import type { ShellFile } from "../shell/commands.js";
import { fileAct, type Lookup, restrictedPatterns } from "./files.js";
import { expandGlob } from "./globs.js";
import { distrustTransfers, landingsOf } from "./transfers.js";

const HARMLESS_DEVICE = /^\/dev\/(null|zero|u?random|std(in|out|err)|fd\/\d+)$/;
/** These lead somewhere else for the command than they do for Covey. */
const RELATIVE_TO_PROCESS = /^\/(proc\/(self|thread-self)|dev\/fd)\//;
const MAX_PATH_LENGTH = 4096;

/** A child can leave a repository with settings of its own in its worktree, and git would run the programs that they name. */
const CHILDS_REPOSITORY: UnknownAct = { kind: "unknown", of: "read", via: "descent", text: "a child's repository" };
const UNSANDBOXED_GIT: UnknownAct = { kind: "unknown", of: "command", text: "git in a child's worktree" };
/** Where any program runs unasked in a sandbox, those that git may start are no worse than the rest. */
const SANDBOXED_GIT: UnknownAct = { kind: "unknown", of: "write", via: "descent", text: "a child's repository" };

/**
 * The acts of a shell line: its commands, and the files that they name as those are now.
 * `isContained` says that it runs in a sandbox in which any program may.
 */
export async function shellActs(line: string, cwd: string, lookup: Lookup, isContained = false): Promise<Act[]> {
  const { readLine } = await import("../shell/script.js");
  const { acts, files } = readLine(line, cwd, lookup.configuration.paths.userHome);
  const relevant = files.filter(({ kind, via }) => via !== "mention" || restrictedPatterns(kind, lookup).length > 0);
  const resolve = async (chosen: ShellFile[]): Promise<Act[]> =>
    (await Promise.all(chosen.flatMap((file) => file.folders.map((folder) => actsOn(file, folder, lookup))))).flat();

  const named = await resolve(relevant.filter((file) => !isListed(file)));
  // If the line looks nowhere else, the files that it lists lie in folders that are open to it, as in a recursive search.
  const staysInside = named.every((act) => "zone" in act && act.zone !== "outside");
  const listed = relevant.filter(isListed).map((file): ShellFile => (staysInside ? { ...file, via: "descent" } : file));
  const all = [...acts, ...named, ...(await resolve(listed))];
  await distrustTransfers(all, lookup.files);
  const throughLinks = await Promise.all(files.map((file) => actsThroughLink(file, all, lookup)));
  // Only a line that changes nothing can be put in a sandbox for git's sake.
  const isReading = all.every(onlyReads);
  const git = isContained ? SANDBOXED_GIT : UNSANDBOXED_GIT;
  const settled = all.map((act): Act => (act === CHILDS_REPOSITORY && !isReading ? git : act));
  return [...settled, ...throughLinks.flat()];
}

/** A symlink that the line makes is not there to be followed yet. */
async function actsThroughLink(link: ShellFile, acts: readonly Act[], lookup: Lookup): Promise<Act[]> {
  const { linksTo, word, command } = link;
  if (!linksTo) return [];
  const others = acts.filter(isFileAct).filter((act) => act.command !== command);
  const places = link.folders.flatMap((folder) => (folder ? inFolder(folder, word.value) : []));
  const reached = (await Promise.all(places.map((place) => lookup.locations.ofLink(place)))).flatMap((place) =>
    others.flatMap((act) => {
      const path = transplant(act.path, place, resolvePath(dirname(place), linksTo.value));
      return path === undefined || (act.ofLink && act.path === place) ? [] : [{ act, path }];
    }),
  );
  return Promise.all(
    reached.map(async ({ act, path }) => ({
      ...(await fileAct(act.kind, act.via, path, lookup)),
      command: act.command,
    })),
  );
}

function isListed({ word, kind, via }: ShellFile): boolean {
  return word.listed === true && kind === "read" && via === "argument";
}

async function actsOn(file: ShellFile, folder: string | undefined, lookup: Lookup): Promise<Act[]> {
  const { value, glob, knownStart } = file.word;
  if (knownStart !== undefined) return unknown(file);
  if (value === "" || value.length > MAX_PATH_LENGTH || HARMLESS_DEVICE.test(value)) return [];
  const start = value.startsWith("/") ? "/" : folder;
  if (start === undefined || RELATIVE_TO_PROCESS.test(value)) return unknown(file);

  const matches = glob === undefined ? [] : await expandGlob(glob, start, lookup.files);
  if (!matches) return unknown(file);
  const paths = [inFolder(start, value), ...matches];
  const acts = await Promise.all([
    ...paths.map((path) => actsOnPath(file, path, lookup)),
    ...landingsOf(file, paths).map((landing) => actsOn(landing, folder, lookup)),
    ...(await backupsOf(file, start, matches, lookup)).map((backup) => actsOn(backup, folder, lookup)),
  ]);
  // A file named `--pre=x` is an option once the shell has put it in a pattern's place.
  const option = /^[*?][^/]*$/.test(glob ?? "") && matches.find((path) => basename(path).startsWith("-"));
  if (option) acts.push([{ kind: "unknown", of: "command", text: `${file.command?.typed} ${basename(option)}` }]);
  return acts.flat();
}

/** A backup is made by a rename, which replaces a symlink of that name. */
async function backupsOf(
  file: ShellFile,
  start: string,
  matches: readonly string[],
  lookup: Lookup,
): Promise<ShellFile[]> {
  const { kind, via, word, backups = [], folders, command } = file;
  if (kind !== "write" || backups.length === 0) return [];
  const prefix = word.value.startsWith("/") ? "" : `${start.replace(/\/$/, "")}/`;
  const spelled = [word.value, ...matches.map((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : path))];
  const followed = backups.some(({ followsLinks }) => followsLinks) ? spelled : [];
  const replaced = [
    ...spelled,
    ...(await Promise.all(followed.map((name) => lookup.locations.real(inFolder(start, name))))),
  ];
  return backups.flatMap((backup) =>
    replaced
      .flatMap((name) => backupNames(backup, name))
      .map((value) => ({
        kind,
        via,
        word: { value, typed: value, knownStart: backup.suffix.knownStart },
        ofLink: true,
        folders,
        command,
      })),
  );
}

async function actsOnPath(file: ShellFile, path: string, lookup: Lookup): Promise<Act[]> {
  const { kind, via, descends, command } = file;
  const info = await lookup.files.stat(path).catch(() => undefined);
  if (!info && via === "mention" && kind === "read") return [];
  // Nothing is there to read, unless the line makes it first: restrictions still look.
  const act = {
    ...(await fileAct(kind, !info && kind === "read" ? "mention" : via, path, lookup, file.ofLink)),
    ...(file.folders.length > 1 && !file.word.value.startsWith("/") && { perhaps: true }),
    command,
  };
  if (file.unnamed) return mayChangeRestricted(act, lookup);
  // It is a guess that the program writes there, so it counts only against a rule.
  if (via === "mention" && kind === "write")
    return restrictedPatterns(kind, lookup, [act.path]).some((pattern) => matchesPath(pattern, act.path)) ? [act] : [];
  if (file.seeksRepository && lookup.locations.worktreeAround(act.path)) return [act, CHILDS_REPOSITORY];
  if (file.seeksRepository && (await isInForeignRepository(act.path, lookup))) {
    return [act, { kind: "unknown", of: "command", text: command?.typed ?? "git" }];
  }
  const isEntered = descends && info?.kind === "folder" && (await lookup.locations.real(path)) === act.path;
  return isEntered ? [act, ...(await actsBelow(act, lookup))] : [act];
}

function mayChangeRestricted({ path, command }: FileAct, lookup: Lookup): UnknownAct[] {
  const roots = restrictedPatterns("write", lookup, [path]).flatMap((pattern) => pattern.roots);
  const overlaps = roots.some((root) => isWithin(root, path) || isWithin(path, root));
  return overlaps ? [{ kind: "unknown", of: "write", via: "descent", text: `files in ${path}`, command }] : [];
}

/** What is restricted or guarded in a folder that a program goes through. */
async function actsBelow({ kind, path, command }: FileAct, lookup: Lookup): Promise<Act[]> {
  const { found, unfinished } = await lookup.locations.scanner.scan(restrictedPatterns(kind, lookup, [path]), [path]);
  for (const guarded of kind === "write" ? await lookup.locations.guardedPaths() : []) {
    const isSpared = command?.synonyms[0]?.startsWith("git ") && /\/\.git(\/|$)/.test(guarded);
    if (!isSpared && isWithin(guarded, path) && (await lookup.files.stat(guarded).catch(() => undefined)))
      found.push(guarded);
  }
  const acts: Act[] = await Promise.all(found.map((inside) => fileAct(kind, "descent", inside, lookup)));
  if (unfinished === undefined) return acts;
  return [...acts, { kind: "unknown", of: kind, via: "descent", text: `all of ${path}`, command, unfinished }];
}

/**
 * A repository's `config` can name programs for git to run. Nothing guards that of a folder that poses as one with a
 * `HEAD`, or of one that a sandboxed command may have made.
 */
async function isInForeignRepository(folder: string, lookup: Lookup): Promise<boolean> {
  const has = (name: string): Promise<unknown> => lookup.files.stat(inFolder(folder, name)).catch(() => undefined);
  if (basename(folder) === ".git") return lookup.locations.cameUnguarded(folder);
  if (await has(".git")) return lookup.locations.cameUnguarded(inFolder(folder, ".git"));
  return (await has("HEAD")) !== undefined || (folder !== "/" && isInForeignRepository(dirname(folder), lookup));
}

function unknown({ kind, via, word, command }: ShellFile): UnknownAct[] {
  return via === "mention" ? [] : [{ kind: "unknown", of: kind, via, text: word.typed, command }];
}

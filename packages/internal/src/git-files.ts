// Runs git on files that a child could write. Nothing there is obeyed: git gets a throwaway git folder with the
// person's settings, the person's own attributes choose each file's filter, and filters run in the person's checkout.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHECK_FILTERS, type Git, LOCATION_VARIABLES, QUOTED, quote } from "./git.js";
import { OBJECT_ID } from "./git-refs.js";
import { DRAFT_GLOB, isDraft, withScratch } from "./temporary.js";

const FILTER_COMMAND = /^filter\..+\.(clean|smudge|process)$/;
/** Restated in a new git folder, since they may come from an include that depends on where the git folder is. */
const RESTATED = /^(core|user|filter)\./;
const OF_ONE_FOLDER = /^core\.(bare|worktree|repositoryformatversion|sharedrepository|hookspath|fsmonitor)$/;
const HOOKS = "core.hookspath";
const SUBMODULE = /^\S 160000 \w+ \d\t/;

type Settings = Readonly<Record<string, string>>;

/** Siblings start from one reading of a checkout's settings and files, and so from one of its attributes too. */
const knownFilters = new WeakMap<Settings, { commit: string; answers: Promise<string> }>();

/** A checkout whose settings, attributes and filters are the person's own. */
export interface Source<Runner extends Git = Git> {
  root: string;
  /** The `.git` folder that all worktrees of the repository share. */
  repository: string;
  settings: Settings;
  /** Where new objects go, if not into the repository. */
  objects?: string;
  /** Runs in `root`. */
  git: Runner;
}

export interface Sparse {
  patterns: string;
  cone: boolean;
}

/** A folder of files, and an index of it that no child can write. */
export interface Place {
  root: string;
  index: string;
  sparse?: Sparse;
}

/** The settings in force, by their keys as git prints them. */
export async function readSettings(git: Git): Promise<Settings> {
  const entries = (await git.fields("config", "--list", "-z")).map((entry) => {
    const [key = "", ...value] = entry.split("\n");
    return [key, value.length > 0 ? value.join("\n") : "true"] as const;
  });
  // The last of these is Covey's own.
  const own = entries.findLastIndex(([key]) => key === HOOKS);
  const settings = Object.fromEntries(entries.filter((_, index) => index !== own));
  if (!settings[HOOKS]?.startsWith("~")) return settings;
  return {
    ...settings,
    [HOOKS]: await git.run("-c", `covey.path=${settings[HOOKS]}`, "config", "--path", "covey.path"),
  };
}

/** Writes a git folder with no refs that reads the source's objects and settings. */
export function writeGitFolder(folder: string, source: Source, sparse: Sparse | undefined, more: Settings = {}): void {
  const { repository, settings } = source;
  const { "include.path": include = join(repository, "config"), ...own } = more;
  const entries = Object.entries(settings);
  const config = [
    ["core.repositoryformatversion", "1"],
    ...entries.filter(([key]) => /^extensions\.(objectformat|partialclone)$/.test(key)),
    ...(include ? [["include.path", include]] : []),
    ...entries.filter(([key]) => RESTATED.test(key) && !OF_ONE_FOLDER.test(key)),
    ...Object.entries({
      "core.bare": "false",
      "core.fsmonitor": "false",
      "core.splitindex": "false",
      "core.sparsecheckout": String(sparse !== undefined),
      "core.sparsecheckoutcone": String(sparse?.cone === true),
      "index.sparse": "false",
      ...own,
    }),
  ];
  mkdirSync(join(folder, "refs"), { recursive: true });
  writeFiles(folder, {
    HEAD: "ref: refs/heads/none\n",
    config: config.map(([key = "", value = ""]) => configEntry(key, value)).join(""),
    "objects/info/alternates": `${join(repository, "objects")}\n`,
    "info/exclude": bytesOf(join(repository, "info/exclude")),
    "info/attributes": bytesOf(join(repository, "info/attributes")),
    "info/sparse-checkout": sparse?.patterns ?? "",
    ...(existsSync(join(repository, "shallow")) && { shallow: bytesOf(join(repository, "shallow")) }),
  });
}

export function writeFiles(folder: string, files: Readonly<Record<string, string | Uint8Array>>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

interface FilesOptions {
  settings?: Settings;
  /** The only files that git will read or write: these, or those of the commit. Finding each file's filter takes time. */
  only?: readonly string[] | "committed";
  signal?: AbortSignal;
}

/**
 * Gives a git for the index and files of `place`. It has the source's objects but no refs, so commits go by their ids.
 * `commit` is its `HEAD`, and the one that will be read into the index.
 */
export function withFiles<T>(
  source: Source,
  place: Place,
  commit: string,
  use: (git: Git) => Promise<T>,
  { settings, only, signal }: FilesOptions = {},
): Promise<T> {
  return withScratch(async (folder) => {
    writeGitFolder(folder, source, place.sparse, settings);
    if (OBJECT_ID.test(commit)) writeFileSync(join(folder, "HEAD"), `${commit}\n`);
    const options = filtersRunIn(source);
    const variables = {
      GIT_DIR: folder,
      GIT_WORK_TREE: place.root,
      GIT_INDEX_FILE: place.index,
      GIT_OBJECT_DIRECTORY: source.objects ?? join(source.repository, "objects"),
      // A file that the person never fetched stays a pointer, as it is in their checkout.
      GIT_LFS_SKIP_DOWNLOAD_ERRORS: "1",
    };
    const git = source.git.with({ cwd: place.root, options, variables, signal });
    // This file outranks every `.gitattributes`.
    const chosen = options.length > 0 ? attributeLines(await filtersOf(source, git, commit, only)) : [];
    writeFileSync(join(folder, "info/attributes"), `\n* !filter\n${chosen.join("")}`, { flag: "a" });
    return use(git);
  });
}

export interface Listing {
  tracked: string[];
  untracked: string[];
  /** Untracked repositories, each with a "/" at its end. */
  repositories: string[];
  submodules: string[];
  /** What a killed write left. */
  drafts: string[];
}

export async function listFiles(git: Git): Promise<Listing> {
  const entries = await git.fields("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard");
  const [tracked, others, submodules]: [string[], string[], Set<string>] = [[], [], new Set()];
  for (const entry of entries) {
    if (entry.startsWith("? ")) others.push(entry.slice(2));
    else tracked.push(entry.slice(entry.indexOf("\t") + 1));
    if (entry.startsWith(" 160000 ", 1) && SUBMODULE.test(entry)) submodules.add(entry.replace(SUBMODULE, ""));
  }
  return {
    tracked,
    untracked: others.filter((name) => !name.endsWith("/") && !isDraft(name)),
    repositories: others.filter((name) => name.endsWith("/")),
    submodules: [...submodules],
    drafts: others.filter(isDraft),
  };
}

/**
 * Stages every file but those `withheld`. Nested repositories are passed over: git refuses one with no commit, and in a
 * submodule it would run a command under that repository's settings. A file that git cannot add does not stop the rest,
 * and git's complaint is returned.
 */
export async function stageAll(
  git: Git,
  listing: Listing,
  withheld: readonly string[],
  { sparse = false, onlyTracked = false } = {},
): Promise<string | undefined> {
  const skipped = [...withheld, ...listing.repositories];
  const pathspecs = [".", `:(exclude,glob)${DRAFT_GLOB}`, ...skipped.map((name) => `:(exclude,literal)${name}`)];
  const { submodules } = listing;
  if (submodules.length > 0) await git.run("update-index", "--assume-unchanged", "--", ...submodules);
  // Outside the sparse patterns a new file counts, but a missing one was not deleted.
  const flags = sparse ? ["--sparse", "--ignore-removal"] : [onlyTracked ? "--update" : "--all"];
  const args = ["add", ...flags, "--ignore-errors", "--pathspec-from-file=-", "--pathspec-file-nul"];
  const added = await git.with({ input: pathspecs.join("\0") }).attempt(...args);
  if (added.exitCode !== 0 && added.exitCode !== 1) throw git.failure(args, added);
  if (sparse) await git.ask("add", "--update", "--ignore-errors");
  // A file may have taken the place of one, or of a folder above it.
  const left =
    submodules.length > 0 ? await git.fields("--literal-pathspecs", "ls-files", "-z", "--", ...submodules) : [];
  if (left.length > 0) await git.run("update-index", "--no-assume-unchanged", "--", ...left);
  return added.exitCode === 0 ? undefined : git.failure(args, added).message;
}

/** The paths that `commits`, one id to a line, add. A merge adds only what none of its parents has. */
export async function addedBy(git: Git, commits: string): Promise<string[]> {
  const flags = ["-z", "-r", "-c", "--root", "--no-commit-id", "--name-only", "--diff-filter=A"];
  return [...new Set(await git.with({ input: `${commits}\n` }).fields("diff-tree", "--stdin", ...flags))];
}

/** Settings for a child's own git folder. Its sandbox has no signing key, and keeps the settings read-only. */
export function childSettings({ settings }: Source): Settings {
  return {
    "user.name": settings["user.name"] ?? "Covey",
    "user.email": settings["user.email"] ?? "covey@localhost",
    "commit.gpgsign": "false",
    "tag.gpgsign": "false",
    "branch.autosetupmerge": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "lfs.storage": "lfs",
  };
}

/** The sandbox can keep a file read-only only if it is there. */
export const POINTER_FILES = { commondir: ".\n", gitdir: "", "config.worktree": "", "hooks/.keep": "" };

/** A filter such as `./scripts/clean` must be the person's file. LFS and git-crypt find their stores from there too. */
function filtersRunIn({ root, settings }: Source): string[] {
  return Object.entries(settings).flatMap(([key, command]) => {
    if (!FILTER_COMMAND.test(key) || command === "") return [];
    const folder = `'${root.replaceAll("'", "'\\''")}'`;
    const literal = key.endsWith(".process") ? folder : folder.replaceAll("%", "%%");
    return [
      "-c",
      `${key}=unset ${LOCATION_VARIABLES.join(" ")} GIT_CONFIG_PARAMETERS; cd ${literal} || exit; ${command}`,
    ];
  });
}

/** What the source's attributes say about the files that may need a filter. Names stay quoted, since they need not be UTF-8. */
async function filtersOf(source: Source, git: Git, commit: string, only: FilesOptions["only"]): Promise<string> {
  if (typeof only === "object") return only.length === 0 ? "" : source.git.filtersOf(only);
  return only ? committedFilters(source, commit) : listedFilters(source, git, commit, ["-co", "--exclude-standard"]);
}

/** The same about the files of a commit. It is remembered, so a caller can ask for it ahead of `withFiles`. */
export async function committedFilters(source: Source, commit: string): Promise<string> {
  if (filtersRunIn(source).length === 0) return "";
  const known = knownFilters.get(source.settings);
  if (known?.commit === commit) return known.answers;
  const answers = listedFilters(source, source.git, commit, ["--", ":(exclude,attr:!filter)"]);
  knownFilters.set(source.settings, { commit, answers });
  answers.catch(() => knownFilters.delete(source.settings));
  return answers;
}

async function listedFilters(source: Source, git: Git, commit: string, which: readonly string[]): Promise<string> {
  const names = await git.run(...QUOTED, "ls-files", `--with-tree=${commit}`, ...which);
  return names && source.git.with({ input: names }).run(...CHECK_FILTERS);
}

/** A line for each of the files that has a filter. */
function attributeLines(answers: string): string[] {
  return Array.from(
    answers.matchAll(/^"?(.+?)"?: filter: (?!(?:unspecified|unset|set)$)(\S+)$/gm),
    ([, name, filter]) => {
      const pattern = name?.replace(/\\.|[*?[]/g, (part) =>
        part.length === 1 || part === "\\\\" ? `\\\\${part}` : part,
      );
      return `"/${pattern}" filter=${filter}\n`;
    },
  );
}

function configEntry(key: string, value: string): string {
  const [section, ...rest] = key.split(".");
  const name = rest.pop();
  return `[${section}${rest.length > 0 ? ` ${quote(rest.join("."))}` : ""}]\n\t${name} = ${quote(value)}\n`;
}

function bytesOf(path: string): Uint8Array | string {
  return existsSync(path) ? readFileSync(path) : "";
}

// Gives a copy of a checkout the packages that are installed in the checkout. Each `node_modules` and virtual environment
// is a real folder, so caches can be written there, and holds a symlink for each package. Whatever leads to the
// checkout's own code, such as a workspace package or an editable install, is made to lead to the copy's.
import * as fs from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isWithin, outermost } from "@covey/internal";
import type { Git } from "@covey/internal/git";
import type { Listing } from "@covey/internal/git-files";
import { realPath, unlessMissing } from "../files/real-path.js";
import { copyTree } from "../sandbox/copy-tree.js";

const CACHE = /^(\.cache|\.te?mp|\.vite.*|\.astro|\.mf|\.ignored.*|__pycache__)$/;
/** Where pnpm, Bun, Deno and Yarn keep the packages that `node_modules` links to. */
const STORE = /^\.(pnpm|bun|deno|store)$/;
const EDITABLE_INSTALL = /\.(pth|egg-link)$|^_+editable.*\.py$|^_\w+_editable(_loader)?\.py$/;
const INSTALL_MARK =
  /\/pyvenv\.cfg$|(^|\/)node_modules\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$/;
const MAX_SCRIPT_BYTES = 1024 * 1024;

/** One entry to make. `package` is linked, or copied on request. `script` is copied with the checkout's path replaced. */
export interface Step {
  kind: "folder" | "package" | "copy" | "script" | "symlink";
  name: string;
}

/** It depends only on the checkout, so siblings share one. */
export interface Plan {
  from: string;
  /** The outermost paths that it makes, from the root. */
  roots: string[];
  steps: Step[];
}

interface GiveOptions {
  /** Copies every package. Links are safe only where a sandbox keeps the checkout read-only. */
  copy?: boolean;
  /** Takes a path in the checkout. */
  isDenied?(path: string): boolean;
  handover?: Handover;
  signal?: AbortSignal;
}

/** Brings in what an earlier worktree was given. Each move says whether there was any. */
export interface Handover {
  /** The copy of one package. */
  moveIn?(name: string): boolean;
  /** One of a plan's roots, with the links and folders among its `steps`. */
  moveLinksIn?(root: string, steps: readonly Step[]): boolean;
  /** Takes a time after the last entry was made. */
  finish(since: number): void;
}

/** Where packages are linked, these are the same in every worktree. */
export function isLinkOrFolder({ kind }: Step): boolean {
  return kind === "package" || kind === "folder";
}

/** The outermost ignored paths, with no "/" at their ends. */
export async function listIgnored(git: Git): Promise<string[]> {
  const names = await git.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory");
  return names.map((name) => name.replace(/\/$/, ""));
}

/** The installed packages that the repository forgot to ignore. Copied as files, they would still lead to the checkout. */
export function untrackedInstalls({ tracked, untracked }: Listing): string[] {
  const folders = untracked.filter((name) => INSTALL_MARK.test(name)).map((name) => dirname(name));
  return outermost(folders).filter((folder) => !tracked.some((name) => isWithin(name, folder)));
}

export function planDependencies(from: string, ignored: readonly string[]): Plan {
  const isRoot = (name: string): boolean =>
    basename(name) === "node_modules" || name.endsWith(".egg-info") || fs.existsSync(join(from, name, "pyvenv.cfg"));
  const roots = outermost(ignored.filter(isRoot));
  const steps = roots.flatMap((name): Step[] => {
    const kind = kindOf(from, name);
    if (kind !== "folder") return kind ? [{ kind: kind === "file" ? "copy" : kind, name }] : [];
    if (name.endsWith(".egg-info")) return [{ kind: "copy", name }];
    return basename(name) === "node_modules" ? nodeModules(from, name) : environment(from, name, 0);
  });
  const dependents = workspaceDependents(from, steps);
  return { from, roots, steps: steps.map((step) => (dependents.has(step.name) ? { ...step, kind: "copy" } : step)) };
}

/** For single files, such as `.env`. */
export function planCopies(from: string, names: readonly string[]): Plan {
  const steps = names.flatMap((name): Step[] => {
    const kind = kindOf(from, name);
    return kind === "file" || kind === "symlink" ? [{ kind: kind === "file" ? "copy" : kind, name }] : [];
  });
  return { from, roots: steps.map(({ name }) => name), steps };
}

/** Nothing in `to` is replaced, and no symlink there is followed. Gives the roots that were made. */
export async function carryOut({ from, roots, steps }: Plan, to: string, options: GiveOptions = {}): Promise<string[]> {
  const { copy = false, isDenied = () => false, handover, signal } = options;
  const target = realPath(to);
  const isFree = (path: string): boolean => realPath(path) === path && !fs.existsSync(path) && !isUnderFile(path);
  const made = roots.filter((name) => isFree(join(target, name)) && !isDenied(join(from, name)));
  const byRoot = new Map(made.map((name): [string, Step[]] => [name, []]));
  const byFolder = new Map(byRoot);
  for (const step of steps) {
    const own = byFolder.get(step.name) ?? byFolder.get(dirname(step.name));
    if (!own || isDenied(join(from, step.name))) continue;
    own.push(step);
    if (step.kind === "folder") byFolder.set(step.name, own);
  }
  const left = [...byRoot].flatMap(([name, own]) => {
    fs.mkdirSync(dirname(join(target, name)), { recursive: true });
    return handover?.moveLinksIn?.(name, own) ? own.filter((step) => !isLinkOrFolder(step)) : own;
  });
  // Symlinks come last, since where each leads depends on what is there.
  for (const { kind, name } of [
    ...left.filter(({ kind }) => kind !== "symlink"),
    ...left.filter(({ kind }) => kind === "symlink"),
  ]) {
    signal?.throwIfAborted();
    const [source, path] = [join(from, name), join(target, name)];
    if (kind === "folder") fs.mkdirSync(path);
    else if (kind === "symlink") fs.symlinkSync(linkInCopy(from, target, name), path);
    else if (kind === "script") copyScript(from, target, name);
    else if (kind === "package" && !copy) fs.symlinkSync(source, path);
    else if (kind === "package" && handover?.moveIn?.(name)) continue;
    else if (kindOf(from, name) === "folder") await copyTree(source, path, { skip: isDenied, signal });
    else fs.copyFileSync(source, path, fs.constants.COPYFILE_FICLONE);
  }
  return made;
}

function nodeModules(from: string, folder: string): Step[] {
  return folderOf(from, folder, (name, entry) => {
    if (!entry.isDirectory())
      return [{ kind: entry.name.startsWith(".") || basename(folder) === ".bin" ? "script" : "package", name }];
    if (/^(@.*|\.bin|node_modules)$/.test(entry.name) || STORE.test(entry.name)) return nodeModules(from, name);
    // Such as `.prisma`, which is generated from the project's own files.
    return [{ kind: entry.name.startsWith(".") ? "copy" : "package", name }];
  });
}

/** A Python virtual environment. `depth` counts from its root. */
function environment(from: string, folder: string, depth: number): Step[] {
  return folderOf(from, folder, (name, entry) => {
    const isPackages = basename(folder) === "site-packages";
    if (!entry.isDirectory())
      return [{ kind: !isPackages || EDITABLE_INSTALL.test(entry.name) ? "script" : "package", name }];
    const leadsOn = !isPackages && depth < 3 && /^(bin|lib(64)?|(python|pypy)[\d.t]*|site-packages)$/.test(entry.name);
    return leadsOn ? environment(from, name, depth + 1) : [{ kind: "package", name }];
  });
}

function folderOf(from: string, folder: string, stepsFor: (name: string, entry: fs.Dirent) => Step[]): Step[] {
  const entries = unlessMissing(() => fs.readdirSync(join(from, folder), { withFileTypes: true })) ?? [];
  const inner = entries.flatMap((entry): Step[] => {
    const name = `${folder}/${entry.name}`;
    if (CACHE.test(entry.name)) return [];
    if (entry.isSymbolicLink()) return [{ kind: "symlink", name }];
    return entry.isFile() || entry.isDirectory() ? stepsFor(name, entry) : [];
  });
  return [{ kind: "folder", name: folder }, ...inner];
}

/**
 * The installed packages that need a workspace package, directly or not. Node resolves from where a package really is,
 * so a link to one of these would load the checkout's code.
 */
function workspaceDependents(from: string, steps: readonly Step[]): Set<string> {
  const installed = steps.filter(({ name }) => name.includes("node_modules/"));
  const isOwnCode = (path: string): boolean => isWithin(path, from) && !relative(from, path).includes("node_modules");
  const links = installed.filter(({ kind, name }) => kind === "symlink" && isOwnCode(targetOf(from, name)));
  const dependents = new Set<string>();
  if (links.length === 0) return dependents;

  const packageName = (name: string): string => name.slice(name.lastIndexOf("node_modules/") + "node_modules/".length);
  const needsIn = (name: string): string[] => {
    if (!STORE.test(basename(dirname(name)))) return declaredIn(join(from, name, "package.json"));
    const targets = nodeModules(from, `${name}/node_modules`).flatMap((step) =>
      step.kind === "symlink" ? targetOf(from, step.name) : [],
    );
    return targets.map((path) =>
      isOwnCode(path) ? "" : packageName(path.slice(0, path.lastIndexOf("/node_modules/"))),
    );
  };
  const packages = installed
    .filter(({ kind }) => kind === "package")
    .map(({ name }) => ({ name, needs: needsIn(name) }));
  // A set's loop also visits what is added during it.
  const reached = new Set(["", ...links.map(({ name }) => packageName(name))]);
  for (const needed of reached) {
    for (const { name } of packages.filter(({ needs }) => needs.includes(needed))) {
      dependents.add(name);
      reached.add(packageName(name));
    }
  }
  return dependents;
}

function declaredIn(manifest: string): string[] {
  try {
    if (!fs.lstatSync(manifest).isFile()) return [];
    const { dependencies, peerDependencies, optionalDependencies } = JSON.parse(fs.readFileSync(manifest, "utf8"));
    return Object.keys({ ...dependencies, ...peerDependencies, ...optionalDependencies });
  } catch {
    return [];
  }
}

/** A link into the checkout leads to the same place in the copy, unless that is an ignored file which the copy lacks. */
function linkInCopy(from: string, to: string, name: string): string {
  const target = targetOf(from, name);
  if (!isWithin(target, from)) return target;
  const inside = relative(from, target);
  const isThere = /node_modules|\/bin\//.test(inside) || fs.existsSync(join(to, inside)) || !fs.existsSync(target);
  return isThere ? relative(dirname(join(from, name)), target) || "." : target;
}

function copyScript(from: string, to: string, name: string): void {
  const source = join(from, name);
  const { size, mode } = fs.lstatSync(source);
  const bytes = size > MAX_SCRIPT_BYTES ? undefined : fs.readFileSync(source);
  if (!bytes || bytes.includes(0)) {
    fs.copyFileSync(source, join(to, name), fs.constants.COPYFILE_FICLONE);
    return;
  }
  const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
  const [first = "", ...rest] = bytes.toString("latin1").split(asBytes(from));
  // A path that only begins like the checkout's is another folder.
  const moved = rest.map((after) => asBytes(/^[\w.-]/.test(after) ? from : to) + after);
  fs.writeFileSync(join(to, name), first + moved.join(""), { encoding: "latin1", mode });
}

function targetOf(from: string, name: string): string {
  return resolve(from, dirname(name), fs.readlinkSync(join(from, name)));
}

/** Undefined for what is missing, and for a pipe or socket. */
function kindOf(from: string, name: string): "file" | "folder" | "symlink" | undefined {
  const found = unlessMissing(() => fs.lstatSync(join(from, name)));
  return found?.isFile() ? "file" : found?.isDirectory() ? "folder" : found?.isSymbolicLink() ? "symlink" : undefined;
}

function isUnderFile(path: string): boolean {
  const kind = kindOf(dirname(path), "");
  return kind === undefined ? isUnderFile(dirname(path)) : kind !== "folder";
}

import { randomUUID } from "node:crypto";
import { basename, join } from "node:path";
import { type Confinement, CoveyError, type Sandbox, type Shell, type View } from "@covey/contracts";
import { isWithin, outermost } from "@covey/internal";
import { type Act, type Call, type FileAct, onlyReads } from "./acts.js";
import { commandPlaces, overlap, type Place } from "./judgement/writes.js";
import { type Lookup, restrictedPatterns } from "./resolution/files.js";
import type { Scan } from "./resolution/scan.js";
import { findRule } from "./rules/match.js";
import { matchesPath } from "./rules/path-pattern.js";
import { type Admitted, visibility } from "./visibility.js";

/** Past this many protected files among installed packages, all of their folder is protected. */
const MAX_IN_PACKAGES = 100;

/** Which paths a search may show. A file cannot be asked about on the way, so ask rules hide too, unless just approved. */
export function searchFilter(calls: readonly Call[], lookup: Lookup): Confinement["canRead"] {
  const { limits, rules } = lookup.authority;
  if (limits.deny.length + rules.deny.length + rules.ask.length === 0) return undefined;
  const unasked = rules.ask.filter(
    (rule) => !calls.some((call) => call.acts.some((act) => findRule([rule], act, call))),
  );
  const searched = calls.flatMap(({ acts }) => acts.flatMap((act) => (act.kind === "read" ? act.path : [])));
  const patterns = restrictedPatterns("read", lookup, searched, [...limits.deny, ...rules.deny, ...unasked]);
  return patterns.length === 0 ? undefined : (path) => !patterns.some((pattern) => matchesPath(pattern, path));
}

/** Tells the OS what the rules and the ceiling say. */
export async function sandboxFor(admitted: Admitted, lookup: Lookup, shell: Shell): Promise<Sandbox> {
  const { authority, locations } = lookup;
  const { supports = [] } = await shell.sandboxStatus();
  const acts = admitted.calls.flatMap((call) => call.acts);
  for (const act of acts) if (act.kind === "unknown") finished({ found: [], unfinished: act.unfinished });
  const met = acts.flatMap((act) => (act.kind === "read" && act.via === "descent" ? act.path : []));
  const workspace = await locations.workspace(authority);
  const inPlace = await locations.workspace({ ceiling: { ...authority.ceiling, confinedTo: undefined } });
  const shown = outermost([...workspace, ...inPlace, ...(await wholeProject(lookup))]);
  const denied = [...met, ...(await restrictedPaths("read", [...workspace, ...shown], lookup))];
  const seen = await visibility(admitted, { shown, denied, hasExceptions: supports.includes("readable") }, lookup);
  if (admitted.walls !== "workspace") return { writable: [], protected: [], ...seen, network: false };

  const views = authority.viewFolder === undefined ? undefined : await viewsFor(lookup);
  const own = views ? [] : workspace;
  const places = views ? undefined : commandPlaces(authority);
  const kept = views ? [...workspace, ...views.map(({ folder }) => folder)] : [];
  const extra = (await extraWritable(lookup)).filter((path) => !kept.some((folder) => isWithin(path, folder)));
  const guarded = [
    ...kept,
    ...(await Promise.all(own.map((folder) => locations.guardedIn(folder)))).flatMap(finished),
    ...(await locations.guardedPaths()),
    ...(await restrictedPaths("write", own, lookup)),
  ];
  const isApart = (path: string): boolean => !shown.some((folder) => isWithin(path, folder) || isWithin(folder, path));
  const writable = places
    ? [
        ...(await openPlaces(places, { workspace, closed: [...guarded, ...denied], acts }, lookup)),
        ...extra.filter(isApart),
      ]
    : [...own, ...extra];
  const reachable = guarded.filter((path) => writable.some((folder) => isWithin(path, folder)));
  const gitWritable = views || places ? [] : (authority.ceiling.confinedTo?.gitWritable ?? []);
  return {
    writable: [...writable, ...gitWritable],
    protected: [...outermost(reachable), ...gitPointers(gitWritable)],
    ...seen,
    network: false,
    ...(views && supports.includes("views") && { views }),
  };
}

/** Those of the places that a command can be given. A folder is made if need be, since only what exists can be opened to it. */
async function openPlaces(
  places: readonly Place[],
  { workspace, closed, acts }: { workspace: readonly string[]; closed: readonly string[]; acts: readonly Act[] },
  { files, locations }: Lookup,
): Promise<string[]> {
  const open: string[] = [];
  const folders = workspace.map((path) => ({ path, isFolder: true }));
  // A worktree itself lies in a guarded folder.
  const shut = closed.filter((path) => workspace.some((folder) => isWithin(path, folder)));
  for (const { path, isFolder } of overlap(places, folders)) {
    // A link could lead anywhere, and the agent may have made it.
    if (shut.some((other) => isWithin(path, other)) || (await locations.real(path)) !== path) continue;
    if (isFolder && !acts.every(onlyReads) && !(await files.stat(path))) {
      const placeholder = join(path, `.covey-${randomUUID()}`);
      await files.write(placeholder, "");
      await files.remove(placeholder);
    }
    open.push(path);
  }
  return outermost(open);
}

/** The paths that the calls change, if they can change no others. */
export function knownChanges(calls: readonly Call[]): string[] | undefined {
  const acts = calls.flatMap((call) => call.acts);
  const isKnown = (act: Act): boolean =>
    act.kind !== "tool" &&
    (onlyReads(act) || act.kind === "write" || (act.kind === "command" && act.effect === "edit"));
  if (!acts.every(isKnown)) return undefined;
  // A command may change a link, where a file tool writes through it.
  const pathsOf = ({ path, named, via }: FileAct): string[] => (named && via !== "tool" ? [path, named] : [path]);
  return [...new Set(acts.flatMap((act) => (act.kind === "write" ? pathsOf(act) : [])))];
}

/** The programs that were judged by what programs of their names do. */
export function knownPrograms(calls: readonly Call[]): string[] | undefined {
  const commands = calls.flatMap(({ acts }) => acts.filter((act) => act.kind === "command"));
  const names = commands.flatMap(({ effect, text }) => (effect === "write" ? [] : text.split(" ", 1)));
  return names.length > 0 ? [...new Set(names)] : undefined;
}

/** The folders that an agent's commands get copies of. A home folder is too much to copy, and stays read-only. */
export async function viewsFor(lookup: Lookup): Promise<View[]> {
  const { authority, configuration, locations } = lookup;
  if (authority.viewFolder === undefined) return [];
  const [home, copies] = await Promise.all([
    locations.real(configuration.paths.userHome),
    locations.real(authority.viewFolder),
  ]);
  const project = authority.ceiling.confinedTo ? [] : await wholeProject(lookup);
  const folders = [...project, ...(await locations.workspace(authority))].filter((folder) => !isWithin(home, folder));
  return outermost(folders).map((folder, index) => ({ folder, copy: join(copies, String(index), basename(folder)) }));
}

/** Git and builds need the whole project, also from a subfolder of it. Not so a repository of the home folder's files. */
async function wholeProject({ configuration: { paths }, locations }: Lookup): Promise<string[]> {
  const [root, home] = await Promise.all([locations.real(paths.projectRoot), locations.real(paths.userHome)]);
  return isWithin(home, root) ? [] : [root];
}

/** These tell git where its settings, hooks and objects are, so the user's next git command would obey a change to one. */
function gitPointers([own, objects]: readonly string[]): string[] {
  if (own === undefined || objects === undefined) return [];
  const ofRepository = objects === join(own, "objects") ? ["config", "hooks"] : [];
  const names = ["commondir", "gitdir", "config.worktree", ...ofRepository];
  return [...names.map((name) => join(own, name)), join(objects, "info")];
}

/** `sandbox.writable`, but for what would let an isolated agent into its parent's checkout. */
async function extraWritable({ authority, configuration, locations }: Lookup): Promise<string[]> {
  const { projectRoot } = configuration.paths;
  const folders = await Promise.all(configuration.settings.sandbox.writable.map((folder) => locations.real(folder)));
  if (!authority.ceiling.confinedTo) return folders;
  return folders.filter((folder) => !isWithin(folder, projectRoot) && !isWithin(projectRoot, folder));
}

/** A wildcard that starts above the workspace is looked for in the workspace alone. */
async function restrictedPaths(
  kind: "read" | "write",
  workspace: readonly string[],
  lookup: Lookup,
): Promise<string[]> {
  const patterns = restrictedPatterns(kind, lookup);
  const roots = patterns.flatMap((pattern) => pattern.roots);
  const apart = roots.filter((root) => !workspace.some((folder) => isWithin(folder, root)));
  const found = finished(await lookup.locations.scanner.scan(patterns, [...workspace, ...apart]));
  if (kind === "read") return found;
  // What must not be written must not be made either.
  const unmade = patterns.flatMap(({ rest, roots }) => (rest ? [] : roots));
  const packagesOf = (path: string): string | undefined => /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
  const areMany = found.filter(packagesOf).length > MAX_IN_PACKAGES;
  const named = [...new Set(areMany ? found.map((path) => packagesOf(path) ?? path) : found), ...unmade];
  return [...named, ...(await Promise.all(named.map((path) => lookup.locations.real(path))))];
}

function finished({ found, unfinished }: Scan): string[] {
  if (unfinished === undefined) return found;
  throw new CoveyError(
    `the search for files that the sandbox must hide or protect could not finish (${unfinished}). The user can start in a smaller folder, or narrow the rules that have wildcards`,
    { code: "denied" },
  );
}

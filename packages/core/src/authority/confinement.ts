import { join } from "node:path";
import type { Confinement, Sandbox } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import type { Call } from "./acts.js";
import type { Walls } from "./judgement/walls.js";
import { type Lookup, restrictedPatterns } from "./resolution/files.js";
import { scan } from "./resolution/scan.js";
import { findRule } from "./rules/match.js";
import { matchesPath } from "./rules/path-pattern.js";

/** In the user's home. A read-only command runs unasked and has no use for them. */
const CREDENTIALS = [".ssh", ".aws", ".gnupg", ".netrc", ".git-credentials", ".claude/.credentials.json"];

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
export async function sandboxFor(walls: Walls, calls: readonly Call[], lookup: Lookup): Promise<Sandbox> {
  const { authority, configuration, locations } = lookup;
  const { paths } = configuration;
  const workspace = await locations.workspace(authority);
  const secrets = ["settings.json", "credentials"].map((name) => join(paths.coveyHome, name));
  if (walls === "read-only") secrets.push(...CREDENTIALS.map((name) => join(paths.userHome, name)));
  const met = calls.flatMap(({ acts }) =>
    acts.flatMap((act) => (act.kind === "read" && act.via === "descent" ? act.path : [])),
  );
  const hidden = await existing([...secrets, ...met, ...(await restrictedPaths("read", workspace, lookup))], lookup);
  if (walls !== "workspace") return { writable: [], protected: [], hidden, network: false };

  const writable = [...workspace, ...(await extraWritable(lookup))];
  const guarded = [
    ...(await Promise.all(workspace.map((folder) => locations.guardedIn(folder)))).flat(),
    ...(await locations.guardedPaths()),
    ...(await restrictedPaths("write", workspace, lookup)),
  ];
  const reachable = [...new Set(guarded)].filter((path) => writable.some((folder) => isWithin(path, folder)));
  const outermost = reachable.filter((path) => !reachable.some((other) => other !== path && isWithin(path, other)));
  const gitWritable = authority.ceiling.confinedTo?.gitWritable ?? [];
  return {
    writable: [...writable, ...gitWritable],
    protected: [...outermost, ...gitPointers(gitWritable)],
    hidden,
    network: false,
  };
}

/** These tell git where its settings, hooks and objects are, so the user's next git command would obey a change to one. */
function gitPointers([own, objects]: readonly string[]): string[] {
  if (own === undefined || objects === undefined) return [];
  return [...["commondir", "gitdir", "config.worktree"].map((name) => join(own, name)), join(objects, "info")];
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
  const { found } = await scan(patterns, [...workspace, ...apart], lookup.files);
  if (kind === "read") return found;
  // What must not be written must not be made either.
  const unmade = patterns.flatMap(({ rest, roots }) => (rest ? [] : roots));
  const named = [...found, ...unmade];
  return [...named, ...(await Promise.all(named.map((path) => lookup.locations.real(path))))];
}

async function existing(paths: readonly string[], { files, locations }: Lookup): Promise<string[]> {
  const real = async (path: string): Promise<string[]> =>
    (await files.stat(path).catch(() => undefined)) ? [await locations.real(path)] : [];
  return [...new Set((await Promise.all(paths.map(real))).flat())];
}

import { join } from "node:path";
import type { Configuration, Files } from "@covey/contracts";
import { transplant } from "@covey/internal";
import type { FileAct, ToolFacts, Via } from "../acts.js";
import { type Authority, restrictionsOf } from "../judgement/authority.js";
import type { CompiledRule } from "../rules/compile.js";
import { pathPatterns } from "../rules/match.js";
import type { PathPattern } from "../rules/path-pattern.js";
import type { Locations } from "./locations.js";

/** What it takes to look up the paths of one call. */
export interface Lookup {
  authority: Authority;
  tool: ToolFacts;
  configuration: Configuration;
  locations: Locations;
  files: Files;
}

export async function fileAct(
  kind: FileAct["kind"],
  via: Via,
  named: string,
  lookup: Lookup,
  ofLink = false,
): Promise<FileAct> {
  const { authority, locations, configuration } = lookup;
  const path = await (ofLink ? locations.ofLink(named) : locations.real(named));
  const zone = await locations.zoneOf(path, authority);
  const act: FileAct = { kind, via, path, zone, guarded: false };
  if (ofLink) act.ofLink = true;
  if (named !== path) act.named = join(named);
  const [own] = authority.ceiling.confinedTo ? await locations.workspace(authority) : [];
  const worktree = locations.worktreeAround(path) ?? own;
  if (worktree) act.original = transplant(path, worktree, configuration.paths.projectRoot);
  if (kind === "read" && via === "argument" && zone === "outside" && authority.latitude === "auto")
    act.personal = await locations.isPersonal(path);
  if (kind === "write") {
    act.guarded =
      (await locations.isGuarded(path, authority)) || (await locations.isGuarded(act.named ?? path, authority));
  }
  return act;
}

/**
 * The patterns of every deny and ask rule on such acts.
 * They cover the project's copies too: the agent's own worktree, and any that `paths` lie in.
 */
export function restrictedPatterns(
  kind: FileAct["kind"],
  { authority, configuration, tool, locations }: Lookup,
  paths: readonly string[] = [],
  rules: readonly CompiledRule[] = restrictionsOf(authority),
): PathPattern[] {
  const patterns = pathPatterns(rules, kind, tool);
  const worktrees = [authority.ceiling.confinedTo?.root, ...paths.map((path) => locations.worktreeAround(path))].filter(
    (root) => root !== undefined,
  );
  if (worktrees.length === 0) return patterns;
  const copied = (root: string): string[] => [
    root,
    ...worktrees.map((worktree) => transplant(root, configuration.paths.projectRoot, worktree) ?? root),
  ];
  return patterns.map((pattern) => ({ ...pattern, roots: [...new Set(pattern.roots.flatMap(copied))] }));
}

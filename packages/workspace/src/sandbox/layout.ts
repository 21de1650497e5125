import { dirname } from "node:path";
import type { Sandbox } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { type Link, realPath, tracePath } from "../files/real-path.js";
import { sharedGitFolder } from "./views.js";

/** `protected` takes writing away from a writable folder. `readable` shows the real thing inside a hidden folder or a view. */
export type Zone =
  | { path: string; access: "writable" | "protected" | "hidden" | "readable" }
  | { path: string; access: "view"; copy: string };

/** A sandbox in terms of real paths. */
export interface Layout {
  /** Parent folders come first. Where zones overlap, the later one applies. */
  zones: Zone[];
  /**
   * Writable folders that contain a protected or hidden path. They must not be renamed, or that path would escape its
   * rule.
   */
  pinned: string[];
  /** Symlinks in writable folders that lead to protected or hidden paths. */
  links: Link[];
  /** Symlinks in hidden folders that lead to what is shown. */
  shownLinks: Link[];
  network: boolean;
}

export function layOut(sandbox: Sandbox): Layout {
  const writable = sandbox.writable.map(realPath);
  const readable = (sandbox.readable ?? []).map(trace);
  const views = sandbox.views ?? [];
  const gitFolders = views.flatMap((view) => sharedGitFolder(view) ?? []);
  const guarded = sandbox.protected.map(trace);
  const hidden = sandbox.hidden.map(trace);
  const all: Zone[] = [
    ...[...readable.map(({ real }) => real), ...gitFolders].map((path) => ({ path, access: "readable" as const })),
    ...writable.map((path) => ({ path, access: "writable" as const })),
    ...guarded.map(({ real }) => ({ path: real, access: "protected" as const })),
    ...hidden.map(({ real }) => ({ path: real, access: "hidden" as const })),
    ...views.map(({ folder, copy }) => ({ path: folder, access: "view" as const, copy })),
  ].sort((a, b) => a.path.length - b.path.length);

  const zones: Zone[] = [];
  for (const zone of all) {
    if (!changesAccess(zones, zone, gitFolders)) continue;
    const same = zones.findIndex(({ path }) => path === zone.path);
    if (same >= 0 && (zone.access === "view" || zones[same]?.access === "readable")) zones.splice(same, 1);
    zones.push(zone);
  }
  const isWritable = (path: string): boolean => accessAt(zones, path) === "writable";
  const links = [...guarded, ...hidden].flatMap((traced) => traced.links).filter((link) => isWritable(link.path));
  const limited = [...zones.filter((zone) => zone.access !== "writable"), ...links];
  const pinned = new Set(limited.flatMap(({ path }) => ancestorsOf(path)).filter(isWritable));
  const onTheWay = new Map(readable.flatMap((traced) => traced.links).map((link) => [link.path, link]));
  const shownLinks = [...onTheWay.values()].filter(({ path }) => accessAt(zones, path) === "hidden");
  return { zones, pinned: [...pinned], links, shownLinks, network: sandbox.network };
}

/** A path that cannot be resolved is used as it is: a command cannot resolve it either. */
function trace(path: string): ReturnType<typeof tracePath> {
  try {
    return tracePath(path);
  } catch {
    return { real: path, links: [] };
  }
}

/** Outside every zone, a path is read-only. */
export function accessAt(zones: readonly Zone[], path: string): Zone["access"] {
  return zones.findLast((zone) => isWithin(path, zone.path))?.access ?? "protected";
}

function changesAccess(outer: readonly Zone[], { path, access }: Zone, gitFolders: readonly string[]): boolean {
  const present = accessAt(outer, path);
  // A copy is made without what is hidden, and needs no other guard.
  if (present === "view") return access === "readable" && gitFolders.includes(path);
  if (access === "view") return present !== "hidden";
  if (access === "readable") return present === "hidden" && !gitFolders.includes(path);
  return access === "protected" ? present === "writable" : present !== access;
}

export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [...ancestorsOf(parent), parent];
}

import { dirname } from "node:path";
import type { Sandbox } from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { type Link, realPath, tracePath } from "../files/real-path.js";

export interface Zone {
  path: string;
  access: "writable" | "protected" | "hidden";
}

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
  network: boolean;
}

export function layOut(sandbox: Sandbox): Layout {
  const writable = sandbox.writable.map(realPath);
  const guarded = sandbox.protected.map(trace);
  const hidden = sandbox.hidden.map(trace);
  const all: Zone[] = [
    ...writable.map((path) => ({ path, access: "writable" as const })),
    ...guarded.map(({ real }) => ({ path: real, access: "protected" as const })),
    ...hidden.map(({ real }) => ({ path: real, access: "hidden" as const })),
  ].sort((a, b) => a.path.length - b.path.length);

  const zones: Zone[] = [];
  for (const zone of all) if (changesAccess(zones, zone)) zones.push(zone);
  const isWritable = (path: string): boolean => accessAt(zones, path) === "writable";
  const links = [...guarded, ...hidden].flatMap((traced) => traced.links).filter((link) => isWritable(link.path));
  const limited = [...zones.filter((zone) => zone.access !== "writable"), ...links];
  const pinned = new Set(limited.flatMap(({ path }) => ancestorsOf(path)).filter(isWritable));
  return { zones, pinned: [...pinned], links, network: sandbox.network };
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

function changesAccess(outer: readonly Zone[], { path, access }: Zone): boolean {
  const present = accessAt(outer, path);
  return access === "protected" ? present === "writable" : present !== access;
}

export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [...ancestorsOf(parent), parent];
}

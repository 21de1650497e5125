import { dirname } from "node:path";
import type { Sandbox } from "@covey/contracts";
import { type Link, realPath, tracePath } from "../files/real-path.js";
import { isWithin } from "../paths.js";

export interface Zone {
  path: string;
  access: "writable" | "protected" | "hidden";
}

/** A sandbox in terms of real paths. */
export interface Layout {
  /** Outer before inner. Where they overlap, the later one holds. */
  zones: Zone[];
  /** Writable folders above protected and hidden paths. Renaming one would move those out from under their rule. */
  pinned: string[];
  /** Symlinks in writable folders that lead to protected or hidden paths. */
  links: Link[];
  network: boolean;
}

export async function layOut(sandbox: Sandbox): Promise<Layout> {
  const trace = (paths: readonly string[]): Promise<{ real: string; links: Link[] }[]> =>
    Promise.all(paths.map((path) => tracePath(path).catch(() => ({ real: path, links: [] }))));
  const [writable, guarded, hidden] = await Promise.all([
    Promise.all(sandbox.writable.map(realPath)),
    trace(sandbox.protected),
    trace(sandbox.hidden),
  ]);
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

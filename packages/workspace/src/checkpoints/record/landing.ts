// The checkpoints of a landing in files: one for each child, in that child's session, whichever process lands it.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import type { DestinationOptions, Worktree } from "@covey/contracts";
import { checkpointsFolder, isWithin } from "@covey/internal";
import { ancestorsOf, nameOf, storedName } from "../names.js";
import type { Change, Step } from "../store/log.js";
import { Objects } from "../store/objects.js";
import { limitsOf, Quota } from "../store/quota.js";
import { type Read, readVersion, statOf, type Version } from "../versions.js";

export type Recording = NonNullable<DestinationOptions["checkpoints"]>;

/** One child's part of a landing. */
export interface LandedPart {
  worktree: Worktree;
  landing: NonNullable<Change["landing"]>;
  /** Names from the checkout's root, each with the folder that holds it as this child leaves it, unless it is deleted. */
  files: { name: string; from?: string }[];
}

/** `before` holds the checkout's present files. The contents are stored now, and the records once it has landed. */
export function landingRecords(
  { configuration, at, askedAt }: Recording,
  root: string,
  before: string,
  parts: readonly LandedPart[],
): { folder: string; change: Change }[] {
  const limits = limitsOf(configuration.settings);
  const read = (folder: string, name: string): Read | undefined => {
    const full = `${nameOf(folder)}/${name}`;
    const stats = statOf(full);
    return stats && !stats.isDirectory() ? readVersion(full, stats, limits.maxFileBytes) : undefined;
  };
  const newFolder: Version = { kind: "folder", mode: statSync(root).mode & 0o777, id: "" };
  const holders = new Map<string, string | undefined>();
  const made = new Set<string>();
  const stores = new Map<string, { objects: Objects; quota: Quota }>();
  return parts.flatMap(({ worktree, landing, files }) => {
    const { sessionId, checkout = worktree.origin } = worktree;
    const folder = checkpointsFolder(configuration.paths.coveyHome, sessionId ?? "");
    const objects = stores.get(folder)?.objects ?? new Objects(folder);
    const quota = stores.get(folder)?.quota ?? new Quota(folder, objects, limits);
    stores.set(folder, { objects, quota });
    const keep = (holder: string | undefined, name: string): Version | null => {
      const { version = null, bytes } = (holder !== undefined && read(holder, name)) || {};
      if (sessionId && version && bytes && !objects.has(version.id)) objects.put(version.id, bytes, quota.take);
      return version;
    };
    const steps: Step[] = [];
    const add = (full: string, from: Version | null, to: Version | null): void =>
      void steps.push({ name: storedName(full, nameOf(checkout)), before: from, after: to });
    // Deletions go first, so that a folder can take a file's place.
    for (const { name, from } of files.toSorted((a, b) => Number(!!a.from) - Number(!!b.from))) {
      const full = `${nameOf(root)}/${name}`;
      for (const above of from ? ancestorsOf(full).filter((each) => isWithin(each, nameOf(root))) : []) {
        if (!made.has(above) && !statOf(above)?.isDirectory()) add(above, null, newFolder);
        made.add(above);
      }
      add(full, keep(holders.has(name) ? holders.get(name) : before, name), keep(from, name));
      holders.set(name, from);
    }
    objects.saveSize();
    const origin = { agent: landing.after.id, askedAt: askedAt ?? at, ...(!askedAt && { direct: "landing" as const }) };
    const change: Change = { type: "change", id: randomUUID(), at, by: [origin], steps, landing };
    return sessionId ? { folder, change } : [];
  });
}

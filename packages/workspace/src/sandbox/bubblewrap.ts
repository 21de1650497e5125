import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isWithin } from "@covey/internal";
import type { ProcessTracker } from "../shell/process-tracker.js";
import { accessAt, ancestorsOf, type Layout, type Zone } from "./layout.js";
import { type Protection, protect, restoreLink } from "./placeholders.js";

/** Replaced by private folders: `/tmp` so that it can be written to, `/run` since its sockets lead out of the sandbox. */
const REPLACED = ["/tmp", "/run"];

/** bubblewrap takes 9,000 arguments. */
const MAX_MOUNTS = 2500;

/** Here and below, only flags that bubblewrap 0.6 has. */
export const ISOLATION_FLAGS = [
  "--die-with-parent",
  "--new-session",
  "--unshare-pid",
  "--unshare-ipc",
  "--as-pid-1",
  // Root would otherwise keep the right to undo the mounts.
  ...["--cap-drop", "ALL"],
  ...["--ro-bind", "/", "/"],
  ...["--dev", "/dev"],
  ...["--proc", "/proc"],
  // Root can change the kernel's settings there without any capability.
  ...["--ro-bind-try", "/proc/sys", "/proc/sys"],
];

/** Root's files then seem to be this user's. Root without capabilities cannot make a user namespace, as this user can. */
const AS_ORDINARY_USER = ["--unshare-user", "--uid", "65534", "--gid", "65534"];

/** With `sh` as process 1, bubblewrap ends only after every other process in the sandbox has. */
const FIRST_PROCESS = ["/bin/sh", "-c", '"$@"; exit $?', "sh"];

export interface BubblewrapOptions {
  cwd: string;
  tempFolder: string;
  /** Paths that must stay readable even if they lie under `/tmp` or `/run`. */
  visible: readonly string[];
  /** What covers a hidden file. By default it is covered by one that cannot be opened. */
  emptyFile?: string;
  ordinaryUser?: boolean;
}

interface Mount {
  path: string;
  flags: string[];
}

/** The arguments of `bwrap`, and what to call once its processes are gone. */
export function prepareBubblewrap(
  layout: Layout,
  { cwd, tempFolder, visible, emptyFile = "/dev/null", ordinaryUser }: BubblewrapOptions,
  processes: ProcessTracker,
): { args: string[]; cleanUp(): void } {
  const protections: Protection[] = [];
  const cleanUp = (): void => {
    for (const protection of protections) protection.release();
    for (const link of layout.links) restoreLink(link);
  };
  try {
    for (const zone of layout.zones.filter(({ access }) => access === "protected")) {
      const protection = protect(zone.path, processes);
      if (protection) protections.push(protection);
    }
    const kept = keptFolders([cwd, ...visible, ...layout.zones.filter(isShownZone).map(({ path }) => path)]);
    const isShown = (path: string): boolean =>
      !REPLACED.some((folder) => isWithin(path, folder)) ||
      kept.some((folder) => isWithin(path, folder)) ||
      accessAt(layout.zones, path) === "writable";
    const hidden = [
      ...layout.zones.filter(({ access }) => access === "hidden").map(({ path }) => path),
      ...listeningSockets().filter((path) => !["hidden", "view"].includes(accessAt(layout.zones, path))),
    ].filter(
      (path) =>
        !REPLACED.includes(path) &&
        existsSync(path) &&
        (isShown(path) || kept.some((folder) => isWithin(folder, path))),
    );
    const isProtected = (path: string): boolean => protections.some((protection) => isWithin(path, protection.path));
    const mounts: Mount[] = [
      { path: "/tmp", flags: ["--bind", tempFolder, "/tmp"] },
      ...(existsSync("/run") ? [{ path: "/run", flags: ["--tmpfs", "/run"] }] : []),
      ...kept.filter((path) => !layout.zones.some((zone) => isWithin(path, zone.path))).map(bound("--ro-bind-try")),
      ...layout.zones.flatMap(shown),
      ...layout.shownLinks.map(({ path, target }) => ({ path, flags: ["--symlink", target, path] })),
      // The shell may have been left in a folder that is hidden now.
      ...(accessAt(layout.zones, cwd) === "hidden" ? [{ path: `${cwd}/`, flags: ["--dir", cwd] }] : []),
      ...layout.pinned.filter((path) => !isProtected(path)).map(bound("--bind-try")),
      ...protections.map(({ path }) => bound("--ro-bind")(path)),
      ...hidden.map((path) => masked(path, emptyFile)),
      bound("--bind")(tempFolder),
    ].sort((a, b) => a.path.length - b.path.length);
    if (mounts.length > MAX_MOUNTS)
      throw new Error(`rules cover ${mounts.length} separate files, which is more than bubblewrap can hide or protect`);
    const args = [
      ...ISOLATION_FLAGS,
      ...(layout.network ? [] : ["--unshare-net"]),
      ...(ordinaryUser && process.getuid?.() === 0 ? AS_ORDINARY_USER : []),
      ...mounts.flatMap(({ flags }) => flags),
      ...hidden.filter(isFolder).flatMap((path) => ["--remount-ro", path]),
      ...["--chdir", cwd, "--"],
      ...FIRST_PROCESS,
    ];
    return { args, cleanUp };
  } catch (error) {
    cleanUp();
    throw error;
  }
}

function isShownZone({ access }: Zone): boolean {
  return access !== "hidden" && access !== "protected";
}

function shown(zone: Zone): Mount[] {
  if (zone.access === "view") return [{ path: zone.path, flags: ["--bind", zone.copy, zone.path] }];
  return isShownZone(zone) ? [bound(zone.access === "writable" ? "--bind-try" : "--ro-bind-try")(zone.path)] : [];
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function bound(flag: string): (path: string) => Mount {
  return (path) => ({ path, flags: [flag, path, path] });
}

function masked(path: string, cover: string): Mount {
  return { path, flags: isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", cover, path] };
}

/**
 * The top-level entries of `/tmp` and `/run` that contain these paths. The whole entry stays visible, since a project
 * may refer to folders beside it.
 */
function keptFolders(paths: readonly string[]): string[] {
  const spellings = [...paths, "/etc/resolv.conf"].filter(existsSync).flatMap((path) => [path, realpathSync(path)]);
  const entries = spellings.flatMap((path) => {
    const [, top = "", entry] = [...ancestorsOf(path), path];
    return REPLACED.includes(top) && entry && basename(entry) !== ".." ? [entry] : [];
  });
  return [...new Set(entries)];
}

/**
 * The Unix sockets to mask. A read-only mount and a private network do not stop a command from connecting to one by its
 * path.
 */
function listeningSockets(): string[] {
  const table = existsSync("/proc/net/unix") ? readFileSync("/proc/net/unix", "utf8") : "";
  const paths = new Set(table.match(/(?<=^\S+(?: +\S+){6} )\/.*$/gm));
  return [...paths].flatMap((path) => {
    try {
      return lstatSync(path).isSocket() && !isWithin(path, "/dev") ? [realpathSync(path)] : [];
    } catch {
      return [];
    }
  });
}

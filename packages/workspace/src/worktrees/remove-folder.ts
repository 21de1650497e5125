import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, type Shell } from "@covey/contracts";
import { helperPath } from "../shell/programs.js";
import { isSubvolume, subvolume } from "./clone.js";
import { output } from "./programs.js";

/** Some tools, such as Go's, leave folders that their owner may not write to. */
export async function removeFolder(path: string): Promise<void> {
  try {
    await rm(path, { recursive: true, force: true });
  } catch (error) {
    if (codeOf(error) !== "EACCES") throw error;
    await chmod(path, 0o700);
    for (const entry of await readdir(path, { withFileTypes: true }))
      if (entry.isDirectory()) await removeFolder(join(path, entry.name));
    await rm(path, { recursive: true, force: true });
  }
}

/**
 * Deletes `folder` in a process that outlives Covey. `files` in it may be a subvolume. It never rejects.
 */
export function removeApart(files: string, folder: string): Promise<void> {
  const first = isSubvolume(files) ? 'btrfs subvolume delete "$1"; ' : "";
  const script = `${first}rm -rf -- "$2" || { chmod -R u+rwx "$2"; rm -rf -- "$2"; }; rmdir "\${2%/*}"`;
  return new Promise((resolve) => {
    const options = { cwd: "/", env: { PATH: helperPath(process.env) }, detached: true, stdio: "ignore" } as const;
    spawn("/bin/sh", ["-c", script, "covey-cleanup", files, folder], options)
      .on("error", () => resolve())
      .on("exit", () => resolve())
      .unref();
  });
}

/** `rm` takes a quarter of Node's time, and holds up no agent. */
export async function removeLargeFolder(shell: Shell, path: string): Promise<void> {
  if (isSubvolume(path)) await subvolume(shell, "delete", path);
  if (existsSync(path)) await output(shell, ["rm", "-rf", "--", path], "/");
  await removeFolder(path);
}

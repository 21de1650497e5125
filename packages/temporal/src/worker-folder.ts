import { mkdir, readdir, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { isOfEndedProcess, machineName } from "@covey/internal/temporary";

/** Makes this process's folder in `parent`, and removes those that killed workers on this machine left there. */
export async function claimFolder(parent: string): Promise<string> {
  const prefix = `${machineName()}-`;
  await mkdir(parent, { recursive: true, mode: 0o700 });
  for (const name of await readdir(parent)) {
    if (isOfEndedProcess(name, prefix)) await removeFolder(join(parent, name));
  }
  const folder = join(await realpath(parent), prefix + process.pid);
  await mkdir(folder, { recursive: true });
  return folder;
}

/** What cannot be removed is only clutter, and the next worker tries again. */
export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}

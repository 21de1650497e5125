import { rm } from "node:fs/promises";
import type { ProcessTracker } from "../shell/process-tracker.js";
import { quoted } from "../shell/programs.js";

export interface OwnedFolder {
  path: string;
  remove(): Promise<void>;
}

/** A folder that goes when Covey does, however that happens, if it was not removed before. */
export function ownFolder(path: string, processes: ProcessTracker): OwnedFolder {
  const forget = processes.cleanUpOnExit(`chmod -R u+rwx ${quoted(path)}; rm -rf ${quoted(path)}`);
  // If this fails, as on a read-only subfolder, it is left to the watchdog.
  return { path, remove: () => rm(path, { recursive: true, force: true }).then(forget, () => {}) };
}

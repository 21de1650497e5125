import { posix } from "node:path";
import type { Paths, Ports, SandboxStatus } from "@covey/contracts";
import { type MemoryFiles, memoryFiles } from "./memory-files.js";
import { memoryStore } from "./memory-store.js";
import { memoryWorktrees } from "./memory-worktrees.js";
import { type ScriptedShell, type ShellScript, scriptedShell } from "./scripted-shell.js";
import { type ScriptedWeb, scriptedWeb, type WebScript } from "./scripted-web.js";
import { type VirtualClock, type VirtualClockOptions, virtualClock } from "./virtual-clock.js";

export const MEMORY_PATHS: Readonly<Paths> = {
  cwd: "/project",
  projectRoot: "/project",
  userHome: "/home/user",
  coveyHome: "/home/user/.covey",
};

export interface MemoryPortsOptions extends VirtualClockOptions {
  /** Contents by path. A relative path starts at `/project`, which stands for a git repository. */
  files?: Readonly<Record<string, string | Uint8Array>>;
  shell?: ShellScript;
  /** The sandbox that the shell claims to have; none if absent. */
  sandbox?: SandboxStatus["kind"];
  web?: WebScript;
}

export interface MemoryPorts extends Ports {
  clock: VirtualClock;
  files: MemoryFiles;
  shell: ScriptedShell;
  web: ScriptedWeb;
}

/** Every port, in memory and in virtual time. */
export function memoryPorts(options: MemoryPortsOptions = {}): MemoryPorts {
  const clock = virtualClock(options);
  const initial = Object.entries(options.files ?? {}).map(([path, data]) => [
    posix.resolve(MEMORY_PATHS.cwd, path),
    data,
  ]);
  const files = memoryFiles(Object.fromEntries(initial), clock);
  return {
    store: memoryStore(),
    clock,
    files,
    shell: scriptedShell(options.shell ?? {}, { clock, files, sandbox: options.sandbox ?? "none" }),
    web: scriptedWeb(options.web),
    worktrees: memoryWorktrees(files, MEMORY_PATHS.projectRoot),
  };
}

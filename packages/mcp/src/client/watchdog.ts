import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";

// The script reads a process group and a marker variable, then waits for its input to close, which happens however
// Covey ends. It then kills the group. Where /proc exists, the marker also finds descendants that left the group, as
// browsers do.
const SCRIPT = `
read -r group mark || exit 0
read -r _
signal() {
  missed=1
  kill -s "$1" -- "-$group" && missed=0
  for file in $(grep -ls "$mark" /proc/[0-9]*/environ); do
    pid=\${file#/proc/}
    kill -s "$1" "\${pid%/environ}" && missed=0
  done
  return $missed
}
signal TERM || exit 0
for _ in 1 2 3 4 5 6 7 8 9 10; do
  sleep 0.1
  signal 0 || exit 0
done
signal KILL
`;

/** A small process that ends a server and all its descendants, when told to or when Covey is gone. */
export interface Watchdog {
  /** To be added to the server's environment. */
  mark: Record<string, string>;
  /** The server must lead its own process group. */
  watch(pid: number): void;
  /** Sends SIGTERM, then SIGKILL, and resolves when the processes are gone. */
  release(): Promise<void>;
}

export async function startWatchdog(path: string | undefined): Promise<Watchdog> {
  const id = randomUUID();
  const shell = spawn("/bin/sh", ["-c", SCRIPT], {
    cwd: "/",
    env: { PATH: path ? `/usr/bin:/bin:${path}` : "/usr/bin:/bin" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const exited = new Promise((resolve) => shell.once("exit", resolve));
  await once(shell, "spawn");
  shell.stdin.on("error", () => {});
  return {
    mark: { COVEY_MCP_PROCESS: id },
    watch: (pid) => shell.stdin.write(`${pid} COVEY_MCP_PROCESS=${id}\n`),
    async release() {
      shell.stdin.end();
      await exited;
    },
  };
}

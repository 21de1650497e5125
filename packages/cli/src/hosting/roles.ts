// A Covey starts itself again to detach. The two talk over Node's own channel.
import type { ChildProcess, SpawnOptions } from "node:child_process";

const VARIABLE = "COVEY_STARTED_AS";

/** `detached`: it has no terminal. `terminal`: it has that of the process that waits for it. */
export type Role = "detached" | "terminal";

export type Report = { type: "opened"; sessionId: string } | { type: "detached" };

/** The variable is removed, so that no command of an agent's takes it for its own. */
export function takeRole(): Role | undefined {
  const role = process.env[VARIABLE];
  delete process.env[VARIABLE];
  return process.send && (role === "detached" || role === "terminal") ? role : undefined;
}

export async function startAgain(role: Role, options: SpawnOptions): Promise<ChildProcess> {
  const { spawn } = await import("node:child_process");
  const env = { ...process.env, [VARIABLE]: role };
  return spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], { ...options, env });
}

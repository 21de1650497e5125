import type { Shell } from "@covey/contracts";
import { WORKTREE_COMMANDS } from "@covey/internal";

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** For a program that Covey can do without. Undefined if it is missing or fails. */
export async function output(shell: Shell, command: string[], cwd: string): Promise<string | undefined> {
  const run = shell.run({ command, cwd, owner: WORKTREE_COMMANDS, maxOutputBytes: MAX_OUTPUT_BYTES });
  const result = await run.catch(() => undefined);
  return result?.exitCode === 0 && !result.truncated ? result.stdout : undefined;
}

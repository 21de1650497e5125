import { type AgentRun, textOf, type Worktree } from "@covey/contracts";

const TIMEOUT_MS = 600_000;
const SHOWN_CHARACTERS = 2000;

/**
 * Runs `worktrees.setup`, and gives what went wrong, if anything. On the person's files it has their rights, as a hook
 * has. It could run any script that a child has written, so on a child's files it is this agent's own Bash call.
 */
export async function runSetup(
  command: string,
  worktree: Worktree,
  { agent, host, signal }: AgentRun,
): Promise<string | undefined> {
  const failure = (how: string, output: string): string =>
    `The worktree's setup command, ${command}, ${how}:\n${output.trim().slice(-SHOWN_CHARACTERS)}`;
  const { cwd } = agent.state.spec;
  if (!worktree.awaitsSetup?.trusted) {
    const inRoot =
      cwd === worktree.path ? command : `(cd '${worktree.path.replaceAll("'", "'\\''")}' || exit\n${command}\n)`;
    const { isError, content } = await host.callTool(agent, "Bash", { command: inRoot, timeout: TIMEOUT_MS }, signal);
    return isError ? failure("failed or was refused", textOf(content)) : undefined;
  }
  const { shell } = host.ports;
  const owner = `setup:${agent.id}`;
  const env = { COVEY_CHECKOUT: worktree.origin };
  const { exitCode, timedOut, stdout, stderr } = await shell
    .run({ command, cwd: worktree.path, owner, env, timeoutMs: TIMEOUT_MS, signal })
    .finally(() => shell.release(owner));
  if (exitCode === 0) return undefined;
  return failure(
    timedOut ? "took more than ten minutes" : `ended with exit code ${exitCode}`,
    host.redact(stdout + stderr),
  );
}

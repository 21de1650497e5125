import type { Shell } from "@covey/contracts";

/** One session's use of a shell that others share. Every root is called `root`, so owners get the session's id too. */
export function sessionShell(shell: Shell, sessionId: string): Shell {
  const owners = new Set<string>();
  const release = (owner: string): Promise<void> => {
    owners.delete(owner);
    return shell.release(`${sessionId}:${owner}`);
  };
  return {
    run(command) {
      owners.add(command.owner);
      return shell.run({ ...command, owner: `${sessionId}:${command.owner}` });
    },
    release,
    sandboxStatus: () => shell.sandboxStatus(),
    userSetup: async (writable) => shell.userSetup?.(writable),
    /** Ends this session's processes, and leaves the shell open. */
    async close() {
      await Promise.all([...owners].map(release));
    },
  };
}

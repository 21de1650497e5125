import { type Driver, definePlugin, type Host, type Isolation, type Plugin, type SessionParts } from "@covey/contracts";
import { diagnose, discardWorktree, moveInto, REMOTE_POOL, worktreeOptions } from "@covey/internal";
import { CALL_BEGUN, openRunOf, REMOTE_RUN } from "./notes.js";
import type { Pool } from "./ports.js";
import { leftAtWork, remotePlace } from "./prompts.js";
import { SessionPool } from "./session-pool.js";

interface RemoteOptions {
  /** Called when a session first needs the pool. Throws, saying what to do, if there is none. */
  connect(host: Host): Promise<Pool>;
  /** @deprecated The session's own is used. */
  saveAllowRules?(rules: string[]): Promise<void>;
  /** @deprecated The session's own are used. */
  secrets?(): readonly string[];
}

const DRIVER = "remote";

/** The worktree is what goes out and where changes come back to. The worktrees plugin keeps or removes it. */
const isolation: Isolation = {
  name: "remote",
  description: "A copy of the repository on a worker of the user's pool",
  driver: DRIVER,
  async prepare({ id, spec, preface, request }, host) {
    await host.use(REMOTE_POOL)?.ready(request?.signal);
    spec.extras.remote = true;
    const options = { ...(await worktreeOptions(spec, host)), signal: request?.signal };
    const worktree = await host.ports.worktrees.create(id, spec.cwd, host.sessionId, options);
    moveInto(spec, worktree);
    // A child of its own would live on one worker, where nobody could watch, stop or resume it.
    spec.ceiling.deny = [...new Set([...spec.ceiling.deny, "Agent", "AgentSearch", "SendMessage"])];
    preface.push(remotePlace(worktree), ...(worktree.shortfalls ?? []));
  },
  discard: discardWorktree,
};

/** Hands the steps of a child with `isolation: "remote"` to a pool of workers, and keeps its log here up to date. */
export function remotePlugin(options: RemoteOptions): Plugin {
  return definePlugin({
    name: "covey:remote",
    required: true,
    isolations: [isolation],
    notes: [REMOTE_RUN, CALL_BEGUN],
    setup: (host) => sessionParts(host, options),
  });
}

function sessionParts(host: Host, { connect }: RemoteOptions): SessionParts {
  const pool = new SessionPool(host, connect);
  host.provide(REMOTE_POOL, pool);

  const driver: Driver = {
    name: DRIVER,
    writesLog: true,
    run: async (run) => (await import("./runs.js")).runRemotely(run, pool),
  };
  return {
    drivers: [driver],
    start() {
      // Store format 1 has no drivers, and marks a remote child in its extras alone.
      for (const agent of host.agents()) {
        const { extras, driver } = agent.state.spec;
        if (extras.remote && !driver) agent.append({ type: "changed", spec: { driver: DRIVER } });
      }
    },
    close() {
      const count = [...host.agents()].filter((agent) => agent.active && openRunOf(agent)).length;
      if (count > 0) diagnose(host, "warning", "remote", leftAtWork(count, host.sessionId));
      return pool.close();
    },
  };
}

import {
  type AgentDraft,
  type AgentRun,
  definePlugin,
  type Host,
  type Middleware,
  type Outcome,
  type Plugin,
  type SessionParts,
  type Worktree,
} from "@covey/contracts";
import { HookRunner } from "../hooks/runner.js";
import type { Pool } from "./ports.js";
import { remotePlace } from "./prompts.js";
import { runRemotely } from "./runs.js";

interface RemoteOptions {
  /** Called when a session first needs the pool. Throws, saying what to do, if there is none. */
  connect(host: Host): Promise<Pool>;
  saveAllowRules(rules: string[]): Promise<void>;
  secrets(): readonly string[];
}

/** Hands the steps of a child with `isolation: "remote"` to a pool of workers, and keeps its log here up to date. */
export function remotePlugin(options: RemoteOptions): Plugin {
  return definePlugin({ name: "covey:remote", setup: (host) => sessionParts(host, options) });
}

function sessionParts(host: Host, { connect, saveAllowRules, secrets }: RemoteOptions): SessionParts {
  const { worktrees } = host.ports;
  const hooks = new HookRunner(host);
  /** A spawn can still be refused after its worktree is made. */
  const made = new Map<string, Worktree>();
  let connecting: Promise<Pool> | undefined;

  function pool(): Promise<Pool> {
    connecting ??= connect(host).catch((error) => {
      // The user may start the server, and the model try again.
      connecting = undefined;
      throw error;
    });
    return connecting;
  }

  /** The worktree is what goes out and where changes come back to. The worktrees plugin keeps or removes it. */
  async function prepare({ id, request, spec, preface }: AgentDraft): Promise<void> {
    if (request?.isolation !== "remote") return;
    await (await pool()).ready();
    const worktree = await worktrees.create(id, spec.cwd, host.sessionId);
    made.set(id, worktree);
    Object.assign(spec.extras, { remote: true, worktree });
    spec.cwd = worktree.cwd;
    spec.ceiling = {
      ...spec.ceiling,
      // A child of its own would live on one worker, where nobody could watch, stop or resume it.
      deny: [...new Set([...spec.ceiling.deny, "Agent", "AgentSearch", "SendMessage"])],
      confinedTo: { root: worktree.path, gitWritable: worktree.gitWritable },
    };
    preface.push(remotePlace(worktree));
  }

  function run(agentRun: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
    if (!agentRun.agent.state.spec.extras.remote) return next(agentRun);
    return runRemotely(agentRun, { pool, hooks, saveAllowRules, secrets }, () => next(agentRun));
  }

  return {
    middleware: [{ name: "remote", prepare, run } satisfies Middleware],
    async close() {
      const orphans = [...made].filter(([id]) => !host.agent(id));
      await Promise.allSettled(orphans.map(([, worktree]) => worktrees.removeIfUnchanged(worktree)));
      await (await connecting)?.close();
    },
  };
}

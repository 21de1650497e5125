// Hooks that the command fires itself.
import { join } from "node:path";
import type { Covey, OpenSessionOptions, Session } from "@covey/contracts";
import { HOOKS } from "@covey/internal";
import { type Cli, EXIT } from "./cli.js";
import type { SessionFlags } from "./flags.js";

type SetupFlags = Pick<SessionFlags, "init" | "initOnly" | "maintenance">;

/** A Covey whose first session runs the Setup hooks that the flags ask for, before any other work. */
export function withSetup(covey: Covey, { init, initOnly, maintenance }: SetupFlags): Covey {
  const triggers = [...(init || initOnly ? ["init" as const] : []), ...(maintenance ? ["maintenance" as const] : [])];
  if (triggers.length === 0) return covey;
  const openSession = async (options?: OpenSessionOptions): Promise<Session> => {
    const session = await covey.openSession(options);
    for (const trigger of triggers.splice(0)) session.use(HOOKS)?.setUp(trigger);
    return session;
  };
  return new Proxy(covey, {
    get(target, key) {
      const value: unknown = key === "openSession" ? openSession : Reflect.get(target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

/** `covey --init-only`: Setup and SessionStart hooks, and no conversation. A hook that fails makes the exit code 1. */
export function runSetupOnly(cli: Cli, flags: SessionFlags): Promise<void> {
  return cli.withCovey(
    flags,
    async (covey) => {
      cli.warnOfConfiguration(covey);
      const session = await withSetup(covey, flags).openSession({ onEvent: (event) => cli.warnOfEvent(event) });
      session.on((event) => {
        if (event.type === "diagnostic" && event.diagnostic.severity !== "info") cli.exitCode = EXIT.failure;
      });
      await session.use(HOOKS)?.start();
      await discard(session, covey);
    },
    { without: ["covey:mcp"] },
  );
}

/** Fires WorktreeRemove for worktrees that no session has removed. */
export async function announceRemovals(cli: Cli, covey: Covey, paths: readonly string[]): Promise<void> {
  if (paths.length === 0 || !covey.configuration.hooks.some(({ event }) => event === "WorktreeRemove")) return;
  const session = await covey.openSession({ onEvent: (event) => cli.warnOfEvent(event) });
  for (const path of paths) await session.use(HOOKS)?.worktreeRemoved(path);
  await discard(session, covey);
}

/** With no prompt it could not be carried on, and `--continue` must not find it. */
async function discard(session: Session, { ports, configuration }: Covey): Promise<void> {
  await session.close();
  if (await ports.store.find(session.id)) await ports.store.remove(session.id);
  await ports.files.remove(join(configuration.paths.coveyHome, "sessions", session.id));
}

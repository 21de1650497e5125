import { isDeepStrictEqual } from "node:util";
import {
  type Agent,
  type AgentRun,
  definePlugin,
  type Host,
  type Isolation,
  type Middleware,
  messageOf,
  type Outcome,
  type Plugin,
  type Worktree,
} from "@covey/contracts";
import {
  confinedIn,
  diagnose,
  discardWorktree,
  HOOKS,
  isClosing,
  moveInto,
  outcomeOfError,
  RECYCLING,
  worktreeOf,
  worktreeOptions,
} from "@covey/internal";
import { hookFolderOf, moveIntoHookFolder, runInHookFolder } from "./hook-folder.js";
import { lockLeft, madeAgain, pathMapping, reminder } from "./prompts.js";
import { runSetup } from "./setup.js";

/** By a worktree's owner. The agents that share it prepare it once, and only when the last tidying is over. */
const preparing = new WeakMap<Agent, Promise<void>>();
const tidying = new WeakMap<Agent, Promise<unknown>>();

const isolation: Isolation = {
  name: "worktree",
  description: "Its own git worktree of the repository",
  async prepare(draft, host) {
    if (await moveIntoHookFolder(draft, host)) return;
    const { id, spec, preface, request } = draft;
    const options = { ...(await worktreeOptions(spec, host)), signal: request?.signal };
    const worktree = await host.ports.worktrees.create(id, spec.cwd, host.sessionId, options);
    moveInto(spec, worktree);
    preface.push(pathMapping(worktree));
  },
  async discard(draft, host) {
    const { hookFolder, worktree } = draft.spec.extras as { hookFolder?: string; worktree?: Worktree };
    if (worktree) await discardWorktree(draft, host);
    await host.use(HOOKS)?.worktreeRemoved(hookFolder ?? worktree?.path ?? "", draft.request?.parent);
  },
};

const middleware: Middleware = {
  name: "worktrees",
  phase: "workspace",
  run(run, next) {
    if (hookFolderOf(run.agent)) return runInHookFolder(run, next);
    const owner = ownerOf(run.agent);
    // An agent below an isolated one shares its worktree, and looks after it only if resumed on its own.
    return owner && (owner === run.agent || !owner.active) ? runIn(owner, run, next) : next(run);
  },
};

/** Gives a child with `isolation: "worktree"` a checkout of its own, which is kept unless it is proved unchanged. */
export function worktreesPlugin(): Plugin {
  return definePlugin({
    name: "covey:worktrees",
    required: true,
    isolations: [isolation],
    middleware: [middleware],
    setup(host) {
      host.provide(RECYCLING, { isOn: false });
      return {
        start: () => (host.resumed ? nameLocks(host) : undefined),
        close: () => host.ports.worktrees.closePool?.(host.sessionId),
      };
    },
  });
}

/** A command that was killed may have left one. So may the person's own git, which is why it stays. */
async function nameLocks(host: Host): Promise<void> {
  const locks = await host.ports.worktrees.locks?.(host.configuration.paths.cwd).catch(() => []);
  for (const path of locks ?? []) diagnose(host, "warning", path, lockLeft(path));
}

async function runIn(owner: Agent, run: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
  const { agent, host, signal } = run;
  let outcome: Outcome;
  try {
    if (!signal.aborted) await enter(owner, run);
    outcome = await next(run);
  } catch (error) {
    if (isClosing(signal)) throw error;
    // It must become an outcome here, or the parent would not hear of the worktree.
    outcome = outcomeOfError(agent.state, error);
  } finally {
    // The session may never be resumed. If this fails, the worktree still has everything.
    if (isClosing(signal) && owner === agent) await commit(owner, host, "unfinished").catch(() => {});
  }
  if (isClosing(signal)) return outcome;
  const { shortfalls = [] } = worktreeOf(owner);
  if (owner === agent) outcome = warned(outcome, shortfalls);
  if (isUsedByOthers(owner, agent)) return keeping(outcome, worktreeOf(owner));
  preparing.delete(owner);
  const tidied = (tidying.get(owner) ?? Promise.resolve()).then(() => tidy(outcome, owner, host));
  tidying.set(
    owner,
    tidied.catch(() => {}),
  );
  return tidied;
}

async function enter(owner: Agent, run: AgentRun): Promise<void> {
  const prepared = preparing.get(owner) ?? prepare(owner, run);
  preparing.set(owner, prepared);
  await prepared;
  confine(run.agent, worktreeOf(owner));
}

async function prepare(owner: Agent, run: AgentRun): Promise<void> {
  const { agent, host, signal } = run;
  const { worktrees } = host.ports;
  const remind = (text: string): Promise<unknown> =>
    agent.post({
      id: `worktree:${agent.state.seq}`,
      kind: "reminder",
      quiet: true,
      content: [{ type: "text", text: reminder(text) }],
    });
  await tidying.get(owner);
  const options = await worktreeOptions(owner.state.spec, host);
  const { shortfalls: known = [] } = worktreeOf(owner);
  const { worktree, from } = await worktrees.restore(worktreeOf(owner), { ...options, signal });
  record(owner, from === "present" ? { ...worktree, shortfalls: known } : worktree);
  if (from !== "present") await remind(madeAgain(worktree, from));

  const command = host.configuration.settings.worktrees?.setup;
  // Only a port that can finish a setup says that one is awaited.
  if (!worktree.awaitsSetup || !worktrees.finishSetup) return;
  confine(agent, worktree);
  const failure = command && (await runSetup(command, worktree, run));
  signal.throwIfAborted();
  const ready = await worktrees.finishSetup(worktree, options);
  record(owner, failure ? { ...ready, shortfalls: [...(ready.shortfalls ?? []), failure] } : ready);
  if (failure) await remind(failure);
}

function record(owner: Agent, worktree: Worktree): void {
  const { extras } = owner.state.spec;
  const stored = (each: Worktree): Worktree => ({ ...each, shortfalls: each.shortfalls ?? [] });
  if (!isDeepStrictEqual(stored(worktreeOf(owner)), stored(worktree)))
    owner.append({ type: "changed", spec: { extras: { ...extras, worktree } } });
  confine(owner, worktree);
}

/** An agent that an earlier Covey made may write to more of `.git` than a worktree needs now. */
function confine(agent: Agent, worktree: Worktree): void {
  const ceiling = confinedIn(agent.state.spec.ceiling, worktree);
  if (!isDeepStrictEqual(ceiling, agent.state.spec.ceiling)) agent.append({ type: "changed", spec: { ceiling } });
}

async function tidy(outcome: Outcome, owner: Agent, host: Host): Promise<Outcome> {
  const worktree = worktreeOf(owner);
  const warnings: string[] = [];
  try {
    if (await host.ports.worktrees.removeIfUnchanged(worktree, await worktreeOptions(owner.state.spec, host))) {
      await host
        .use(HOOKS)
        ?.worktreeRemoved(worktree.path, owner.parent)
        .catch(() => {});
      return outcome;
    }
  } catch (error) {
    warnings.push(`Its worktree is kept, since it could not be proved unchanged and removed: ${messageOf(error)}`);
  }
  try {
    warnings.push(...(await commit(owner, host, outcome.status)));
  } catch (error) {
    warnings.push(`Its changes are in its worktree, but could not be committed on its branch: ${messageOf(error)}`);
  }
  return warned(keeping(outcome, worktree), warnings);
}

async function commit(owner: Agent, host: Host, status: Outcome["status"] | "unfinished"): Promise<string[]> {
  const { spec } = owner.state;
  const { isDenied, filesOnly, recycles } = await worktreeOptions(spec, host);
  // What comes back from a worker is a commit already.
  if (filesOnly) return [];
  const message = spec.description?.trim() || "Work of a child";
  // The person will want to look at work that was broken off, so that keeps its folder.
  const options = {
    isDenied,
    message,
    unfinished: status === "unfinished",
    recycles: recycles && status === "completed",
  };
  return (await host.ports.worktrees.commit?.(worktreeOf(owner), options))?.warnings ?? [];
}

function keeping(outcome: Outcome, { path, branch }: Worktree): Outcome {
  return { ...outcome, facts: { ...outcome.facts, worktreePath: path, worktreeBranch: branch } };
}

function warned(outcome: Outcome, warnings: readonly string[]): Outcome {
  return warnings.length > 0 ? { ...outcome, warnings: [...(outcome.warnings ?? []), ...warnings] } : outcome;
}

function ownerOf(agent: Agent | undefined): Agent | undefined {
  if (agent && hookFolderOf(agent)) return undefined;
  return !agent || agent.state.spec.extras.worktree ? agent : ownerOf(agent.parent);
}

function isUsedByOthers(agent: Agent, except: Agent): boolean {
  const sharers = agent.children.filter((child) => !child.state.spec.extras.worktree);
  return (agent !== except && agent.active) || sharers.some((child) => isUsedByOthers(child, except));
}

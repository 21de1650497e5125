import type { Isolation } from "@covey/contracts";
import {
  type Agent,
  type AgentRun,
  definePlugin,
  type Host,
  type Middleware,
  messageOf,
  type Outcome,
  type Plugin,
  type Worktree,
} from "@covey/contracts";
import { discardWorktree, isClosing, moveInto, outcomeOfError, worktreeOf } from "@covey/internal";
import { madeAgain, pathMapping } from "./prompts.js";

const isolation: Isolation = {
  name: "worktree",
  description: "Its own git worktree of the repository",
  async prepare({ id, spec, preface }, { ports, sessionId }) {
    const worktree = await ports.worktrees.create(id, spec.cwd, sessionId);
    moveInto(spec, worktree);
    preface.push(pathMapping(worktree));
  },
  discard: discardWorktree,
};

const middleware: Middleware = {
  name: "worktrees",
  phase: "workspace",
  run(run, next) {
    const owner = ownerOf(run.agent);
    // An agent below an isolated one shares its worktree, and looks after it only if resumed on its own.
    return owner && (owner === run.agent || !owner.active) ? runIn(owner, run, next) : next(run);
  },
};

/** Gives a child with `isolation: "worktree"` a checkout of its own, which is kept unless it is proved unchanged. */
export function worktreesPlugin(): Plugin {
  return definePlugin({ name: "covey:worktrees", required: true, isolations: [isolation], middleware: [middleware] });
}

async function runIn(owner: Agent, run: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
  let outcome: Outcome;
  try {
    if (!run.signal.aborted) await restore(owner, run);
    outcome = await next(run);
  } catch (error) {
    if (isClosing(run.signal)) throw error;
    // It must become an outcome here, or the parent would not hear of the worktree.
    outcome = outcomeOfError(run.agent.state, error);
  }
  if (isClosing(run.signal)) return outcome;
  return isUsedByOthers(owner, run.agent) ? keeping(outcome, worktreeOf(owner)) : tidy(outcome, owner, run.host);
}

async function restore(owner: Agent, { agent, host }: AgentRun): Promise<void> {
  const { worktree, from } = await host.ports.worktrees.restore(worktreeOf(owner));
  if (from === "present") return;
  owner.append({ type: "changed", spec: { extras: { ...owner.state.spec.extras, worktree } } });
  const content = [{ type: "text" as const, text: madeAgain(worktree, from) }];
  await agent.post({ id: `worktree:${agent.state.seq}`, kind: "reminder", quiet: true, content });
}

async function tidy(outcome: Outcome, owner: Agent, { ports }: Host): Promise<Outcome> {
  const worktree = worktreeOf(owner);
  try {
    return (await ports.worktrees.removeIfUnchanged(worktree)) ? outcome : keeping(outcome, worktree);
  } catch (error) {
    const warning = `Its worktree is kept, since it could not be proved unchanged and removed: ${messageOf(error)}`;
    return { ...keeping(outcome, worktree), warnings: [...(outcome.warnings ?? []), warning] };
  }
}

function keeping(outcome: Outcome, { path, branch }: Worktree): Outcome {
  return { ...outcome, facts: { ...outcome.facts, worktreePath: path, worktreeBranch: branch } };
}

function ownerOf(agent: Agent | undefined): Agent | undefined {
  return !agent || agent.state.spec.extras.worktree ? agent : ownerOf(agent.parent);
}

function isUsedByOthers(agent: Agent, except: Agent): boolean {
  const sharers = agent.children.filter((child) => !child.state.spec.extras.worktree);
  return (agent !== except && agent.active) || sharers.some((child) => isUsedByOthers(child, except));
}

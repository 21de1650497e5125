import {
  type Agent,
  type AgentDraft,
  type AgentRun,
  codeOf,
  definePlugin,
  type Host,
  type Middleware,
  messageOf,
  type Outcome,
  type Plugin,
  type Worktree,
} from "@covey/contracts";
import { madeAgain, pathMapping } from "./prompts.js";

/** Gives a child with `isolation: "worktree"` a checkout of its own, which is kept unless it is proved unchanged. */
export function worktreesPlugin(): Plugin {
  return definePlugin({
    name: "covey:worktrees",
    setup(host) {
      const { worktrees } = host.ports;
      /** Made for children that have not run yet. A spawn can still be refused after its worktree is made. */
      const unclaimed = new Map<string, Promise<Worktree>>();
      const middleware: Middleware = {
        name: "worktrees",
        async prepare(draft) {
          if (draft.request?.isolation !== "worktree") return;
          const made = worktrees.create(draft.id, draft.spec.cwd, host.sessionId);
          unclaimed.set(draft.id, made);
          moveInto(draft, await made);
        },
        run(run, next) {
          unclaimed.delete(run.agent.id);
          const owner = ownerOf(run.agent);
          // An agent below an isolated one shares its worktree, and looks after it only if resumed on its own.
          return owner && (owner === run.agent || !owner.active) ? runIn(owner, run, next) : next(run);
        },
      };
      async function close(): Promise<void> {
        const orphans = [...unclaimed].filter(([id]) => !host.agent(id));
        await Promise.allSettled(orphans.map(async ([, made]) => worktrees.removeIfUnchanged(await made)));
      }
      return { middleware: [middleware], close };
    },
  });
}

function moveInto({ spec, preface }: AgentDraft, worktree: Worktree): void {
  spec.extras.worktree = worktree;
  spec.cwd = worktree.cwd;
  spec.ceiling = { ...spec.ceiling, confinedTo: { root: worktree.path, gitWritable: worktree.gitWritable } };
  preface.push(pathMapping(worktree));
}

async function runIn(owner: Agent, run: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
  let outcome: Outcome;
  try {
    if (!run.signal.aborted) await restore(owner, run);
    outcome = await next(run);
  } catch (error) {
    if (isClosing(run)) throw error;
    outcome = failure(run, error);
  }
  if (isClosing(run)) return outcome;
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

/** What is thrown must become an outcome here, or the parent would not hear of the worktree. */
function failure({ agent, signal }: AgentRun, error: unknown): Outcome {
  const isStopped = codeOf(signal.reason) === "stopped";
  const reason: unknown = isStopped ? signal.reason : error;
  const cause = { code: codeOf(reason) ?? "error", message: messageOf(reason) };
  return { status: isStopped ? "stopped" : "failed", text: agent.state.lastReply?.text ?? "", cause };
}

function isClosing({ signal }: AgentRun): boolean {
  return codeOf(signal.reason) === "closed";
}

function ownerOf(agent: Agent | undefined): Agent | undefined {
  return !agent || agent.state.spec.extras.worktree ? agent : ownerOf(agent.parent);
}

function isUsedByOthers(agent: Agent, except: Agent): boolean {
  const sharers = agent.children.filter((child) => !child.state.spec.extras.worktree);
  return (agent !== except && agent.active) || sharers.some((child) => isUsedByOthers(child, except));
}

function worktreeOf({ state }: Agent): Worktree {
  return state.spec.extras.worktree as Worktree;
}

import { type Agent, codeOf, type DriverRun, messageOf, type Outcome } from "@covey/contracts";
import { oneLine, plural } from "@covey/internal";
import { PASS, passOf } from "../notes.js";
import { Sandbox } from "../sandbox/sandbox.js";
import { Diverged, Execution } from "./execution.js";
import { Progress } from "./progress.js";

const MAX_CALLS = 1000;
const MAX_BRANCHES_NAMED = 10;

/** Takes a run's present pass to its end. The run holds no place among the agents at work meanwhile. */
export function drive(run: DriverRun, carriedOn: Set<string>): Promise<Outcome> {
  return run.wait(runPass(run, carriedOn));
}

async function runPass(run: DriverRun, carriedOn: Set<string>): Promise<Outcome> {
  const { agent, host, signal } = run;
  const pass = passOf(agent);
  const sandbox = await Sandbox.open(host.configuration.settings.subagents.maxPerWorkflow ?? MAX_CALLS, signal);
  const progress = new Progress(host, agent, pass, carriedOn);
  let outcome: Outcome | undefined;
  try {
    const value = await new Execution(host, agent, pass, sandbox, progress).finish(signal);
    outcome = { status: "completed", text: typeof value === "string" ? value : JSON.stringify(value), value };
  } catch (error) {
    // A stop has reached the children already, and a session that closes leaves them to go on later.
    signal.throwIfAborted();
    const cause = { code: codeOf(error) ?? "error", message: messageOf(error) };
    if (!(error instanceof Diverged))
      outcome = { status: cause.code === "max_budget" ? "partial" : "failed", text: "", cause };
  } finally {
    progress.end();
    await sandbox.close();
  }
  if (!outcome) {
    // Another version of the engine may take another path. A new pass still reuses every call by its content.
    await PASS.set(agent, { ...pass, number: pass.number + 1 });
    return runPass(run, carriedOn);
  }
  await Promise.all(agent.children.map((child) => child.stop("Its workflow has ended.")));
  const warnings = progress.warnings();
  const facts = { runId: agent.id, agents: progress.summary(), ...(await worktreesLeft(run)) };
  return { ...outcome, facts, ...(warnings.length > 0 && { warnings }) };
}

/** Changes that the script did not land are nowhere else, so its caller must hear of them. */
async function worktreesLeft({ agent, host }: DriverRun): Promise<{ notLanded?: string }> {
  const isolated = agent.children.filter(({ state }) => state.outcome?.facts?.worktreeBranch);
  if (isolated.length === 0) return {};
  const { kept, landings } = host.ports.worktrees;
  const worktrees = (await kept?.list().catch(() => [])) ?? [];
  const left: Agent[] = [];
  for (const child of isolated) {
    const worktree = worktrees.find(({ id }) => id === child.id);
    if (worktree && (await landings?.status(worktree).catch(() => undefined))?.state !== "landed") left.push(child);
  }
  if (left.length === 0) return {};
  const names = left
    .slice(0, MAX_BRANCHES_NAMED)
    .map(({ state }) => `${oneLine(state.spec.description, 40)} on ${state.outcome?.facts?.worktreeBranch}`);
  return { notLanded: `${plural(left.length, "worktree")}, which \`worktrees list\` shows: ${names.join(", ")}` };
}

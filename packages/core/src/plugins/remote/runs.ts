import { type Agent, type AgentRun, codeOf, messageOf, type Outcome, type Worktree } from "@covey/contracts";
import { hasWakingMail, pause, redact, unlessIgnored } from "@covey/internal";
import { orderFor } from "./manifest.js";
import type { Errand, Pool } from "./ports.js";
import { Relay, warn } from "./relay.js";
import type { Services } from "./requests.js";

const ERRAND_NOTE = "remote.errand";
const RECONNECT_MS = 2000;
/** How long a stopped child's changes may take to arrive. */
const UNPACK_GRACE_MS = 30_000;

/** A child's latest errand. A run has another when mail arrives just as one ends. */
interface ErrandNote {
  number: number;
  run: number;
  /** The commit that went out. It is noted once the pool has the order. */
  commit?: string;
  outcome?: Outcome;
  isOver?: boolean;
}

interface Context extends Services {
  pool(): Promise<Pool>;
}

/** Takes a remote child to an outcome. `windUp` lets the kernel here end a stopped one that no worker holds. */
export async function runRemotely(run: AgentRun, context: Context, windUp: () => Promise<Outcome>): Promise<Outcome> {
  const { agent, signal } = run;
  const last = agent.state.notes.get(ERRAND_NOTE) as ErrandNote | undefined;
  const isOfThisRun = last?.run === agent.state.runs;
  const open = isOfThisRun && !last.isOver ? last : undefined;
  if (signal.aborted && (!open || isClosing(signal))) return windUp();
  // The process ended between hearing the outcome and storing it.
  if (isOfThisRun && last.outcome && !hasWakingMail(agent.state)) return last.outcome;

  if (!open && last) await (await context.pool()).ready();
  const note = open ?? { number: (last?.number ?? 0) + 1, run: agent.state.runs };
  return (await seeThrough(run, context, note)) ?? windUp();
}

async function seeThrough(run: AgentRun, context: Context, begun: ErrandNote): Promise<Outcome | undefined> {
  const { agent, host, signal } = run;
  const relay = new Relay(begun.number, run, context);
  let note = begun;
  let pool: Pool | undefined;
  let errand: Errand | undefined;
  let outcome: Outcome | undefined;
  try {
    await agent.note(ERRAND_NOTE, note);
    pool = await (note.commit === undefined ? context.pool() : reconnect(run, context));
    errand = pool.errand(`${host.sessionId}/${agent.id}/${agent.state.createdAt}/${note.number}`);
    if (note.commit === undefined) note = { ...note, commit: await start(run, context, pool, errand, note) };
    await agent.note(ERRAND_NOTE, note);
    outcome = await relay.follow(errand, pool);
  } catch (error) {
    // A session that closes leaves the child at work.
    if (isClosing(signal)) throw error;
    outcome = signal.aborted ? undefined : failure(agent, error);
  }
  relay.finish();
  const fault = pool && (await bringBack(run, pool, note, relay));
  if (fault) outcome = { ...(outcome ?? failure(agent, signal.reason)), warnings: [fault] };
  await agent.note(ERRAND_NOTE, { ...note, isOver: true, ...(outcome && { outcome }) });
  // What the pool cannot be told to forget expires there.
  errand?.discard(relay.hasEnded).catch(() => {});
  return outcome;
}

/** The pool may hold the child's finished work, so a server that is away is waited for. */
async function reconnect({ agent, host, signal }: AgentRun, context: Context): Promise<Pool> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await context.pool();
    } catch (error) {
      if (attempt === 1) warn(host, agent, `It waits for the pool. ${messageOf(error)}`);
      await pause(host.ports.clock, RECONNECT_MS, signal);
    }
  }
}

async function start(
  run: AgentRun,
  { secrets }: Services,
  pool: Pool,
  errand: Errand,
  { number }: ErrandNote,
): Promise<string> {
  const { agent, host, signal } = run;
  // Siblings share the upload, so one that is stopped only gives up waiting for it.
  const { commit, parcel } = await unlessIgnored(
    host.ports.clock,
    signal,
    0,
    pool.pack(worktreeOf(agent), number === 1),
  );
  await errand.start(redact(await orderFor(run, worktreeOf(agent), parcel), secrets()), signal);
  return commit;
}

/** Whatever ended the child, its work up to the last checkpoint is kept. Gives the reason if it cannot be. */
async function bringBack(
  { agent, host, signal }: AgentRun,
  pool: Pool,
  { commit }: ErrandNote,
  { checkpoints }: Relay,
): Promise<string | undefined> {
  if (commit === undefined || checkpoints.length === 0) return undefined;
  const unpacking = pool.unpack(worktreeOf(agent), commit, checkpoints);
  return unlessIgnored(host.ports.clock, signal, UNPACK_GRACE_MS, unpacking).then(
    () => undefined,
    (error) => `Its changes could not be put in its worktree: ${messageOf(error)}`,
  );
}

function failure({ state }: Agent, error: unknown): Outcome {
  const cause = { code: codeOf(error) ?? "remote", message: messageOf(error) };
  return { status: cause.code === "stopped" ? "stopped" : "failed", text: state.lastReply?.text ?? "", cause };
}

function isClosing(signal: AbortSignal): boolean {
  return codeOf(signal.reason) === "closed";
}

function worktreeOf({ state }: Agent): Worktree {
  return state.spec.extras.worktree as Worktree;
}

import type { DriverRun } from "@covey/contracts";
import { type AgentRun, messageOf, type Outcome } from "@covey/contracts";
import { hasWakingMail, isClosing, outcomeOfError, pause, unlessIgnored, worktreeOf } from "@covey/internal";
import { manifestFor } from "./manifest.js";
import { REMOTE_RUN, type RunRecord } from "./notes.js";
import type { Pool, RemoteRun } from "./ports.js";
import { Relay, warn } from "./relay.js";

const RECONNECT_MS = 2000;
/** How long a stopped child's changes may take to arrive. */
const UNPACK_GRACE_MS = 30_000;

type Connect = () => Promise<Pool>;

/** Takes a remote child to an outcome. The loop here ends a stopped one that no worker holds. */
export async function runRemotely(run: DriverRun, connect: Connect): Promise<Outcome> {
  const { agent, signal } = run;
  const last = REMOTE_RUN.get(agent);
  const isOfThisRun = last?.run === agent.state.runs;
  const open = isOfThisRun && !last.isOver ? last : undefined;
  if (signal.aborted && (!open || isClosing(signal))) return run.runLoop();
  // The process ended between hearing the outcome and storing it.
  if (isOfThisRun && last.outcome && !hasWakingMail(agent.state)) return last.outcome;

  if (!open && last) await (await connect()).ready();
  const note = open ?? { number: (last?.number ?? 0) + 1, run: agent.state.runs };
  return (await followRun(run, connect, note)) ?? run.runLoop();
}

async function followRun(run: AgentRun, connect: Connect, begun: RunRecord): Promise<Outcome | undefined> {
  const { agent, host, signal } = run;
  const relay = new Relay(begun.number, run);
  let note = begun;
  let pool: Pool | undefined;
  let remoteRun: RemoteRun | undefined;
  let outcome: Outcome | undefined;
  try {
    await REMOTE_RUN.set(agent, note);
    pool = await (note.commit === undefined ? connect() : reconnect(run, connect));
    remoteRun = pool.errand(`${host.sessionId}/${agent.id}/${agent.state.createdAt}/${note.number}`);
    if (note.commit === undefined) note = { ...note, commit: await start(run, pool, remoteRun, note) };
    await REMOTE_RUN.set(agent, note);
    outcome = await relay.follow(remoteRun, pool);
  } catch (error) {
    // A session that closes leaves the child at work.
    if (isClosing(signal)) throw error;
    outcome = signal.aborted ? undefined : outcomeOfError(agent.state, error, "remote");
  }
  relay.finish();
  const fault = pool && (await unpackChanges(run, pool, note, relay));
  if (fault) outcome = { ...(outcome ?? outcomeOfError(agent.state, signal.reason)), warnings: [fault] };
  await REMOTE_RUN.set(agent, { ...note, isOver: true, ...(outcome && { outcome }) });
  // What the pool cannot be told to forget expires there.
  remoteRun?.discard(relay.hasEnded).catch(() => {});
  return outcome;
}

/** The pool may hold the child's finished work, so a server that is away is waited for. */
async function reconnect({ agent, host, signal }: AgentRun, connect: Connect): Promise<Pool> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await connect();
    } catch (error) {
      if (attempt === 1) warn(host, agent, `It waits for the pool. ${messageOf(error)}`);
      await pause(host.ports.clock, RECONNECT_MS, signal);
    }
  }
}

async function start(run: AgentRun, pool: Pool, remoteRun: RemoteRun, { number }: RunRecord): Promise<string> {
  const { agent, host, signal } = run;
  // Siblings share the upload, so one that is stopped only gives up waiting for it.
  const { commit, parcel } = await unlessIgnored(
    host.ports.clock,
    signal,
    0,
    pool.pack(worktreeOf(agent), number === 1, await host.permissions.deniedFiles(agent.state.spec)),
  );
  await remoteRun.start(host.redact(await manifestFor(run, worktreeOf(agent), parcel)), signal);
  return commit;
}

/** Whatever ended the child, its work up to the last checkpoint is kept. Gives the reason if it cannot be. */
async function unpackChanges(
  { agent, host, signal }: AgentRun,
  pool: Pool,
  { commit }: RunRecord,
  { checkpoints }: Relay,
): Promise<string | undefined> {
  if (commit === undefined || checkpoints.length === 0) return undefined;
  const unpacking = pool.unpack(worktreeOf(agent), commit, checkpoints);
  return unlessIgnored(host.ports.clock, signal, UNPACK_GRACE_MS, unpacking).then(
    () => undefined,
    (error) => `Its changes could not be put in its worktree: ${messageOf(error)}`,
  );
}

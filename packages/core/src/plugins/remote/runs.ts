import { type AgentRun, codeOf, type DriverRun, messageOf, type Outcome } from "@covey/contracts";
import {
  hasWakingMail,
  isClosing,
  outcomeOfError,
  POOL_VERSION,
  pause,
  unlessIgnored,
  untilAborted,
  worktreeOf,
} from "@covey/internal";
import { manifestFor } from "./manifest.js";
import { openRunOf, REMOTE_RUN, type RunRecord, remoteRunId } from "./notes.js";
import type { Pool, RemoteRun } from "./ports.js";
import { Relay } from "./relay.js";
import { type Connected, type SessionPool, warn } from "./session-pool.js";

const RECONNECT_MS = 2000;
const UNPACK_AGAIN_MS = 30_000;
/** How long a child's changes may still take to arrive, once it is stopped or its session closes. */
const UNPACK_GRACE_MS = { stopped: 30_000, closing: 5000 };
const UNREAD = "The pool could not be read, so its worktree may lack changes that it made.";

/** Takes a remote child to an outcome. The loop here ends a stopped one that no worker holds. */
export async function runRemotely(run: DriverRun, sessionPool: SessionPool): Promise<Outcome> {
  const { agent, signal } = run;
  for (;;) {
    const last = REMOTE_RUN.get(agent);
    const open = openRunOf(agent);
    if (signal.aborted && (!open || isClosing(signal))) return run.runLoop();
    // The process ended between hearing the outcome and storing it.
    if (last?.run === agent.state.runs && last.outcome && !hasWakingMail(agent.state)) return last.outcome;

    if (!open && last) await sessionPool.ready(signal);
    const outcome = await followRun(
      run,
      sessionPool,
      open ?? { number: (last?.number ?? 0) + 1, run: agent.state.runs },
    );
    if (outcome) return outcome;
  }
}

/** Gives no outcome if the child was stopped and no worker answered, or if it must go on in a new remote run. */
async function followRun(run: AgentRun, sessionPool: SessionPool, begun: RunRecord): Promise<Outcome | undefined> {
  const { agent, host, signal } = run;
  const relay = new Relay(begun.number, run);
  const isStarted = begun.commit !== undefined;
  let pool: Pool | undefined;
  let remoteRun: RemoteRun | undefined;
  let outcome: Outcome | undefined;
  let isRead = !isStarted;
  try {
    await REMOTE_RUN.set(agent, begun);
    const connected = await (isStarted ? reconnect(run, sessionPool) : sessionPool.connect());
    pool = connected.pool;
    connected.uploads.watch(begun.uploads);
    remoteRun = pool.errand(remoteRunId(host, agent, begun), isStarted ? (begun.version ?? 1) : undefined);
    if (!isStarted) await start(run, connected, remoteRun, begun);
    outcome = await relay.follow(remoteRun, pool);
  } catch (error) {
    if (isStarted && codeOf(error) === "remote_mismatch") await waitForSettings(run, error);
    // A session that closes leaves the child at work.
    if (isClosing(signal)) throw signal.reason;
    if (codeOf(error) === "remote_restart") isRead = true;
    else if (!signal.aborted) outcome = outcomeOfError(agent.state, error, "remote");
  }
  const note = REMOTE_RUN.get(agent) ?? begun;
  const unread = isRead || relay.isCaughtUp || relay.hasEnded ? undefined : UNREAD;
  const fault = (pool && (await fetchChanges(run, pool, note, relay))) ?? unread;
  relay.finish();
  if (fault) {
    outcome ??= outcomeOfError(agent.state, signal.reason ?? new Error(fault), "remote");
    outcome = { ...outcome, warnings: [...(outcome.warnings ?? []), fault] };
  }
  await REMOTE_RUN.set(agent, { ...note, isOver: true, ...(outcome && { outcome }) });
  // What the pool cannot be told to forget expires there.
  remoteRun?.discard(relay.hasEnded).catch(() => {});
  return outcome;
}

/** The pool may hold the child's finished work, so a server that is away is waited for. */
async function reconnect({ agent, host, signal }: AgentRun, sessionPool: SessionPool): Promise<Connected> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await sessionPool.connect();
    } catch (error) {
      if (attempt === 1) warn(host, agent, `It waits for the pool. ${messageOf(error)}`);
      await pause(host.ports.clock, RECONNECT_MS, signal);
    }
  }
}

/** To fail the child would delete work that the right key can still read. */
async function waitForSettings({ agent, host, signal }: AgentRun, error: unknown): Promise<void> {
  warn(host, agent, `Its work cannot be read. ${messageOf(error)} End this session, and resume it once that is done.`);
  await untilAborted(signal).catch(() => {});
}

async function start(run: AgentRun, { uploads }: Connected, remoteRun: RemoteRun, begun: RunRecord): Promise<void> {
  const { agent, host, signal } = run;
  const worktree = worktreeOf(agent);
  // Siblings share the upload, so one that is stopped only gives up waiting for it.
  const packing = uploads.pack(worktree, begun.number === 1, await host.permissions.deniedFiles(agent.state.spec));
  const packed = await unlessIgnored(host.ports.clock, signal, 0, packing);
  // An earlier process may have started the run with its own uploads, and died before it could note that.
  const note = { ...begun, uploads: [...(begun.uploads ?? []), ...(packed.uploads ?? [])] };
  await REMOTE_RUN.set(agent, note);
  await remoteRun.start(host.redact(await manifestFor(run, worktree, packed.parcel)), signal);
  await REMOTE_RUN.set(agent, { ...note, commit: packed.commit, version: POOL_VERSION });
}

/** The pool has the only copy, and deletes it once the child has ended. So a full disk, say, is waited out. */
async function fetchChanges(run: AgentRun, pool: Pool, note: RunRecord, relay: Relay): Promise<string | undefined> {
  const { agent, host, signal } = run;
  for (let attempt = 1; ; attempt++) {
    const fault = await unpackChanges(run, pool, note, relay);
    if (fault === undefined || signal.aborted) return fault;
    if (attempt === 1) warn(host, agent, `${fault}\nThis is tried again until it works, or the child is stopped.`);
    await pause(host.ports.clock, UNPACK_AGAIN_MS, signal).catch(() => {});
  }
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
  try {
    await unlessIgnored(host.ports.clock, signal, UNPACK_GRACE_MS.closing, unpacking).catch((error) => {
      if (!signal.aborted || isClosing(signal)) throw error;
      return unlessIgnored(host.ports.clock, signal, UNPACK_GRACE_MS.stopped - UNPACK_GRACE_MS.closing, unpacking);
    });
    return undefined;
  } catch (error) {
    // The pool keeps them for a resume.
    if (isClosing(signal)) throw error;
    return `Its changes could not be put in its worktree: ${messageOf(error)}`;
  }
}

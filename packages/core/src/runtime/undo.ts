// A session's side of undo. The checkpoints plugin knows the files, and the session knows how to stop its agents.
import { CoveyError, type RewindOptions, type UndoOptions, type UndoReport } from "@covey/contracts";
import { CHECKPOINTS, type CheckpointsService, type UndoRequest } from "@covey/internal";
import { assertRewindPoint, rewind } from "./rewind.js";
import type { Runtime } from "./runtime.js";
import { isBackground } from "./tasks/notes.js";

const REASON = "The user undid or redid changes that it was working on.";

export function checkpointsOf(runtime: Runtime): CheckpointsService {
  runtime.tree.halted.throwIfAborted();
  const checkpoints = runtime.use(CHECKPOINTS);
  if (checkpoints) return checkpoints;
  throw new CoveyError("This Covey keeps no checkpoints: it lacks their plugin, or its files are not on the disk.");
}

export function undo(runtime: Runtime, { agent, dryRun, unattributed }: UndoOptions): Promise<UndoReport> {
  return whilePaused(runtime, (stop) => checkpointsOf(runtime).undo({ agent, dryRun, unattributed, stop }));
}

export function redo(runtime: Runtime, { dryRun }: Pick<UndoOptions, "dryRun">): Promise<UndoReport> {
  return whilePaused(runtime, (stop) => checkpointsOf(runtime).redo({ dryRun, stop }));
}

/** Gives what was done to the files, if they were meant. */
export function rewindWith(
  runtime: Runtime,
  seq: number,
  { files = false, conversation = true }: RewindOptions,
): Promise<UndoReport | undefined> {
  return whilePaused(runtime, async (stop) => {
    if (!files && !conversation) throw new CoveyError("Rewind the conversation, the files or both.", { code: "usage" });
    assertRewindPoint(runtime, seq);
    const report = files ? await checkpointsOf(runtime).undo({ since: seq, stop }) : undefined;
    if (report?.status === "conflict" || !conversation) return report;
    await rewind(runtime, seq);
    await runtime.use(CHECKPOINTS)?.rewound();
    return report;
  });
}

/** No run begins meanwhile, so the notices of what is stopped wake nobody before the files are as they will be. */
async function whilePaused<T>(runtime: Runtime, work: (stop: UndoRequest["stop"]) => Promise<T>): Promise<T> {
  let result: Promise<T> | undefined;
  await runtime.tree.whilePaused(async () => {
    result = work((ids) => stopTasks(runtime, ids));
    await result;
  });
  return result as Promise<T>;
}

async function stopTasks(runtime: Runtime, ids: readonly string[]): Promise<void> {
  const { root, tree } = runtime;
  const wasIdle = !root.active;
  const children = ids.flatMap((id) => (id === root.id ? [] : (tree.agents.get(id) ?? [])));
  const foreground = root.children.filter(
    ({ state }) => !isBackground(state) && root.state.open.has(state.spec.callId ?? ""),
  );
  const jobs = [...tree.loaded].flatMap((owner) =>
    ids.flatMap((id) => (owner.state.jobs.has(id) ? runtime.stopJob(owner, id) : [])),
  );
  const agents = ids.includes(root.id)
    ? [root.stop(REASON, [...children, ...foreground])]
    : children.map((child) => child.stop(REASON));
  await Promise.all([...agents, ...jobs]);
  // The root hears of what was stopped with its next prompt, and does not set about doing it again.
  if (wasIdle || ids.includes(root.id)) await root.stop(REASON, []);
}

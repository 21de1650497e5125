import { textOutput } from "@covey/contracts";
import type { Effects, Run } from "./effects.js";
import type { OpenCall } from "./state.js";

const OUTCOME_UNKNOWN =
  "Covey was stopped while this call was running, so its outcome is unknown: it may have had all, some or none of " +
  "its effect. It was not run again. Check the present state before you repeat it.";
const NOT_RUN = "This call was not run, because the agent was interrupted first.";

/**
 * Runs the calls of one reply. Reads go side by side. A write goes alone, in its turn. Nothing waits for a delegation to
 * end, but another coordinating tool waits for it to be under way, so that it can name the child.
 */
export async function runCalls(run: Run, calls: readonly OpenCall[], effects: Effects): Promise<void> {
  const [first] = calls;
  if (first && calls.length === 1) return run.slot.work(() => runCall(run, first, effects, () => {}));
  let lastWrite: Promise<unknown> | undefined;
  let reads: Promise<unknown>[] = [];
  let group: { tool: string; after?: Promise<unknown>; underWay: Promise<void>[] } = { tool: "", underWay: [] };

  const running = calls.map((open) => {
    const effect = effects.effectOf(open.call);
    if (effect === "coordinate" && open.call.name !== group.tool) {
      group = { tool: open.call.name, after: Promise.all(group.underWay), underWay: [] };
    }
    const before = { read: [], write: reads, coordinate: [group.after] }[effect];
    let markUnderWay = (): void => {};
    const underWay = new Promise<void>((resolve) => {
      markUnderWay = resolve;
    });
    if (effect === "coordinate") group.underWay.push(underWay);

    const done = Promise.all([lastWrite, ...before])
      .then(() => run.slot.work(() => runCall(run, open, effects, markUnderWay)))
      .finally(markUnderWay);
    if (effect === "write") [lastWrite, reads] = [done, []];
    if (effect === "read") reads.push(done);
    return done;
  });
  // When the session closes, one call fails first. The run must still outlast the others.
  await Promise.allSettled(running);
  await Promise.all(running);
}

async function runCall(run: Run, { call, started }: OpenCall, effects: Effects, onWait: () => void): Promise<void> {
  const wait = <T>(promise: Promise<T>): Promise<T> => {
    onWait();
    return run.slot.wait(promise);
  };
  const refusal = started ? OUTCOME_UNKNOWN : run.signal.aborted ? NOT_RUN : undefined;
  const output = refusal ? textOutput(refusal, true) : await effects.callTool(run, call, wait);
  await run.agent.append({ type: "result", callId: call.id, ...output });
}

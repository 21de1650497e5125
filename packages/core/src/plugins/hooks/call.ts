import type { Agent, HookBinding, Host } from "@covey/contracts";

export interface HookCall {
  agent: Agent;
  /** What the event adds to the hook's input. */
  fields: Record<string, unknown> | ((hook: HookBinding) => Record<string, unknown>);
  signal: AbortSignal;
  /** Gives up the agent's place among those at work, which the child of an `agent` hook may need. */
  wait?<T>(promise: Promise<T>): Promise<T>;
}

/** One run of one hook. */
export interface HookRun extends Omit<HookCall, "fields"> {
  hook: HookBinding;
  host: Host;
  /** As JSON. */
  input: string;
  timeoutMs: number;
}

export const SHELL_OWNER = "hooks";
export const MAX_OUTPUT_BYTES = 4_000_000;

/** Runs `work` with a signal that also aborts at the hook's timeout. Undefined if that came first. */
export async function inTime<T>(run: HookRun, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const late = new AbortController();
  const cancel = run.host.ports.clock.after(run.timeoutMs, () => late.abort());
  try {
    const result = await work(AbortSignal.any([run.signal, late.signal]));
    return late.signal.aborted ? undefined : result;
  } catch (error) {
    if (late.signal.aborted) return undefined;
    throw error;
  } finally {
    cancel();
  }
}

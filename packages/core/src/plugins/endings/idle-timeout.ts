import { CoveyError, DEFAULT_SETTINGS, type Middleware, type ModelCall, ProviderError } from "@covey/contracts";
import { ASLEEP, onAbort } from "@covey/internal";

/** A timer that fires this much later than it was set for shows that the machine slept. */
const LATE_MS = 2000;
/** Timers stand still during a sleep, so the time is read anew. Timers of one length also cost Node less. */
const MAX_WAIT_MS = 60_000;
const GRACE_AFTER_SLEEP_MS = 15_000;

/** Fails a call whose model is silent for too long. It lies inside the queues and back-offs, so those do not count. */
export const idleTimeout: Middleware = {
  name: "idle timeout",
  phase: "attempt",
  async model(call, next) {
    const { clock } = call.host.ports;
    const { idleTimeoutMs } = call.host.configuration.settings.subagents;
    // The setting is for children, but the root must not wait for ever either.
    const limit = call.agent.parent ? idleTimeoutMs : Math.max(idleTimeoutMs, DEFAULT_SETTINGS.subagents.idleTimeoutMs);
    const controller = new AbortController();
    let deadline = clock.now() + limit;
    let dueAt = 0;
    let hasSlept = false;
    let cancelTimer = (): void => {};

    const isLate = (): boolean => clock.now() - dueAt > LATE_MS;
    function watch(): void {
      const wait = Math.min(deadline - clock.now(), MAX_WAIT_MS);
      dueAt = clock.now() + wait;
      cancelTimer = clock.after(wait, check);
    }
    function check(): void {
      // The connection has most likely died meanwhile, but it gets a moment to show that it has not.
      if (isLate()) [hasSlept, deadline] = [true, clock.now() + Math.min(limit, GRACE_AFTER_SLEEP_MS)];
      if (clock.now() < deadline) watch();
      else controller.abort(hasSlept ? lostInSleep() : silentFor(limit));
    }
    function heard(): void {
      // These may be bytes from before a sleep, so they do not show that the connection has survived it.
      deadline = clock.now() + limit;
    }
    const onActivity: ModelCall["onActivity"] = (kind) => {
      if (kind !== "keep-alive") heard();
      call.onActivity(kind);
    };

    const onDelta: ModelCall["onDelta"] = (delta) => {
      if (delta.text) heard();
      call.onDelta(delta);
    };

    watch();
    const cancelLink = onAbort(call.signal, () => controller.abort(call.signal.reason));
    try {
      return await next({ ...call, signal: controller.signal, onActivity, onDelta });
    } catch (error) {
      if (controller.signal.aborted) throw controller.signal.reason;
      const isLost = ProviderError.is(error) && ["transient", "unreachable"].includes(error.fault);
      throw isLost && (hasSlept || isLate()) ? lostInSleep() : error;
    } finally {
      cancelTimer();
      cancelLink();
    }
  },
};

function silentFor(ms: number): CoveyError {
  return new CoveyError(`The model sent nothing for ${ms / 1000} seconds (subagents.idleTimeoutMs).`, { code: "idle" });
}

function lostInSleep(): ProviderError {
  return new ProviderError("transient", "The connection was lost while this machine slept.", { cause: ASLEEP });
}

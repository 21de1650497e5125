import { CoveyError, DEFAULT_SETTINGS, type Middleware } from "@covey/contracts";
import { onAbort } from "@covey/internal";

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
    let heardAt = clock.now();

    const check = (): void => {
      const left = heardAt + limit - clock.now();
      if (left > 0) cancelTimer = clock.after(left, check);
      else
        controller.abort(
          new CoveyError(`The model sent nothing for ${limit / 1000} seconds (subagents.idleTimeoutMs).`, {
            code: "idle",
          }),
        );
    };
    let cancelTimer = clock.after(limit, check);
    const cancelLink = onAbort(call.signal, () => controller.abort(call.signal.reason));
    const onActivity = (): void => {
      heardAt = clock.now();
      call.onActivity();
    };
    try {
      return await next({ ...call, signal: controller.signal, onActivity });
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      cancelTimer();
      cancelLink();
    }
  },
};

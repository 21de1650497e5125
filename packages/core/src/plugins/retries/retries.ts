import { type Clock, CoveyError, codeOf, type Middleware, messageOf, ProviderError } from "@covey/contracts";
import { ASLEEP, isUsageLimit, pause } from "@covey/internal";
import { RateGate } from "./rate-gate.js";

const MAX_ATTEMPTS = 10;
/** An endpoint that has never answered is more likely mistyped than down for a moment. */
const MAX_FIRST_CONTACT_ATTEMPTS = 3;
const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 8000;
/** A narrow gate makes calls take their attempts in turn, which for many of them would take hours. */
const MAX_OUTAGE_MS = 10 * 60_000;

/** Retries what may pass, behind one gate per provider. Only a whole reply ever leaves it. */
export function retries(clock: Clock): Middleware {
  const gates = new Map<string, RateGate>();
  return {
    name: "retries",
    phase: "retry",
    async model(call, next) {
      const { provider } = call.request.model;
      const gate = gates.get(provider) ?? new RateGate(clock);
      gates.set(provider, gate);
      let failures = 0;
      let hasSlept = false;
      let wasSilent = false;
      let served = gate.served;
      let servedAt = clock.now();
      // Time asleep is no outage, and the network needs a moment after it.
      const startOver = (): void => {
        [hasSlept, failures, servedAt] = [true, 0, clock.now()];
      };

      for (let attempt = 1; ; attempt++) {
        await gate.enter(call.signal);
        if (gate.wokeAt > servedAt) startOver();
        try {
          const reply = await next(call);
          gate.served++;
          gate.leave();
          return reply;
        } catch (cause) {
          // A child's parent decides what to do about its silence. The root has no one to, so it gets a second attempt.
          const isFirstSilence: boolean = !call.agent.parent && !wasSilent && codeOf(cause) === "idle";
          wasSilent ||= isFirstSilence;
          const error = isFirstSilence ? new ProviderError("transient", messageOf(cause), { cause }) : cause;
          if (call.signal.aborted || !isPassing(error)) {
            gate.leave();
            throw error;
          }
          if (error.cause === ASLEEP) startOver();
          const isRefusal = error.fault === "rate_limit";
          // While others get through, a refusal only means that it is not yet this call's turn.
          failures = isRefusal && gate.served > served && attempt < 10 * MAX_ATTEMPTS ? 1 : failures + 1;
          if (attempt === 1 || gate.served > served) servedAt = clock.now();
          served = gate.served;
          const delayMs = delayAfter(error, failures, clock);
          const final = reasonToGiveUp(error, failures, served > 0 || hasSlept, clock.now() - servedAt);
          gate.leave(isRefusal && !final ? delayMs : undefined);
          if (final) throw new CoveyError(`${error.message} ${final}`, { code: error.fault, cause: error });

          const { status } = error.details;
          call.host.emit({ type: "retry", agentId: call.agent.id, attempt, delayMs, status, error: error.message });
          const dueAt = clock.now() + delayMs;
          await pause(clock, delayMs, call.signal);
          if (clock.now() - dueAt > MAX_DELAY_MS) startOver();
        }
      }
    },
  };
}

function isPassing(error: unknown): error is ProviderError {
  return (
    ProviderError.is(error) && ["rate_limit", "transient", "unreachable"].includes(error.fault) && !isUsageLimit(error)
  );
}

function delayAfter({ details }: ProviderError, failures: number, clock: Clock): number {
  const jitter = clock.random() * 0.25;
  if (details.retryAfterMs !== undefined) return Math.ceil(details.retryAfterMs + jitter * FIRST_DELAY_MS);
  return Math.ceil(Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1)) * (1 - jitter));
}

function reasonToGiveUp(
  { fault }: ProviderError,
  failures: number,
  hasAnswered: boolean,
  outageMs: number,
): string | undefined {
  const limit = fault === "unreachable" && !hasAnswered ? MAX_FIRST_CONTACT_ATTEMPTS : MAX_ATTEMPTS;
  return failures >= limit || (failures > 2 && outageMs > MAX_OUTAGE_MS)
    ? `(Gave up after ${failures} attempts.)`
    : undefined;
}

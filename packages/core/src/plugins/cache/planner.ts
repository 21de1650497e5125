import { type Clock, type Middleware, type ModelCall, type ModelRequest, modelName } from "@covey/contracts";
import { estimatePrompt, estimateRequest, pause } from "@covey/internal";

const MAX_HOLD_MS = 5000;
/** Providers keep an entry for five minutes from its last use. */
const WARM_FOR_MS = 270_000;
/** Most models cache nothing shorter, so there would be nothing to wait for. */
const MIN_CACHED_TOKENS = 1024;

interface Prefix {
  warmUntil: number;
  /** Resolves when the call that is writing it gets its first bytes, or fails. */
  writing?: Promise<void>;
}

/** Places cache breakpoints, and holds siblings back until one of them has written the prefix that they share. */
export function cachePlanner(clock: Clock): Middleware {
  const prefixes = new WeakMap<object, Map<string, Prefix>>();

  function prefixOf(identity: object, { request }: ModelCall): Prefix {
    const byModel = prefixes.get(identity) ?? new Map<string, Prefix>();
    const model = modelName(request.model);
    const prefix = byModel.get(model) ?? { warmUntil: 0 };
    prefixes.set(identity, byModel.set(model, prefix));
    return prefix;
  }

  return {
    name: "cache planner",
    phase: "context",
    async model(call, next) {
      if (call.purpose !== "turn") return next(call);
      const planned = { ...call, request: { ...call.request, cacheMarks: marksFor(call.request) } };
      const shared = sharedWithSiblings(call);
      if (!shared) return next(planned);

      const prefix = prefixOf(shared, call);
      const deadline = clock.now() + MAX_HOLD_MS;
      while (prefix.writing && clock.now() < deadline)
        await pause(clock, deadline - clock.now(), call.signal, prefix.writing);

      let release: (() => void) | undefined;
      if (!prefix.writing && prefix.warmUntil <= clock.now()) {
        prefix.writing = new Promise((resolve) => {
          release = () => {
            prefix.writing = release = undefined;
            resolve();
          };
        });
      }
      const onActivity: ModelCall["onActivity"] = (kind) => {
        prefix.warmUntil = clock.now() + WARM_FOR_MS;
        release?.();
        call.onActivity(kind);
      };
      return next({ ...planned, onActivity }).finally(() => release?.());
    },
  };
}

/**
 * After the prompt, where fresh siblings part. At the last request's end, which is where a read must find its entry.
 * After the tool results, where forks part. And at the end, where the next turn will look.
 */
function marksFor({ messages }: ModelRequest): NonNullable<ModelRequest["cacheMarks"]> {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const places = lastReply < 0 ? [messages.length - 1] : [lastReply - 1, lastReply + 1, messages.length - 1];
  return ["prompt", ...new Set(places.filter((index) => messages[index]?.role === "user"))];
}

/** On a child's first call, the object that its siblings hold too: the reply that forked them, or else their prompt. */
function sharedWithSiblings({ agent, request }: ModelCall): object | undefined {
  if (!agent.parent || agent.state.runs > 0 || agent.state.turns > 0) return undefined;
  const forkedAt = request.messages.findLast(({ role }) => role === "assistant");
  const size = forkedAt ? estimateRequest(request) : estimatePrompt(request.prompt);
  return size < MIN_CACHED_TOKENS ? undefined : (forkedAt ?? request.prompt);
}

import { CoveyError, type Middleware, type ModelCall, modelName, ProviderError } from "@covey/contracts";
import { estimateMessages, requestSize } from "@covey/internal";
import { shrink } from "./shrink.js";
import { roomIn } from "./usage.js";

const MAX_ROUNDS = 12;
const MIN_OUTPUT_TOKENS = 1024;

/** What a session's compactions share. */
export interface Compactions {
  /** By model, the window that its provider named in a refusal. */
  learnedWindows: Map<string, number>;
  /** The one that the person asked for, while it lasts. It never rejects. */
  asked?: Promise<unknown>;
}

/** Keeps a conversation within its model's window: by estimate before a call, and by the provider's error after one. */
export function compaction(shared: Compactions): Middleware {
  const { learnedWindows } = shared;
  return {
    name: "compaction",
    phase: "context",
    async model(call, next) {
      if (call.purpose !== "turn") return next(call);
      const { agent, info } = call;
      if (shared.asked && !agent.parent) {
        await shared.asked;
        call = withPresentMessages(call);
      }
      const model = modelName(call.request.model);
      let droppedReasoning = false;
      let refusedSize = Number.POSITIVE_INFINITY;
      let guessedRoom = Number.POSITIVE_INFINITY;

      for (let round = 0; ; round++) {
        const window = learnedWindows.get(model) ?? info.contextWindow;
        const room = Math.min(roomIn(window, info), guessedRoom);
        if (requestSize(call) > room && (await shrink(call, room))) call = withPresentMessages(call);
        // Some providers refuse a request whose output limit does not fit beside its input.
        const fits = Math.max(MIN_OUTPUT_TOKENS, Math.floor(0.9 * (window - requestSize(call))));
        try {
          return await next(
            fits < call.request.maxOutputTokens
              ? { ...call, request: { ...call.request, maxOutputTokens: fits } }
              : call,
          );
        } catch (error) {
          if (!ProviderError.is(error)) throw error;
          if (error.fault === "stale_reasoning" && !droppedReasoning) {
            droppedReasoning = true;
            await agent.append({ type: "compacted", allReasoning: true });
            call = withPresentMessages(call);
            continue;
          }
          if (error.fault !== "overflow" && !hasTooManyBytes(call, error)) throw error;
          if (round >= MAX_ROUNDS || requestSize(call) >= refusedSize) throw tooLarge(model, error);
          // One refusal may be a near miss. After two, the limit is well below what was thought.
          const excess = Number.isFinite(refusedSize) ? estimateMessages(call.request.messages) / 2 : 1;
          refusedSize = requestSize(call);
          guessedRoom = refusedSize - excess;
          if (error.details.contextLimit) learnedWindows.set(model, error.details.contextLimit);
        }
      }
    },
  };
}

/** A server may refuse a body, or one string in it, for its bytes, whatever the model's window is. */
function hasTooManyBytes({ request }: ModelCall, { details, message }: ProviderError): boolean {
  const isAboutSize = details.status === 413 || /string too long|string_above_max_length/i.test(message);
  return isAboutSize && request.messages.length > 1;
}

function withPresentMessages(call: ModelCall): ModelCall {
  return { ...call, request: { ...call.request, messages: [...call.agent.messages] } };
}

function tooLarge(model: string, cause: ProviderError): CoveyError {
  const advice = "Give a shorter task, or use a model with a larger context.";
  return new CoveyError(`The conversation does not fit ${model} even when compacted. ${advice} (${cause.message})`, {
    code: "overflow",
    cause,
  });
}

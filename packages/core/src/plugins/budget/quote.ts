import type { CallQuote } from "@covey/contracts";
import { CoveyError, type ModelCall, modelName, NO_USAGE } from "@covey/contracts";
import { requestSize } from "@covey/internal";
import { mostInputTokens } from "./most-tokens.js";

export function quoteFor(call: ModelCall): CallQuote {
  const { info, request } = call;
  // A request that is larger than the window is refused, and costs nothing.
  const tokens = Math.min(mostInputTokens(call), Math.max(info.contextWindow, requestSize(call)));
  const fresh = info.cost({ ...NO_USAGE, input: tokens });
  const written = info.cost({ ...NO_USAGE, cacheWrite: tokens });
  const whole = info.cost({ ...NO_USAGE, input: tokens, output: request.maxOutputTokens });
  if (fresh === null || written === null || whole === null) {
    const name = modelName(request.model);
    const example = JSON.stringify({ prices: { [name]: { input: 3, output: 15 } } });
    const advice = `Give its dollars per million tokens in settings, as in ${example}`;
    throw new CoveyError(`A budget cannot be kept, since the price of ${name} is unknown. ${advice}`, {
      code: "unpriced",
    });
  }
  return { inputUsd: Math.max(fresh, written), perOutputTokenUsd: (whole - fresh) / request.maxOutputTokens };
}

export function mostFor({ inputUsd, perOutputTokenUsd }: CallQuote, outputTokens: number): number {
  return inputUsd + outputTokens * perOutputTokenUsd;
}

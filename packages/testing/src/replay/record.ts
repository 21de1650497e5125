import { type ModelReply, type ModelRequest, type Provider, ProviderError, type StreamOptions } from "@covey/contracts";
import { priceOf } from "../model/price.js";
import { promptTextOf, type RecordedCall, type Recording, situationOf } from "./recording.js";

/** Wraps a provider. `recording` fills as calls go through; save it with `JSON.stringify`. */
export function recordModel(provider: Provider): Provider & { readonly recording: Recording } {
  const { name, defaultModel } = provider;
  const recording: Recording = { version: 1, provider: { name, defaultModel }, models: {}, prompts: [], calls: [] };
  let moment = 0;

  async function stream(request: ModelRequest, options: StreamOptions): Promise<ModelReply> {
    const { prompts, calls } = recording;
    const prompt = promptTextOf(request);
    if (!prompts.includes(prompt)) prompts.push(prompt);
    const call: RecordedCall = { ...situationOf(request), prompt: prompts.indexOf(prompt), began: ++moment };
    calls.push(call);
    try {
      const reply = await provider.stream(request, options);
      Object.assign(call, { reply: structuredClone(reply), ended: ++moment });
      return reply;
    } catch (error) {
      if (ProviderError.is(error) && !options.signal.aborted) {
        const { cause: _, ...details } = error.details;
        Object.assign(call, { error: { fault: error.fault, message: error.message, details }, ended: ++moment });
      }
      throw error;
    }
  }

  return {
    name,
    defaultModel,
    recording,
    owns: (id) => provider.owns?.(id) ?? false,
    unavailable: () => provider.unavailable?.(),
    async describe(id) {
      const info = await provider.describe(id);
      const { contextWindow, maxOutputTokens } = info;
      recording.models[id] = { contextWindow, maxOutputTokens, price: priceOf(info) };
      return info;
    },
    stream,
  };
}

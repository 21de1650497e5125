import {
  type Clock,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  modelName,
  type Price,
  type Provider,
  ProviderError,
  type ProviderFault,
  type ReplyPart,
  type StreamOptions,
} from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import { elapse, type Timers } from "../ports/elapse.js";
import { type Answer, Player, type PlayOptions, type RequestLog } from "../script/player.js";
import { BOUND_ELSEWHERE, bindingFaults } from "../script/reasoning.js";
import type { Reply, Script, ScriptedRequest } from "../script/script.js";
import { parseArguments } from "../server/wire.js";
import { costOf } from "./price.js";
import { cacheBlocksOf, contractFaults, conversationOf } from "./read-request.js";

const DEFAULT_PRICE: Price = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };

interface CallDetails {
  /** The request as the runtime made it. */
  raw: ModelRequest;
  apiKey: string | undefined;
}

export type ModelCallRequest = ScriptedRequest & CallDetails;

export interface ScriptedModelOptions extends PlayOptions {
  /** The provider's name; `scripted` if absent. It serves any model id, and its default is `model`. */
  name?: string;
  /** What `delayMs` is measured on; real time if absent. */
  clock?: Pick<Clock, "after">;
  /** The window that it claims to have. `contextLimit` is the one that it enforces. */
  contextWindow?: number;
  /** Null for a model whose price is unknown. */
  price?: Price | null;
}

export interface ScriptedModel extends Provider, RequestLog<ModelCallRequest> {}

/** A provider that follows a script, records what it is asked, and refuses what real providers refuse. */
export function scriptedModel(script: Script<ModelCallRequest>, options: ScriptedModelOptions = {}): ScriptedModel {
  const { name = "scripted", clock, contextWindow = 200_000, price = DEFAULT_PRICE } = options;
  const player = new Player<CallDetails>(script, options);
  const info: ModelInfo = { contextWindow, maxOutputTokens: 8192, cost: (usage) => price && costOf(usage, price) };
  return Object.assign(player, {
    name,
    defaultModel: "model",
    describe: () => info,
    stream(request: ModelRequest, streamOptions: StreamOptions) {
      const leave = player.enter();
      return answer(player, request, streamOptions, clock).finally(leave);
    },
  });
}

async function answer(
  player: Player<CallDetails>,
  request: ModelRequest,
  { signal, apiKey, onActivity, onDelta }: StreamOptions,
  timers: Timers | undefined,
): Promise<ModelReply> {
  signal.throwIfAborted();
  const { reply: replyTo, begin } = admit(player, { raw: request, apiKey });
  const reply = await unlessAborted(replyTo(), signal);
  if (reply.hang || reply.delayMs) await elapse(reply.hang ? Infinity : (reply.delayMs ?? 0), signal, timers);
  if (reply.status) throw httpFailure(reply, reply.status);

  const made = begin(reply);
  onActivity();
  if (made.thinking?.text) onDelta({ kind: "reasoning", text: made.thinking.text });
  if (made.text) onDelta({ kind: "text", text: reply.cut ? made.text.slice(0, made.text.length / 2) : made.text });
  if (reply.cut === "stall") await elapse(Infinity, signal);
  if (reply.cut) {
    const fault = reply.cut === "overloaded" ? "rate_limit" : "transient";
    throw new ProviderError(fault, "The scripted reply broke off.", { usage: { ...made.usage, output: 1 } });
  }
  for (const call of made.calls) onDelta({ kind: "call", text: call.json });
  return { parts: partsOf(made, modelName(request.model)), stop: made.stop ?? "end", usage: { ...made.usage } };
}

function admit(
  player: Player<CallDetails>,
  extra: CallDetails,
): { reply(): Promise<Reply>; begin(reply: Reply): Answer } {
  const conversation = conversationOf(extra.raw);
  const faults = [...contractFaults(extra.raw), ...bindingFaults(conversation)];
  const admission = player.admit(conversation, { faults, cacheBlocks: cacheBlocksOf(extra.raw), extra });
  if (admission.kind === "illegal") {
    const fault = admission.reason === BOUND_ELSEWHERE ? "stale_reasoning" : "rejected";
    throw new ProviderError(fault, `The scripted model refused the request: ${admission.reason}.`, { status: 400 });
  }
  if (admission.kind === "overflow") {
    const message = `prompt is too long: ${admission.tokens} tokens > ${admission.limit} maximum`;
    throw new ProviderError("overflow", message, { status: 400, contextLimit: admission.limit });
  }
  return admission;
}

function httpFailure({ message = "scripted failure", code = "", headers = {} }: Reply, status: number): ProviderError {
  const asked = Number(headers["retry-after-ms"] ?? Number(headers["retry-after"]) * 1000);
  const retryAfterMs = Number.isNaN(asked) ? undefined : asked;
  return new ProviderError(faultOf(status, code), message, { status, retryAfterMs });
}

function faultOf(status: number, code: string): ProviderFault {
  if (status === 402 || /insufficient_quota|spend_limit_reached$/.test(code)) return "quota";
  if (status === 401 || status === 403) return "auth";
  if (status === 429 || status === 529) return "rate_limit";
  return status >= 500 || status === 408 || status === 409 ? "transient" : "rejected";
}

function partsOf({ thinking, text, calls }: Answer, model: string): ReplyPart[] {
  const parts: ReplyPart[] = [];
  if (thinking) parts.push({ type: "reasoning", model, text: thinking.text, data: thinking.signature });
  if (text) parts.push({ type: "text", text });
  for (const { id, name, json } of calls) {
    const input = parseArguments(json);
    const isObject = typeof input === "object" && input !== null && !Array.isArray(input);
    parts.push({
      type: "call",
      id: `call_${id}`,
      name,
      ...(isObject ? { input: { ...input } } : { input: {}, malformed: json }),
    });
  }
  return parts;
}

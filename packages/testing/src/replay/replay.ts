import {
  CoveyError,
  type ModelReply,
  type ModelRequest,
  type Provider,
  ProviderError,
  type StreamOptions,
  textOf,
} from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import { costOf } from "../model/price.js";
import { maskNames, Names } from "./names.js";
import { checkRecording, promptTextOf, type RecordedCall, type Recording, situationOf } from "./recording.js";
import { RunningOrder } from "./running-order.js";

const DATES_AND_DURATIONS = /\d{4}-\d\d-\d\d|duration_ms: \d+/g;

export interface ReplayOptions {
  /** Masks whatever else differs between runs, such as a temporary folder's name, in both texts before they are compared. */
  normalize?(text: string): string;
  /** How long replies wait for a call that came earlier in the recording, before the order is given up; 5000 if absent. */
  patienceMs?: number;
}

export interface ReplayedModel extends Provider {
  /** Throws if a request differed from the recording, or a recorded reply was never asked for. */
  assertComplete(): void;
}

/** A provider that answers from a recording. It knows a request by its conversation, so children may call in any order. */
export function replayModel(recording: Recording, options: ReplayOptions = {}): ReplayedModel {
  checkRecording(recording);
  const mask = (text: string): string => maskNames(options.normalize?.(text) ?? text).replace(DATES_AND_DURATIONS, "…");
  const names = new Names();
  const unused = new Set(recording.calls);
  const order = new RunningOrder(recording.calls, options.patienceMs ?? 5000);
  const divergences: CoveyError[] = [];

  function diverge(detail: string): never {
    const error = new CoveyError(`The run has left its recording: ${detail}\nIf that is intended, record it again.`, {
      code: "replay",
    });
    divergences.push(error);
    order.abandon();
    throw error;
  }

  function find(request: ModelRequest): RecordedCall {
    const { model, history, told } = situationOf(request);
    const sent = mask(`${told}\n${promptTextOf(request)}`);
    const candidates = [...unused]
      .filter((call) => call.model === model && call.history === history)
      .map((call) => ({ call, text: mask(`${call.told}\n${recording.prompts[call.prompt]}`) }));
    const match = candidates.find(({ text }) => text === sent);
    if (match) {
      names.learn(match.call.told, told);
      return match.call;
    }
    const [nearest] = candidates.map(({ text }) => text).sort((a, b) => sharedLength(b, sent) - sharedLength(a, sent));
    if (nearest === undefined) diverge(`it holds no reply of ${model} at this point, to ${excerpt(told, 0)}.`);
    const at = sharedLength(nearest, sent);
    diverge(`a request differs.\n  recorded: ${excerpt(nearest, at)}\n  now:      ${excerpt(sent, at)}`);
  }

  async function stream(request: ModelRequest, { signal, onActivity, onDelta }: StreamOptions): Promise<ModelReply> {
    const call = find(request);
    unused.delete(call);
    await unlessAborted(order.turnOf(call), signal);
    const { error } = call;
    const reply = call.reply && names.translate(call.reply);
    if (!reply) throw new ProviderError(error?.fault ?? "rejected", error?.message ?? "", error?.details);
    onActivity();
    if (textOf(reply.parts)) onDelta({ kind: "text", text: textOf(reply.parts) });
    return reply;
  }

  return {
    ...recording.provider,
    owns: (id) => Object.hasOwn(recording.models, id),
    describe(id) {
      const { price, ...limits } = recording.models[id] ?? diverge(`it does not use the model ${id}.`);
      return { ...limits, cost: (usage) => price && costOf(usage, price) };
    },
    stream,
    assertComplete() {
      if (divergences[0]) throw divergences[0];
      const missed = [...unused].find((call) => call.reply);
      if (missed) diverge(`it never asked for the reply to ${excerpt(missed.told, 0)}.`);
    },
  };
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function excerpt(text: string, around: number): string {
  return JSON.stringify(text.slice(Math.max(0, around - 40), around + 80));
}

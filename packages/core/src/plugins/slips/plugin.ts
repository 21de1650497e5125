import { randomUUID } from "node:crypto";
import {
  type Agent,
  defineNote,
  definePlugin,
  type Host,
  type Middleware,
  type ModelCall,
  type ModelReply,
  type Plugin,
  type ReplyPart,
  textOf,
} from "@covey/contracts";
import { z } from "zod";
import { judgeText, judgeThought, type Verdict, wordsBefore } from "./judge.js";
import { Offer } from "./mend.js";
import { CALL_IN_TEXT, NO_ANSWER, unknownTool } from "./prompts.js";
import { splitThinking } from "./thinking.js";

const MAX_CORRECTIONS = 3;

/** The slips in a row with which a run stands now, and what to say about the last. */
const SLIPS = defineNote("slips", z.object({ run: z.number(), count: z.number(), correction: z.string() }).nullable(), {
  mirror: true,
});

/** Mends what small models get wrong in a reply, before it is stored and so before hooks and the gate see it. */
export function slipsPlugin(): Plugin {
  return definePlugin({ name: "covey:slips", required: true, notes: [SLIPS], middleware: [slips] });
}

const slips: Middleware = {
  name: "slips",
  phase: "result",
  async model(call, next) {
    const given = await next(call);
    const reply = withThinkingApart(given);
    if (call.purpose !== "turn") return reply;
    const { agent, host } = call;
    const offer = offerOf(agent, host);
    const verdict = judge(reply, call, offer);
    const parts = verdict.is === "calls" ? withCalls(reply.parts, verdict.calls) : reply.parts;

    const count = slipsOf(agent)?.count ?? 0;
    const isSlip = verdict.is === "slip" || (verdict.is === "doubt" && count === 0);
    const isOnlyThought = reply !== given && reply.stop === "end" && !parts.some(isSaid);
    if (isSlip || isOnlyThought) {
      const correction = isSlip ? correctionFor(verdict.unknownTool, offer) : NO_ANSWER;
      SLIPS.set(agent, { run: agent.state.runs, count: count + 1, correction });
    } else if (count > 0) SLIPS.set(agent, null);
    return { ...reply, parts: parts.map((part) => (part.type === "call" ? offer.mend(part) : part)) };
  },

  async run(run, next) {
    const { agent, host } = run;
    if (agent.state.spec.driver) return next(run);
    for (;;) {
      const outcome = await next(run);
      const slipped = slipsOf(agent);
      if (!slipped) return outcome;
      if (outcome.status === "completed" && slipped.count <= MAX_CORRECTIONS) {
        const content = [{ type: "text" as const, text: slipped.correction }];
        await agent.post({ id: `slip:${agent.state.seq}`, kind: "reminder", content });
        continue;
      }
      const text = wordsBefore(outcome.text, offerOf(agent, host));
      if (outcome.status !== "completed") return { ...outcome, text };
      const message = `It gave neither an answer nor a tool call that could be run, after ${MAX_CORRECTIONS} corrections. Check that the model and its server support tool calls.`;
      return { ...outcome, text, status: "partial", cause: { code: "bad_tool_calls", message } };
    }
  },
};

function judge({ parts, stop }: ModelReply, { agent, request }: ModelCall, offer: Offer): Verdict {
  if (stop !== "end" || offer.specs.length === 0 || parts.some(({ type }) => type === "call")) return { is: "answer" };
  const { lastReply } = agent.state;
  const begun = lastReply?.stop === "length" ? lastReply.text : "";
  const text = begun + textOf(parts);
  const thought = (): string => parts.flatMap((part) => (part.type === "reasoning" ? part.text : [])).join("\n");
  const verdict = text.trim() ? judgeText(text, offer) : judgeThought(thought(), offer);
  // A call that the output limit cut in two may not have been taken up where it broke off.
  return verdict.is === "calls" && (begun || request.toolChoice === "none") ? { is: "slip" } : verdict;
}

function withThinkingApart(reply: ModelReply): ModelReply {
  const at = reply.parts.findIndex(({ type }) => type === "text");
  const part = reply.parts[at];
  const split = part?.type === "text" && splitThinking(part.text);
  if (!split) return reply;
  const apart: ReplyPart[] = [
    // It is of no model, so it is shown and never sent back.
    { type: "reasoning", model: "", text: split.thought, data: null },
    { type: "text", text: split.text },
  ];
  return { ...reply, parts: reply.parts.toSpliced(at, 1, ...apart.filter((each) => "text" in each && each.text)) };
}

function withCalls(parts: readonly ReplyPart[], calls: Extract<Verdict, { is: "calls" }>["calls"]): ReplyPart[] {
  const made = calls.map((call) => ({
    type: "call" as const,
    id: `call_${randomUUID().replaceAll("-", "")}`,
    ...call,
  }));
  return [...parts.filter(({ type }) => type !== "text"), ...made];
}

function isSaid(part: ReplyPart): boolean {
  return part.type === "call" || (part.type === "text" && part.text.trim() !== "");
}

function correctionFor(unknown: string | undefined, { specs }: Offer): string {
  const names = specs.map(({ name }) => name);
  return unknown ? unknownTool(unknown, names) : CALL_IN_TEXT;
}

function offerOf({ state }: Agent, host: Host): Offer {
  return new Offer(state.spec.prompt.tools, host.tools());
}

function slipsOf(agent: Agent): ReturnType<typeof SLIPS.get> {
  const slipped = SLIPS.get(agent);
  return slipped?.run === agent.state.runs ? slipped : undefined;
}

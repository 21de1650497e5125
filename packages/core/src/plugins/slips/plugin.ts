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
import { answerIn } from "@covey/internal";
import { z } from "zod";
import { judgeReply, type Verdict, wordsBefore } from "./judge.js";
import { Offer } from "./mend.js";
import { CALL_IN_TEXT } from "./prompts.js";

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
    const reply = await next(call);
    if (call.purpose !== "turn") return { ...reply, parts: reply.parts.map(withoutThinking) };
    const { agent, host } = call;
    const offer = offerOf(agent, host, call.request.prompt);
    const verdict = judge(reply, call, offer);
    const parts = verdict.is === "calls" ? withCalls(reply.parts, verdict.calls) : reply.parts;

    const count = slipsOf(agent)?.count ?? 0;
    if (verdict.is === "slip" || (verdict.is === "doubt" && count === 0)) {
      SLIPS.set(agent, { run: agent.state.runs, count: count + 1, correction: verdict.correction });
      return { ...reply, sentBack: true };
    }
    if (count > 0) SLIPS.set(agent, null);
    return { ...reply, parts: parts.map((part) => (part.type === "call" ? offer.mend(part) : part)) };
  },

  async run(run, next) {
    const { agent, host } = run;
    if (agent.state.spec.driver) return next(run);
    for (;;) {
      const given = await next(run);
      if ("value" in given) return given;
      const outcome = { ...given, text: answerIn(given.text) };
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
  if (stop !== "end" || parts.some(({ type }) => type === "call")) return { is: "answer" };
  const { lastReply } = agent.state;
  const begun = lastReply?.stop === "length" ? lastReply.text : "";
  const reasoning = parts.flatMap((part) => (part.type === "reasoning" ? part.text : [])).join("\n");
  const verdict = judgeReply(begun + textOf(parts), reasoning, offer);
  // A call that the output limit cut in two may not have been taken up where it broke off.
  const mayRun = !begun && request.toolChoice !== "none";
  return verdict.is === "calls" && !mayRun ? { is: "slip", correction: CALL_IN_TEXT } : verdict;
}

function withoutThinking(part: ReplyPart): ReplyPart {
  return part.type === "text" ? { type: "text", text: answerIn(part.text) } : part;
}

/** Thinking that came before the calls stays in the text, since some models need it back. */
function withCalls(parts: readonly ReplyPart[], calls: Extract<Verdict, { is: "calls" }>["calls"]): ReplyPart[] {
  const whole = textOf(parts);
  const written = answerIn(whole);
  const text = written.trim() ? whole.slice(0, whole.lastIndexOf(written)).trim() : "";
  return [
    ...parts.filter(({ type }) => type !== "text"),
    ...(text ? [{ type: "text" as const, text }] : []),
    ...calls.map((call) => ({ type: "call" as const, id: `call_${randomUUID().replaceAll("-", "")}`, ...call })),
  ];
}

/** `sent` may hold tools that middleware shows in place of the agent's own. */
function offerOf({ state: { spec } }: Agent, host: Host, sent = spec.prompt): Offer {
  const own = spec.prompt.tools;
  const added = sent === spec.prompt ? [] : sent.tools.filter(({ name }) => !own.some((tool) => tool.name === name));
  return new Offer(added.length > 0 ? [...own, ...added] : own, host.tools());
}

function slipsOf(agent: Agent): ReturnType<typeof SLIPS.get> {
  const slipped = SLIPS.get(agent);
  return slipped?.run === agent.state.runs ? slipped : undefined;
}

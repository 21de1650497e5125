import {
  type Agent,
  CoveyError,
  defineNote,
  definePlugin,
  type Message,
  type Middleware,
  type Plugin,
  type ResultPart,
  type ToolCall,
  textOf,
} from "@covey/contracts";
import { digest } from "@covey/internal";
import { z } from "zod";
import { repeatReminder } from "./prompts.js";

const REMIND_AT = 5;
const DEFAULT_LIMIT = 25;
const CODE = "max_repeats";

/** Replies in a row with the same calls and results. `callId` marks the last one counted. */
const streakSchema = z.object({
  run: z.number(),
  callId: z.string(),
  print: z.string(),
  tools: z.string(),
  count: z.number(),
});
type Streak = z.infer<typeof streakSchema>;
const STREAK = defineNote("repeats", streakSchema.nullable(), { mirror: true });

/** Reminds, and then ends, an agent that keeps making the same call with the same result. */
export function repeatsPlugin(): Plugin {
  // Only a streak that has repeated is logged, so ordinary work adds no entries.
  const latest = new WeakMap<Agent, Streak | undefined>();

  const middleware: Middleware = {
    name: "repeats",
    phase: "result",
    async model(call, next) {
      const { agent, host, request } = call;
      const limit = host.configuration.settings.maxRepeats ?? DEFAULT_LIMIT;
      if (call.purpose !== "turn" || limit === false) return next(call);
      const streak = advance(agent, latest.has(agent) ? latest.get(agent) : recovered(agent));
      latest.set(agent, streak);
      if (!streak || streak.count < 2) {
        if (STREAK.get(agent)) STREAK.set(agent, null);
        return next(call);
      }
      STREAK.set(agent, streak);

      const { tools, count, callId } = streak;
      if (count >= limit) {
        const message = `It made the same call (${tools}) ${count} times in a row, with the same result (maxRepeats is ${limit}).`;
        throw new CoveyError(message, { code: CODE });
      }
      if (count !== REMIND_AT) return next(call);
      const id = `repeats:${callId}`;
      agent.post({ id, kind: "reminder", content: [{ type: "text", text: repeatReminder(tools, count) }] });
      if (agent.state.inbox.has(id)) await agent.append({ type: "delivered", only: [id] });
      return next({ ...call, request: { ...request, messages: [...agent.messages] } });
    },
    async run(run, next) {
      const outcome = await next(run);
      return outcome.cause?.code === CODE ? { ...outcome, status: "partial" } : outcome;
    },
  };
  return definePlugin({ name: "covey:repeats", required: true, notes: [STREAK], middleware: [middleware] });
}

/** What an earlier process knew: its note, or else the reply before the last. */
function recovered(agent: Agent): Streak | undefined {
  const { messages, state } = agent;
  if (!state.lastReply) return undefined;
  return STREAK.get(agent) ?? streakAt(agent, messages.findLastIndex(isReply) - 2);
}

/** Counts the last reply, once. Only the end of the conversation is looked at. */
function advance(agent: Agent, known: Streak | undefined): Streak | undefined {
  const { messages, state } = agent;
  const at = messages.findLastIndex(isReply);
  const isPrompted = messages.slice(at + 1).some((message) => message.role === "user" && message.isTask);
  if (isPrompted || !state.lastReply) return undefined;
  const earlier = known?.run === state.runs ? known : undefined;
  const last = streakAt(agent, at);
  if (!last || last.callId === earlier?.callId) return earlier;
  return last.print === earlier?.print ? { ...last, count: earlier.count + 1 } : last;
}

/** The reply at an index as a streak of its own; undefined if it made no call, or only waited. */
function streakAt({ messages, state }: Agent, at: number): Streak | undefined {
  const calls = messages[at]?.parts.filter((part) => part.type === "call") ?? [];
  const results = messages[at + 1]?.parts.filter((part) => part.type === "result") ?? [];
  const [first] = calls;
  if (!first || calls.some((call, index) => hasWaited(call, results[index]))) return undefined;
  const prints = new Set(
    calls.map(({ name, input, malformed }, index) => {
      const fields = Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1));
      return digest(name, fields, malformed, results[index]?.content);
    }),
  );
  return {
    run: state.runs,
    callId: first.id,
    print: digest([...prints].sort()),
    tools: [...new Set(calls.map(({ name }) => name.slice(0, 64)))].slice(0, 5).join(", "),
    count: 1,
  };
}

function hasWaited({ name, input }: ToolCall, result: ResultPart | undefined): boolean {
  if (name !== "TaskOutput" || input.block === false || input.timeout === 0) return false;
  return textOf(result?.content ?? []).startsWith("status: running");
}

function isReply({ role }: Message): boolean {
  return role === "assistant";
}

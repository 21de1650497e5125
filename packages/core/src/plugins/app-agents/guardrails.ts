import {
  type Agent,
  type AgentDefinition,
  type AgentSpec,
  type Block,
  CoveyError,
  codeOf,
  type Guardrail,
  type GuardrailSubject,
  type Host,
  type Middleware,
  type ModelCall,
  type ModelReply,
  messageOf,
  textOf,
  type WithContext,
} from "@covey/contracts";
import { answerIn, GUARDRAIL, SUBMIT_RESULT, unlessAborted } from "@covey/internal";
import { askUnstored } from "./ask.js";
import type { Definitions } from "./definitions.js";
import { withheld } from "./prompts.js";
import { submittedValue } from "./typed-values.js";

type Subject = Pick<GuardrailSubject, "content" | "value" | "signal"> & WithContext;

/** Their input is the model's words to the user. */
const TO_THE_USER = ["AskUserQuestion", "ExitPlanMode"];

/** A handoff does not lift the guardrails of the agent that began the conversation. */
function of(
  all: Definitions,
  kind: "input" | "output",
  { type, extras }: Pick<AgentSpec, "type" | "extras">,
): Guardrail[] {
  const names = [...new Set([extras.firstType, type])];
  return [...new Set(names.flatMap((name) => all.get(String(name))?.guardrails?.[kind] ?? []))];
}

export function checkInput(all: Definitions, agent: Agent, subject: Subject, host: Host): Promise<void> {
  return check(of(all, "input", agent.state.spec), subject, agent, host);
}

/** The outermost middleware: what it blocks reaches no log and no listener, and a prompt no other plugin. */
export function guardrails(all: Definitions): Middleware {
  return {
    name: "guardrails",
    async prompt(submission, next) {
      await checkInput(all, submission.host.root, submission, submission.host);
      return next(submission);
    },
    async prepare({ request, spec, context }, host) {
      // A child that is handed a conversation has no task of its own.
      if (!request?.prompt) return;
      const { prompt, attachments = [], history = [], signal = new AbortController().signal } = request;
      // An app that keeps no state gets the history from its user too.
      const texts = [...history.map(({ text }) => text).filter((text) => text.trim()), prompt];
      const content = [...texts.map((text): Block => ({ type: "text", text })), ...attachments];
      await check(of(all, "input", spec), { content, context, signal }, request.parent, host);
    },
    async model(call, next) {
      if (call.purpose !== "turn") return next(call);
      const { agent, host } = call;
      const own = of(all, "output", agent.state.spec);
      const pass = async (checks: Guardrail[], subjects: Subject[]): Promise<void> => {
        for (const subject of subjects)
          await check(checks, subject, agent, host).catch((error) => tellModel(agent, error));
      };
      const reply = await next(own.length > 0 ? { ...call, onDelta() {} } : call);
      // A question reaches the user from any depth.
      await pass([...new Set([...own, ...of(all, "output", host.root.state.spec)])], questionsIn(reply, call));
      if (own.length === 0) return reply;
      await pass(own, await subjectsIn(reply, call, all.get(agent.state.spec.type)));
      const text = answerIn(textOf(reply.parts));
      if (text && !reply.sentBack) call.onDelta({ kind: "text", text });
      return reply;
    },
  };
}

/** Left with an unanswered prompt, a model would give the same reply at each later turn, and be blocked each time. */
async function tellModel(agent: Agent, error: unknown): Promise<never> {
  const content: Block[] = [{ type: "text", text: withheld(messageOf(error)) }];
  if (codeOf(error) === GUARDRAIL)
    await agent.post({ id: `withheld:${agent.state.seq}`, kind: "reminder", quiet: true, content });
  throw error;
}

function questionsIn({ parts }: ModelReply, { context, signal }: ModelCall): Subject[] {
  const asked = parts.flatMap((part) => (part.type === "call" && TO_THE_USER.includes(part.name) ? part : []));
  return asked.map(({ input }) => ({ content: [{ type: "text", text: JSON.stringify(input) }], context, signal }));
}

/** The reply's text, also beside a call, and each typed result in it. */
async function subjectsIn(
  { parts }: ModelReply,
  { agent, context, signal }: ModelCall,
  definition: AgentDefinition | undefined,
): Promise<Subject[]> {
  const subject = (text: string): Subject => ({ content: [{ type: "text", text }], context, signal });
  const { lastReply } = agent.state;
  // What an output limit has cut in two is one text.
  const begun = lastReply?.stop === "length" ? lastReply.text : "";
  const subjects = textOf(parts).trim() ? [subject(begun + textOf(parts))] : [];
  for (const part of parts) {
    if (part.type !== "call" || part.name !== SUBMIT_RESULT) continue;
    const parsed = await definition?.outputSchema?.safeParseAsync(submittedValue(agent, part.input));
    subjects.push({ ...subject(JSON.stringify(part.input)), value: parsed?.data });
  }
  return subjects;
}

/** They run in turn, so that a cheap one which blocks spares a costly one. */
async function check(checks: readonly Guardrail[], given: Subject, payer: Agent, host: Host): Promise<void> {
  const { content, value, context = {}, signal } = given;
  for (const guardrail of checks) {
    const ask: GuardrailSubject["ask"] = (checker) => askUnstored(checker, { content, context, signal }, payer, host);
    const run = async (): Promise<unknown> =>
      guardrail({ text: textOf(content), content, value, context, signal, ask });
    const verdict = await unlessAborted(run(), signal).catch((cause: unknown) => {
      throw signal.aborted ? cause : failed(messageOf(cause), cause);
    });
    if (typeof verdict === "string")
      throw new CoveyError(verdict || "A guardrail has blocked it.", { code: GUARDRAIL });
    if (verdict) throw failed("it must give its reason to block as a string, or nothing.");
  }
}

function failed(fault: string, cause?: unknown): CoveyError {
  return new CoveyError(`A guardrail failed, so nothing was let through: ${fault}`, { code: "guardrail_error", cause });
}

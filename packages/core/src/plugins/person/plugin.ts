import {
  type ApprovalAnswer,
  type ApprovalSubject,
  CoveyError,
  defineNote,
  definePlugin,
  defineTool,
  type Middleware,
  PERMISSION_MODES,
  type Plugin,
  type ToolContext,
  toolInputs,
} from "@covey/contracts";
import { z } from "zod";
import * as words from "./prompts.js";
import { howToPlan, planSection } from "./restate.js";

const MODE_BEFORE = defineNote("plan.modeBefore", z.enum(PERMISSION_MODES).nullable());
/** Whether the root's model believes that it is in plan mode. */
const TOLD = defineNote("plan.told", z.boolean());

/** The tools with which an agent turns to the person: questions from any depth, and plan mode for the root. */
export function personPlugin(): Plugin {
  const askUserQuestion = defineTool({
    name: "AskUserQuestion",
    description: words.ASK_DESCRIPTION,
    input: toolInputs.AskUserQuestion,
    effect: "read",
    async run(input, context) {
      const { answers = {} } = await ask({ kind: "questions", ...input }, "AskUserQuestion", input, context);
      const lines = input.questions.map(({ question }) => `${question}\n-> ${answers[question] ?? "(no answer)"}`);
      return `The user answered:\n${lines.join("\n")}`;
    },
  });

  // These count as reads, so that the writes after them in a reply wait for the mode to change.
  const enterPlanMode = defineTool({
    name: "EnterPlanMode",
    description: words.ENTER_PLAN_DESCRIPTION,
    input: z.object({}),
    effect: "read",
    scope: "root",
    async run(_input, { agent, host }) {
      const { mode = "default" } = agent.state.spec;
      if (mode !== "plan") MODE_BEFORE.set(agent, mode);
      TOLD.set(agent, true);
      await agent.append({ type: "changed", spec: { mode: "plan" } });
      return howToPlan(agent, host);
    },
  });

  const exitPlanMode = defineTool({
    name: "ExitPlanMode",
    description: words.EXIT_PLAN_DESCRIPTION,
    input: z.object({ plan: z.string().min(1).describe("The plan, in Markdown") }),
    effect: "read",
    scope: "root",
    async run(input, context) {
      const { agent } = context;
      if (agent.state.spec.mode !== "plan") return "Plan mode is not on. Go ahead.";
      const answer = await ask({ kind: "plan", ...input }, "ExitPlanMode", input, context);
      const before = MODE_BEFORE.get(agent);
      TOLD.set(agent, false);
      MODE_BEFORE.set(agent, null);
      await agent.append({ type: "changed", spec: { mode: answer.mode ?? before ?? "default" } });
      return "The user approved the plan, and plan mode is off. Carry it out.";
    },
  });

  return definePlugin({
    name: "covey:person",
    required: true,
    notes: [MODE_BEFORE, TOLD],
    tools: [askUserQuestion, enterPlanMode, exitPlanMode],
    sections: [planSection],
    middleware: [planReminder],
  });
}

/** The mode is not in the system prompt, which must not change. A prompt says so when the person has switched it. */
const planReminder: Middleware = {
  name: "plan reminder",
  phase: "policy",
  async prompt(submission, next) {
    const content = await next(submission);
    const { root } = submission.host;
    const isPlanning = root.state.spec.mode === "plan";
    // The person has left plan mode by hand, so a later plan must not bring back the mode from before this one.
    if (!isPlanning && MODE_BEFORE.get(root)) MODE_BEFORE.set(root, null);
    if (isPlanning === (TOLD.get(root) === true)) return content;
    TOLD.set(root, isPlanning);
    return [
      ...content,
      {
        type: "text",
        text: `<system-reminder>${isPlanning ? howToPlan(root, submission.host) : words.PLAN_MODE_OFF}</system-reminder>`,
      },
    ];
  },
};

async function ask(
  subject: ApprovalSubject,
  tool: string,
  input: unknown,
  context: ToolContext,
): Promise<Extract<ApprovalAnswer, { decision: "allow" }>> {
  const { host, agent, callId, signal, wait } = context;
  const isPlan = subject.kind === "plan";
  if (!host.canAsk) {
    const reason = isPlan ? words.NOBODY_FOR_PLAN : words.NOBODY_FOR_QUESTIONS;
    host.emit({ type: "denied", agentId: agent.id, callId, tool, input, reason });
    throw new CoveyError(reason);
  }
  const answer = await wait(host.askPerson(agent, callId, subject, signal));
  if (answer.decision === "allow") return answer;
  const refusal = isPlan
    ? "The user did not approve the plan, and plan mode is still on."
    : "The user chose not to answer.";
  throw new CoveyError(answer.message ? `${refusal} They said: ${answer.message}` : refusal);
}

import { type AgentState, definePlugin, type Middleware, type Outcome, type Plugin } from "@covey/contracts";
import { answerIn, isClosing, oneLine, outcomeOfError } from "@covey/internal";

/** Calls that close off work rather than do any, so that the text beside them may be the report. */
const CLOSING_TOOLS = new Set(["TodoWrite", "TaskStop", "RespondToCoordinator"]);
/** The words of a reply that takes its report to have been read already. */
const POINTS_BACK =
  /\babove\b(?! ?[\d$])|\b(?:prior|previous|earlier|last) (?:message|reply|response)\b|\balready (?:sent|delivered|provided|reported)\b/i;
const MIN_REPORT_CHARS = 400;
const MAX_QUOTE_CHARS = 600;
const ENDED_EMPTY =
  "Its final reply was empty. What follows is the last that it said before, and may not be its answer.";

/** An agent's report is not replaced by whatever it happens to say last. */
export function answersPlugin(): Plugin {
  return definePlugin({ name: "covey:answers", required: true, runsOnWorkers: false, middleware: [answers] });
}

const answers: Middleware = {
  name: "answers",
  // Outside all that can make an agent go on after an answer.
  phase: "observe",
  async run(run, next) {
    const { parent, state } = run.agent;
    const outcome = await next(run).catch((error) => {
      // What fails after a child has answered must not take its answers with it.
      if (!parent || isClosing(run.signal) || answersIn(state.replies).length === 0) throw error;
      return outcomeOfError(state, error);
    });
    const replies = state.replies.map((reply) => ({ ...reply, text: answerIn(reply.text) }));
    const all = answersIn(replies);
    // The person has seen the root's earlier answers, so it needs one only when its last reply is empty.
    if (!parent) return outcome.text.trim() ? outcome : { ...outcome, text: all.at(-1) ?? outcome.text };

    // The last reply speaks through the outcome, which other middleware may have rewritten.
    const endsInAnswer = replies.at(-1)?.text.trim() && replies.at(-1)?.text === all.at(-1);
    const earlier = (endsInAnswer ? all.slice(0, -1) : all).filter((text) => text !== outcome.text);
    const warnings = state.steering.map(steered);
    if ("value" in outcome) {
      const results = replies.filter(({ isResult, text }) => isResult && text !== outcome.text);
      return withWarnings(outcome, [...warnings, ...results.map(({ text }) => replaced(text))]);
    }
    const lastWords = replies.findLast(({ text }) => text.trim())?.text;
    if (outcome.status === "completed" && all.length === 0 && !outcome.text.trim() && lastWords)
      return withWarnings({ ...outcome, text: lastWords }, [...warnings, ENDED_EMPTY]);
    const text = [...new Set([...earlier, outcome.text])].filter((each) => each.trim()).join("\n\n");
    return withWarnings({ ...outcome, text: earlier.length > 0 ? text : outcome.text }, warnings);
  },
};

/** Each reply that called nothing, with the text of the closing calls just before it, and any that it points to. */
function answersIn(replies: AgentState["replies"]): string[] {
  const found: string[] = [];
  let closing: string[] = [];
  let longest = "";
  for (const { text, tools } of replies) {
    if (tools.length > 0 && text.length > longest.length) longest = text;
    if (tools.length === 0) {
      if (pointsTo(longest, text) && !closing.includes(longest)) found.push(longest);
      longest = "";
    }
    if (!tools.every((name) => CLOSING_TOOLS.has(name))) closing = [];
    else if (tools.length > 0) closing.push(text);
    else found.push(...closing.splice(0), text);
  }
  return found.filter((text) => text.trim());
}

/** Narration must not join a short answer, which a program may be reading, unless that answer says so. */
function pointsTo(earlier: string, answer: string): boolean {
  return earlier.length >= Math.max(MIN_REPORT_CHARS, 2 * answer.length) && POINTS_BACK.test(answer);
}

function withWarnings(outcome: Outcome, added: readonly string[]): Outcome {
  return added.length === 0 ? outcome : { ...outcome, warnings: [...added, ...(outcome.warnings ?? [])] };
}

function steered(message: string): string {
  return `The user steered this agent directly, which may have changed its task. ${oneLine(message, MAX_QUOTE_CHARS)}`;
}

function replaced(result: string): string {
  return `It gave this result first, and was then asked to go on: ${result}`;
}

// Covey's own descriptions and advice name other tools. An agent must hear only of those that it has.
import type { Agent } from "@covey/contracts";

const NAME =
  "(?:Read|Write|Edit|Glob|Grep|Bash|WebFetch|WebSearch|TodoWrite|Skill|Agent|AgentSearch|SendMessage|TaskOutput|TaskStop|Land|Workflow|AskUserQuestion|ExitPlanMode)\\b";
/** One name, or a list of them. A sentence's first word is a verb, as in "Read the code". */
const NAMES = new RegExp(`(?<=\\S )${NAME}(?:(?:, | and | or )${NAME})*`, "g");
const WHOLE_NAME = new RegExp(`^${NAME}$`);
const SENTENCE = /\S.*?(?:[.!?](?= [A-Z]|$)|$) ?/gm;

/** Takes the missing tools out of each list, and drops a sentence that is left with none. A line that starts with `- ` stays. */
export function withGivenTools(text: string, has: (tool: string) => boolean): string {
  if (text.match(NAMES)?.every((list) => namesIn(list).every(has)) ?? true) return text;
  const fitted = (sentence: string): string => {
    const lists = (sentence.match(NAMES) ?? []).map((list) => namesIn(list).filter(has));
    if (lists.some((list) => list.length === 0)) return "";
    return sentence.replace(NAMES, (list) => {
      const names = namesIn(list).filter(has);
      return [names.slice(0, -1).join(", "), names.at(-1)]
        .filter(Boolean)
        .join(list.includes(" or ") ? " or " : " and ");
    });
  };
  return text
    .split("\n")
    .flatMap((line) => (line === "" || line.startsWith("- ") ? line : line.replace(SENTENCE, fitted).trimEnd() || []))
    .join("\n");
}

/** Whether the agent's model is offered the tool, so that advice may name it. */
export function hasTool({ state }: Pick<Agent, "state">, name: string): boolean {
  return state.spec.prompt.tools.some((tool) => tool.name === name);
}

export function adviceFor(agent: Pick<Agent, "state">, text: string): string {
  return withGivenTools(text, (tool) => hasTool(agent, tool));
}

/** How a refusal ends, unless another form of the call would work. */
export const FINAL_REFUSAL =
  "That is final. Do not try to reach the same end another way; go on without it, and say what is left undone.";

/** A refusal, for the person. */
export function withoutOrders(refusal: string): string {
  return refusal.replace(` ${FINAL_REFUSAL}`, "");
}

export function isCoveysTool(name: string): boolean {
  return WHOLE_NAME.test(name);
}

function namesIn(list: string): string[] {
  return list.split(/, | and | or /);
}

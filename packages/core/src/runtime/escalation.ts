import {
  type AgentState,
  CoveyError,
  type DelegateOptions,
  definePlugin,
  defineTool,
  type Plugin,
} from "@covey/contracts";
import { z } from "zod";
import { ESCALATE_DESCRIPTION } from "../prompts/reminders.js";

export const ESCALATION_NOTE = "escalation";
const MAX_QUESTIONS = 3;

interface EscalationNote {
  /** The key under which its caller listens. */
  key: string;
  /** The calls that have asked, so that one which runs again after a crash counts once. */
  asked: string[];
}

type Handler = NonNullable<DelegateOptions["onEscalate"]>;

/** Lets a child that was started from code put questions to that code. */
export class Escalations {
  readonly #handlers = new Map<string, Handler>();

  listen(key: string, handler: Handler | undefined): () => void {
    if (handler) this.#handlers.set(key, handler);
    return () => this.#handlers.delete(key);
  }

  plugin(): Plugin {
    const escalate = defineTool({
      name: "escalate",
      description: ESCALATE_DESCRIPTION,
      input: z.object({ question: z.string().min(1) }),
      effect: "coordinate",
      scope: "report",
      offer: (draft) => ESCALATION_NOTE in draft.notes,
      run: async ({ question }, { agent, key, wait }) => {
        const note = noteOf(agent.state);
        const handler = note && this.#handlers.get(note.key);
        if (!handler) throw new CoveyError("Nobody is there to answer. Decide by yourself.");
        const asked = [...new Set([...note.asked, key])];
        if (asked.length > MAX_QUESTIONS)
          throw new CoveyError(`You have used your ${MAX_QUESTIONS} questions. Decide by yourself.`);
        await agent.note(ESCALATION_NOTE, { ...note, asked });
        return wait(Promise.resolve(handler(question)));
      },
    });
    return definePlugin({ name: "covey:escalation", tools: [escalate] });
  }
}

function noteOf({ notes }: AgentState): EscalationNote | undefined {
  return notes.get(ESCALATION_NOTE) as EscalationNote | undefined;
}

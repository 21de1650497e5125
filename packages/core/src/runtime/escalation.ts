import { CoveyError, type DelegateOptions, defineNote, defineTool, type Tool } from "@covey/contracts";
import { z } from "zod";
import { ESCALATE_DESCRIPTION } from "../prompts/reminders.js";

export const ESCALATION = defineNote(
  "escalation",
  z.object({
    /** The key under which its caller listens. */
    key: z.string(),
    /** The calls that have asked, so that one which runs again after a crash counts once. */
    asked: z.array(z.string()),
  }),
);
const MAX_QUESTIONS = 3;

type Handler = NonNullable<DelegateOptions["onEscalate"]>;

/** Lets a child that was started from code put questions to that code. */
export class Escalations {
  readonly #handlers = new Map<string, Handler>();

  listen(key: string, handler: Handler | undefined): () => void {
    if (handler) this.#handlers.set(key, handler);
    return () => this.#handlers.delete(key);
  }

  tool(): Tool {
    return defineTool({
      name: "escalate",
      description: ESCALATE_DESCRIPTION,
      input: z.object({ question: z.string().min(1) }),
      effect: "coordinate",
      scope: "report",
      offer: (draft) => ESCALATION.name in draft.notes,
      run: async ({ question }, { agent, key, wait }) => {
        const note = ESCALATION.get(agent);
        const handler = note && this.#handlers.get(note.key);
        if (!note || !handler) throw new CoveyError("Nobody is there to answer. Decide by yourself.");
        const asked = [...new Set([...note.asked, key])];
        if (asked.length > MAX_QUESTIONS)
          throw new CoveyError(`You have used your ${MAX_QUESTIONS} questions. Decide by yourself.`);
        await ESCALATION.set(agent, { ...note, asked });
        return wait(Promise.resolve(handler(question)));
      },
    });
  }
}

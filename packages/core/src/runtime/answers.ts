import { type Entry, type Outcome, textOf } from "@covey/contracts";
import { answerIn } from "@covey/internal";

/** Follows the root's entries to find which answer belongs to one prompt, when other prompts overlap it. */
export class AnswerTo {
  /** Whether one answer covers this prompt and another. */
  isShared = false;
  /** This prompt's own outcome, if it had one before a later prompt was taken in. */
  outcome: Outcome | undefined;
  readonly #mailId: string;
  readonly #waiting: string[];
  #isTakenIn = false;
  /** The answer to all prompts taken in so far. Undefined while the root is at work on any. */
  #latest: Outcome | undefined;
  /** The last text since a prompt was taken in, and whether the output limit cut it. */
  #said = { text: "", isCut: false };

  /** `waiting` are the ids of prompts in the inbox, and `isBusy` says whether an earlier one is still unanswered. */
  constructor(mailId: string, waiting: readonly string[], isBusy: boolean) {
    this.#mailId = mailId;
    this.#waiting = [...waiting];
    this.#latest = isBusy ? undefined : { status: "completed", text: "" };
  }

  follow(entry: Entry): void {
    if (this.outcome) return;
    if (entry.type === "mail" && entry.mail.kind === "prompt" && !this.#waiting.includes(entry.mail.id))
      this.#waiting.push(entry.mail.id);
    if (entry.type === "delivered") this.#takeIn(this.#waiting.splice(0));
    if (entry.type === "settled")
      this.#latest = { ...entry.outcome, text: entry.outcome.text || (this.#latest?.text ?? "") };
    if (entry.type !== "reply") return;
    const text = entry.sentBack ? "" : (this.#said.isCut ? this.#said.text : "") + textOf(entry.parts);
    const isCut = entry.stop === "length" && text.trim() !== "";
    this.#said = { text: text.trim() ? text : this.#said.text, isCut };
    if (entry.stop !== "end" || entry.sentBack || entry.parts.some(({ type }) => type === "call"))
      this.#latest = undefined;
    else if (text.trim() || !this.#latest) this.#latest = { status: "completed", text: answerIn(this.#said.text) };
  }

  #takeIn(prompts: readonly string[]): void {
    if (prompts.length === 0) return;
    if (this.#isTakenIn) {
      this.outcome = this.#latest;
      this.isShared ||= !this.#latest;
    } else if (prompts.includes(this.#mailId)) {
      this.#isTakenIn = true;
      this.isShared = prompts.length > 1 || !this.#latest;
    }
    this.#latest = undefined;
    this.#said = { text: "", isCut: false };
  }
}

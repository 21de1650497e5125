import type { ApprovalRequest } from "@covey/contracts";
import type { Dialog } from "../dialogs/dialog.js";
import { Dialogs } from "../dialogs/dialogs.js";
import { askPerson } from "./approval-dialogs.js";
import type { Chat } from "./chat.js";

/** Puts the session's approvals to the person one at a time, oldest first. */
export class ApprovalQueue {
  readonly #chat: Chat;
  #asking: { id: string; dialogs: Dialogs } | undefined;

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  get dialog(): Dialog | undefined {
    return this.#asking?.dialogs.current;
  }

  /** A request that is no longer waiting loses its dialog, whatever step that had reached. */
  update(): void {
    const chat = this.#chat;
    const [first] = chat.client.state.approvals;
    if (first?.id === this.#asking?.id) return;
    if (!this.#asking) chat.context.screen.terminal.bell();
    if (!first) chat.isAnswering = false;
    this.#asking = first && this.#ask(first);
  }

  #ask(request: ApprovalRequest): { id: string; dialogs: Dialogs } {
    const chat = this.#chat;
    const dialogs = new Dialogs(() => chat.context.screen.frames.now());
    chat.runAction(async () => {
      const answer = await askPerson(chat, dialogs, request);
      await chat.client.request("answer", { requestId: request.id, answer });
    });
    return { id: request.id, dialogs };
  }
}

import type { ApprovalRequest, SessionClient } from "@covey/contracts";
import type { Dialog } from "../dialogs/dialog.js";
import { Dialogs } from "../dialogs/dialogs.js";
import type { Screen } from "../screen.js";
import { askPerson } from "./approval-dialogs.js";

interface QueueContext {
  client: SessionClient;
  screen: Screen;
  /** Runs an action, and tells the person if it fails. */
  runAction(action: () => Promise<void>): void;
  onEmpty(): void;
}

/** Puts the session's approvals to the person one at a time, oldest first. */
export class ApprovalQueue {
  readonly #context: QueueContext;
  #asking: { id: string; dialogs: Dialogs } | undefined;

  constructor(context: QueueContext) {
    this.#context = context;
  }

  get dialog(): Dialog | undefined {
    return this.#asking?.dialogs.current;
  }

  /** Shows the oldest request. One that no longer waits loses its dialog, whatever step that had reached. */
  update(): void {
    const { client, screen, onEmpty } = this.#context;
    const [first] = client.state.approvals;
    if (first?.id === this.#asking?.id) return;
    if (!this.#asking) screen.terminal.bell();
    if (!first) onEmpty();
    this.#asking = first && this.#ask(first);
  }

  #ask(request: ApprovalRequest): { id: string; dialogs: Dialogs } {
    const { client, screen, runAction } = this.#context;
    const dialogs = new Dialogs(() => screen.frames.now());
    runAction(async () => {
      const answer = await askPerson(client, dialogs, request);
      await client.request("answer", { requestId: request.id, answer });
    });
    return { id: request.id, dialogs };
  }
}

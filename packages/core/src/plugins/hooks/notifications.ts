import type { ApprovalRequest, Host } from "@covey/contracts";
import { hooksFor } from "./matching.js";
import type { SessionHooks } from "./session-hooks.js";

const IDLE_AFTER_MS = 60_000;

/** Fires Notification when the person is needed: for an answer, or because the root has been waiting for a prompt. */
export function notifyPerson(hooks: SessionHooks, host: Host): () => void {
  let cancelIdle: (() => void) | undefined;
  const notify = (type: string, message: string, agent = host.root): void => {
    const fields = { message, title: "Covey", notification_type: type };
    hooks.inform("Notification", agent, type, fields).catch(() => {});
  };
  const stopListening = host.on((event) => {
    if (event.type === "approval") {
      const { origin, subject } = event.request;
      const isForCall = subject.kind === "permission" || subject.kind === "plan";
      notify(isForCall ? "permission_prompt" : "elicitation_dialog", need(event.request), host.agent(origin.agentId));
    }
    if (event.type !== "entry" || event.agentId !== host.root.id || event.entry.type === "note") return;
    cancelIdle?.();
    if (event.entry.type !== "settled" || hooksFor("Notification", host.root, host.configuration).length === 0) return;
    cancelIdle = host.ports.clock.after(IDLE_AFTER_MS, () => {
      if (![...host.agents()].some(({ active }) => active)) notify("idle_prompt", "Covey is waiting for your input");
    });
  });
  return () => {
    cancelIdle?.();
    stopListening();
  };
}

function need({ subject }: ApprovalRequest): string {
  if (subject.kind === "permission") return `Covey needs your permission to use ${subject.tool}`;
  return subject.kind === "plan" ? "Covey needs your approval of a plan" : "Covey needs your answer";
}

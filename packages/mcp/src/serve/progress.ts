import { type AgentSummary, printable, type Session, type SessionEvent, type ToolCall } from "@covey/contracts";
import { pauseNotice } from "./prompts.js";

/** Well within the 60 s of silence after which the SDK's clients give up. */
const HEARTBEAT_MS = 10_000;
const MAX_MESSAGE_CHARACTERS = 200;

/** The agent that a call started, or the one that it waits for. */
export interface Subject {
  callId: string;
  taskId: unknown;
}

/** Reports what the subject and the agents below it do, until the returned function is called. */
export function followProgress(
  session: Session,
  subject: Subject,
  report: (update: { progress: number; message: string }) => void,
): () => void {
  let progress = 0;
  let message = "waiting";
  const send = (): void => {
    report({ progress: ++progress, message });
    heartbeat.refresh();
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);

  const stopListening = session.on((event) => {
    if (event.type === "paused") {
      message = pauseNotice(event.pause, event.waiting);
      return send();
    }
    const step = stepOf(event);
    const agent = step && session.agent(step.agentId);
    if (!agent || !liesWithin(agent, subject, session)) return;
    message = printable(`${agent.description}: ${step.doing}`.replace(/\s+/g, " "))
      .slice(0, MAX_MESSAGE_CHARACTERS)
      .toWellFormed();
    send();
  });
  return () => {
    clearInterval(heartbeat);
    stopListening();
  };
}

function stepOf(event: SessionEvent): { agentId: string; doing: string } | undefined {
  switch (event.type) {
    case "activity":
      return { agentId: event.agentId, doing: event.activity };
    case "tool":
      return event.output ? undefined : { agentId: event.agentId, doing: describeCall(event.call) };
    case "retry":
      return { agentId: event.agentId, doing: `retrying after ${event.error}` };
    case "approval":
      return { agentId: event.request.origin.agentId, doing: "waiting for an answer" };
    default:
      return undefined;
  }
}

function describeCall({ name, input }: ToolCall): string {
  const subject = Object.values(input).find((value) => typeof value === "string");
  return subject ? `${name} ${subject.slice(0, MAX_MESSAGE_CHARACTERS)}` : name;
}

export function liesWithin(agent: AgentSummary, subject: Subject, session: Session): boolean {
  if (agent.depth === 1) {
    const named = subject.taskId !== undefined && (agent.id === subject.taskId || agent.name === subject.taskId);
    return named || agent.callId === subject.callId;
  }
  const parent = agent.parentId === null ? undefined : session.agent(agent.parentId);
  return parent !== undefined && liesWithin(parent, subject, session);
}

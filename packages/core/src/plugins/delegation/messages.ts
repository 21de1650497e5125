import { type Agent, CoveyError, defineTool, type Tool, toolInputs } from "@covey/contracts";
import { findAgent, ownChildren } from "../../runtime/tasks/find.js";
import { childMessage } from "../../runtime/tasks/reports.js";
import { canDelegate } from "./agent-tool.js";
import { FORK } from "./fork.js";
import { RESPOND_DESCRIPTION, SEND_MESSAGE_DESCRIPTION } from "./prompts.js";

/** The id of a child's first mail. */
export const TASK_MAIL = "task";
const MAX_REPORT_CHARS = 30_000;

const DELIVERIES = {
  steered: "It will see the message before its next step.",
  queued: "It has not started yet, and will see the message when it does.",
  resumed_background:
    "It had ended, and goes on in the background with its history. You will be notified when it ends.",
};

/** Steering, queueing and resuming are all just mail. `from` is absent for the person. */
export async function sendMessage(
  child: Agent,
  { id, from, text }: { id: string; from?: string; text: string },
): Promise<keyof typeof DELIVERIES> {
  const delivery = !child.active ? "resumed_background" : child.state.inbox.has(TASK_MAIL) ? "queued" : "steered";
  const sender = from ? "the agent that gave you your task" : "the user";
  await child.post({
    id,
    kind: "prompt",
    from,
    content: [{ type: "text", text: `Message from ${sender}:\n\n${text}` }],
  });
  return delivery;
}

export function messageTools(): Tool[] {
  const send = defineTool({
    name: "SendMessage",
    description: SEND_MESSAGE_DESCRIPTION,
    input: toolInputs.SendMessage,
    effect: "coordinate",
    offer: canDelegate,
    async run({ to, message }, { agent, host, key, signal, authorize }) {
      if (host.isOneOff(agent)) {
        throw new CoveyError(
          "This turn uses a one-off model or credential, which the agent would outlive, so it cannot send messages.",
        );
      }
      // Only its own: a sibling or an elder may hold authority that the sender lacks.
      const child = findAgent(ownChildren(agent), to);
      await authorize({ kind: "agent", name: child.state.spec.type });
      signal.throwIfAborted();
      const delivery = await sendMessage(child, { id: key, from: agent.id, text: message });
      return `status: ${delivery}\nagentId: ${child.id}\n${DELIVERIES[delivery]}`;
    },
  });

  const respond = defineTool({
    name: "RespondToCoordinator",
    description: RESPOND_DESCRIPTION,
    input: toolInputs.RespondToCoordinator,
    effect: "coordinate",
    scope: "report",
    async run({ message }, { agent, key }) {
      const { parent, state } = agent;
      if (!parent || state.spec.type === FORK.name) throw new CoveyError("A fork reports in its final answer only.");
      if (state.spec.detached) return "Nobody is listening while you work. Put this in your final answer.";
      if (message.length > MAX_REPORT_CHARS) {
        throw new CoveyError(
          `A message may have ${MAX_REPORT_CHARS} characters at most. Put the rest in your final answer.`,
        );
      }
      await parent.post({
        id: key,
        kind: "report",
        from: agent.id,
        content: [{ type: "text", text: childMessage(agent, message) }],
      });
      return "Sent. Go on with your task; any reply will arrive as a message.";
    },
  });
  return [send, respond];
}

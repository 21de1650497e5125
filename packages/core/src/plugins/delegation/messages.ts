import { CoveyError, defineTool, type Tool, toolInputs } from "@covey/contracts";
import { CHECK_MESSAGE } from "@covey/internal";
import { canDelegate } from "./agent-tool.js";
import { FORK } from "./fork.js";
import { RESPOND_DESCRIPTION, SEND_MESSAGE_DESCRIPTION } from "./prompts.js";

const MAX_REPORT_CHARS = 30_000;

const DELIVERIES = {
  steered: "It will see the message before its next step.",
  queued: "It has not started yet, and will see the message when it does.",
  resumed_background:
    "It had ended, and goes on in the background with its history. You will be notified when it ends.",
};

export function messageTools(): Tool[] {
  const send = defineTool({
    name: "SendMessage",
    description: SEND_MESSAGE_DESCRIPTION,
    input: toolInputs.SendMessage,
    effect: "coordinate",
    offer: canDelegate,
    async run({ to, message }, { agent, host, key, signal, context, authorize }) {
      if (host.isOneOff(agent)) {
        throw new CoveyError(
          "This turn uses a one-off model or credential, which the agent would outlive, so it cannot send messages.",
        );
      }
      // Only its own: a sibling or an elder may hold authority that the sender lacks.
      const child = host.tasks.child(agent, to);
      await authorize({ kind: "agent", name: child.state.spec.type });
      await host.use(CHECK_MESSAGE)?.(child, message, signal, context);
      signal.throwIfAborted();
      const delivery = await host.tasks.message(child, { id: key, from: agent.id, text: message });
      return `status: ${delivery}\nagentId: ${child.id}\n${DELIVERIES[delivery]}`;
    },
  });

  const respond = defineTool({
    name: "RespondToCoordinator",
    description: RESPOND_DESCRIPTION,
    input: toolInputs.RespondToCoordinator,
    effect: "coordinate",
    scope: "report",
    // An agent with instructions of its own has the tools that it lists, and no others.
    offer: ({ instructions, profile }) =>
      instructions === undefined || profile?.tools?.includes("RespondToCoordinator") === true,
    async run({ message }, { agent, host, key }) {
      const { parent, state } = agent;
      if (!parent || state.spec.type === FORK.name) throw new CoveyError("A fork reports in its final answer only.");
      if (state.spec.detached) return "Nobody is listening while you work. Put this in your final answer.";
      if (message.length > MAX_REPORT_CHARS) {
        throw new CoveyError(
          `A message may have ${MAX_REPORT_CHARS} characters at most. Put the rest in your final answer.`,
        );
      }
      await host.tasks.report(agent, { id: key, text: message });
      return "Sent. Go on with your task; any reply will arrive as a message.";
    },
  });
  return [send, respond];
}

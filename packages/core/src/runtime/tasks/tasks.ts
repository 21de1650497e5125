import { type Agent, CoveyError, type Host, type Tasks, textOutput } from "@covey/contracts";
import { childId } from "@covey/internal";
import { findAgent } from "./find.js";
import { ABANDONED, BACKGROUND, ENDED_JOB, isBackground, PROGRESS } from "./notes.js";
import { childMessage, noticeId, outputFileOf, parentMessage, resultText } from "./reports.js";

/** The id of a child's first mail. */
export const TASK_MAIL = "task";

export function createTasks(host: Host): Tasks {
  return {
    spawned: (parent, key) => host.agent(childId(host.sessionId, parent.id, key)),
    children: knownChildren,
    child: (parent, idOrName) => findAgent(knownChildren(parent), idOrName, parent.state.jobs.values()),
    job: (agent, id) => agent.state.jobs.get(id) ?? ENDED_JOB.at(id).get(agent),
    isBackground: (child) => isBackground(child.state),
    outputFile: (child) => outputFileOf(host, child.id),
    progress: (child) => PROGRESS.get(child),
    setProgress: (child, text) => PROGRESS.set(child, text),

    async moveToBackground(child) {
      if (host.isOneOff(child)) {
        throw new CoveyError("This turn uses a one-off model or credential, which background work would outlive.");
      }
      if (child.active && !child.state.spec.detached) await BACKGROUND.set(child, true);
    },

    // Steering, queueing and resuming are all just mail.
    async message(child, { id, from, text }) {
      const delivery = !child.active ? "resumed_background" : child.state.inbox.has(TASK_MAIL) ? "queued" : "steered";
      await child.post({
        id,
        kind: "prompt",
        from,
        ...(!from && { byPerson: true }),
        content: [{ type: "text", text: parentMessage(text, from) }],
      });
      return delivery;
    },

    async report(child, { id, text }) {
      const content = [{ type: "text" as const, text: childMessage(child, text) }];
      await child.parent?.post({ id, kind: "report", from: child.id, content });
    },

    resultIfEnded(child) {
      const { outcome, runs } = child.state;
      if (!outcome || child.active) return undefined;
      const text = `status: ${outcome.status}\n\n${resultText(child, outcome, outputFileOf(host, child.id))}`;
      return { ...textOutput(text), takes: noticeId(child, runs) };
    },
  };
}

/** The children that an agent's conversation knows of. */
function knownChildren({ children }: Agent): Agent[] {
  return children.filter((child) => !child.state.spec.detached && !ABANDONED.get(child));
}

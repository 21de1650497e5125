import type { Agent, PromptSection } from "@covey/contracts";
import { hasTool, oneLine } from "@covey/internal";

const MAX_ENDED = 30;

/** Without this, an agent that has lost the launch of a child starts the same work again. */
export const tasksSection: PromptSection = {
  name: "tasks",
  restate(agent, { tasks }) {
    const children = tasks.children(agent);
    const running = [
      ...children.filter(({ active }) => active).map(childLine),
      ...[...agent.state.jobs.values()].map(
        ({ id, description }) => `- task_id: ${id} (a command): ${oneLine(description, 80)}`,
      ),
    ];
    const ended = children.filter(({ active }) => !active);
    const older = ended.length > MAX_ENDED ? `, after ${ended.length - MAX_ENDED} older ones` : "";
    return [
      ...(running.length > 0
        ? ["Still at work. You will be notified when each ends, so do not start it again:", ...running]
        : []),
      ...(ended.length > 0
        ? [`Agents that have ended${older}${hasTool(agent, "TaskOutput") ? ". TaskOutput gives an answer again" : ""}:`]
        : []),
      ...ended.slice(-MAX_ENDED).map(childLine),
    ].join("\n");
  },
};

function childLine({ id, active, state: { spec, outcome } }: Agent): string {
  const facts = [
    spec.name && `named ${oneLine(spec.name, 40)}`,
    spec.type,
    !active && outcome?.status,
    !active && outcome?.facts?.worktreeBranch,
  ];
  return `- agentId: ${id} (${facts.filter(Boolean).join(", ")}): ${oneLine(spec.description, 80)}`;
}

import { join } from "node:path";
import type { AgentSummary, Job, JobEnd, LogRecord, Task } from "@covey/contracts";

/** The command that an entry ends. The runtime notes the end just before it tells the agent. */
export function endedCommand({ agentId, entry }: LogRecord): Task | undefined {
  if (entry.type !== "note" || !entry.name.startsWith("job:")) return undefined;
  const job = entry.value as Job & Pick<JobEnd, "status">;
  return commandTask(job, agentId, job.status);
}

export function commandTask(
  { id, callId, description, outputFile }: Job,
  parentId: string,
  status: Task["status"],
): Task {
  return { id, kind: "command", parentId, callId, description, status, outputFile };
}

/** Finds the entries at which a background command, or a run of a child, starts and ends. */
export class TaskTracker {
  readonly #agentOf: (id: string) => AgentSummary | undefined;
  readonly #sessionFolder: string;
  readonly #running: Set<string>;

  /** `running` names the agents that are in a run before the first entry that it is given. */
  constructor(agentOf: (id: string) => AgentSummary | undefined, sessionFolder: string, running: string[] = []) {
    this.#agentOf = agentOf;
    this.#sessionFolder = sessionFolder;
    this.#running = new Set(running);
  }

  apply(record: LogRecord): Task | undefined {
    const { agentId, entry } = record;
    if (entry.type === "job") return commandTask(entry.job, agentId, "running");
    if (entry.type === "settled") {
      this.#running.delete(agentId);
      return this.#childTask(agentId, entry.outcome.status);
    }
    const starts = entry.type === "created" || (entry.type === "delivered" && !this.#running.has(agentId));
    if (!starts) return endedCommand(record);
    this.#running.add(agentId);
    return this.#childTask(agentId, "running");
  }

  #childTask(id: string, status: Task["status"]): Task | undefined {
    const agent = this.#agentOf(id);
    if (!agent?.parentId) return undefined;
    const { parentId, callId, description, type, background } = agent;
    const task: Task = { id, kind: "agent", parentId, callId, description, agentType: type, status };
    return background ? { ...task, outputFile: join(this.#sessionFolder, "tasks", id, "output.txt") } : task;
  }
}

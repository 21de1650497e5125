import { type Agent, CoveyError, type Job, type JobEnd, messageOf } from "@covey/contracts";
import type { SessionCore } from "../session-core.js";
import { ENDED_JOB } from "./notes.js";
import { jobNotice } from "./reports.js";

const LOST: JobEnd = {
  status: "stopped",
  text: "It was still running when Covey ended, and was stopped then. It was not started again.",
};

/** Background work that is not an agent. It lives in this process alone; the log knows when it began and ended. */
export class Jobs {
  readonly #runtime: SessionCore;
  readonly #running = new Map<string, { controller: AbortController; ended: Promise<string> }>();

  constructor(runtime: SessionCore) {
    this.#runtime = runtime;
  }

  async start(agent: Agent, job: Job, work: (signal: AbortSignal) => Promise<JobEnd>): Promise<void> {
    if (this.#runtime.isOneOff(agent)) {
      throw new CoveyError("This turn uses a one-off model or credential, so it cannot start background work.");
    }
    const controller = new AbortController();
    const recorded = agent.append({ type: "job", job });
    const ended = recorded
      .then(() => work(controller.signal))
      .catch((error): JobEnd => ({ status: "failed", text: messageOf(error) }))
      .then((end) => {
        this.#running.delete(job.id);
        return report(agent, job, controller.signal.aborted ? { ...end, status: "stopped" } : end);
      });
    this.#running.set(job.id, { controller, ended });
    await recorded;
  }

  async stop(agent: Agent, jobId: string): Promise<string> {
    const running = agent.state.jobs.has(jobId) && this.#running.get(jobId);
    if (!running) throw new CoveyError(`No background command "${jobId}" is running.`);
    running.controller.abort();
    return running.ended;
  }

  /** Jobs that the log shows as running died with the process that started them. */
  reportLost(agents: Iterable<Agent>): void {
    for (const agent of agents)
      for (const job of [...agent.state.jobs.values()]) report(agent, job, LOST, !agent.active);
  }

  async close(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }
}

function report(agent: Agent, job: Job, end: JobEnd, quiet = false): string {
  const mail = { ...jobNotice(job, end, agent.state.seq), quiet };
  ENDED_JOB.at(job.id).set(agent, { ...job, status: end.status, noticeId: mail.id });
  agent.post(mail);
  return mail.id;
}

import { type Agent, defineNote, type Host, type Outcome, z } from "@covey/contracts";

const runRecordSchema = z.object({
  number: z.number(),
  run: z.number(),
  /** The commit that went out. It is noted once the pool has the manifest. */
  commit: z.string().optional(),
  /** Of the protocol in which it was started. Absent for the first. */
  version: z.number().optional(),
  /** The pool's names for the files that it starts from. */
  uploads: z.array(z.string()).optional(),
  outcome: z.custom<Outcome>().optional(),
  isOver: z.boolean().optional(),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

/** A child's latest remote run. One of its own runs has a second when mail arrives just as the first ends. */
export const REMOTE_RUN = defineNote("remote.errand", runRecordSchema);

/** The agent's remote run, if the pool may be at work on it. */
export function openRunOf(agent: Agent): RunRecord | undefined {
  const record = REMOTE_RUN.get(agent);
  return record?.run === agent.state.runs && !record.isOver ? record : undefined;
}

export function remoteRunId({ sessionId }: Host, { id, state }: Agent, { number }: RunRecord): string {
  return `${sessionId}/${id}/${state.createdAt}/${number}`;
}

/** By request: that a call which must not run twice has been started here for a worker. */
export const CALL_BEGUN = defineNote("remote.call", z.boolean());

import { type Agent, CoveyError, type Job } from "@covey/contracts";
import { ABANDONED_NOTE } from "./background.js";
import { jobNote } from "./reports.js";

const MAX_LISTED = 40;

/** A job, with how it ended if it has. */
export type JobRecord = Job & { status?: string; noticeId?: string };

/** The children that an agent's conversation knows of. */
export function ownChildren({ children }: Agent): Agent[] {
  return children.filter(({ state }) => !state.spec.detached && !state.notes.has(ABANDONED_NOTE));
}

export function findJob({ state }: Agent, id: string): JobRecord | undefined {
  return state.jobs.get(id) ?? (state.notes.get(jobNote(id)) as JobRecord | undefined);
}

/** Finds an agent by its id or its name. `jobs` are only for the list of what exists. */
export function findAgent(agents: readonly Agent[], idOrName: string, jobs: Iterable<Job> = []): Agent {
  const wanted = idOrName.trim();
  const matches = agents.filter(({ id, state }) => id === wanted || state.spec.name === wanted);
  const found = matches.find(({ id }) => id === wanted) ?? (matches.length === 1 ? matches[0] : undefined);
  if (found) return found;
  if (matches.length > 1)
    throw new CoveyError(`Several agents are named "${wanted}". Use an id:\n${list(matches, [])}`);
  throw new CoveyError(`There is no task "${wanted}". These exist:\n${list(agents, jobs)}`);
}

function list(agents: readonly Agent[], jobs: Iterable<Job>): string {
  const lines = [
    ...agents.map(({ id, active, state: { spec, outcome } }) => {
      const name = spec.name ? ` named "${spec.name}"` : "";
      return `- ${id}${name} (${spec.type}, ${active ? "running" : outcome?.status}): ${spec.description}`;
    }),
    ...[...jobs].map(({ id, description }) => `- ${id} (command, running): ${description}`),
  ];
  const older = lines.length > MAX_LISTED ? [`(${lines.length - MAX_LISTED} older ones are not shown)`] : [];
  return [...older, ...lines.slice(-MAX_LISTED)].join("\n") || "(none)";
}

import { type Agent, CoveyError, type Job } from "@covey/contracts";

const MAX_LISTED = 40;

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
    ...agents.slice(-MAX_LISTED).map(({ id, active, state: { spec, outcome } }) => {
      const name = spec.name ? ` named "${spec.name}"` : "";
      return `- ${id}${name} (${spec.type}, ${active ? "running" : outcome?.status}): ${spec.description}`;
    }),
    ...[...jobs].map(({ id, description }) => `- ${id} (command, running): ${description}`),
  ];
  const hidden = Math.max(0, agents.length - MAX_LISTED) + lines.length - MAX_LISTED;
  const older = hidden > 0 ? [`(${hidden} older ones are not shown)`] : [];
  return [...older, ...lines.slice(-MAX_LISTED)].join("\n") || "(none)";
}

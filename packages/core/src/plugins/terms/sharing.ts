import type { Agent, Host } from "@covey/contracts";
import { isWithin } from "@covey/internal";

/** The root of what the agent works on. */
export function folderOf({ state: { spec } }: Agent, { configuration }: Host): string {
  const { projectRoot } = configuration.paths;
  return spec.ceiling.confinedTo?.root ?? (isWithin(spec.cwd, projectRoot) ? projectRoot : spec.cwd);
}

/** The agent, and those below it in the same folder. An isolated one's changes are its own until they land. */
export function sharingWith(agent: Agent, host: Host): Agent[] {
  const sharers = agent.children.filter((child) => folderOf(child, host) === folderOf(agent, host));
  return [agent, ...sharers.flatMap((child) => sharingWith(child, host))];
}

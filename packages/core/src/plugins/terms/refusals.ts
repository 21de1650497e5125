import { type Agent, defineNote, type Host, type Note, z } from "@covey/contracts";
import { digest, LEEWAY, leewayOf } from "@covey/internal";

/** One note for each call, so that a refusal counts once, though a crash or a worker may report it twice. */
export const REFUSED = defineNote("refused", z.boolean(), { mirror: true });

export function noteRefusals(host: Host): void {
  host.on((event) => {
    const agent = event.type === "denied" && host.agent(event.agentId);
    // A root that is not at work has no check or receipt, and a note would keep a session that is otherwise empty.
    if (!agent || !(agent.parent || agent.active)) return;
    refusalOf(agent, event.callId).set(agent, true);
    let first = agent;
    while (first.parent?.parent) first = first.parent;
    if (!first.state.spec.detached || LEEWAY.get(first)) return;
    LEEWAY.set(first, leewayOf(host.configuration, host.root.state.spec.mode ?? "default", first.state.spec.type));
  });
}

/** A provider may use a call's id again, but not within one reply. */
export function refusalOf({ state }: Agent, callId: string): Note<boolean> {
  return REFUSED.at(digest(state.toolUses, callId));
}

/** Its refused calls, and those of all below it. */
export function countRefusals(agent: Agent): number {
  const own = [...agent.state.notes.keys()].filter(REFUSED.covers).length;
  return agent.children.reduce((count, child) => count + countRefusals(child), own);
}

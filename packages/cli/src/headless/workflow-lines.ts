import type { ClientEvent, SessionClient } from "@covey/contracts";
import { WORKFLOW_MESSAGE } from "@covey/workflows";
import { oneLine } from "../table.js";

/** Without a terminal, a run's counts and cost are a line of their own now and then. */
const COUNTS_MS = 10_000;

/** Gives the line that an event of a workflow deserves on standard error, if any. */
export function workflowLines(client: SessionClient, isLive: boolean): (event: ClientEvent) => string | undefined {
  let countedAt = Date.now();
  return (event) => {
    if (event.type !== "entry" || event.entry.type !== "note") return undefined;
    const { name, value } = event.entry;
    if (name !== WORKFLOW_MESSAGE.name && (isLive || name !== "progress")) return undefined;
    const run = client.agent(event.agentId);
    if (run?.type !== "workflow") return undefined;
    const said = WORKFLOW_MESSAGE.get({ state: { notes: new Map([[name, value]]) } });
    if (!said && Date.now() - countedAt < COUNTS_MS) return undefined;
    if (!said) countedAt = Date.now();
    const text = said?.kind === "phase" ? `phase ${said.text}` : (said?.text ?? String(value));
    return `${oneLine(run.description)}: ${text}`;
  };
}

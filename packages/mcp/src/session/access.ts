import type { Agent, AgentDraft, Host, Tool } from "@covey/contracts";
import type { Connection } from "../client/connection.js";
import { legal } from "../tools/names.js";

export type Subject = Pick<AgentDraft, "spec" | "depth">;

export function subjectOf({ state: { spec }, depth }: Agent): Subject {
  return { spec, depth };
}

/** Something of a server's that is no tool, as the gate sees it: the rules and ceilings about that server apply. */
export function partOf(
  { name: server }: Connection,
  name: string,
): Pick<Tool, "name" | "aliases" | "effect" | "server"> {
  return { name, aliases: [`mcp__${legal(server)}__${name}`], effect: "read", server };
}

/** Whether the person may use it through a prompt. A profile's `tools` binds the model, and so does not count. */
export function isOpenToPerson(host: Host, connection: Connection, name: string): boolean {
  const { spec } = host.root.state;
  const root = { spec: { ...spec, ceiling: { ...spec.ceiling, allow: [] } }, depth: 0 };
  return host.permissions.admits(partOf(connection, name), root);
}

import { type Agent, CoveyError, defineTool, type Host, z } from "@covey/contracts";
import type { Script } from "../notes.js";

const RUNNING = defineTool({
  name: "Workflow",
  description: "",
  input: z.string(),
  effect: "coordinate",
  access: (name) => [{ kind: "workflow", name, phases: [], saved: false }],
  run: () => "",
});

/** For a script that needs no approval of its own: one that the person named, or that an approved one calls. */
export async function assertNotDenied(host: Host, agent: Agent, { name }: Script): Promise<void> {
  const { decision, reason } = await host.permissions.assess({ agent, tool: RUNNING, input: name });
  if (decision === "deny") throw new CoveyError(`Permission denied: ${reason}.`, { code: "denied" });
}

import { type Agent, CoveyError, defineTool, type Host, z } from "@covey/contracts";
import type { Script } from "../notes.js";
import { findWorkflow } from "../scripts/saved.js";

const RUNNING = defineTool({
  name: "Workflow",
  description: "",
  input: z.object({ name: z.string(), saved: z.boolean() }),
  effect: "coordinate",
  access: (input) => [{ kind: "workflow", phases: [], ...input }],
  run: () => "",
});

/** For a script that needs no approval of its own: one that the person named, or that an approved one calls. */
export async function assertNotDenied(host: Host, agent: Agent, { name, path }: Script): Promise<void> {
  const known = findWorkflow(host.configuration, name);
  const input = { name, saved: known?.trusted === true && known.path === path };
  const { decision, reason } = await host.permissions.assess({ agent, tool: RUNNING, input });
  if (decision === "deny") throw new CoveyError(`Permission denied: ${reason}.`, { code: "denied" });
}

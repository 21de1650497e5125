import {
  type AgentRun,
  type ApprovalAnswer,
  CoveyError,
  messageOf,
  type ToolOutput,
  textOutput,
} from "@covey/contracts";
import { approveForSession } from "../../authority/standing.js";
import { loansOf } from "../budget/plugin.js";
import type { HookRunner } from "../hooks/runner.js";
import { afterTool, beforeTool, type HookedCall } from "../hooks/tool-hooks.js";
import { offeredTools } from "./manifest.js";
import { isInMemory } from "./paths.js";
import { BORROWED_CALL_LOST } from "./prompts.js";
import { REMOTE, type Request } from "./protocol.js";

export interface Services {
  hooks: HookRunner;
  saveAllowRules(rules: string[]): Promise<void>;
  secrets(): readonly string[];
}

type RequestFor<Kind extends Request["for"]> = Extract<Request, { for: Kind }>;

/** Does for a worker what only the parent can. `id` is unique in the session, and the same after a crash. */
export async function serve(id: string, request: Request, run: AgentRun, services: Services): Promise<unknown> {
  switch (request.for) {
    case "approval":
      return askPerson(request, run, services);
    case "tool":
      return lendTool(id, request, run);
    case "hooks before":
      return beforeTool(services.hooks, hookedCall(request, run));
    case "hooks after":
      return afterTool(services.hooks, hookedCall(request, run), request.output, request.notes);
    case "budget": {
      const { for: _for, ...wanted } = request;
      return loansOf(run.host)?.lend(run.agent, id, wanted, run.signal) ?? wanted.maxOutputTokens;
    }
  }
}

async function askPerson(
  { callId, subject }: RequestFor<"approval">,
  { agent, host, signal, wait }: AgentRun,
  { saveAllowRules }: Services,
): Promise<ApprovalAnswer> {
  const answer = await wait(host.askPerson(agent, callId, subject, signal));
  if (answer.decision === "deny" || subject.kind !== "permission" || (answer.scope ?? "once") === "once") return answer;
  await approveForSession(host.root, subject.rules);
  if (answer.scope !== "always" || subject.rules.length === 0) return answer;
  await saveAllowRules(subject.rules).catch((error) => {
    const message = `The approval holds for this session only, since it could not be saved: ${messageOf(error)}`;
    host.emit({ type: "diagnostic", diagnostic: { path: subject.rules.join(", "), severity: "warning", message } });
  });
  return answer;
}

/** The call passes this session's own hooks and gate, under the child's ceiling. */
async function lendTool(id: string, request: RequestFor<"tool">, run: AgentRun): Promise<ToolOutput> {
  const { agent, host, signal } = run;
  const { tool, input, callId } = request;
  if (!mayBeBorrowed(request, run)) throw new CoveyError(`${tool} does not run on the parent's machine.`, REMOTE);
  const begun = `remote.call:${id}`;
  if (agent.state.notes.has(begun)) return textOutput(BORROWED_CALL_LOST, true);
  if (offeredTools(run).find(({ name }) => name === tool)?.effect !== "read") await agent.note(begun, true);
  return host.callTool(agent, tool, input, signal, callId);
}

/** A worker has its own shell and files. Of this machine's it may reach the child's memory alone. */
function mayBeBorrowed({ tool, input }: RequestFor<"tool">, { agent }: AgentRun): boolean {
  if (["Bash", "WebFetch"].includes(tool)) return false;
  return !["Read", "Write", "Edit", "Glob", "Grep"].includes(tool) || isInMemory(input, agent.state.spec);
}

function hookedCall(request: RequestFor<"hooks before" | "hooks after">, run: AgentRun): HookedCall {
  const { agent, host, signal } = run;
  const tool = offeredTools(run).find(({ name }) => name === request.tool);
  if (!tool) throw new CoveyError(`${request.tool} is no longer available. Do without it.`, REMOTE);
  return { agent, host, signal, tool, callId: request.callId, input: request.input };
}

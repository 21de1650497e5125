import {
  type AgentRun,
  type ApprovalAnswer,
  BUDGET,
  CoveyError,
  type HookedCall,
  type ScreenedCall,
  TOOL_HOOKS,
  type ToolOutput,
  textOutput,
} from "@covey/contracts";
import { HOOKS } from "@covey/internal";
import { offeredTools } from "./manifest.js";
import { CALL_BEGUN } from "./notes.js";
import { isInMemory } from "./paths.js";
import { PARENT_CALL_LOST } from "./prompts.js";
import { REMOTE, type RelayedPermission, type Request } from "./protocol.js";

type RequestFor<Kind extends Request["for"]> = Extract<Request, { for: Kind }>;

/** Does for a worker what only the parent can. `id` is unique in the session, and the same after a crash. */
export async function serve(id: string, request: Request, run: AgentRun): Promise<unknown> {
  const { agent, host, signal } = run;
  const hooks = host.use(TOOL_HOOKS);
  switch (request.for) {
    case "approval":
      return askPerson(request, run);
    case "tool":
      return runForWorker(id, request, run);
    case "hooks before":
      return hooks?.before(hookedCall(request, run)) ?? ({ input: request.input, notes: [] } satisfies ScreenedCall);
    case "hooks permission":
      return askHooks(request, run);
    case "hooks after":
      return hooks?.after(hookedCall(request, run), request.output, request.notes) ?? request.output;
    case "pause":
      return host.pause(agent, request.pause, signal).then(() => true);
    case "budget": {
      const { for: _for, ...wanted } = request;
      return host.use(BUDGET)?.reserve(agent, id, wanted, signal) ?? wanted.maxOutputTokens;
    }
  }
}

async function askHooks(request: RequestFor<"hooks permission">, run: AgentRun): Promise<RelayedPermission> {
  const answer = await run.host.use(HOOKS)?.permission(hookedCall(request, run), request.rules);
  if (answer?.decision !== "allow") return answer ?? { decision: "none" };
  await answer.grant();
  return { decision: "allow", input: answer.input };
}

async function askPerson(
  { callId, subject }: RequestFor<"approval">,
  { agent, host, signal, wait }: AgentRun,
): Promise<ApprovalAnswer> {
  const answer = await wait(host.askPerson(agent, callId, subject, signal));
  if (answer.decision === "allow" && subject.kind === "permission")
    await host.permissions.remember(answer.rules ?? subject.rules, answer.scope);
  return answer;
}

/** The call passes this session's own hooks and gate, under the child's ceiling. */
async function runForWorker(id: string, request: RequestFor<"tool">, run: AgentRun): Promise<ToolOutput> {
  const { agent, host, signal } = run;
  const { tool, input, callId } = request;
  if (!mayRunHere(request, run)) throw new CoveyError(`${tool} does not run on the parent's machine.`, REMOTE);
  const begun = CALL_BEGUN.at(id);
  if (begun.get(agent)) return textOutput(PARENT_CALL_LOST, true);
  if (offeredTools(run).find(({ name }) => name === tool)?.effect !== "read") await begun.set(agent, true);
  return host.callTool(agent, tool, input, signal, callId);
}

/** A worker has its own shell and files. Of this machine's it may reach the child's memory alone. */
function mayRunHere({ tool, input }: RequestFor<"tool">, { agent }: AgentRun): boolean {
  if (["Bash", "WebFetch"].includes(tool)) return false;
  return !["Read", "Write", "Edit", "Glob", "Grep"].includes(tool) || isInMemory(input, agent.state.spec);
}

function hookedCall(
  request: RequestFor<"hooks before" | "hooks permission" | "hooks after">,
  run: AgentRun,
): HookedCall & Pick<AgentRun, "wait"> {
  const { agent, host, signal, wait } = run;
  const tool = offeredTools(run).find(({ name }) => name === request.tool);
  if (!tool) throw new CoveyError(`${request.tool} is no longer available. Do without it.`, REMOTE);
  return { agent, host, signal, wait, tool, callId: request.callId, input: request.input };
}

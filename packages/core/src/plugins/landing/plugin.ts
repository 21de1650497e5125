import {
  type AgentRun,
  CoveyError,
  definePlugin,
  defineTool,
  type Host,
  LANDING,
  type LandingReport,
  type LandingRequest,
  type LandingService,
  type LandingStatus,
  type Middleware,
  type Outcome,
  type Plugin,
  textOutput,
  z,
} from "@covey/contracts";
import { delegationDepth, formatLanding, isClosing, worktreeOf } from "@covey/internal";
import { LAND_DESCRIPTION, listed } from "./prompts.js";

const WAY_OUT = "If that check is at fault, the user can take the work with `worktrees apply`.";

const tool = defineTool({
  name: "Land",
  description: LAND_DESCRIPTION,
  input: z.object({
    agents: z.array(z.string().min(1)).min(1).describe("Their ids or names, in the order to merge"),
    check: z.string().optional().describe("A command that must pass on the merged result, such as the tests"),
  }),
  offer: (draft, host) => delegationDepth(draft) < host.configuration.settings.subagents.maxDepth,
  // It may set these children to work again. The files are judged later, when the merge has shown which they are.
  access: ({ agents }, { agent, host }) =>
    agents.map((name) => ({ kind: "agent", name: host.tasks.child(agent, name).state.spec.type })),
  async run({ agents, check }, { agent, host, key, callId, signal, wait }) {
    const children = agents.map((name) => host.tasks.child(agent, name).id);
    const onProgress = (text: string): void =>
      host.emit({ type: "tool_output", agentId: agent.id, callId, text: `${text}\n` });
    const report = await land(host, { children, check, agent, key, callId, signal, wait, onProgress });
    return textOutput(formatLanding(report), report.landed.length === 0);
  },
});

const middleware: Middleware = {
  name: "landing",
  phase: "observe",
  // A change lands once however often it is asked for, so a call that a crash cut short runs again and finishes.
  tool: (invocation, next) =>
    next(invocation.tool.name === tool.name ? { ...invocation, repeatable: true } : invocation),
  run: (run, next) => (run.agent.state.spec.extras.worktree ? next(run).then((ended) => held(run, ended)) : next(run)),
};

/** Offers `Land` to agents, and the `LANDING` service to plugins and front ends. */
export function landingPlugin(): Plugin {
  return definePlugin({
    name: "covey:landing",
    runsOnWorkers: false,
    setup(host) {
      if (!host.ports.worktrees.landings) return {};
      const { close, ...service } = serviceFor(host);
      host.provide(LANDING, service);
      return { tools: [tool], middleware: [middleware], close };
    },
  });
}

/** A landing that no agent's call holds must still end with the session. */
function serviceFor(host: Host): LandingService & { close(): Promise<void> } {
  const closing = new AbortController();
  let running: Promise<unknown> = Promise.resolve();
  return {
    land(request) {
      const signal = AbortSignal.any([closing.signal, ...(request.signal ? [request.signal] : [])]);
      const landing = land(host, { ...request, signal });
      running = Promise.allSettled([running, landing]).then(() => {});
      return landing;
    },
    async close() {
      closing.abort(new CoveyError("The session has closed.", { code: "closed" }));
      await running;
    },
  };
}

async function land(host: Host, request: LandingRequest): Promise<LandingReport> {
  return (await import("./landing.js")).land(host, request);
}

/** The hold is kept with the worktree, which may outlive its session. */
async function held({ agent, host, signal }: AgentRun, outcome: Outcome): Promise<Outcome> {
  const { receipt, facts } = outcome;
  if (!facts?.worktreePath || isClosing(signal)) return outcome;
  let hold: Required<LandingStatus> | undefined;
  if (receipt?.outside?.length)
    hold = { state: "failed_check", reason: `It changed files outside its \`writes\`: ${listed(receipt.outside)}.` };
  else if (receipt?.check?.passed === false)
    hold = {
      state: "failed_check",
      reason: `It has not passed its own check, \`${receipt.check.command}\`. ${WAY_OUT}`,
    };
  else if (receipt?.incomplete && agent.state.spec.ceiling.writes)
    hold = { state: "failed_check", reason: "Its changes could not be compared with its `writes`." };
  // A worktree that cannot be read cannot land either.
  await host.ports.worktrees.landings?.hold(worktreeOf(agent), hold).catch(() => {});
  return outcome;
}

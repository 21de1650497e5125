import {
  type AgentDefinition,
  CoveyError,
  definePlugin,
  type Host,
  type Middleware,
  messageOf,
  type Plugin,
  type Profile,
  type Tool,
} from "@covey/contracts";
import { APP_AGENTS, CHECK_MESSAGE, onlyWhereListed, parseRule } from "@covey/internal";
import { childTool } from "./child-tool.js";
import { agentFault, collect, type Definitions, handoffsOf, levelsBelow, ownTools, profileOf } from "./definitions.js";
import { checkInput, guardrails } from "./guardrails.js";
import { HANDOFF, handoffs, handoffTool } from "./handoffs.js";
import { typedValues } from "./typed-values.js";

/** What an app's agents come to. */
export interface AppAgents {
  /** Their tools, children, handoffs and guardrails. It must be the first plugin. */
  plugin: Plugin;
  profiles: Profile[];
  /** The `subagents.maxDepth` at which each can run, also as the child of `ask`. */
  maxDepth: number;
}

/** Turns agents that are written as objects into profiles and a plugin. Throws if one of them is faulty. */
export function appAgents(given: readonly AgentDefinition[]): AppAgents {
  const all = collect(given);
  const agents = [...all.values()];
  const children = new Set(agents.flatMap((agent) => agent.agents ?? []));
  const targets = new Set(agents.flatMap(handoffsOf));
  const tools = [
    ...ownTools(all).map(approvedByListing),
    ...[...children].map(childTool),
    ...agents.filter(({ name }) => targets.has(name)).map((agent) => handoffTool(agent, [...targets])),
  ];
  const plugin = definePlugin({
    name: "app-agents",
    required: true,
    runsOnWorkers: false,
    notes: [HANDOFF],
    tools: tools.map(onlyWhereListed),
    middleware: [guardrails(all), ...(targets.size > 0 ? handoffs : []), typedValues(all), instructions(all)],
    setup(host) {
      host.provide(APP_AGENTS, all);
      host.provide(CHECK_MESSAGE, (child, text, signal, context) =>
        checkInput(all, child, { content: [{ type: "text", text }], context, signal }, host),
      );
      return { start: () => checkSession(host, all) };
    },
  });
  return { plugin, profiles: agents.map((agent) => profileOf(agent, all)), maxDepth: 1 + levelsBelow(agents, all) };
}

/** The app has chosen this tool for this agent, so it runs unasked unless it says otherwise. */
function approvedByListing(tool: Tool): Tool {
  const { needsApproval = false } = tool;
  return {
    ...onlyWhereListed(tool),
    needsApproval: typeof needsApproval === "function" ? needsApproval.bind(tool) : needsApproval,
  };
}

function instructions(all: Definitions): Middleware {
  return {
    name: "instructions",
    phase: "result",
    async prepare(draft) {
      const agent = all.get(draft.spec.type);
      if (!agent) return void delete draft.spec.extras.appAgent;
      draft.spec.extras.appAgent = true;
      if (typeof agent.instructions === "string") return;
      try {
        draft.instructions = await agent.instructions(draft.context ?? {});
      } catch (cause) {
        const hint = draft.depth === 0 ? " The root's instructions get the context that is given to openSession." : "";
        throw new CoveyError(`The instructions of ${agent.name} failed: ${messageOf(cause)}.${hint}`, { cause });
      }
      if (typeof draft.instructions !== "string") throw agentFault(agent.name, "its instructions gave no string.");
    },
  };
}

function checkSession(host: Host, all: Definitions): void {
  const known = new Set(host.tools().flatMap(({ name, aliases = [] }) => [name, ...aliases]));
  for (const { name, tools = [], childTools = [] } of all.values()) {
    const rules = [...tools, ...childTools].filter((each) => typeof each === "string");
    const unknown = rules
      .map((rule) => parseRule(rule).tool)
      .find((tool) => !known.has(tool) && !/^mcp__|\*/.test(tool));
    if (unknown) throw agentFault(name, `this Covey has no tool named ${unknown}.`);
  }
  for (const { state, parent, active } of host.agents()) {
    const { type, extras } = state.spec;
    const lost = [type, extras.firstType ?? type].find((name) => !all.has(String(name)));
    if (!extras.appAgent || lost === undefined || (parent && !active)) continue;
    const advice = parent ? "Give it again." : "Give it again, or resume with another agent.";
    throw new CoveyError(`This session needs the agent ${lost}, which this Covey lacks. ${advice}`, { code: "guard" });
  }
}

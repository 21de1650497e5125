// Checks an app's agents, and turns each into an ordinary profile.
import {
  type AgentDefinition,
  CoveyError,
  modelSettingsSchema,
  type Profile,
  REASONING_LEVELS,
  type Tool,
  z,
} from "@covey/contracts";
import { agentName, isFunction, isNamed, jsonSchemaOf } from "@covey/internal";

export type Definitions = ReadonlyMap<string, AgentDefinition>;

const aFunction = z.custom(isFunction, "must be a function");
const aSchema = z.custom((value) => isFunction(Object(value).safeParse), "must be a zod schema");
const namedOr = (what: string) =>
  z.array(z.custom((item) => typeof item === "string" || isNamed(item), `must be ${what}, or a name`)).optional();

const definitionSchema = z.strictObject({
  ...modelSettingsSchema.shape,
  name: z
    .string()
    .regex(
      /^(?!fork$|root$)[\w-]{1,50}$/,
      "may hold only letters, digits, _ and -, 50 at most, and is not root or fork",
    ),
  description: z.string().optional(),
  instructions: z.union([z.string(), aFunction], "must be a string, or a function that gives one"),
  model: z.string().optional(),
  thoughtLevel: z.enum(REASONING_LEVELS).optional(),
  maxTurns: z.number().int().positive().optional(),
  maxBudgetUsd: z.number().positive().optional(),
  tools: z
    .array(
      z.custom(
        (item) => typeof item === "string" || isFunction(Object(item).run),
        "must be a tool, or a name. An agent goes in agents",
      ),
    )
    .optional(),
  childTools: namedOr("a tool"),
  agents: z.array(z.custom(isNamed, "must be an agent")).optional(),
  handoffs: namedOr("an agent"),
  input: aSchema.optional(),
  outputSchema: aSchema.optional(),
  guardrails: z
    .strictObject({ input: z.array(aFunction).optional(), output: z.array(aFunction).optional() })
    .optional(),
});

export function agentFault(name: unknown, fault: string): CoveyError {
  return new CoveyError(`The agent ${name ?? "without a name"} cannot be used: ${fault}`, { code: "usage" });
}

/** The agents given, and all that they lead to. */
export function collect(given: readonly AgentDefinition[]): Definitions {
  const found = new Map<string, AgentDefinition>();
  const add = (agent: AgentDefinition): void => {
    if (found.has(agent?.name) && found.get(agent.name) === agent) return;
    const issues = definitionSchema.safeParse(agent, { jitless: true }).error?.issues;
    const faults = issues?.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
    if (faults) throw agentFault(agent?.name, `${faults.join("; ")}.`);
    if (found.has(agent.name)) throw agentFault(agent.name, "another agent has that name.");
    found.set(agent.name, agent);
    for (const other of [...(agent.agents ?? []), ...(agent.handoffs ?? [])]) if (typeof other !== "string") add(other);
  };
  for (const agent of given) add(agent);
  for (const agent of found.values()) {
    const unknown = handoffsOf(agent).find((name) => !found.has(name));
    if (unknown) throw agentFault(agent.name, `it hands off to ${unknown}, which is not among the agents given.`);
  }
  return found;
}

export function handoffsOf({ handoffs = [] }: AgentDefinition): string[] {
  return handoffs.map((other) => agentName<never>(other));
}

export function handoffToolName(target: string): string {
  return `transfer_to_${target}`;
}

/** The tools that were given as objects, each once. */
export function ownTools(all: Definitions): Tool[] {
  const found = new Map<string, Tool>();
  for (const { name, tools = [], childTools = [] } of all.values()) {
    for (const tool of [...tools, ...childTools].filter((each) => typeof each !== "string")) {
      if ((found.get(tool.name) ?? tool) !== tool)
        throw agentFault(name, `two different tools are named ${tool.name}.`);
      found.set(tool.name, tool);
    }
  }
  return [...found.values()];
}

export function profileOf(agent: AgentDefinition, all: Definitions): Profile {
  const { tools, childTools, agents = [], handoffs, input, guardrails, outputSchema, instructions, ...plain } = agent;
  const below = [...reachable(agents, all)].flatMap((each) => [...offeredTo(each), ...rulesOf(each.childTools)]);
  const passedOn = [...new Set([...rulesOf(childTools), ...below])];
  return {
    ...plain,
    description: agent.description ?? `The agent ${agent.name}.`,
    prompt: "",
    instructions: typeof instructions === "string" ? instructions : "",
    tools: offeredTo(agent),
    ...(passedOn.length > 0 && { childTools: passedOn }),
    ...(outputSchema && { outputSchema: jsonSchemaOf(outputSchema) }),
    injectAgentsMd: false,
    aliases: [],
    source: "flag",
    enabled: true,
  };
}

/** How many levels of children lie below these agents. A circle counts once. */
export function levelsBelow(agents: Iterable<AgentDefinition>, all: Definitions): number {
  const known = new Map<AgentDefinition, number>();
  const of = (agent: AgentDefinition): number => {
    if (!known.has(agent)) {
      known.set(agent, 0);
      const children = [...reachable([agent], all, false)].flatMap((each) => each.agents ?? []);
      known.set(agent, Math.max(0, ...children.map((child) => 1 + of(child))));
    }
    return known.get(agent) ?? 0;
  };
  return Math.max(0, ...[...agents].map(of));
}

function offeredTo(agent: AgentDefinition): string[] {
  const children = (agent.agents ?? []).map(({ name }) => name);
  return [...rulesOf(agent.tools), ...children, ...handoffsOf(agent).map(handoffToolName)];
}

function rulesOf(tools: AgentDefinition["tools"] = []): string[] {
  return tools.map((tool) => (typeof tool === "string" ? tool : tool.name));
}

function reachable(start: readonly AgentDefinition[], all: Definitions, withChildren = true): Set<AgentDefinition> {
  const found = new Set(start);
  for (const agent of found) {
    for (const other of handoffsOf(agent).flatMap((name) => all.get(name) ?? [])) found.add(other);
    if (withChildren) for (const child of agent.agents ?? []) found.add(child);
  }
  return found;
}

import { type AgentDefinition, CoveyError, type Host, type Outcome } from "@covey/contracts";
import { APP_AGENTS } from "@covey/internal";

/** The profile's name. An object must be the very one that the Covey has, or its tools and guardrails would not apply. */
export function profileNameOf(host: Host, agent: string | AgentDefinition | undefined): string | undefined {
  if (typeof agent !== "object") return agent;
  const known = host.use(APP_AGENTS)?.get(agent.name);
  if (known === agent) return agent.name;
  const fault = known ? "is not the object that this Covey has under that name" : "is unknown to this Covey";
  throw new CoveyError(`The agent ${agent.name} ${fault}. List it in createCovey({ agents }).`, { code: "usage" });
}

/** The log holds a typed result as the model wrote it. The app gets what the agent's zod schema makes of that. */
export async function withParsedValue<Result extends Outcome>(
  host: Host,
  type: string,
  result: Result,
): Promise<Result> {
  const schema = "value" in result ? host.use(APP_AGENTS)?.get(type)?.outputSchema : undefined;
  const parsed = await schema?.safeParseAsync(result.value);
  return parsed?.success ? { ...result, value: parsed.data } : result;
}

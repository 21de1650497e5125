import { type Host, toolInputs, z } from "@covey/contracts";
import { jsonSchemaOf } from "@covey/internal";

const { isolation } = toolInputs.Agent.shape;

/** Any plugin can add a kind of isolation, so the spawn checks the name. */
export const agentInput = toolInputs.Agent.extend({ isolation: z.string().min(1).optional() });
export type AgentInput = z.infer<typeof agentInput>;

const schemas = new WeakMap<Host, Record<string, unknown>>();

/** What a model is shown: the input, with the kinds of isolation that this session has. */
export function inputSchemaFor(host: Host): Record<string, unknown> {
  const schema = schemas.get(host) ?? jsonSchemaOf(withAddedKinds(host));
  schemas.set(host, schema);
  return schema;
}

function withAddedKinds(host: Host): z.ZodType {
  const standard: readonly string[] = isolation.unwrap().options;
  const added = host.isolations().filter(({ name }) => !standard.includes(name));
  if (added.length === 0) return toolInputs.Agent;
  const words = [isolation.description, ...added.map(({ name, description }) => `${name}: ${description}`)];
  const kinds = z.enum([...standard, ...added.map(({ name }) => name)]);
  return toolInputs.Agent.extend({ isolation: kinds.optional().describe(words.join(". ")) });
}

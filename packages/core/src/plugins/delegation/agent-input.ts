import { type Configuration, CoveyError, type Host, toolInputs, z } from "@covey/contracts";
import { jsonSchemaOf } from "@covey/internal";

const { isolation } = toolInputs.Agent.shape;
/** Models that have met other clients pass these unasked. Unless an alias maps one, it means the parent's. */
const FAMILIAR_MODELS = ["sonnet", "opus", "haiku"];

/** Any plugin can add a kind of isolation, so the spawn checks the name. */
export const agentInput = toolInputs.Agent.extend({ isolation: z.string().min(1).optional() });
export type AgentInput = z.infer<typeof agentInput>;

const schemas = new WeakMap<Host, { configuration: Configuration; schema: Record<string, unknown> }>();

/** What a model is shown: the input, with the kinds of isolation and the models that this session has. */
export function inputSchemaFor(host: Host): Record<string, unknown> {
  const { configuration } = host;
  const known = schemas.get(host);
  if (known?.configuration === configuration) return known.schema;
  const schema = jsonSchemaOf(
    toolInputs.Agent.omit({ model: true }).extend({ ...addedKinds(host), ...modelChoice(configuration) }),
  );
  schemas.set(host, { configuration, schema });
  return schema;
}

/** The call's `model`. What a model costs is the person's to decide, so it must be one that they have named. */
export function allowedModel({ model }: AgentInput, { configuration }: Host): string | undefined {
  const name = model?.trim();
  if (!name) return undefined;
  const aliases = Object.keys(configuration.settings.modelAliases);
  const allowed = [...aliases, ...FAMILIAR_MODELS];
  const found = allowed.includes(name) ? name : allowed.find((each) => each.toLowerCase() === name.toLowerCase());
  if (found) return found;
  const advice = aliases.length > 0 ? `Use one of ${aliases.join(", ")}, or leave` : "There are none, so leave";
  throw new CoveyError(`The model ${JSON.stringify(name)} is not one of the user's modelAliases. ${advice} model out.`);
}

function addedKinds(host: Host): z.ZodRawShape {
  const standard: readonly string[] = isolation.unwrap().options;
  const added = host.isolations().filter(({ name }) => !standard.includes(name));
  if (added.length === 0) return {};
  const words = [isolation.description, ...added.map(({ name, description }) => `${name}: ${description}`)];
  const kinds = z.enum([...standard, ...added.map(({ name }) => name)]);
  return { isolation: kinds.optional().describe(words.join(". ")) };
}

function modelChoice({ settings }: Configuration): z.ZodRawShape {
  const aliases = Object.entries(settings.modelAliases);
  if (aliases.length === 0) return {};
  const words = `In place of its usual model: ${aliases.map(([name, model]) => `${name} is ${model}`).join(", ")}`;
  return {
    model: z
      .enum(aliases.map(([name]) => name))
      .optional()
      .describe(words),
  };
}

import {
  type CommandResult,
  codeOf,
  modelName,
  REASONING_LEVELS,
  type ReasoningLevel,
  type UsableModels,
} from "@covey/contracts";
import { formatTokens, withinTypos } from "@covey/internal";
import type { CommandContext } from "./command.js";

type Choice = Extract<CommandResult, { kind: "choice" }>;

/**
 * The argument is a model, a level for the present model, `provider/` to list that provider's, `model$` to choose a
 * level for it, or words to search for.
 */
export async function changeModel(context: CommandContext, typed: string): Promise<CommandResult> {
  const { session, state } = context;
  if (!typed || typed.endsWith("/")) return modelChoice(context, await session.models(typed.slice(0, -1) || undefined));
  const isLevel = REASONING_LEVELS.includes(typed as ReasoningLevel);
  if (isLevel && !Object.hasOwn(session.configuration.settings.modelAliases, typed))
    return setModel(context, `${withoutLevel(state.model)}$${typed}`);
  if (typed.endsWith("$")) return levelChoice(context, typed.slice(0, -1));
  try {
    return await setModel(context, typed);
  } catch (error) {
    if (codeOf(error) !== "model" || /[/$]/.test(typed)) throw error;
    const choice = modelChoice(context, await session.models());
    const words = typed.toLowerCase().split(/\s+/);
    const options = choice.options.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
    if (options.length === 0) throw error;
    return { ...choice, options };
  }
}

function withoutLevel(model: string): string {
  return model.replace(/\$[^$]*$/, "");
}

function modelChoice({ session, state }: CommandContext, providers: UsableModels[]): Choice {
  const { model, modelAliases } = session.configuration.settings;
  const present = withoutLevel(state.model);
  const details = new Map<string, string | undefined>([[present, "in use"]]);
  const add = (name: string, detail?: string): unknown => details.has(name) || details.set(name, detail);
  if (model) add(withoutLevel(model), "in your settings");
  for (const [alias, target] of Object.entries(modelAliases)) add(alias, `alias of ${target}`);
  for (const { provider, models } of providers) {
    for (const { id, contextWindow } of models)
      add(
        `${provider}/${id}`,
        contextWindow ? `${formatTokens(contextWindow).replace(/\.0+(?=\D)/, "")} context` : undefined,
      );
  }
  const servers = providers.filter(({ unasked }) => unasked);
  const faults = providers.flatMap(({ provider, error }) => (error ? `${provider}: ${error}` : []));
  return {
    kind: "choice",
    title: "Model",
    ...(faults.length > 0 && { text: faults.join("\n") }),
    options: [
      ...[...details].map(([name, detail]) => ({ label: name, ...(detail && { detail }), value: `${name}$` })),
      ...servers.map(({ provider }) => ({ label: `${provider}/…`, detail: "ask this server", value: `${provider}/` })),
    ],
    other: "provider/model, with $level for reasoning",
  };
}

async function levelChoice(context: CommandContext, name: string): Promise<CommandResult> {
  const { model, levels = REASONING_LEVELS } = await context.session.describeModel(name);
  if (levels.length === 0) return setModel(context, name);
  const option = (label: string, value: string, level?: string): Choice["options"][number] => ({
    label,
    ...(context.state.model === modelName(model) + (level ? `$${level}` : "") && { detail: "in use" }),
    value,
  });
  return {
    kind: "choice",
    title: `Reasoning level of ${modelName(model)}`,
    options: [option("default", name, model.level), ...levels.map((level) => option(level, `${name}$${level}`, level))],
  };
}

async function setModel(context: CommandContext, text: string): Promise<CommandResult> {
  const { session, state } = context;
  await session.setModel(text);
  const warning = await doubtAbout(context, text);
  return { kind: "done", text: `The model is now ${state.model}.`, ...(warning && { warning }) };
}

/** A model that is newer than any list is still usable, so this only warns. */
async function doubtAbout({ session }: CommandContext, text: string): Promise<string | undefined> {
  const { model, levels, isListed, contextWindow } = await session.describeModel(text);
  const [listing] = await session.models(model.provider);
  const ids = listing?.models.map(({ id }) => id) ?? [];
  const isServed = listing?.isComplete ? false : isListed !== false;
  if (!isServed && !ids.includes(model.id) && !ids.includes(`${model.id}:latest`)) {
    const near = [1, 2].map((typos) => ids.find((id) => withinTypos(model.id, id, typos))).find(Boolean);
    const advice = near ? `Did you mean ${model.provider}/${near}?` : "/model lists those that are.";
    return `${modelName(model)} is not a model that Covey knows. ${advice} If it exists, it is taken to hold ${formatTokens(contextWindow)} tokens.`;
  }
  if (!model.level || !levels || levels.includes(model.level)) return undefined;
  return levels.length === 0
    ? `${model.id} takes no reasoning level, so none is sent.`
    : `${model.id} has no level ${model.level}, so the nearest is used. It has ${levels.join(", ")}.`;
}

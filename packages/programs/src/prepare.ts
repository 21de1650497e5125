// Settles who runs a child, and refuses it before a worktree is made if it could not run.
import { type Agent, type AgentDraft, CoveyError, type Host, type ModelRef, modelName } from "@covey/contracts";
import { INHERITING, PROGRAM_DRIVER, type Program, programVariables } from "@covey/internal";
import { type Assignment, OWN_CHOICE, programNamed } from "./assignment.js";
import { presetOf } from "./presets.js";
import { assertSandbox, type Environment, locate } from "./process/surroundings.js";
import { assertNoBudget } from "./sign-in.js";

const UNUSED_FIELDS = ["temperature", "topP", "toolChoice", "skills", "mcpServers", "memory"] as const;

export async function prepare(draft: AgentDraft, host: Host, env: Environment): Promise<void> {
  const { profile, request, spec } = draft;
  if (!profile?.program) throw new CoveyError(`The driver "${PROGRAM_DRIVER}" needs a profile that names a program.`);
  if (!request)
    throw new CoveyError(`${profile.name} is run by a program, which only a child can be.`, { code: "usage" });
  const program = programNamed(profile.program, host);
  if (!request.isolation && !spec.ceiling.readOnly)
    throw new CoveyError(`${program.name} must work in a worktree, unless its profile is readOnly.`);
  await assertSandbox(program, host);
  const { PATH } = await programVariables(host.configuration, host.ports.shell, env);
  await locate(program, { path: PATH, cwd: spec.cwd }, host);

  const ownSignIn = program.ownSignIn === true;
  if (ownSignIn) assertNoBudget(program.name, request.parent, host, spec.maxBudgetUsd);
  const hasLimit = ownSignIn && profile.maxOutputTokens !== undefined;
  spec.driver = PROGRAM_DRIVER;
  spec.model = await modelFor(draft, program, request.parent, host);
  spec.extras.program = {
    name: program.name,
    ownSignIn,
    getsInstructions: profile.injectAgentsMd !== false,
    unused: [
      ...UNUSED_FIELDS.filter((field) => profile[field] !== undefined),
      ...(hasLimit ? ["maxOutputTokens"] : []),
      ...(ownSignIn && profile.maxTurns !== undefined ? ["maxTurns"] : []),
    ],
  } satisfies Assignment;
  const body = profile.instructions ?? profile.prompt;
  if (body) draft.preface.unshift(body);
  // The program has a system prompt of its own.
  draft.instructions = "";
}

/**
 * A model that was named for this child is used, or refused. One that is only inherited is used by a preset that can
 * call it. Otherwise a preset gets its provider's default, whose price is known, and another program chooses for itself.
 */
async function modelFor(draft: AgentDraft, program: Program, parent: Agent, host: Host): Promise<ModelRef> {
  const preset = presetOf(program);
  const written = draft.request?.model ?? draft.profile?.model ?? "inherit";
  const isNamed = !INHERITING.test(written) || Object.hasOwn(host.configuration.settings.modelAliases, written);
  const given = draft.spec.model;
  const level = isNamed ? given.level : draft.profile?.thoughtLevel;
  const home = program.provider ?? preset?.provider ?? given.provider;
  const withLevel = ({ provider, id }: ModelRef): ModelRef => ({ provider, id, ...(level && { level }) });
  if (program.ownSignIn) return withLevel(isNamed ? given : { provider: home, id: OWN_CHOICE });

  const canCall = async (model: ModelRef): Promise<boolean> => {
    const { relay } = await host.describeModel(model);
    const isAllowed = model.provider === (program.provider ?? model.provider);
    return isAllowed && relay !== undefined && (preset?.apis.includes(relay.api) ?? true);
  };
  const isInherited = preset !== undefined && given.provider === home && (await canCall(given));
  const unnamed = { provider: home, id: OWN_CHOICE };
  const usual = preset && (await host.describeModel(unnamed)).relay?.defaultModel;
  const candidate = isNamed || isInherited ? given : { ...unnamed, id: usual ?? OWN_CHOICE };
  // An override for all children need not suit this one.
  const model = isNamed && !(await canCall(given)) ? host.resolveModel(written, parent) : candidate;
  host.resolveModel(modelName(model), parent);
  const needsModel = preset !== undefined && preset.provider === undefined && model.id === OWN_CHOICE;
  if (!needsModel && (await canCall(model))) return withLevel(model);
  const what = model.id === OWN_CHOICE ? `${model.provider} with no model named` : modelName(model);
  const advice = `Name a model that it can in its profile, or change programs.${program.name}.provider in settings.`;
  throw new CoveyError(`${program.name} cannot call ${what}. ${advice}`, { code: "model" });
}

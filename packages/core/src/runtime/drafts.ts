import { isDeepStrictEqual } from "node:util";
import {
  type Agent,
  type AgentDraft,
  type AgentRef,
  type AgentSpec,
  CoveyError,
  type Prompt,
  type SessionOptions,
  type SpawnRequest,
} from "@covey/contracts";
import { narrowCeiling, rootCeiling, standingMode } from "../authority/index.js";
import { limitWrites } from "../authority/write-limits.js";
import { GitStatuses } from "../prompts/git-status.js";
import { systemPrompt } from "../prompts/system-prompt.js";
import { profileNameOf } from "./app-agents.js";
import { assertChoiceIsOffered, mergeSettings } from "./model-settings.js";
import { Offers } from "./offers.js";
import type { SessionCore } from "./session-core.js";
import { BACKGROUND } from "./tasks/notes.js";

export const ROOT_ID = "root";

/** Works out what a new agent is: its model, ceiling, tools and system prompt. */
export class Drafts {
  readonly offers: Offers;
  readonly #runtime: SessionCore;
  readonly #gitStatuses: GitStatuses;
  readonly #prompts = new Map<string, Prompt[]>();

  constructor(runtime: SessionCore) {
    this.#runtime = runtime;
    this.#gitStatuses = new GitStatuses(runtime);
    this.offers = new Offers(runtime);
  }

  root(options: SessionOptions<AgentRef>): AgentDraft {
    const { models, configuration } = this.#runtime;
    const { paths } = configuration;
    const name = profileNameOf(this.#runtime, options.agent);
    const profile = name === undefined ? undefined : this.#runtime.profile(name);
    const model = options.model
      ? models.resolve(options.model)
      : models.resolve(profile?.model ?? "inherit", models.preferred(), profile?.thoughtLevel);
    const spec = {
      type: profile?.name ?? "root",
      description: "",
      model,
      modelSettings: mergeSettings(profile, options),
      driver: profile?.driver,
      ceiling: limitWrites({ ceiling: rootCeiling(profile), cwd: paths.cwd }, [profile?.writes], paths),
      mode:
        options.permissionMode ?? (profile && standingMode(profile)) ?? configuration.settings.permissions.defaultMode,
      maxTurns: options.maxTurns ?? profile?.maxTurns,
      maxBudgetUsd: profile?.maxBudgetUsd,
      cwd: paths.cwd,
      extras: options.coordinator ? { coordinator: true } : {},
    };
    const given = { profile, instructions: profile?.instructions, context: this.#runtime.contexts.ofSession };
    return { id: ROOT_ID, depth: 0, request: undefined, ...given, spec, sections: {}, preface: [], notes: {} };
  }

  child(id: string, request: SpawnRequest): AgentDraft {
    const { parent, profile, description, name, callId, detached } = request;
    const from = parent.state.spec;
    const { paths, settings } = this.#runtime.configuration;
    const ceiling = narrowCeiling(from.ceiling, profile);
    const spec = {
      type: profile.name,
      description,
      name,
      color: profile.color,
      callId,
      detached,
      model: this.#childModel(request),
      // A fork goes on from where its parent's forced choice was met.
      modelSettings: mergeSettings(request.fork ? { ...from.modelSettings, toolChoice: undefined } : profile),
      driver: profile.driver,
      ceiling: limitWrites({ ceiling, cwd: from.cwd }, [profile.writes, request.writes], paths),
      mode: standingMode(profile),
      maxTurns: profile.maxTurns ?? settings.subagents.maxTurns,
      maxBudgetUsd: profile.maxBudgetUsd,
      cwd: from.cwd,
      memoryFolder: request.fork ? from.memoryFolder : undefined,
      extras: {},
    };
    return {
      id,
      depth: parent.depth + 1,
      request,
      profile,
      instructions: profile.instructions,
      context: request.context ?? this.#runtime.contexts.forChild(parent, detached),
      spec,
      sections: {},
      preface: [],
      notes: {
        ...(request.fork && this.#inheritedNotes(parent)),
        ...request.notes,
        ...(request.background && { [BACKGROUND.name]: true }),
      },
    };
  }

  /** Lets the plugins shape the draft, then `isolate` move it, and gives it its prompt. */
  async finish(draft: AgentDraft, isolate?: () => Promise<void>): Promise<AgentSpec> {
    for (const { prepare } of this.#runtime.registry.middleware) if (prepare) await prepare(draft, this.#runtime);
    // Both take long in a large repository. The prompt gets this same status, and its failure.
    if (draft.request?.isolation && !draft.request.fork) this.#gitStatus(draft)?.catch(() => {});
    await isolate?.();
    const prompt = draft.request?.fork ? draft.request.parent.state.spec.prompt : await this.#prompt(draft);
    const spec = { ...draft.spec, prompt };
    assertChoiceIsOffered(spec);
    return spec;
  }

  #inheritedNotes({ state: { notes } }: Agent): Record<string, unknown> {
    const inherited = this.#runtime.notes().filter(({ inherit }) => inherit);
    const names = [...notes.keys()].filter((name) => inherited.some((note) => note.covers(name)));
    return Object.fromEntries(names.map((name) => [name, notes.get(name)]));
  }

  #childModel({ parent, profile, fork, model }: SpawnRequest): AgentSpec["model"] {
    const runtime = this.#runtime;
    const inherited = runtime.modelOf(parent);
    if (fork) {
      if (model === undefined || isDeepStrictEqual(runtime.models.resolve(model, inherited), inherited))
        return inherited;
      throw new CoveyError("A fork keeps its parent's model. Leave model out, or name another type of agent.");
    }
    const override = runtime.oneOffs.get(parent)?.subagentModel ?? runtime.configuration.settings.subagentModel;
    return runtime.models.resolve(override ?? model ?? profile.model ?? "inherit", inherited, profile.thoughtLevel);
  }

  async #prompt(draft: AgentDraft): Promise<Prompt> {
    const { configuration, ports } = this.#runtime;
    const cwd = promptFolderOf(draft);
    const gitStatus = await this.#gitStatus(draft);
    const tools = this.offers.for(draft);
    for (const { name, text } of this.#runtime.registry.sections) {
      if (text) draft.sections[name] ??= await text(draft, this.#runtime);
    }
    const instructions = knowsProject(draft) ? configuration.instructions : [];
    const system = systemPrompt({ draft, tools, cwd, gitStatus, instructions, now: ports.clock.now() });
    return this.#shared({ system, tools });
  }

  #gitStatus(draft: AgentDraft): Promise<string> | undefined {
    return knowsProject(draft) ? this.#gitStatuses.of(promptFolderOf(draft), draft.request?.parent) : undefined;
  }

  /** Equal prompts become one object, which is then stored, serialised and cached once. */
  #shared(prompt: Prompt): Prompt {
    const known = this.#prompts.get(prompt.system) ?? [];
    const equal = known.find(({ tools }) => isDeepStrictEqual(tools, prompt.tools));
    if (equal) return equal;
    const shared = Object.freeze(this.#runtime.redact(prompt));
    this.#prompts.set(prompt.system, [...known, shared]);
    return shared;
  }
}

/** An isolated child learns of its own folder in its first message, so that siblings still share a prompt. */
function promptFolderOf({ request, spec }: AgentDraft): string {
  return request?.parent.state.spec.cwd ?? spec.cwd;
}

function knowsProject({ instructions, profile }: AgentDraft): boolean {
  return instructions === undefined && profile?.injectAgentsMd !== false;
}

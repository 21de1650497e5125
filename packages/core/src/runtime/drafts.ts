import { isDeepStrictEqual } from "node:util";
import type { AgentDraft, AgentSpec, Prompt, SessionOptions, SpawnRequest } from "@covey/contracts";
import { narrowCeiling, rootCeiling, standingMode } from "../authority/index.js";
import { GitStatuses } from "../prompts/git-status.js";
import { systemPrompt } from "../prompts/system-prompt.js";
import { Offers } from "./offers.js";
import type { Runtime } from "./runtime.js";

export const ROOT_ID = "root";

/** Works out what a new agent is: its model, ceiling, tools and system prompt. */
export class Drafts {
  readonly offers: Offers;
  readonly #runtime: Runtime;
  readonly #gitStatuses: GitStatuses;
  readonly #prompts = new Map<string, Prompt[]>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.#gitStatuses = new GitStatuses(runtime);
    this.offers = new Offers(runtime);
  }

  root(options: SessionOptions): AgentDraft {
    const { models, configuration } = this.#runtime;
    const profile = options.agent === undefined ? undefined : this.#runtime.profile(options.agent);
    const model = options.model
      ? models.resolve(options.model)
      : models.resolve(profile?.model ?? "inherit", models.preferred(), profile?.thoughtLevel);
    const spec = {
      type: profile?.name ?? "root",
      description: "",
      model,
      ceiling: rootCeiling(profile),
      mode:
        options.permissionMode ?? (profile && standingMode(profile)) ?? configuration.settings.permissions.defaultMode,
      maxTurns: options.maxTurns ?? profile?.maxTurns,
      maxBudgetUsd: profile?.maxBudgetUsd,
      cwd: configuration.paths.cwd,
      extras: options.coordinator ? { coordinator: true } : {},
    };
    return { id: ROOT_ID, depth: 0, request: undefined, profile, spec, sections: {}, preface: [], notes: {} };
  }

  child(id: string, request: SpawnRequest): AgentDraft {
    const { parent, profile, description, name, callId, detached } = request;
    const from = parent.state.spec;
    const spec = {
      type: profile.name,
      description,
      name,
      color: profile.color,
      callId,
      detached,
      model: this.#childModel(request),
      ceiling: narrowCeiling(from.ceiling, profile),
      mode: standingMode(profile),
      maxTurns: profile.maxTurns ?? this.#runtime.configuration.settings.subagents.maxTurns,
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
      spec,
      sections: {},
      preface: [],
      notes: { ...request.notes },
    };
  }

  /** Lets the plugins shape the draft, and gives it its prompt. */
  async finish(draft: AgentDraft): Promise<AgentSpec> {
    for (const { prepare } of this.#runtime.registry.middleware) if (prepare) await prepare(draft, this.#runtime);
    const prompt = draft.request?.fork ? draft.request.parent.state.spec.prompt : await this.#prompt(draft);
    return { ...draft.spec, prompt };
  }

  #childModel({ parent, profile, fork }: SpawnRequest): AgentSpec["model"] {
    const runtime = this.#runtime;
    const inherited = runtime.modelOf(parent);
    if (fork) return inherited;
    const override = runtime.oneOffs.get(parent)?.subagentModel ?? runtime.configuration.settings.subagentModel;
    return runtime.models.resolve(override ?? profile.model ?? "inherit", inherited, profile.thoughtLevel);
  }

  async #prompt(draft: AgentDraft): Promise<Prompt> {
    const { configuration, ports } = this.#runtime;
    const parent = draft.request?.parent;
    // An isolated child learns of its own folder in its first message, so that siblings still share this prompt.
    const cwd = parent?.state.spec.cwd ?? draft.spec.cwd;
    const knowsProject = draft.profile?.injectAgentsMd !== false;
    const gitStatus = knowsProject ? await this.#gitStatuses.of(cwd, parent) : undefined;
    const tools = this.offers.for(draft);
    const instructions = knowsProject ? configuration.instructions : [];
    const system = systemPrompt({ draft, tools, cwd, gitStatus, instructions, now: ports.clock.now() });
    return this.#shared({ system, tools });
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

import {
  CoveyError,
  type ModelInfo,
  type ModelRef,
  modelName,
  type Price,
  type Provider,
  REASONING_LEVELS,
  type ReasoningLevel,
  type Usage,
} from "@covey/contracts";
import { INHERITING } from "@covey/internal";
import type { Environment } from "./environment.js";

/** Turns what people write for a model into a provider and an id. */
export class Models {
  readonly #environment: Environment;
  #listed: { plugins: Environment["plugins"]; providers: Provider[] } | undefined;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  /** Read on each use, so that a reload reaches open sessions. */
  get #providers(): Provider[] {
    const { plugins } = this.#environment;
    if (this.#listed?.plugins !== plugins)
      this.#listed = { plugins, providers: plugins.flatMap((plugin) => plugin.providers ?? []) };
    return this.#listed.providers;
  }

  /** A price in settings holds for any provider's model, a plugin's too. */
  async describe(model: ModelRef): Promise<ModelInfo> {
    const info = await this.provider(model.provider).describe(model.id);
    const { prices } = this.#environment.configuration.settings;
    const price = prices[[modelName(model), model.id].find((name) => Object.hasOwn(prices, name)) ?? ""];
    return price ? { ...info, cost: (usage) => costAt(price, usage) } : info;
  }

  provider(name: string): Provider {
    const provider = this.#providers.find((each) => each.name === name);
    if (provider) return provider;
    const known = this.#providers.map((each) => each.name).join(", ");
    throw unresolved(`There is no provider "${name}". Use one of ${known}, or add it under "providers" in settings.`);
  }

  /** Throws, saying what to do, unless the model's provider can be called. */
  assertUsable(model: ModelRef): void {
    const reason = this.provider(model.provider).unavailable?.();
    if (reason)
      throw new CoveyError(`The model ${model.provider}/${model.id} cannot be used. ${reason}`, { code: "auth" });
  }

  /** The model in settings, else the default of the first provider that has a key, else of the first that wants one. */
  preferred(): ModelRef {
    const { model } = this.#environment.configuration.settings;
    if (model) return this.resolve(model);
    const candidates = this.#providers.filter((provider) => provider.defaultModel);
    const provider = candidates.find((each) => !each.unavailable?.()) ?? candidates[0];
    if (!provider?.defaultModel) throw unresolved("No model is set. Name one as provider/model.");
    return { provider: provider.name, id: provider.defaultModel };
  }

  /** `inherited` is what `inherit` and its like mean. `level` applies unless the text has its own. */
  resolve(text: string, inherited?: ModelRef, level?: ReasoningLevel): ModelRef {
    const written = splitLevel(text);
    const { modelAliases } = this.#environment.configuration.settings;
    const alias = [written.name, written.name.toLowerCase()].find((name) => Object.hasOwn(modelAliases, name));
    const target = alias ? splitLevel(modelAliases[alias] ?? "") : written;
    const model = this.#locate(target.name, inherited);
    const chosen = written.level ?? level ?? target.level ?? model.level;
    return chosen ? { ...model, level: chosen } : model;
  }

  #locate(name: string, inherited: ModelRef | undefined): ModelRef {
    if (INHERITING.test(name)) {
      if (inherited) return inherited;
      throw unresolved(
        `"${name}" means the parent's model, and the root has no parent. Write provider/model, or map it under "modelAliases" in settings.`,
      );
    }
    const [, provider, id] = /^custom:([^:]+):(.+)$/.exec(name) ?? /^([^/]+)\/(.+)$/.exec(name) ?? [];
    if (provider && id) {
      try {
        return { provider: this.provider(provider).name, id };
      } catch (error) {
        throw unresolved(`The model "${name}" cannot be resolved. ${(error as CoveyError).message}`);
      }
    }
    const bare = fromDisplayName(name);
    const owners = this.#providers.filter((each) => each.owns?.(bare));
    const owner = owners.find((each) => !each.unavailable?.()) ?? owners[0];
    if (owner) return { provider: owner.name, id: bare };
    throw unresolved(
      `The model "${name}" cannot be resolved. Write it as provider/model, or map it under "modelAliases" in settings.`,
    );
  }
}

/** Throws, saying why, if a child could not be given this model. */
export function checkModel(environment: Environment, text: string): void {
  new Models(environment).resolve(text, { provider: "parent", id: "parent" });
}

function costAt({ input, output, cacheRead = input, cacheWrite = input }: Price, usage: Usage): number {
  return (
    (usage.input * input + usage.output * output + usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite) / 1e6
  );
}

function splitLevel(text: string): { name: string; level?: ReasoningLevel } {
  const [, name = "", written] = /^(.*?)(?:\$([^$]*))?$/s.exec(text.trim()) ?? [];
  if (written === undefined) return { name };
  const level = REASONING_LEVELS.find((each) => each === written.toLowerCase());
  if (level) return { name, level };
  throw unresolved(`The model "${text}" has an unknown reasoning level. Use one of ${REASONING_LEVELS.join(", ")}.`);
}

/** `Claude Sonnet 4.5 (copilot)` is `claude-sonnet-4-5`. */
function fromDisplayName(name: string): string {
  const id = name
    .replace(/\s*(\(.*\)|\[\w+\])$/, "")
    .toLowerCase()
    .replace(/\s+/g, "-");
  return id.startsWith("claude-") ? id.replaceAll(".", "-") : id;
}

function unresolved(message: string): CoveyError {
  return new CoveyError(message, { code: "model" });
}

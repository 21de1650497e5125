import { type ModelReply, type ModelRequest, modelName, type StreamOptions } from "@covey/contracts";
import { objectionsTo } from "../catalog/objections.js";
import type { DialectName } from "../chat/dialects.js";
import { ExplainedRefusal } from "./explain.js";

/** How servers name each setting. When a refusal names several, the first goes, which may be enough. */
const NAMES = {
  topP: /\btop_?p\b/i,
  temperature: /\btemperature\b/i,
  toolChoice: /tool[_ -]?choice|function_?calling_?config|forced function calling/i,
  level:
    /(?<!tools with )reasoning[_. ]?effort|\beffort (?:level|parameter)|output_config|thinking[_ .]?(?:level|budget|type)|adaptive thinking|not support thinking|think value|reasoning is mandatory/i,
};
type Setting = keyof typeof NAMES;
const SETTINGS = Object.keys(NAMES) as Setting[];

const OUTPUT_LIMIT = /max_?(?:completion_?|output_?|new_)?tokens|maximum tokens you requested/i;
/** A smaller number in a refusal is not the model's output limit. */
const MIN_OUTPUT_LIMIT = 1000;

/** Keeps from one model the settings that it is known not to take, and those that its server has refused by name. */
export class SettingsLessons {
  readonly #dialect: DialectName | undefined;
  readonly #refused = new Set<string>();
  #outputLimit = Infinity;

  constructor(dialect?: DialectName) {
    this.#dialect = dialect;
  }

  /** Makes the call, and again with less for as long as a refusal names a setting that was sent. */
  async call(
    request: ModelRequest,
    warn: StreamOptions["onWarning"],
    attempt: (fitted: ModelRequest) => Promise<ModelReply>,
  ): Promise<ModelReply> {
    for (;;) {
      const fitted = this.#fit(request, warn);
      try {
        return await attempt(fitted);
      } catch (error) {
        const named = error instanceof ExplainedRefusal && error.fault === "rejected";
        if (!named || !this.#learn(error.said, request, fitted)) throw error;
      }
    }
  }

  #fit(request: ModelRequest, warn: StreamOptions["onWarning"]): ModelRequest {
    const model = modelName(request.model);
    const objections: Partial<Record<Setting, string | false>> = objectionsTo(request, this.#dialect);
    const fitted = { ...request, maxOutputTokens: Math.min(request.maxOutputTokens, this.#outputLimit) };
    if (fitted.maxOutputTokens < request.maxOutputTokens) {
      warn?.(`maxOutputTokens is lowered to ${this.#outputLimit} for ${model}, since its server refused more.`);
    }
    for (const setting of SETTINGS) {
      if (settingOf(setting, request) === undefined) continue;
      const reason = objections[setting] || (this.#refused.has(keyOf(setting, request)) && "its server refused it");
      if (!reason) continue;
      if (setting === "level") fitted.model = { provider: request.model.provider, id: request.model.id };
      else fitted[setting] = undefined;
      const name = setting === "level" ? `The reasoning level ${request.model.level}` : setting;
      warn?.(`${name} is not sent to ${model}, since ${reason}.`);
    }
    return fitted;
  }

  #learn(said: string, request: ModelRequest, sent: ModelRequest): boolean {
    const setting = SETTINGS.find((each) => settingOf(each, sent) !== undefined && NAMES[each].test(said));
    if (setting) {
      this.#refused.add(keyOf(setting, request));
      return true;
    }
    const limit = OUTPUT_LIMIT.test(said) && limitIn(said, sent.maxOutputTokens);
    if (limit) this.#outputLimit = Math.min(this.#outputLimit, limit);
    return Boolean(limit);
  }
}

function settingOf(setting: Setting, request: ModelRequest): unknown {
  return setting === "level" ? request.model.level : request[setting];
}

/** Another agent's value, or the same one at another level, may well be taken. */
function keyOf(setting: Setting, request: ModelRequest): string {
  return JSON.stringify([setting, settingOf(setting, request), request.model.level]);
}

/** The highest number below `sent` that a refusal names. Digits within an id or a date do not count. */
function limitIn(said: string, sent: number): number | undefined {
  const limits = [...said.matchAll(/(?<![\w-])(\d{1,3}(?:,\d{3})+|\d+)(?![\w-])( \(exclusive\))?/g)]
    .map(([, digits = "", exclusive]) => Number(digits.replaceAll(",", "")) - (exclusive ? 1 : 0))
    .filter((limit) => limit >= MIN_OUTPUT_LIMIT && limit < sent);
  return limits.length > 0 ? Math.max(...limits) : undefined;
}

import { isRecord } from "@covey/internal";
import { parseJson } from "../wire/json.js";

/** A piece of a call, as loosely as servers send it. */
export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

interface CallDraft {
  index: number | undefined;
  id: string;
  name: string;
  json: string;
  extra: unknown;
  /** It began like the call before it, so unless arguments follow it was only a repeat of that one's heading. */
  maybeEcho: boolean;
}

/** Joins the pieces of a reply's calls, whose `index` and `id` may each be missing or repeated. */
export class CallDrafts {
  readonly #all: CallDraft[] = [];
  /** A reply may hold a thousand calls, each in many pieces. */
  readonly #byIndex = new Map<number | undefined, CallDraft[]>();

  /** Gives the text that the piece added to a call's arguments. */
  add(delta: CallDelta): string {
    const given = delta.function?.arguments ?? "";
    const json = typeof given === "string" ? given : JSON.stringify(given);
    const name = delta.function?.name ?? "";
    const draft = this.#continued(delta, name) ?? this.#begin(delta, name);
    draft.id ||= String(delta.id ?? "");
    if (name !== draft.name) draft.name += name;
    // A call may open with `{}` in place of no arguments yet.
    if (json) draft.json = draft.json === "{}" ? json : draft.json + json;
    draft.extra ??= delta.extra_content;
    return json;
  }

  finish(): CallDraft[] {
    return this.#all.filter(({ name, json, maybeEcho }) => json || (name && !maybeEcho));
  }

  #continued({ index, id }: CallDelta, name: string): CallDraft | undefined {
    const candidates = index == null ? this.#all : (this.#byIndex.get(index) ?? []);
    const latest = candidates.at(-1);
    const draft = id && latest?.id ? candidates.findLast((candidate) => candidate.id === String(id)) : latest;
    // Some servers put a fresh id on every piece; only a piece with a name can begin a call.
    if (!draft) return name ? undefined : latest;
    if (!name || !draft.name) return draft;
    // A name on a call whose arguments are already whole begins another.
    const whole = draft.json.trimEnd().endsWith("}") && isRecord(parseJson(draft.json));
    return whole || (name !== draft.name && index == null) ? undefined : draft;
  }

  #begin(delta: CallDelta, name: string): CallDraft {
    const index = delta.index ?? undefined;
    const last = this.#all.at(-1);
    const maybeEcho = last?.name === name && last.index === index && (!delta.id || delta.id === last.id);
    const draft = { index, id: "", name: "", json: "", extra: undefined, maybeEcho };
    this.#all.push(draft);
    if (!this.#byIndex.get(index)?.push(draft)) this.#byIndex.set(index, [draft]);
    return draft;
  }
}

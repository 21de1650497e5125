import { randomUUID } from "node:crypto";
import {
  BUDGET,
  CoveyError,
  codeOf,
  type DriverRun,
  type ModelInfo,
  messageOf,
  ProviderError,
  type Relayed,
} from "@covey/contracts";
import { abortController, onAbort } from "@covey/internal";
import { type Json, objectOf, parseJson, textIn } from "../json.js";
import type { ReplyFrame, RequestFrame } from "../process/frames.js";
import { type ModelRoute, offersTools, outputLimitOf, routeOf, sized, withOutputLimit, withUsage } from "./requests.js";
import { beyondModelCall } from "./screen.js";
import { type CallRecord, CallThreads, type Fault } from "./threads.js";

const PASSED_HEADERS = ["anthropic-beta", "anthropic-version", "openai-beta"];
const VARIABLES = {
  anthropic: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"],
  chat: ["OPENAI_BASE_URL", "OPENAI_API_KEY"],
  responses: ["OPENAI_BASE_URL", "OPENAI_API_KEY"],
  gemini: ["GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"],
} as const;
const MAX_AT_ONCE = 32;
const MAX_REFUSED = 1000;
/** A program that hangs up sooner than this did not tire of waiting. */
const LONG_WAIT_MS = 30_000;

type Answer = (part: Omit<ReplyFrame, "type" | "id">) => void;

interface ProxyOptions {
  /** Calls go to this model, whichever they name. */
  model: string | undefined;
  send(frame: ReplyFrame): void;
  /** The program can do no more, and must be ended. */
  onFatal(error: unknown): void;
}

/** A program's one way out. Each model call becomes one of its agent's, so it is budgeted, queued, retried and billed. */
export class ModelProxy {
  /** The launcher puts the real address in place of this. */
  readonly address = `http://proxy-${randomUUID()}`;
  readonly key = `covey-stand-in-${randomUUID()}`;
  /** Grows whenever a model call ends. */
  activity = 0;
  readonly #run: DriverRun;
  readonly #options: ProxyOptions;
  readonly #threads = new CallThreads();
  readonly #open = new Map<number, { stop: AbortController; done: Promise<void> }>();
  #refused = 0;

  constructor(run: DriverRun, options: ProxyOptions) {
    this.#run = run;
    this.#options = options;
  }

  get isBusy(): boolean {
    return this.#open.size > 0;
  }

  /** Names the proxy where clients of the provider, and of its API, look for it. */
  variables({ api, addressVariable, keyVariable }: NonNullable<ModelInfo["relay"]>): Record<string, string> {
    const [address, key] = VARIABLES[api];
    const base = this.address + (api === "chat" || api === "responses" ? "/v1" : "");
    return { [address]: base, [addressVariable ?? address]: base, [key]: this.key, [keyVariable ?? key]: this.key };
  }

  take(request: RequestFrame): void {
    const { id } = request;
    if (this.#open.has(id)) return;
    const stop = abortController();
    const cancel = onAbort(this.#run.signal, () => stop.abort(this.#run.signal.reason));
    const answer: Answer = (part) => this.#options.send({ type: "reply", id, ...part });
    const done = this.#serve(request, answer, stop)
      .catch(this.#options.onFatal)
      .finally(() => {
        cancel();
        this.#open.delete(id);
      });
    this.#open.set(id, { stop, done });
  }

  hangUp(id: number): void {
    this.#open.get(id)?.stop.abort();
  }

  /** Ends the calls that the program no longer waits for, and says how the last call of its work went wrong. */
  async endTurn(): Promise<Fault | undefined> {
    await this.close();
    return this.#threads.takeFault();
  }

  /** Resolves when all that was spent is in the log. */
  async close(): Promise<void> {
    const open = [...this.#open.values()];
    for (const { stop } of open) stop.abort();
    await Promise.all(open.map(({ done }) => done));
  }

  async #serve(
    { method, path, headers, body: text }: RequestFrame,
    answer: Answer,
    stop: AbortController,
  ): Promise<void> {
    const refuse = (status: number, why: string): CoveyError => {
      const error = new CoveyError(`Covey's proxy refused the program's request: ${why}.`, { code: "rejected" });
      if (++this.#refused > MAX_REFUSED) throw error;
      answer(errorReply(status, error.message));
      return error;
    };
    const route = routeOf(method, path);
    if (!route) return void refuse(404, "it passes on only model calls");
    const body = objectOf(parseJson(text ?? ""));
    const model = this.#options.model ?? route.model ?? body.model;
    const result = this.#threads.add(textIn(model), offersTools(body), text?.length ?? Number.POSITIVE_INFINITY);
    const beyond = beyondModelCall(body);
    const hasKey = [path, ...Object.values(headers)].some((value) => value.includes(this.key));
    if (!hasKey) result.fault = { error: refuse(401, "it lacks the key that the program was given") };
    else if (text === null) result.fault = { error: refuse(413, "it is larger than 32 MB") };
    else if (typeof model !== "string" || !/^[\w.:/@[\]-]{1,200}$/.test(model) || Object.keys(body).length === 0)
      result.fault = { error: refuse(400, "it is not plain JSON that names a model") };
    else if (beyond) result.fault = { error: refuse(400, `it asks for ${beyond}`) };
    else if (this.#open.size >= MAX_AT_ONCE) result.fault = { error: refuse(429, `${MAX_AT_ONCE} calls are open`) };
    else {
      const { maxTurns = Number.POSITIVE_INFINITY } = this.#run.agent.state.spec;
      if (result.count > maxTurns)
        throw new CoveyError(`It reached its limit of ${maxTurns} model calls.`, { code: "max_turns" });
      await this.#pass({ ...route, model }, { headers, body, result }, answer, stop);
      this.activity++;
    }
  }

  async #pass(
    route: ModelRoute & { model: string },
    { headers, body, result }: { headers: RequestFrame["headers"]; body: Json; result: CallRecord },
    answer: Answer,
    stop: AbortController,
  ): Promise<void> {
    const { agent, host } = this.#run;
    const { api, isStreamed = body.stream === true } = route;
    const { spec } = agent.state;
    const model = { provider: spec.model.provider, id: route.model };
    const asked = outputLimitOf(api, body);
    const cap = spec.modelSettings?.maxOutputTokens;
    const isFree = asked === undefined && cap === undefined && !host.use(BUDGET)?.limits(agent);
    const named = withUsage(api, api === "gemini" ? body : { ...body, model: model.id });
    const head = { status: 200, headers: { "content-type": isStreamed ? "text/event-stream" : "application/json" } };
    const { clock } = host.ports;
    const startedAt = clock.now();
    /** Set while the provider has the call. */
    let sentAt: number | undefined;
    let hasBegun = false;
    let refusal: Parameters<Relayed["onFailure"]>[0];
    /** What the provider last did wrong. A limit on rate or usage is not that, since it passes. */
    let failure: string | undefined;
    const relayed: Relayed = {
      api,
      isStreamed,
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => PASSED_HEADERS.includes(name))),
      body(limit) {
        sentAt = clock.now();
        return isFree ? named : withOutputLimit(api, named, limit);
      },
      onText(text) {
        answer({ ...(!hasBegun && { head }), text });
        hasBegun = true;
      },
      onFailure(said) {
        sentAt = undefined;
        refusal = host.redact(said);
        failure = said?.status === 429 ? undefined : `failed. ${refusal?.text.slice(0, 500) ?? "It gave no reply."}`;
        if (!hasBegun) return;
        // The program has part of this reply, so it alone can ask again.
        answer({ text: refusal?.text, end: refusal ? "whole" : "broken" });
        const message = `The reply from ${model.provider} broke off. ${refusal?.text.slice(0, 500) ?? ""}`.trim();
        result.fault = { error: new CoveyError(message, { code: "transient" }) };
        stop.abort();
      },
    };
    try {
      const wanted = asked ?? (await host.describeModel(model)).maxOutputTokens;
      const call = { purpose: "program", model, system: "", messages: [sized(body)], signal: stop.signal, relayed };
      await host.callModel(agent, { ...call, maxOutputTokens: Math.min(wanted, cap ?? wanted) });
      answer({ end: "whole" });
    } catch (error) {
      if (stop.signal.aborted) {
        answer({ end: "broken" });
        if (hasBegun) return;
        // Told to go on, it would give up on a slow or failing provider again, and for ever.
        const isSlow = sentAt !== undefined && clock.now() - sentAt >= LONG_WAIT_MS;
        const what = isSlow ? "took longer than it would wait." : failure;
        if (what)
          result.fault = { error: new CoveyError(`Its call to ${model.provider} ${what}`, { code: "transient" }) };
        else if (clock.now() - startedAt >= LONG_WAIT_MS) result.fault = "tired";
        return;
      }
      if (codeOf(error) === "max_budget") throw error;
      // The program may get past it, by compacting or by leaving something out.
      result.fault = { error };
      if (hasBegun) answer({ end: "broken" });
      // What can be retried has been, so the program must not take it for something that passes.
      else if (!refusal || !ProviderError.is(error)) answer(errorReply(400, messageOf(error)));
      else
        answer({ head: refusal.status === 200 ? head : errorHead(refusal.status), text: refusal.text, end: "whole" });
    }
  }
}

function errorHead(status: number): NonNullable<ReplyFrame["head"]> {
  return { status, headers: { "content-type": "application/json", "x-should-retry": String(status === 429) } };
}

/** In a shape that clients of every API can read. */
function errorReply(status: number, message: string): Parameters<Answer>[0] {
  const error = { type: "invalid_request_error", code: status, message };
  return { head: errorHead(status), text: JSON.stringify({ type: "error", error }), end: "whole" };
}

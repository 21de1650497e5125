import {
  type Agent,
  type Configuration,
  CoveyError,
  type Entry,
  type ModelCall,
  type ModelInfo,
  type ModelRef,
  type ModelReply,
  type ModelRequest,
  modelName,
  NO_USAGE,
  ProviderError,
  type SideCall,
  totalTokens,
  type Usage,
} from "@covey/contracts";
import { addSpent, diagnose, estimateText, requestSize, type Spent, unlessIgnored } from "@covey/internal";
import type { LiveAgent } from "../kernel/agent.js";
import { compose } from "./middleware.js";
import { mergeSettings, settingsFor } from "./model-settings.js";
import { limitIn } from "./pauses.js";
import { withinLimits } from "./reply-limits.js";
import type { SessionCore } from "./session-core.js";

type ReplyEntry = Extract<Entry, { type: "reply" }>;
type Spending = Omit<ReplyEntry, "type" | "parts" | "stop">;

const ABORT_GRACE_MS = 1000;
const ignore = (): void => {};

/** Makes every model call of a session, through its middleware, and accounts for what it cost. */
export class ModelCalls {
  durationMs = 0;
  readonly #runtime: SessionCore;
  readonly #warned = new Set<string>();
  #described: { configuration: Configuration; infos: Map<string, ModelInfo> } | undefined;

  constructor(runtime: SessionCore) {
    this.#runtime = runtime;
  }

  spent(): Spent[] {
    const rows: Spent[] = [];
    for (const { state } of this.#runtime.tree.agents.values()) for (const row of state.spent) addSpent(rows, row);
    return rows;
  }

  async describe(model: ModelRef): Promise<ModelInfo> {
    const { configuration, models } = this.#runtime;
    // A reload brings a new configuration, and with it new providers and prices.
    if (this.#described?.configuration !== configuration) this.#described = { configuration, infos: new Map() };
    const { infos } = this.#described;
    const name = modelName(model);
    const info = infos.get(name) ?? (await models.describe(model));
    infos.set(name, info);
    return info;
  }

  /** The agent's next reply, as the entry that records it. */
  turn(agent: LiveAgent, signal: AbortSignal): Promise<ReplyEntry> {
    return this.#pastLimits(agent, signal, async () => {
      const content = { prompt: agent.state.spec.prompt, messages: [...agent.messages] };
      const call = await this.#prepare(agent, "turn", content, signal);
      Object.assign(call.request, settingsFor(agent.state, call));
      call.onDelta = (delta) => this.#runtime.emit({ type: "delta", agentId: agent.id, ...delta });
      const { parts, stop, usage, refusal, sentBack } = await this.#send(call);
      return {
        type: "reply",
        parts,
        stop,
        ...(refusal && { refusal }),
        ...(sentBack && { sentBack }),
        ...spending(call, usage),
      };
    });
  }

  side(agent: Agent, side: SideCall): Promise<ModelReply> {
    const { purpose, system, messages, maxOutputTokens, signal } = side;
    return this.#pastLimits(agent, signal, async () => {
      const call = await this.#prepare(agent, purpose, { prompt: { system, tools: [] }, messages }, signal, side);
      const { request, info } = call;
      Object.assign(request, mergeSettings({ temperature: side.temperature, topP: side.topP }));
      if (side.relayed) {
        if (!info.relay) throw new CoveyError(`${request.model.provider} cannot pass on another program's calls.`);
        Object.assign(request, { relayed: side.relayed, maxOutputTokens });
      } else {
        // These are short chores, whose small output limit reasoning would use up.
        const { level, tokens = 0 } = info.leastReasoning ?? {};
        request.model = { provider: request.model.provider, id: request.model.id, ...(level && { level }) };
        request.maxOutputTokens = Math.min(request.maxOutputTokens, maxOutputTokens + tokens);
      }
      const reply = await this.#send(call);
      await agent.append({ type: "spent", purpose, ...spending(call, reply.usage) });
      return reply;
    });
  }

  /** At a usage limit the call is held, and then made anew, since the agent may have another model by then. */
  async #pastLimits<Result>(agent: Agent, signal: AbortSignal, call: () => Promise<Result>): Promise<Result> {
    const runtime = this.#runtime;
    for (;;) {
      const { provider } = runtime.modelOf(agent);
      try {
        return await call();
      } catch (error) {
        const limit = limitIn(error, provider, runtime.ports.clock.now());
        // A turn's own model or key is never stored, so such a turn could not be carried on.
        if (!limit || signal.aborted || runtime.isOneOff(agent)) throw error;
        await runtime.pause(agent, runtime.redact(limit), signal);
      }
    }
  }

  async #prepare(
    agent: Agent,
    purpose: string,
    content: Pick<ModelRequest, "prompt" | "messages">,
    signal: AbortSignal,
    own: Pick<SideCall, "model" | "context"> = {},
  ): Promise<ModelCall> {
    const host = this.#runtime;
    const model = own.model ?? host.modelOf(agent);
    const context = own.context ?? host.contexts.of(agent);
    const apiKey = host.oneOffKey(agent, model);
    if (!apiKey) host.models.assertUsable(model);
    const info = await this.describe(model);
    const request = { model, ...content, maxOutputTokens: info.maxOutputTokens };
    const onWarning = (message: string): void => this.#warnOnce(modelName(model), message);
    return {
      agent,
      host,
      context,
      purpose,
      request,
      info,
      signal,
      apiKey,
      onActivity: ignore,
      onDelta: ignore,
      onWarning,
    };
  }

  #warnOnce(model: string, message: string): void {
    if (this.#warned.has(model + message)) return;
    this.#warned.add(model + message);
    diagnose(this.#runtime, "warning", model, message);
  }

  async #send(call: ModelCall): Promise<ModelReply> {
    const { registry, ports } = this.#runtime;
    const billed: Spending[] = [];
    const chain = compose<ModelCall, ModelReply>(
      registry.middleware.map((each) => each.model),
      async (inner) => {
        const reply = await this.#attempt(inner);
        billed.push(spending(inner, reply.usage));
        return reply;
      },
    );
    let kept: Usage | undefined;
    try {
      const reply = await unlessIgnored(ports.clock, call.signal, ABORT_GRACE_MS, chain(call));
      if (!reply?.parts)
        throw new CoveyError("A plugin's model middleware gave no reply. It must return what `next` gives.");
      kept = reply.usage;
      return reply;
    } finally {
      for (const spent of dropped(billed, kept))
        call.agent.append({ type: "spent", purpose: "dropped reply", ...spent });
    }
  }

  async #attempt(call: ModelCall): Promise<ModelReply> {
    const { request, signal, onWarning, apiKey } = call;
    signal.throwIfAborted();
    const received = { hasBegun: false, text: "" };
    const onActivity: ModelCall["onActivity"] = (kind) => {
      received.hasBegun = true;
      call.onActivity(kind);
    };
    const onDelta: ModelCall["onDelta"] = (delta) => {
      received.text += delta.text;
      call.onDelta(delta);
    };
    const { clock } = this.#runtime.ports;
    const startedAt = clock.now();
    try {
      const provider = this.#runtime.models.provider(request.model.provider);
      return withinLimits(await provider.stream(request, { signal, onActivity, onDelta, onWarning, apiKey }));
    } catch (error) {
      const usage = usageOfBroken(call, error, received);
      if (usage) {
        const spent = spending(call, usage);
        call.agent.append({ type: "spent", purpose: "broken reply", ...spent });
        call.onBroken?.(spent.costUsd);
      }
      throw error;
    } finally {
      this.durationMs += clock.now() - startedAt;
    }
  }
}

/** The whole replies that middleware refused or asked for again. One that adds their usage to its own reply drops none. */
function dropped(billed: readonly Spending[], kept: Usage | undefined): readonly Spending[] {
  if (!kept) return billed;
  if (totalTokens(kept) >= billed.reduce((sum, { usage }) => sum + totalTokens(usage), 0)) return [];
  const keptAt = billed.findIndex(({ usage }) => usage === kept);
  return billed.toSpliced(keptAt, 1);
}

/** Providers bill what they have sent, but count the output only at the end, so that is estimated from what arrived. */
function usageOfBroken(
  call: ModelCall,
  error: unknown,
  received: { hasBegun: boolean; text: string },
): Usage | undefined {
  const said = ProviderError.is(error) ? error : undefined;
  const wasRefused = said !== undefined && said.fault !== "transient" && received.text === "";
  if (!said?.details.usage && (!received.hasBegun || wasRefused)) return undefined;
  const usage = said?.details.usage ?? { ...NO_USAGE, input: Math.ceil(requestSize(call)) };
  const streamed = Math.min(estimateText(received.text), call.request.maxOutputTokens);
  return { ...usage, output: Math.max(usage.output, streamed) };
}

function spending({ info, request }: ModelCall, usage: Usage): Spending {
  const spent = { model: modelName(request.model), usage, costUsd: info.cost(usage) };
  const cached = usage.cacheRead + usage.cacheWrite;
  if (spent.costUsd === null || cached === 0) return spent;
  const uncached = info.cost({ input: usage.input + cached, output: usage.output, cacheRead: 0, cacheWrite: 0 });
  return { ...spent, savedUsd: (uncached ?? spent.costUsd) - spent.costUsd };
}

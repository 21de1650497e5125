import {
  type Agent,
  type Entry,
  type ModelCall,
  type ModelInfo,
  type ModelRef,
  type ModelReply,
  type ModelRequest,
  modelName,
  ProviderError,
  type SideCall,
  type Usage,
} from "@covey/contracts";
import { unlessIgnored } from "@covey/internal";
import { compose } from "./registry.js";
import type { Runtime } from "./runtime.js";

type ReplyEntry = Extract<Entry, { type: "reply" }>;

const ABORT_GRACE_MS = 1000;
const ignore = (): void => {};

/** Makes every model call of a session, through its middleware, and accounts for what it cost. */
export class ModelCalls {
  readonly #runtime: Runtime;
  readonly #infos = new Map<string, ModelInfo>();
  #chain: ((call: ModelCall) => Promise<ModelReply>) | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async describe(model: ModelRef): Promise<ModelInfo> {
    const name = modelName(model);
    const info = this.#infos.get(name) ?? (await this.#runtime.models.describe(model));
    this.#infos.set(name, info);
    return info;
  }

  /** The agent's next reply, as the entry that records it. */
  async turn(agent: Agent, signal: AbortSignal): Promise<ReplyEntry> {
    const content = { prompt: agent.state.spec.prompt, messages: [...agent.messages] };
    const call = await this.#prepare(agent, "turn", content, signal);
    call.onDelta = (delta) => this.#runtime.emit({ type: "delta", agentId: agent.id, ...delta });
    const { parts, stop, usage } = await this.#send(call);
    return { type: "reply", parts, stop, ...spending(call, usage) };
  }

  async side(agent: Agent, { purpose, system, messages, maxOutputTokens, signal }: SideCall): Promise<ModelReply> {
    const call = await this.#prepare(agent, purpose, { prompt: { system, tools: [] }, messages }, signal);
    const { request } = call;
    request.maxOutputTokens = Math.min(request.maxOutputTokens, maxOutputTokens);
    // These calls are short chores, whose small output limit reasoning would use up.
    request.model = { provider: request.model.provider, id: request.model.id };
    const reply = await this.#send(call);
    await agent.append({ type: "spent", purpose, ...spending(call, reply.usage) });
    return reply;
  }

  async #prepare(
    agent: Agent,
    purpose: string,
    content: Pick<ModelRequest, "prompt" | "messages">,
    signal: AbortSignal,
  ): Promise<ModelCall> {
    const host = this.#runtime;
    const model = host.modelOf(agent);
    const apiKey = host.oneOffKey(agent, model);
    if (!apiKey) host.models.assertUsable(model);
    const info = await this.describe(model);
    const request = { model, ...content, maxOutputTokens: info.maxOutputTokens };
    return { agent, host, purpose, request, info, signal, apiKey, onActivity: ignore, onDelta: ignore };
  }

  #send(call: ModelCall): Promise<ModelReply> {
    this.#chain ??= compose(
      this.#runtime.registry.middleware.map((each) => each.model),
      (inner) => this.#attempt(inner),
    );
    return unlessIgnored(this.#runtime.ports.clock, call.signal, ABORT_GRACE_MS, this.#chain(call));
  }

  async #attempt(call: ModelCall): Promise<ModelReply> {
    const { request, signal, onActivity, onDelta, apiKey } = call;
    signal.throwIfAborted();
    try {
      const provider = this.#runtime.models.provider(request.model.provider);
      return await provider.stream(request, { signal, onActivity, onDelta, apiKey });
    } catch (error) {
      const usage = ProviderError.is(error) && error.details.usage;
      if (usage) call.agent.append({ type: "spent", purpose: "broken reply", ...spending(call, usage) });
      throw error;
    }
  }
}

function spending({ info, request }: ModelCall, usage: Usage): Omit<ReplyEntry, "type" | "parts" | "stop"> {
  const spent = { model: modelName(request.model), usage, costUsd: info.cost(usage) };
  const cached = usage.cacheRead + usage.cacheWrite;
  if (spent.costUsd === null || cached === 0) return spent;
  const uncached = info.cost({ input: usage.input + cached, output: usage.output, cacheRead: 0, cacheWrite: 0 });
  return { ...spent, savedUsd: (uncached ?? spent.costUsd) - spent.costUsd };
}

import { totalTokens } from "@covey/contracts";
import { type Conversation, locate, partsOf, type ResultView, textSentIn } from "./conversation.js";
import { conversationFaults } from "./legality.js";
import { BYTES_PER_TOKEN, type CacheBlock, PromptCache, tokensIn } from "./prompt-cache.js";
import { signReasoning } from "./reasoning.js";
import { type Reply, replyTo, type Script, type ScriptedRequest } from "./script.js";

export interface PlayOptions {
  /** A request of more tokens than this is refused as too long. A token is four bytes. */
  contextLimit?: number;
  /** Cut a reply at the request's output limit, as a real model does. */
  honourOutputLimit?: boolean;
}

/** What a scripted model has been asked. */
export interface RequestLog<Request = ScriptedRequest> {
  /** The legal requests, in order of arrival. */
  readonly requests: readonly Request[];
  /** Why each illegal request was refused, and what a script's functions threw. A test expects none. */
  readonly refused: readonly string[];
  /** The most requests that were open at once. */
  readonly peak: number;
  /** One agent's requests. */
  of(agent: string): Request[];
  /** What an agent was told in answer to the calls of its reply number `step`, counting from 0. */
  resultsOf(agent: string, step?: number): ResultView[];
  /** All that an agent had been told by its last request. */
  heardBy(agent: string): string;
}

/** A reply that has begun, with its ids. */
export interface Answer {
  id: number;
  model: string;
  text: string;
  thinking: { text: string; signature: string } | undefined;
  calls: { id: number; name: string; json: string }[];
  stop: Reply["stop"];
  usage: ScriptedRequest["usage"];
}

export type Admission<Request> =
  | { kind: "illegal"; reason: string }
  | { kind: "overflow"; tokens: number; limit: number }
  | { kind: "admitted"; request: Request; reply(): Promise<Reply>; begin(reply: Reply): Answer };

/** Judges, prices, records and answers requests, whatever carries them. */
export class Player<Extra> implements RequestLog<ScriptedRequest & Extra> {
  readonly requests: (ScriptedRequest & Extra)[] = [];
  readonly refused: string[] = [];
  peak = 0;
  readonly #script: Script<ScriptedRequest & Extra>;
  readonly #options: PlayOptions;
  readonly #cache = new PromptCache();
  readonly #attempts = new Map<string, number>();
  #open = 0;
  #serial = 0;

  constructor(script: Script<ScriptedRequest & Extra>, options: PlayOptions) {
    this.#script = script;
    this.#options = options;
  }

  of(agent: string): (ScriptedRequest & Extra)[] {
    return this.requests.filter((request) => request.agent === agent);
  }

  resultsOf(agent: string, step = 0): ResultView[] {
    const request = this.of(agent).findLast((candidate) => candidate.step === step + 1);
    if (!request) throw new Error(`[[${agent}]] made no request after its reply ${step}.`);
    return request.results;
  }

  heardBy(agent: string): string {
    const request = this.of(agent).at(-1);
    if (!request) throw new Error(`[[${agent}]] never made a request.`);
    return request.heard;
  }

  /** Counts a request as open until the returned function is called. */
  enter(): () => void {
    this.peak = Math.max(this.peak, ++this.#open);
    return () => void this.#open--;
  }

  admit(
    conversation: Conversation,
    carrier: { faults: readonly string[]; cacheBlocks: readonly CacheBlock[]; extra: Extra },
  ): Admission<ScriptedRequest & Extra> {
    const { agent, step } = locate(conversation.turns);
    const [reason] = [...conversationFaults(conversation), ...carrier.faults];
    if (reason) {
      this.refused.push(`${agent}: ${reason}`);
      return { kind: "illegal", reason };
    }
    const { usage, publish } = this.#cache.price(conversation.model, carrier.cacheBlocks);
    const limit = this.#options.contextLimit ?? Infinity;
    if (totalTokens(usage) > limit) return { kind: "overflow", tokens: totalTokens(usage), limit };

    const attempt = this.#attempts.get(`${agent} ${step}`) ?? 0;
    this.#attempts.set(`${agent} ${step}`, attempt + 1);
    const request = { ...conversation, ...viewsOf(conversation), agent, step, attempt, usage, ...carrier.extra };
    this.requests.push(request);
    const begin = (reply: Reply): Answer => {
      publish();
      return this.#answer(request, reply);
    };
    return { kind: "admitted", request, reply: () => this.#reply(request), begin };
  }

  async #reply(request: ScriptedRequest & Extra): Promise<Reply> {
    try {
      return await replyTo(request, this.#script);
    } catch (error) {
      const message = `the script threw at step ${request.step}: ${error}`;
      this.refused.push(`${request.agent}: ${message}`);
      return { status: 400, message };
    }
  }

  #answer(request: ScriptedRequest, { text = "", thinking, calls = [], stop }: Reply): Answer {
    const { usage, model, maxOutputTokens = Infinity } = request;
    const answer: Answer = {
      id: ++this.#serial,
      model,
      text,
      thinking: thinking === undefined ? undefined : { text: thinking, signature: signReasoning(request, thinking) },
      calls: calls.map(({ name, input }) => ({
        id: this.#callId(request),
        name,
        json: typeof input === "string" ? input : JSON.stringify(input),
      })),
      stop,
      usage,
    };
    usage.output = tokensIn([thinking, text, ...answer.calls.map((made) => made.name + made.json)].join(""));
    if (!this.#options.honourOutputLimit || usage.output <= maxOutputTokens) return answer;
    usage.output = maxOutputTokens;
    return {
      ...answer,
      text: text.slice(0, maxOutputTokens * BYTES_PER_TOKEN).toWellFormed(),
      calls: [],
      stop: "length",
    };
  }

  /** A resumed conversation may hold the ids of an earlier scripted model, so these start past any that it could. */
  #callId({ turns }: Conversation): number {
    return turns.length * 1_000_000 + ++this.#serial;
  }
}

/** The views of a conversation that scripts and assertions reach for most. */
function viewsOf({ tools, turns }: Conversation): Pick<ScriptedRequest, "toolNames" | "results" | "heard" | "latest"> {
  return {
    toolNames: tools.map((tool) => tool.name),
    results: partsOf(turns.at(-1), "result"),
    heard: textSentIn(turns),
    latest: textSentIn(turns.slice(-1)),
  };
}

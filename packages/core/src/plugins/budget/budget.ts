import type { CallQuote } from "@covey/contracts";
import {
  type Agent,
  CoveyError,
  type Host,
  type ModelCall,
  type ModelReply,
  modelName,
  NO_USAGE,
} from "@covey/contracts";
import { diagnose, estimateText, onAbort, requestSize } from "@covey/internal";
import { trackCall } from "./in-flight.js";
import { freeIn, type Ledger, overshootOf, runCap, runLedger, treeLedger } from "./ledger.js";
import { IN_FLIGHT, LIMIT } from "./notes.js";
import { mostFor, quoteFor } from "./quote.js";

/** How much of a streamed reply a crash can hide from the budget. */
const NOTE_EVERY_BYTES = 4000;
/** A reply with less room than this is not worth its input. */
const MIN_OUTPUT_TOKENS = 128;

export interface Admission {
  maxOutputTokens: number;
  release(spentUsd: number): void;
  /** Says that the reply reached its output limit, which the budget may have lowered. */
  fallShort(): void;
}

/** Reserves the most that each call could cost before it is made, so that no fan-out can overshoot a limit. */
export class Budget {
  /** Why the tree's budget cut or refused a call, if it has since the last prompt. */
  shortfall: string | undefined;
  readonly #host: Host;
  readonly #runLedgers = new WeakMap<Agent, { run: number; ledger: Ledger }>();
  readonly #queue = new Set<() => void>();
  #tree: Ledger | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  start(): void {
    const { root, configuration } = this.#host;
    for (const agent of this.#host.agents()) chargeLostCall(agent);
    const limit = configuration.settings.maxBudgetUsd ?? LIMIT.get(root);
    if (limit === undefined) return;
    LIMIT.set(root, limit);
    this.#tree = treeLedger(limit, this.#host.agents());
  }

  call(call: ModelCall, next: (call: ModelCall) => Promise<ModelReply>): Promise<ModelReply> {
    const ledgers = this.ledgersOver(call.agent);
    return ledgers.length === 0 ? next(call) : this.#within(ledgers, call, next);
  }

  /** Waits until there is room for a call, and reserves it. Throws if there will be none. */
  async admit(ledgers: readonly Ledger[], quote: CallQuote, wanted: number, signal: AbortSignal): Promise<Admission> {
    const isShort = (ledger: Ledger): boolean => affordable(quote, ledger) < wanted;
    // Calls in flight will give back most of what they reserved, so it is worth waiting for them.
    while (ledgers.some((ledger) => isShort(ledger) && ledger.calls > 0)) await this.#nextRelease(signal);

    const [tightest] = ledgers.filter(isShort).sort((a, b) => freeIn(a) - freeIn(b));
    const maxOutputTokens = tightest ? affordable(quote, tightest) : wanted;
    if (tightest && maxOutputTokens < MIN_OUTPUT_TOKENS)
      throw new CoveyError(this.#fallShort(tightest), { code: "max_budget" });
    const release = this.reserve(ledgers, mostFor(quote, maxOutputTokens));
    return { maxOutputTokens, release, fallShort: () => tightest && this.#fallShort(tightest) };
  }

  async #within(
    ledgers: Ledger[],
    call: ModelCall,
    next: (call: ModelCall) => Promise<ModelReply>,
  ): Promise<ModelReply> {
    const { agent, request, info } = call;
    const quote = quoteFor(call);
    const { maxOutputTokens, release, fallShort } = await this.admit(
      ledgers,
      quote,
      request.maxOutputTokens,
      call.signal,
    );
    const inFlight = trackCall(agent, modelName(request.model));
    // A call that is lost may have been written to the cache, which costs more than plain input.
    const size = requestSize(call);
    const costs = [{ input: size }, { cacheWrite: size }].map((usage) => info.cost({ ...NO_USAGE, ...usage }));
    const inputUsd = Math.max(...costs.map((cost) => cost ?? quote.inputUsd));
    let spentUsd = 0;
    let [notedUsd, unnoted, unnotedBytes] = [inputUsd, "", 0];
    const onDelta: ModelCall["onDelta"] = (delta) => {
      unnoted += delta.text;
      unnotedBytes += Buffer.byteLength(delta.text);
      if (unnotedBytes >= NOTE_EVERY_BYTES) {
        notedUsd += estimateText(unnoted) * quote.perOutputTokenUsd;
        [unnoted, unnotedBytes] = ["", 0];
        inFlight.set(notedUsd);
      }
      call.onDelta(delta);
    };
    const onBroken = (costUsd: number | null): void => {
      spentUsd = costUsd ?? 0;
      call.onBroken?.(costUsd);
    };
    try {
      await inFlight.set(inputUsd);
      const reply = await next({ ...call, onDelta, onBroken, request: { ...request, maxOutputTokens } });
      spentUsd = info.cost(reply.usage) ?? 0;
      if (reply.stop === "length") fallShort();
      return reply;
    } finally {
      inFlight.end();
      release(spentUsd);
    }
  }

  ledgersOver(agent: Agent): Ledger[] {
    const ledgers = this.#tree ? [this.#tree] : [];
    for (let each: Agent | undefined = agent; each; each = each.parent) {
      const { spec, runs } = each.state;
      if (spec.maxBudgetUsd === undefined) continue;
      const known = this.#runLedgers.get(each);
      const ledger = known?.run === runs ? known.ledger : runLedger(spec.maxBudgetUsd, each);
      // A handoff may lower the cap in the middle of a run.
      if (ledger.limitUsd !== spec.maxBudgetUsd) Object.assign(ledger, runCap(spec.maxBudgetUsd, each));
      this.#runLedgers.set(each, { run: runs, ledger });
      ledgers.push(ledger);
    }
    return ledgers;
  }

  reserve(ledgers: readonly Ledger[], amountUsd: number): (spentUsd: number) => void {
    for (const ledger of ledgers) {
      ledger.reservedUsd += amountUsd;
      ledger.calls++;
    }
    return (spentUsd) => {
      for (const ledger of ledgers) {
        ledger.reservedUsd = --ledger.calls === 0 ? 0 : ledger.reservedUsd - amountUsd;
      }
      this.charge(ledgers, spentUsd);
      for (const wake of [...this.#queue]) wake();
    };
  }

  /** A provider can bill more than was reserved, by ignoring the output limit, say. That is never kept quiet. */
  charge(ledgers: readonly Ledger[], costUsd: number): void {
    for (const ledger of ledgers) {
      const wasOver = overshootOf(ledger) !== undefined;
      ledger.spentUsd += costUsd;
      const overshoot = overshootOf(ledger);
      if (overshoot && !wasOver) diagnose(this.#host, "warning", "budget", overshoot);
    }
  }

  /** Says so, if the limit that ends with this agent's run has been passed: the tree's for the root, and its profile's. */
  overshoots(agent: Agent): string[] {
    const own = [agent.parent ? undefined : this.#tree, this.#runLedgers.get(agent)?.ledger];
    return own.flatMap((ledger) => (ledger && overshootOf(ledger)) || []);
  }

  #nextRelease(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        this.#queue.delete(wake);
        cancel();
        if (signal.aborted) reject(signal.reason);
        else resolve();
      };
      this.#queue.add(wake);
      const cancel = onAbort(signal, wake);
    });
  }

  #fallShort(ledger: Ledger): string {
    if (ledger === this.#tree) this.shortfall = ledger.exhausted;
    return ledger.exhausted;
  }
}

/** How many output tokens fit beside the input. Negative if not even that does. */
function affordable({ inputUsd, perOutputTokenUsd }: CallQuote, ledger: Ledger): number {
  const left = freeIn(ledger) - inputUsd;
  if (left < 0) return -1;
  return perOutputTokenUsd > 0 ? Math.floor(left / perOutputTokenUsd) : Number.POSITIVE_INFINITY;
}

function chargeLostCall(agent: Agent): void {
  const lost = IN_FLIGHT.get(agent);
  if (!lost) return;
  agent.append({ type: "spent", purpose: "call lost in a crash", usage: NO_USAGE, ...lost });
  IN_FLIGHT.set(agent, null);
}

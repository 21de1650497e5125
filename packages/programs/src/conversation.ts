import {
  CoveyError,
  type DriverRun,
  defineNote,
  NO_USAGE,
  type Outcome,
  type Sandbox,
  textOf,
  z,
} from "@covey/contracts";
import { hasWakingMail, type Program } from "@covey/internal";
import type { Client } from "./acp/client.js";
import type { TurnEnd } from "./acp/messages.js";
import { ASKING_MODES } from "./acp/options.js";
import { type Assignment, OWN_CHOICE } from "./assignment.js";
import { presetOf } from "./presets.js";
import * as prompts from "./prompts.js";
import type { ModelProxy } from "./proxy/proxy.js";

/** The program's own session, whether it owes an answer, and what it last said that the session has cost. */
const SESSION = defineNote("program.session", z.object({ id: z.string(), isAtWork: z.boolean(), costUsd: z.number() }));

/** How many of the agent's messages it has answered. A start that failed may have been told none of the rest. */
const ANSWERED = defineNote("program.answered", z.number());

/** How often a program that keeps ending its turn on a refusal is told to go on. */
const MAX_REFUSED_TURNS = 20;

const UNFINISHED: Readonly<Record<string, [Outcome["status"], string, string]>> = {
  max_tokens: ["partial", "max_tokens", "reached its limit on tokens"],
  max_turn_requests: ["partial", "max_turns", "reached its own limit on model calls"],
  refusal: ["failed", "refusal", "refused the task"],
};

/** What Covey says to a program for one answer, and what it makes of the way that the program's turns end. */
export class Conversation {
  readonly #run: DriverRun;
  readonly #program: Program;
  readonly #assignment: Assignment;
  readonly #unused: Set<string>;
  #message: string;
  #hasCost = false;
  #mayLoad = true;
  #client: Client | undefined;

  constructor(run: DriverRun, program: Program, assignment: Assignment) {
    this.#run = run;
    this.#program = program;
    this.#assignment = assignment;
    this.#unused = new Set(assignment.unused);
    const owed = run.agent.messages.slice(ANSWERED.get(run.agent) ?? 0).filter(({ role }) => role === "user");
    this.#message = owed.flatMap(({ parts }) => textOf(parts) || []).join("\n\n") || run.prompt;
  }

  /** After a failure: whether its earlier session was the cause, so that it is to be started again without. */
  dropsSession(): boolean {
    if (!this.#mayLoad || !this.#client?.diedLoading || this.#run.signal.aborted) return false;
    this.#mayLoad = false;
    return true;
  }

  /** Whether its turn should be cut short, as ACP has no other way to tell it something. */
  isToBeTold({ refusals }: Client): boolean {
    const hasNews = hasWakingMail(this.#run.agent.state) || refusals.length > 0;
    return hasNews && presetOf(this.#program)?.keepsCancelledTurn === true;
  }

  async hold(client: Client, proxy: ModelProxy | undefined, walls: Sandbox): Promise<Outcome> {
    const { agent } = this.#run;
    this.#client = client;
    const earlier = SESSION.get(agent);
    const isLoaded = await client.open(this.#mayLoad ? earlier?.id : undefined);
    await this.#configure(client);
    await SESSION.set(agent, { id: client.sessionId, isAtWork: true, costUsd: isLoaded ? (earlier?.costUsd ?? 0) : 0 });

    await this.#takeMail();
    let text = this.#message;
    if (isLoaded && earlier?.isAtWork) text = prompts.interrupted(text);
    if (!isLoaded)
      text = `${this.#surroundings(walls)}\n\n${earlier ? prompts.startedAgain(agent.messages, text) : text}`;
    let images = isLoaded ? [] : this.#images(client);
    for (let refusedTurns = 0; ; images = []) {
      this.#hasCost = false;
      const end = await client
        .prompt([{ type: "text", text: prompts.asText(text) }, ...images])
        .catch((error: unknown) => ({ error }));
      if (!proxy) this.#recordUsage("usage" in end ? end.usage : undefined);
      const fault = await proxy?.endTurn();
      if ("error" in end && (client.isGone || (!fault && !client.wasCancelled))) throw end.error;

      const isCutShort = "error" in end || end.stopReason === "cancelled" || !client.transcript.answer.trim();
      // A preset's model is told only that the user said no, and its answer would be a question to them.
      const isOwedReasons = client.refusals.length > 0 && (isCutShort || presetOf(this.#program) !== undefined);
      const isRefused = isOwedReasons && ++refusedTurns <= MAX_REFUSED_TURNS;
      if (isRefused || fault === "tired" || hasWakingMail(agent.state)) {
        const reasons = isRefused && prompts.refusals(client.refusals);
        text = [reasons, await this.#takeMail(), fault === "tired" && prompts.GO_ON].filter(Boolean).join("\n\n");
        if (text) continue;
      }
      // Some programs end their turn as usual after a provider's error, with the error as their answer.
      if (fault && fault !== "tired") {
        client.transcript.answer = "";
        throw fault.error;
      }
      if ("error" in end) throw end.error;
      return this.#outcomeOf(end, client);
    }
  }

  /** A program with its own sign-in says what its session has cost so far. Some count from zero at each start. */
  charge({ amount, currency }: { amount: number; currency: string }): void {
    const { agent } = this.#run;
    const session = SESSION.get(agent);
    if (!this.#program.ownSignIn || !session || currency !== "USD") return;
    this.#hasCost = true;
    if (amount === session.costUsd) return;
    this.#spend(NO_USAGE, amount > session.costUsd ? amount - session.costUsd : amount);
    SESSION.set(agent, { ...session, costUsd: amount });
  }

  /** Call it once the process has ended, so that a crash until then leaves the answer owed. */
  finish(outcome: Outcome): Outcome {
    const { agent } = this.#run;
    const session = SESSION.get(agent);
    if (session && outcome.status === "completed") {
      SESSION.set(agent, { ...session, isAtWork: false });
      ANSWERED.set(agent, agent.messages.length);
    }
    const text = this.#client?.transcript.answer || outcome.text;
    if (this.#unused.size === 0) return { ...outcome, text };
    return {
      ...outcome,
      text,
      warnings: [`${this.#program.name} could not be given: ${[...this.#unused].join(", ")}.`],
    };
  }

  async #takeMail(): Promise<string> {
    const mail = await this.#run.takeMail();
    if (mail) this.#message += `\n\n${mail}`;
    return mail;
  }

  async #configure(client: Client): Promise<void> {
    const preset = presetOf(this.#program);
    const { id, level, provider } = this.#run.agent.state.spec.model;
    const wanted = preset ? [preset.askingMode ?? []].flat() : ASKING_MODES;
    if (!(await client.set("mode", wanted)) && preset?.askingMode)
      throw client.process.failure(`has no mode "${preset.askingMode}", in which it would ask before it acts`);
    const isUntold = !preset && this.#program.ownSignIn && id !== OWN_CHOICE;
    if (isUntold && !(await client.set("model", [id, `${provider}/${id}`]))) this.#unused.add(`the model ${id}`);
    if (level && !(await client.set("thought_level", [level]).catch(() => false)))
      this.#unused.add(`the reasoning level ${level}`);
  }

  #surroundings({ writable }: Sandbox): string {
    const instructions = this.#assignment.getsInstructions ? this.#run.host.configuration.instructions : [];
    return prompts.surroundings(this.#program.ownSignIn === true, writable.length > 0, instructions);
  }

  #images({ takesImages }: Client): { type: "image"; mimeType: string; data: string }[] {
    const images = (this.#run.agent.messages[0]?.parts ?? []).flatMap((part) =>
      part.type === "image" ? { type: part.type, mimeType: part.mediaType, data: part.data } : [],
    );
    if (images.length > 0 && !takesImages) this.#unused.add("the task's images");
    return takesImages ? images : [];
  }

  /** A program that reports no cost is not free: its cost is unknown. */
  #recordUsage(counts: TurnEnd["usage"]): void {
    const {
      inputTokens: input = 0,
      outputTokens: output = 0,
      cachedReadTokens = 0,
      cachedWriteTokens = 0,
    } = counts ?? {};
    this.#spend(
      { input, output, cacheRead: cachedReadTokens, cacheWrite: cachedWriteTokens },
      this.#hasCost ? 0 : null,
    );
  }

  #spend(usage: typeof NO_USAGE, costUsd: number | null): void {
    this.#run.agent.append({
      type: "spent",
      purpose: "program",
      model: `program/${this.#program.name}`,
      usage,
      costUsd,
    });
  }

  #outcomeOf({ stopReason }: TurnEnd, { transcript, refusals, process }: Client): Outcome {
    if (stopReason === "end_turn") return { status: "completed", text: transcript.answer };
    const [status, code, what] = (Object.hasOwn(UNFINISHED, stopReason) && UNFINISHED[stopReason]) || [];
    if (status && code) return { status, text: "", cause: { code, message: `${this.#program.name} ${what}.` } };
    if (refusals.length > 0)
      throw new CoveyError(`It kept making calls that were refused. ${refusals.at(-1)}`, { code: "denied" });
    throw process.failure(`ended its turn as ${JSON.stringify(stopReason.slice(0, 40))}`);
  }
}

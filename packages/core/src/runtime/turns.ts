import { randomUUID } from "node:crypto";
import {
  type Block,
  type CarryOnOptions,
  CoveyError,
  codeOf,
  type Denial,
  type Lease,
  messageOf,
  type Outcome,
  type Pause,
  type RunResult,
  type SendOptions,
  type Submission,
  textOf,
} from "@covey/contracts";
import { abortController, GUARDRAIL, onAbort } from "@covey/internal";
import { stopped } from "../kernel/agent.js";
import { CARRY_ON } from "../prompts/reminders.js";
import { AnswerTo } from "./answers.js";
import { withParsedValue } from "./app-agents.js";
import { compose } from "./middleware.js";
import { pausedOutcome } from "./pauses.js";
import { assertResumable } from "./resumed-models.js";
import { refreshRootTools } from "./root.js";
import type { Runtime } from "./runtime.js";
import type { OneOff } from "./session-core.js";
import { isBackground } from "./tasks/notes.js";

const TITLE_LENGTH = 100;
const INTERRUPTED = "It was interrupted by the user.";

/** The person's side of the root's conversation: a prompt goes in, and a result comes out. */
export class Turns {
  readonly #runtime: Runtime;
  readonly #lease: Lease;
  #interruption = abortController();
  #isTitled = false;
  #hasBegun = false;

  constructor(runtime: Runtime, lease: Lease) {
    this.#runtime = runtime;
    this.#lease = lease;
  }

  send(prompt: string | Block[], options: SendOptions): Promise<RunResult> {
    const blocks: Block[] = typeof prompt === "string" ? [{ type: "text", text: prompt }] : prompt;
    return this.#turn(options, async (signal, post) => {
      const runtime = this.#runtime;
      const { root } = runtime;
      const { attachments, context = runtime.contexts.ofSession } = options;
      const attached = attachments
        ? await (await import("./attachments.js")).attachmentBlocks(attachments, runtime.environment, signal)
        : [];
      const given = [...blocks, ...attached];
      if (given.every((block) => block.type === "text" && !block.text.trim())) {
        throw new CoveyError("The prompt is empty.", { code: "usage" });
      }
      const oneOff = this.#oneOff(options);
      // A slash command may run a child of its own.
      const isCommand = textOf(blocks).startsWith("/");
      if (isCommand) runtime.tree.resume();
      const layers = runtime.registry.middleware.map((each) => each.prompt);
      const submit = compose<Submission, Block[]>(layers, async ({ content }) => content);
      const content = await submit({ host: runtime, context, content: runtime.redact(given), signal });
      signal.throwIfAborted();

      if (oneOff) runtime.oneOffs.set(root, oneOff);
      if (!root.active) refreshRootTools(runtime);
      const [typed, sent] = [blocks, content].map((each) => runtime.redact(textOf(each.slice(0, 1))));
      await post(content, isCommand && typed !== sent ? typed : undefined);
      await this.entitle(textOf(blocks));
    });
  }

  carryOn({ until, signal, context, onlyRunning }: CarryOnOptions): Promise<RunResult> {
    return this.#turn({ until, signal }, async () => {
      const { root, models, contexts } = this.#runtime;
      if (context) contexts.set(root, context);
      if (onlyRunning) return;
      const { prompted, outcome, inbox } = root.state;
      if (!prompted) throw new CoveyError("This session has no task to carry on. Give it a prompt.", { code: "usage" });
      const hasNews = [...inbox.values()].some((mail) => mail.outcome);
      const isDone = (outcome?.status ?? "completed") === "completed" && !hasNews;
      if (root.active || isDone) return;
      if (this.#runtime.needsModel(root.state.spec)) models.assertUsable(root.state.spec.model);
      await root.post({ id: randomUUID(), kind: "prompt", content: [{ type: "text", text: CARRY_ON }] });
    });
  }

  async interrupt(): Promise<void> {
    const { root } = this.#runtime;
    this.#interruption.abort(stopped(INTERRUPTED));
    this.#interruption = abortController();
    const foreground = root.children.filter(
      ({ state }) => !isBackground(state) && root.state.open.has(state.spec.callId ?? ""),
    );
    await root.stop(INTERRUPTED, foreground);
  }

  /** A new session is named after the first thing that it is asked to do. */
  async entitle(task: string): Promise<void> {
    const { resumed, redact } = this.#runtime;
    if (resumed || this.#isTitled) return;
    // A bare command, such as /init, says little of a session, so the next prompt names it anew.
    this.#isTitled = !/^\/[^\s/]+$/.test(task.trim());
    await this.#lease.setTitle(redact(task).trim().slice(0, TITLE_LENGTH).replace(/\s+/g, " ").toWellFormed());
  }

  close(): void {
    this.#interruption.abort(new CoveyError("The session is closed.", { code: "closed" }));
  }

  async #turn(
    { until = "tree", apiKey, context, signal: callers }: SendOptions,
    begin: (signal: AbortSignal, post: (content: Block[], typed?: string) => Promise<void>) => Promise<void>,
  ): Promise<RunResult> {
    const runtime = this.#runtime;
    const { root, tree, ports, pauses } = runtime;
    const signal = callers ? AbortSignal.any([this.#interruption.signal, callers]) : this.#interruption.signal;
    const startedAt = ports.clock.now();
    const denials: Denial[] = [];
    let hasBegun = false;
    let turns = 0;
    let answer = "";
    let own: { answer: AnswerTo; after: number } | undefined;
    const post = (content: Block[], typed?: string): Promise<void> => {
      const id = randomUUID();
      const { inbox, awaitsReply, unanswered, seq } = root.state;
      const waiting = [...inbox.values()].flatMap((mail) => (mail.kind === "prompt" ? [mail.id] : []));
      own = { answer: new AnswerTo(id, waiting, root.active && (awaitsReply || unanswered > 0)), after: seq };
      runtime.contexts.setForPrompt(root, id, context ?? runtime.contexts.ofSession);
      return root.post({ id, kind: "prompt", content, ...(typed && { typed }) });
    };
    const unsubscribe = runtime.on((event) => {
      if (event.type === "denied") {
        const { type: _type, ...denial } = event;
        denials.push(denial);
      }
      if (event.type !== "entry" || event.agentId !== root.id) return;
      if (own && event.seq > own.after) own.answer.follow(event.entry);
      if (event.entry.type === "reply") turns++;
      // A notice may wake the root after it has answered, and find it with nothing to add.
      if (event.entry.type === "settled" && event.entry.outcome.text.trim()) answer = event.entry.outcome.text;
    });
    let stopListening: (() => void) | undefined;
    /** Gives an outcome if the prompt never reached the root. */
    const work = async (): Promise<Outcome | undefined> => {
      tree.halted.throwIfAborted();
      if (runtime.resumed && !this.#hasBegun && !apiKey) assertResumable(runtime);
      pauses.resume();
      try {
        callers?.throwIfAborted();
        await begin(signal, post);
      } catch (error) {
        if (codeOf(error) !== GUARDRAIL && !(callers?.aborted && !own)) throw error;
        return { status: "failed", text: "", cause: { code: GUARDRAIL, message: messageOf(error) } };
      }
      // An interruption fails only when the session has closed, which the wait below reports.
      stopListening = callers && onAbort(callers, () => this.interrupt().catch(() => {}));
      this.#hasBegun = hasBegun = true;
      pauses.checkSoon();
      tree.resume();
      await root.until(() => !root.active);
      if (until === "tree") await untilQuiet(runtime, signal);
      return undefined;
    };
    // Until its prompt is in, a turn is not held up by what an earlier one waits for.
    const isHeld = (pause: Pause): boolean => !pause.requests || hasBegun;
    const working = work().finally(() => root.active || runtime.contexts.forget(root));
    const ended = await pauses.unlessStalled(working, isHeld).finally(() => {
      unsubscribe();
      stopListening?.();
    });
    const last = root.state.outcome ?? { status: "completed", text: "" };
    const outcome =
      "pause" in ended
        ? pausedOutcome(root, ended.pause)
        : (ended.result ??
          own?.answer.outcome ?? { ...last, text: (last.status === "completed" && answer) || last.text });
    const totals = runtime.totals();
    const durationMs = ports.clock.now() - startedAt;
    const result = { ...outcome, ...(own?.answer.isShared && { shared: true }), turns, durationMs, denials, totals };
    if (signal.aborted) return { ...result, status: "stopped", cause: { code: "stopped", message: INTERRUPTED } };
    return withParsedValue(runtime, root.state.spec.type, result);
  }

  /** Also makes sure that the turn's model can be called. */
  #oneOff({ model, subagentModel, apiKey }: SendOptions): OneOff | undefined {
    const { models, root } = this.#runtime;
    const chosen = model ? models.resolve(model, root.state.spec.model) : root.state.spec.model;
    if (!apiKey && this.#runtime.needsModel(root.state.spec)) models.assertUsable(chosen);
    if (!model && !subagentModel && !apiKey) return undefined;
    if (root.active)
      throw new CoveyError("A turn with its own model or credential cannot begin while the root is at work.");
    return { model: chosen, subagentModel, credential: apiKey ? { provider: chosen.provider, apiKey } : undefined };
  }
}

/** Waits for background work too, unless the person interrupts. */
function untilQuiet({ tree, root }: Runtime, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = onAbort(signal, () => root.until(() => !root.active).then(resolve, reject));
    tree.quiet().then(resolve, reject).finally(cancel);
  });
}

// One open session, as its editor drives it.
import type { ContentBlock, SessionConfigOption, SessionModeState, StopReason } from "@agentclientprotocol/sdk";
import {
  type ApprovalAnswer,
  type ApprovalRequest,
  type ClientEvent,
  CoveyError,
  codeOf,
  messageOf,
  type RunResult,
  type SessionClient,
  type SessionState,
  type SlashCommand,
} from "@covey/contracts";
import { formatDiagnostic, formatDuration, formatPause, plural } from "@covey/internal";
import { readInput, unfinishedAgents } from "@covey/services";
import { ask, callOf } from "./approvals.js";
import { availableCommands, CARRY_ON, resultText, unknownCommand } from "./commands.js";
import { fenced } from "./markdown.js";
import { modesOf, optionsOf, setOption } from "./options.js";
import type { Peer } from "./peer.js";
import { promptOf } from "./prompt.js";
import { stopReasonOf } from "./stop-reason.js";
import { Transcripts } from "./transcripts.js";

/** Totals take a pass over every agent, so a wide fan-out does not report them at each reply. */
const USAGE_EVERY_MS = 500;

/** What a session needs of the Covey that holds it. */
interface Runtime {
  addDirs: readonly string[];
  models(): string[];
  title(): Promise<string | undefined>;
  reload(): Promise<void>;
}

export class AcpSession {
  readonly id: string;
  readonly addDirs: readonly string[];
  readonly #client: SessionClient;
  readonly #peer: Peer;
  readonly #runtime: Runtime;
  readonly #rootId: string;
  readonly #asking = new Map<string, AbortController>();
  #transcripts: Transcripts;
  /** What happens while history is sent waits for its end. */
  #held: ClientEvent[] | undefined;
  #cancellation = new AbortController();
  #cancelling: Promise<unknown> = Promise.resolve();
  #usageTimer: NodeJS.Timeout | undefined;
  #prompts = 0;
  #title: string | undefined;
  #lackedKey = false;
  #unknownCommand: string | undefined;

  constructor(client: SessionClient, peer: Peer, runtime: Runtime) {
    this.id = client.state.id;
    this.addDirs = runtime.addDirs;
    this.#client = client;
    this.#peer = peer;
    this.#runtime = runtime;
    this.#rootId = client.state.agents[0]?.id ?? "";
    this.#transcripts = new Transcripts(client, peer);
    client.on((event) => (this.#held ? this.#held.push(event) : this.#hear(event)));
  }

  get setUp(): { modes: SessionModeState; configOptions: SessionConfigOption[] } {
    return { modes: modesOf(this.#client), configOptions: optionsOf(this.#client, this.#runtime.models()) };
  }

  async replay(options: { quietly: boolean }): Promise<void> {
    const held: ClientEvent[] = [];
    this.#held = held;
    this.#transcripts = new Transcripts(this.#client, this.#peer);
    try {
      await this.#transcripts.replay(options);
    } finally {
      this.#held = undefined;
      // A piece of a reply may belong to one that the history has whole.
      for (const event of held) if (event.type !== "delta") this.#hear(event);
    }
  }

  /** For once the client knows the session, since it drops updates for one that it does not. */
  async greet(warnings: readonly string[]): Promise<void> {
    await this.#listCommands();
    for (const warning of warnings) this.#peer.notice(this.id, "warning", warning);
    const unfinished = this.#prompts > 0 ? 0 : unfinishedAgents(this.#client.state.agents).length;
    if (unfinished > 0) {
      const who = plural(unfinished, "agent is", "agents are");
      this.#peer.notice(this.id, "warning", `${who} unfinished. Send /${CARRY_ON}, or any prompt, to carry on.`);
    }
    await this.#reportUsage();
  }

  /** A prompt that comes while another runs steers it, and both end together. */
  async prompt(blocks: readonly ContentBlock[], withdrawn: AbortSignal): Promise<StopReason> {
    const { signal } = this.#cancellation;
    const cancel = (): void => {
      // An editor that has gone leaves the work to be carried on.
      if (!this.#peer.isGone) void this.cancel();
    };
    withdrawn.addEventListener("abort", cancel);
    this.#prompts++;
    try {
      await this.#cancelling;
      if (this.#lackedKey) await this.#runtime.reload();
      this.#lackedKey = false;
      const result = signal.aborted ? undefined : await this.#run(blocks, signal);
      if (signal.aborted) return "cancelled";
      return result ? this.#stopReason(result) : "end_turn";
    } catch (error) {
      if (signal.aborted) return "cancelled";
      this.#lackedKey = codeOf(error) === "auth" || codeOf(error) === "untrusted";
      throw error;
    } finally {
      withdrawn.removeEventListener("abort", cancel);
      this.#prompts--;
      // The client must have the last updates before the response.
      await this.#cancelling;
      await Promise.all([this.#reportUsage(), this.#reportTitle()]);
    }
  }

  async #run(blocks: readonly ContentBlock[], signal: AbortSignal): Promise<RunResult | undefined> {
    const client = this.#client;
    const { text, attached } = promptOf(blocks);
    let input = readInput(text, await client.request("commands", {}));
    if (input.kind === "unknown" && input.name !== CARRY_ON) {
      // Its file may have been written since the session began. If settings cannot be read, it stays unknown.
      await this.#runtime.reload().catch(() => {});
      input = readInput(text, await this.#listCommands());
    }
    signal.throwIfAborted();
    const isRepeated = this.#unknownCommand === text;
    this.#unknownCommand = undefined;
    if (input.kind === "unknown" && input.name === CARRY_ON) return client.request("carryOn", {});
    if (input.kind === "command") {
      const { name, argument } = input;
      this.#peer.say(this.id, resultText(name, await client.request("command", { name, argument })));
      await this.#listCommands();
    } else if (input.kind === "shell") {
      const { output, exitCode } = await client.request("shell", { command: input.command });
      this.#peer.say(this.id, `${fenced(output)}${exitCode ? `\nExit code ${exitCode}` : ""}`);
    } else if (input.kind === "unknown" && !isRepeated) {
      this.#unknownCommand = text;
      this.#peer.say(this.id, unknownCommand(input));
    } else {
      const words = text ? [{ type: "text" as const, text }] : [];
      return client.request("send", { prompt: [...words, ...attached] });
    }
    return undefined;
  }

  async #listCommands(): Promise<SlashCommand[]> {
    const commands = await this.#client.request("commands", {});
    this.#peer.update(this.id, {
      sessionUpdate: "available_commands_update",
      availableCommands: availableCommands(commands),
    });
    return commands;
  }

  #stopReason(result: RunResult): StopReason {
    for (const warning of result.warnings ?? []) this.#peer.notice(this.id, "warning", warning);
    const reason = stopReasonOf(result);
    if (reason) return reason;
    const message = result.paused
      ? `${formatPause(result.paused)} Nothing is lost: send /${CARRY_ON} later, or choose another model.`
      : (result.cause?.message ?? `The run ended ${result.status}.`);
    throw new CoveyError(message, { code: result.cause?.code });
  }

  /** Stops every agent, as ACP asks, and not only the root's turn. */
  cancel(): Promise<unknown> {
    this.#cancellation.abort();
    this.#cancellation = new AbortController();
    const client = this.#client;
    const work = [client.request("interrupt", {})];
    if (unfinishedAgents(client.state.agents).some(({ background }) => background))
      work.push(client.request("stop", { taskId: this.#rootId }));
    this.#cancelling = Promise.allSettled([this.#cancelling, ...work]);
    return this.#cancelling;
  }

  async cancelChild(agentId: string): Promise<void> {
    if (this.#client.agent(agentId)?.parentId) await this.#client.request("stop", { taskId: agentId });
  }

  async setOption(id: string, value: unknown): Promise<void> {
    const warning = await setOption(this.#client, id, value);
    if (warning) this.#peer.notice(this.id, "warning", warning);
  }

  /** Unfinished agents stay as they are, for a later load. Gives how it stood. */
  async close(): Promise<Pick<SessionState, "id" | "cwd" | "model" | "mode">> {
    const { id, cwd, model, mode } = this.#client.state;
    this.#cancellation.abort();
    clearTimeout(this.#usageTimer);
    await this.#client.request("close", {});
    return { id, cwd, model, mode };
  }

  #hear(event: ClientEvent): void {
    const notice = this.#peer.notice.bind(this.#peer, this.id);
    this.#transcripts.hear(event);
    if (event.type === "approval") void this.#ask(event.request);
    else if (event.type === "approval_closed") this.#asking.get(event.requestId)?.abort();
    else if (event.type === "diagnostic") notice(event.diagnostic.severity, formatDiagnostic(event.diagnostic));
    else if (event.type === "fatal") notice("error", event.message);
    else if (event.type === "paused" && event.waiting)
      notice("warning", `${formatPause(event.pause)} Waiting until then.`);
    else if (event.type === "retry" && event.agentId === this.#rootId)
      notice("warning", `${event.error} Trying again in ${formatDuration(event.delayMs)}.`);
    if (event.type !== "entry") return;
    const { entry } = event;
    if (entry.type === "reply") this.#usageTimer ??= setTimeout(() => this.#reportUsage(), USAGE_EVERY_MS).unref();
    if (event.agentId !== this.#rootId) return;
    if (entry.type === "compacted") notice("info", "The conversation was shortened to make room.");
    if (entry.type !== "changed") return;
    const { mode, model } = entry.spec;
    if (mode) this.#peer.update(this.id, { sessionUpdate: "current_mode_update", currentModeId: mode });
    if (mode || model)
      this.#peer.update(this.id, { sessionUpdate: "config_option_update", configOptions: this.setUp.configOptions });
  }

  async #ask(request: ApprovalRequest): Promise<void> {
    const { id, callId, origin } = request;
    const closed = new AbortController();
    this.#asking.set(id, closed);
    const at = this.#transcripts.reveal(origin.agentId, callId, callOf(request));
    this.#transcripts.setState(origin.agentId, "requires_action");
    const answer = await ask(request, { client: this.#client, peer: this.#peer, at, signal: closed.signal }).catch(
      (error): ApprovalAnswer => ({ decision: "deny", message: `The editor could not ask: ${messageOf(error)}` }),
    );
    this.#asking.delete(id);
    // If the editor has gone, the request stays open for the next one.
    if (this.#peer.isGone) return;
    if (!closed.signal.aborted) at.end(answer.decision === "allow" ? "in_progress" : "failed");
    if (!this.#client.state.approvals.some((other) => other.id !== id && other.origin.agentId === origin.agentId))
      this.#transcripts.setState(origin.agentId, "running");
    // It was answered in a terminal, or its agent has stopped.
    if (closed.signal.aborted) return;
    await this.#cancelling;
    // It fails if its agent has been stopped meanwhile.
    await this.#client.request("answer", { requestId: id, answer }).catch(() => {});
  }

  async #reportTitle(): Promise<void> {
    if (this.#title) return;
    this.#title = await this.#runtime.title().catch(() => undefined);
    if (this.#title) this.#peer.update(this.id, { sessionUpdate: "session_info_update", title: this.#title });
  }

  async #reportUsage(): Promise<void> {
    clearTimeout(this.#usageTimer);
    this.#usageTimer = undefined;
    const client = this.#client;
    const used = client.agent(this.#rootId)?.contextTokens;
    const size = used && (await client.request("contextWindow", {}).catch(() => undefined));
    if (!used || !size) return;
    const { costUsd: amount } = client.state.totals;
    const cost = amount === null ? undefined : { amount, currency: "USD" };
    this.#peer.update(this.id, { sessionUpdate: "usage_update", used, size, cost });
  }
}

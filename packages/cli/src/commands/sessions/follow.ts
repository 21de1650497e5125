import { createReadStream, existsSync, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import type {
  ClientEvent,
  Covey,
  Denial,
  LogRecord,
  RunResult,
  SessionClient,
  SessionInfo,
  SessionState,
} from "@covey/contracts";
import { formatCall } from "@covey/internal";
import { runFiles } from "@covey/internal/run-files";
import { unfinishedAgents, type WatchedSession, watchSession } from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import type { OutputFlags } from "../../flags.js";
import { ModelUsage } from "../../headless/model-usage.js";
import { showProgress } from "../../headless/progress.js";
import { printResult, warningOf } from "../../headless/report.js";
import { streamJson } from "../../headless/stream-json.js";
import { readEnding } from "../../hosting/ending.js";

export async function followSession(cli: Cli, covey: Covey, { id }: SessionInfo, flags: OutputFlags): Promise<void> {
  const watched = await watchSession(covey, id);
  const listeners = new Set<(event: ClientEvent) => void>();
  const client = readerOf(watched, listeners);
  if (flags.outputFormat === "stream-json") await streamJson(cli, client, flags.includePartialMessages ?? false);
  const sharesTerminal = flags.outputFormat === "stream-json" && process.stdout.isTTY;
  const progress = (process.stderr.isTTY || flags.verbose) && !sharesTerminal ? showProgress(cli, client) : undefined;
  const warn = (text: string): void => (progress ?? cli).warn(text);

  const rootId = watched.state.agents[0]?.id;
  const last = new LastPrompt(rootId);
  const usage = new ModelUsage(rootId);
  for await (const event of watched.events()) {
    last.hear(event);
    if (event.type === "entry") usage.add(event);
    for (const listener of listeners) listener(event);
    const warning = warningOf(event, client) ?? waitingFor(event, watched.state, cli.name);
    if (warning) warn(warning);
  }

  const { coveyHome } = covey.configuration.paths;
  const session = await covey.ports.store.find(id);
  const ending = session && (await readEnding(coveyHome, session));
  const result = ending?.result ?? last.result(watched.state);
  progress?.end(result);
  const files = runFiles(coveyHome, id);
  // What a batch or a workflow printed is its result.
  const printedItsOwn = ending && !ending.result && existsSync(files.stdout);
  if (printedItsOwn) {
    await pipeline(createReadStream(files.stderr), process.stderr, { end: false });
    if (flags.outputFormat === "text") await pipeline(createReadStream(files.stdout), process.stdout, { end: false });
    else {
      const text = readFileSync(files.stdout, "utf8").trimEnd();
      const cause =
        ending.exitCode === 0 ? undefined : { code: "error", message: `It exited with ${ending.exitCode}.` };
      printResult(
        cli,
        client,
        { ...result, text, cause, status: cause ? "failed" : "completed" },
        flags,
        await usage.take(),
      );
    }
  } else printResult(cli, client, result, flags, ending?.modelFields ?? (await usage.take()));
  cli.exitCode = ending?.exitCode ?? (result.status === "completed" ? EXIT.success : EXIT.failure);
}

/** For what prints a live session. Its events begin at the start, so there is no earlier log to ask for. */
function readerOf(watched: WatchedSession, listeners: Set<(event: ClientEvent) => void>): SessionClient {
  return {
    get state() {
      return watched.state;
    },
    agent: watched.agent,
    on(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    follow: () => watched.events(),
    request: (async (): Promise<LogRecord[]> => []) as SessionClient["request"],
  };
}

function waitingFor(event: ClientEvent, { id, approvals }: SessionState, name: string): string | undefined {
  if (event.type !== "entry" || event.entry.type !== "asked") return undefined;
  const { request } = event.entry;
  if (!approvals.some((open) => open.id === request.id)) return undefined;
  const { subject } = request;
  const what =
    subject.kind === "permission"
      ? formatCall({ type: "call", id, name: subject.tool, input: Object(subject.input) })
      : subject.kind;
  return `It waits for you (${what}). To answer: ${name} attach ${id}`;
}

/** The result of the latest prompt, as far as the log and the events tell it. */
class LastPrompt {
  readonly #rootId: string | undefined;
  #denials: Denial[] = [];
  #turns = 0;
  #answer = "";
  #from: number | undefined;
  #to = 0;

  constructor(rootId: string | undefined) {
    this.#rootId = rootId;
  }

  hear(event: ClientEvent): void {
    if (event.type === "denied") this.#denials.push(event);
    if (event.type !== "entry") return;
    const { entry, at, agentId } = event;
    this.#from ??= at;
    this.#to = at;
    if (agentId !== this.#rootId) return;
    if (entry.type === "mail" && entry.mail.kind === "prompt")
      [this.#denials, this.#turns, this.#answer, this.#from] = [[], 0, "", at];
    if (entry.type === "reply") this.#turns++;
    if (entry.type === "settled" && entry.outcome.text.trim()) this.#answer = entry.outcome.text;
  }

  result({ agents, totals }: SessionState): RunResult {
    const figures = { turns: this.#turns, durationMs: this.#to - (this.#from ?? 0), denials: this.#denials, totals };
    if (unfinishedAgents(agents).length > 0) {
      const cause = { code: "closed", message: "Its process ended before its work did." };
      return { status: "failed", text: "", cause, ...figures };
    }
    const outcome = agents[0]?.outcome ?? { status: "completed", text: "" };
    return { ...outcome, text: (outcome.status === "completed" && this.#answer) || outcome.text, ...figures };
  }
}

import { randomUUID } from "node:crypto";
import { type HookBinding, type Host, messageOf } from "@covey/contracts";
import { abortController, diagnose, digest } from "@covey/internal";
import { Background } from "./background.js";
import { type HookCall, type HookRun, SHELL_OWNER } from "./call.js";
import { runCommand } from "./command-hook.js";
import { HookEnvironment } from "./environment.js";
import { runHttp } from "./http-hook.js";
import { identityOf } from "./matching.js";
import { runAgent, runPrompt } from "./model-hooks.js";
import { RAN } from "./notes.js";
import { isForeign, pluginOf } from "./origin.js";
import { Transcripts } from "./transcripts.js";
import { failed, type HookVerdict } from "./verdict.js";

const DEFAULT_SECONDS = { command: 600, http: 600, prompt: 30, agent: 60 };
/** Someone is waiting to leave, and a plugin has 30 seconds to close. */
const SESSION_END_SECONDS = { usual: 5, most: 25 };
/** Node's timers fire at once past this. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

type Joined = "block" | "halt" | "context" | "answer";

/** Runs hooks, and tells the person what goes wrong with them. */
export class HookRunner {
  readonly transcripts: Transcripts;
  readonly environment: HookEnvironment;
  readonly background: Background;
  readonly #host: Host;
  readonly #reported = new Set<string>();
  readonly #closed = abortController();

  constructor(host: Host) {
    this.#host = host;
    this.transcripts = new Transcripts(host);
    this.environment = new HookEnvironment(host);
    this.background = new Background(host);
  }

  /** For hooks that belong to no run. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  each(hooks: readonly HookBinding[], call: HookCall): Promise<HookVerdict[]> {
    return Promise.all(hooks.map((hook) => this.one(hook, call)));
  }

  /** Runs the hooks side by side. A block by any of them stands. */
  async all(hooks: readonly HookBinding[], call: HookCall): Promise<Pick<HookVerdict, Joined | "updatedOutput">> {
    const verdicts = await this.each(hooks, call);
    const joined = (key: Joined): string | undefined =>
      verdicts.flatMap((verdict) => verdict[key] || []).join("\n") || undefined;
    return {
      block: joined("block"),
      halt: joined("halt"),
      context: joined("context"),
      answer: joined("answer"),
      updatedOutput: verdicts.findLast((verdict) => verdict.updatedOutput !== undefined)?.updatedOutput,
    };
  }

  async one(hook: HookBinding, call: HookCall): Promise<HookVerdict> {
    if (hook.once && !this.#isFirstUse(hook)) return {};
    // Nothing outlives the session, so there is no background at its end.
    if (hook.event === "SessionEnd") return this.#run(hook, call, () => {});
    const isAsync = hook.async || hook.rewake;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        const exports = (said: HookVerdict): Promise<HookVerdict> => this.environment.readExports().then(() => said);
        const mayExport = hook.event === "SessionStart" || hook.event === "Setup";
        this.background.follow(hook, call.agent, mayExport ? verdict.then(exports) : verdict);
        resolve({});
      };
      const verdict = isAsync
        ? this.#run(hook, { ...call, wait: undefined, signal: AbortSignal.any([call.signal, this.signal]) }, () => {})
        : this.#run(hook, call, leave);
      if (isAsync) leave();
      else verdict.then(resolve, reject);
    });
  }

  close(): Promise<void> {
    this.#closed.abort();
    return this.#host.ports.shell.release(SHELL_OWNER);
  }

  #isFirstUse(hook: HookBinding): boolean {
    const { root } = this.#host;
    const note = RAN.at(digest(identityOf(hook)));
    if (note.get(root)) return false;
    note.set(root, true);
    return true;
  }

  async #run(hook: HookBinding, call: HookCall, onAsync: () => void): Promise<HookVerdict> {
    const input = JSON.stringify(await this.#input(hook, call));
    const run = { ...call, hook, host: this.#host, input, timeoutMs: timeoutOf(hook) };
    const said = await this.#start(run, onAsync).catch((error) =>
      failed(hook, `${hook.type ? "failed" : "could not be started"}: ${messageOf(error)}`),
    );
    // A hook that was cut off has not had its say, so what it guards must not go ahead.
    call.signal.throwIfAborted();
    const verdict = this.#host.redact(said);
    this.#report(hook, verdict);
    return verdict;
  }

  async #start(run: HookRun, onAsync: () => void): Promise<HookVerdict> {
    const { type } = run.hook;
    if (type === "prompt") return runPrompt(run);
    if (type === "agent") return runAgent(run, `hook:${randomUUID()}`);
    const env = await this.environment.forHook(run.hook);
    return type === "http" ? runHttp(run, env) : runCommand(run, env, onAsync);
  }

  async #input(hook: HookBinding, { agent, fields }: HookCall): Promise<object> {
    const { sessionId, root, configuration } = this.#host;
    const { cwd, type, model } = agent.state.spec;
    return {
      session_id: sessionId,
      transcript_path: await this.transcripts.pathOf(root),
      cwd,
      permission_mode: root.state.spec.mode,
      hook_event_name: hook.event === "Stop" && agent.parent ? "SubagentStop" : hook.event,
      model: model.id,
      ...(agent.parent && { agent_id: agent.id }),
      ...((agent.parent || (type !== "root" && isForeign(hook, configuration))) && { agent_type: type }),
      ...(typeof fields === "function" ? fields(hook) : fields),
    };
  }

  #report(hook: HookBinding, { fault, message }: HookVerdict): void {
    if (message) diagnose(this.#host, "info", pluginOf(hook, this.#host.configuration)?.name ?? hook.source, message);
    // A broken hook fires for every call of every child. Each way of failing is told once.
    const kind = `${identityOf(hook)}${fault?.split(":")[0]}`;
    if (!fault || this.#reported.has(kind)) return;
    this.#reported.add(kind);
    // A URL's path and query often hold a token.
    const name =
      hook.type === "http" ? hook.command.replace(/^(\w+:\/\/)(?:[^/@]*@)?([^/?#]*).*/s, "$1$2") : hook.command;
    diagnose(this.#host, "warning", hook.source, `The ${hook.event} hook \`${name.slice(0, 100)}\` ${fault}`);
  }
}

function timeoutOf({ event, type, timeoutSeconds }: HookBinding): number {
  const { usual, most } = SESSION_END_SECONDS;
  const seconds =
    event === "SessionEnd"
      ? Math.min(timeoutSeconds ?? usual, most)
      : (timeoutSeconds ?? DEFAULT_SECONDS[type ?? "command"]);
  return Math.min(Math.ceil(seconds * 1000), MAX_TIMEOUT_MS);
}

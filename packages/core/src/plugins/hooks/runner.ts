import { type Agent, type HookBinding, type Host, messageOf } from "@covey/contracts";
import { digest } from "@covey/internal";
import { identityOf } from "./matching.js";
import { RAN } from "./notes.js";
import { Transcripts } from "./transcripts.js";
import { failed, type HookVerdict, verdictOf } from "./verdict.js";

const DEFAULT_TIMEOUT_SECONDS = 600;
const MAX_OUTPUT_BYTES = 4_000_000;
const OWNER = "hooks";

export interface HookCall {
  agent: Agent;
  /** What the event adds to the hook's input. */
  fields: Record<string, unknown>;
  signal: AbortSignal;
}

/** Runs hooks' commands, and tells the person what goes wrong with them. */
export class HookRunner {
  readonly transcripts: Transcripts;
  readonly #host: Host;
  readonly #reported = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
    this.transcripts = new Transcripts(host);
  }

  /** Runs the hooks side by side. A block by any of them stands. */
  async all(
    hooks: readonly HookBinding[],
    call: HookCall,
  ): Promise<Pick<HookVerdict, "block" | "halt" | "context" | "updatedOutput">> {
    const verdicts = await Promise.all(hooks.map((hook) => this.one(hook, call)));
    const joined = (key: "block" | "halt" | "context"): string | undefined =>
      verdicts.flatMap((verdict) => verdict[key] || []).join("\n") || undefined;
    const updatedOutput = verdicts.findLast((verdict) => verdict.updatedOutput !== undefined)?.updatedOutput;
    return { block: joined("block"), halt: joined("halt"), context: joined("context"), updatedOutput };
  }

  async one(hook: HookBinding, call: HookCall): Promise<HookVerdict> {
    if (hook.once && !this.#isFirstUse(hook)) return {};
    if (!hook.async) return this.#run(hook, call);
    this.#run(hook, call).catch(() => {});
    return {};
  }

  close(): Promise<void> {
    return this.#host.ports.shell.release(OWNER);
  }

  #isFirstUse(hook: HookBinding): boolean {
    const { root } = this.#host;
    const note = RAN.at(digest(identityOf(hook)));
    if (note.get(root)) return false;
    note.set(root, true);
    return true;
  }

  async #run(hook: HookBinding, call: HookCall): Promise<HookVerdict> {
    const { ports, configuration } = this.#host;
    const { projectRoot } = configuration.paths;
    const env: Record<string, string> = {
      CLAUDE_PROJECT_DIR: projectRoot,
      ...(hook.pluginRoot && { CLAUDE_PLUGIN_ROOT: hook.pluginRoot }),
    };
    const expand = (word: string): string =>
      word.replace(/\$\{(CLAUDE_\w+)\}/g, (written, name: string) => env[name] ?? written);
    const verdict = await ports.shell
      .run({
        command: hook.args ? [hook.command, ...hook.args].map(expand) : hook.command,
        cwd: call.agent.state.spec.cwd,
        owner: OWNER,
        env,
        stdin: `${JSON.stringify(await this.#input(hook, call))}\n`,
        timeoutMs: (hook.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
        maxOutputBytes: MAX_OUTPUT_BYTES,
        signal: call.signal,
      })
      .then(
        (result) => verdictOf(hook, result),
        (error) => failed(hook, `could not be started: ${messageOf(error)}`),
      );
    // A hook that was cut off has not had its say, so what it guards must not go ahead.
    call.signal.throwIfAborted();
    this.#report(hook, verdict);
    return verdict;
  }

  async #input(hook: HookBinding, { agent, fields }: HookCall): Promise<object> {
    const { sessionId, root } = this.#host;
    return {
      session_id: sessionId,
      transcript_path: await this.transcripts.pathOf(root),
      cwd: agent.state.spec.cwd,
      permission_mode: root.state.spec.mode,
      hook_event_name: hook.event === "Stop" && agent.parent ? "SubagentStop" : hook.event,
      ...(agent.parent && { agent_id: agent.id, agent_type: agent.state.spec.type }),
      ...fields,
    };
  }

  #report(hook: HookBinding, { fault, message }: HookVerdict): void {
    const emit = (severity: "warning" | "info", text: string): void =>
      this.#host.emit({ type: "diagnostic", diagnostic: { path: hook.source, severity, message: text } });
    if (message) emit("info", message);
    // A broken hook fires for every call of every child. Each way of failing is told once.
    const kind = `${identityOf(hook)}${fault?.split(":")[0]}`;
    if (!fault || this.#reported.has(kind)) return;
    this.#reported.add(kind);
    emit("warning", `The ${hook.event} hook \`${hook.command.slice(0, 100)}\` ${fault}`);
  }
}

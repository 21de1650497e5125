import { delimiter, dirname, join } from "node:path";
import { decodeText, type HookBinding, type Host, messageOf } from "@covey/contracts";
import { diagnose, digest, pluginVariables, type ShellEnvironment, shellQuoted } from "@covey/internal";
import { SHELL_OWNER } from "./call.js";
import { hooksFor, identityOf } from "./matching.js";
import { pluginOf } from "./origin.js";

const EXPORTING_EVENTS = ["Setup", "SessionStart"] as const;
const READ_TIMEOUT_MS = 60_000;
const SECRET_WITHHELD = "A variable that holds a key or a plugin's secret is not given to agents' commands.";

/** The variables that hooks are given, and those that they export for agents' commands. */
export class HookEnvironment {
  readonly #host: Host;
  #exported: Omit<ShellEnvironment, "path"> & { after: string[] } = { variables: {}, pathFirst: [], after: [] };
  #reading: Promise<void> = Promise.resolve();

  constructor(host: Host) {
    this.#host = host;
  }

  forCommands(): ShellEnvironment {
    const { sessionId, configuration } = this.#host;
    const { variables, pathFirst, after } = this.#exported;
    const programs = configuration.plugins?.flatMap(({ bin }) => bin ?? []) ?? [];
    return { variables: { ...variables, CLAUDE_CODE_SESSION_ID: sessionId }, pathFirst, path: [...after, ...programs] };
  }

  async forHook(hook: HookBinding): Promise<Record<string, string>> {
    const { configuration, ports, root } = this.#host;
    const plugin = pluginOf(hook, configuration);
    const file = this.#fileOf(hook);
    if (file) {
      await ports.files.append(file, "");
      // Hooks write tokens there.
      await ports.shell.run({ command: ["chmod", "700", dirname(file)], cwd: root.state.spec.cwd, owner: SHELL_OWNER });
    }
    return {
      ...this.#common(),
      ...(hook.pluginRoot && { CLAUDE_PLUGIN_ROOT: hook.pluginRoot }),
      ...(plugin && pluginVariables(plugin)),
      ...(file && { CLAUDE_ENV_FILE: file }),
    };
  }

  /** Runs what the present hooks have written, in this process or before a resume. Never rejects. */
  readExports(): Promise<void> {
    const host = this.#host;
    this.#reading = this.#reading
      .then(() => this.#read())
      .catch((error) =>
        diagnose(host, "warning", "CLAUDE_ENV_FILE", host.redact(`It is not used: ${messageOf(error)}`)),
      );
    return this.#reading;
  }

  #common(): Record<string, string> {
    const { configuration, sessionId, redact } = this.#host;
    const given = Object.entries(configuration.settings.env ?? {}).filter(([, value]) => redact(value) === value);
    return {
      ...Object.fromEntries(given),
      CLAUDE_PROJECT_DIR: configuration.paths.projectRoot,
      CLAUDE_CODE_SESSION_ID: sessionId,
    };
  }

  /** Each hook has its own, since they run side by side. */
  #fileOf(hook: HookBinding): string | undefined {
    if (hook.type || !EXPORTING_EVENTS.some((event) => event === hook.event)) return undefined;
    return join(this.#host.folder, "env", `${digest(identityOf(hook))}.sh`);
  }

  async #read(): Promise<void> {
    const { ports, root, configuration } = this.#host;
    const lines: string[] = [];
    for (const hook of EXPORTING_EVENTS.flatMap((event) => hooksFor(event, root, configuration))) {
      const file = this.#fileOf(hook);
      if (!file || !(await ports.files.stat(file))?.size) continue;
      lines.push(`. ${shellQuoted(file)} >&2`);
      const text = decodeText(await ports.files.read(file));
      if (this.#host.redact(text) !== text) diagnose(this.#host, "warning", "CLAUDE_ENV_FILE", SECRET_WITHHELD);
    }
    if (lines.length === 0) return;
    const env = this.#common();
    const { state, stdout, stderr } = await ports.shell.run({
      command: ['printf %s "$PATH"', "set -a", ...lines, "set +a"].join("\n"),
      cwd: root.state.spec.cwd,
      owner: SHELL_OWNER,
      env,
      variables: {},
      timeoutMs: READ_TIMEOUT_MS,
    });
    if (!state) throw new Error(stderr.trim().slice(0, 500) || "it did not run to its end.");
    if (/syntax error|unexpected EOF/.test(stderr))
      diagnose(this.#host, "warning", "CLAUDE_ENV_FILE", this.#host.redact(stderr.trim().slice(0, 500)));
    const changed = Object.entries(state.variables).flatMap(([name, value]) =>
      value === null || value === env[name] ? [] : [[name, value] as const],
    );
    const { PATH, ...variables } = Object.fromEntries(changed);
    // Commands may start from another PATH than hooks do, so only what was added is kept.
    const [before = "", after = ""] = stdout ? (PATH?.split(stdout) ?? []) : [PATH];
    const folders = (list: string): string[] => [...new Set(list.split(delimiter).filter(Boolean))];
    this.#exported = { variables, pathFirst: folders(before), after: folders(after) };
  }
}

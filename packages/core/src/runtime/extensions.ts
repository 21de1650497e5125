import {
  type CommandResult,
  CoveyError,
  type Extensions,
  type Host,
  messageOf,
  type Plugin,
  type PluginCommand,
  type PluginSessionContext,
  protocolSchemas,
  type SessionParts,
  type SlashCommand,
  type StatusItem,
} from "@covey/contracts";
import { oneLine, type PluginData, pluginContext, pluginDataFolder, unlessIgnored } from "@covey/internal";
import type { Tree } from "../kernel/tree.js";
import type { Environment } from "./environment.js";

const STATUS_LENGTH = 80;
const TONES = ["info", "success", "warning", "error"];
const ABORT_GRACE_MS = 1000;

type Runtime = Host & { tree: Tree; environment: Environment };

interface Own {
  context: PluginSessionContext;
  commands: PluginCommand[];
  status?: StatusItem;
}

/** Each plugin's settings, slash commands and status item, in one session. */
export class PluginExtensions implements Extensions {
  readonly #runtime: Runtime;
  readonly #plugins = new Map<string, Own>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Throws if the plugin's settings do not fit its schema. */
  open(plugin: Plugin): PluginSessionContext {
    const setStatus: PluginSessionContext["setStatus"] = (text, tone = "info") => {
      if (!TONES.includes(tone)) throw new CoveyError(`A status's tone must be one of ${TONES.join(", ")}.`);
      const line = oneLine(this.#runtime.redact(String(text ?? "")), STATUS_LENGTH);
      if (line === (own.status?.text ?? "") && (!line || tone === own.status?.tone)) return;
      own.status = line ? { plugin: plugin.name, text: line, tone } : undefined;
      if (!this.#runtime.tree.halted.aborted) this.#runtime.emit({ type: "status" });
    };
    const own: Own = {
      context: Object.assign(pluginContext(plugin, this.#dataOf(plugin)), { setStatus }),
      commands: [],
    };
    this.#plugins.set(plugin.name, own);
    return own.context;
  }

  /** With no `parts`, the plugin was left out. */
  settle(plugin: Plugin, parts: SessionParts | undefined): void {
    if (parts) this.#plugins.get(plugin.name)?.commands.push(...(plugin.commands ?? []), ...(parts.commands ?? []));
    else this.#plugins.delete(plugin.name);
  }

  commands(): SlashCommand[] {
    return this.#all().map(({ name, plugin, command: { description, argumentHint } }) => ({
      name,
      description,
      argumentHint,
      source: "built-in",
      plugin,
    }));
  }

  async runCommand(name: string, argument: string, interrupt?: AbortSignal): Promise<CommandResult> {
    const found = this.#all().find((each) => each.name === name);
    if (!found) throw new CoveyError(`No plugin has the command "${name}".`, { code: "usage" });
    const host = this.#runtime;
    const signal = AbortSignal.any([host.tree.halted, ...(interrupt ? [interrupt] : [])]);
    signal.throwIfAborted();
    // It may start a child.
    host.tree.resume();
    const context = Object.defineProperties({ host, signal }, Object.getOwnPropertyDescriptors(found.context));
    const work = (async () => found.command.run(argument, context as typeof context & PluginSessionContext))();
    const result = await unlessIgnored(host.ports.clock, signal, ABORT_GRACE_MS, work).catch((cause) => {
      signal.throwIfAborted();
      throw new CoveyError(`/${name}: ${host.redact(messageOf(cause))}`, { code: "plugin", cause });
    });
    if (typeof result === "string" || result === undefined)
      return { kind: "done", text: host.redact(result ?? "Done.") };
    const { data } = protocolSchemas().methods.command.result.safeParse(result);
    if (data && data.kind !== "switch") return host.redact(data);
    throw new CoveyError(`/${name} gave neither text nor a result of the kind done, nothing, report or choice.`, {
      code: "plugin",
    });
  }

  statusItems(): StatusItem[] {
    return [...this.#plugins.values()].flatMap(({ status }) => status ?? []);
  }

  #all(): { name: string; plugin: string; command: PluginCommand; context: PluginSessionContext }[] {
    return [...this.#plugins].flatMap(([plugin, { commands, context }]) =>
      commands.map((command) => ({ name: `${plugin}:${command.name}`, plugin, command, context })),
    );
  }

  #dataOf(plugin: Plugin): PluginData {
    const { environment, configuration } = this.#runtime;
    const { name } = plugin;
    return (
      environment.pluginData?.(plugin) ?? {
        name,
        options: configuration.settings.plugins?.[name] ?? {},
        dataFolder: () => pluginDataFolder(configuration.paths.coveyHome, name),
      }
    );
  }
}

import {
  CoveyError,
  codeOf,
  type Driver,
  type Host,
  type Isolation,
  type McpServerStatus,
  type Middleware,
  messageOf,
  type Note,
  type Plugin,
  type PromptSection,
  type Service,
  type SessionParts,
  type Tool,
} from "@covey/contracts";
import { diagnose, listsFault, within } from "@covey/internal";
import type { PluginExtensions } from "./extensions.js";
import { inPhases } from "./middleware.js";

/** How long a plugin that is not required has to set up, and any plugin to close. */
const TIME_LIMIT_MS = 30_000;

/** What the plugins give one session. Where two give the same name, the first wins. */
export class Registry {
  middleware: readonly Middleware[] = [];
  readonly drivers: Driver[] = [];
  readonly isolations: Isolation[] = [];
  readonly sections: PromptSection[] = [];
  readonly notes: Note[];
  readonly extensions: PluginExtensions;
  readonly #host: Host;
  readonly #ownTools: readonly Tool[];
  readonly #loaded: { plugin: Plugin; parts: SessionParts }[] = [];
  readonly #services = new Map<string, unknown>();
  /** How many plugins had been loaded when the tools were last indexed. */
  #indexed = -1;
  #changing: { list: readonly Tool[]; read(): readonly Tool[] }[] = [];
  #tools: Tool[] = [];
  #byName = new Map<string, Tool>();

  /** `own` is what the runtime itself adds. */
  constructor(host: Host, own: { tools: readonly Tool[]; notes: readonly Note[] }, extensions: PluginExtensions) {
    this.extensions = extensions;
    this.#host = host;
    this.#ownTools = own.tools;
    this.notes = [...own.notes];
  }

  async load(plugins: readonly Plugin[]): Promise<void> {
    const middleware: Middleware[] = [];
    for (const plugin of plugins) {
      const parts = await this.#setUp(plugin);
      this.extensions.settle(plugin, parts);
      if (!parts) continue;
      this.#loaded.push({ plugin, parts });
      this.isolations.push(...(plugin.isolations ?? []));
      this.notes.push(...(plugin.notes ?? []));
      for (const each of [plugin, parts]) {
        middleware.push(...(each.middleware ?? []));
        this.drivers.push(...(each.drivers ?? []));
        this.sections.push(...(each.sections ?? []));
      }
    }
    this.middleware = inPhases(middleware);
  }

  provide<Value>({ name }: Service<Value>, value: Value): void {
    if (this.#services.has(name)) throw new CoveyError(`Another plugin has provided the service "${name}" already.`);
    this.#services.set(name, value);
  }

  use<Value>({ name }: Service<Value>): Value | undefined {
    return this.#services.get(name) as Value | undefined;
  }

  tools(): readonly Tool[] {
    this.#refresh();
    return this.#tools;
  }

  /** Finds a tool by its name or an alias. */
  tool(name: string): Tool | undefined {
    this.#refresh();
    return this.#byName.get(name);
  }

  /** Throws if no plugin has it, since the loop must never take a driver's place unasked. */
  driver(name: string): Driver {
    const driver = this.drivers.find((each) => each.name === name);
    if (driver) return driver;
    throw new CoveyError(`This Covey has no plugin for the driver "${name}".`, { code: "driver" });
  }

  /** Undefined if the plugin was left out. */
  middlewareOf(name: string): Middleware[] | undefined {
    const found = this.#loaded.find(({ plugin }) => plugin.name === name);
    return found && [found.plugin, found.parts].flatMap(({ middleware = [] }) => middleware);
  }

  mcpServers(): McpServerStatus[] {
    return this.#loaded.flatMap(({ parts }) => parts.mcpServers?.() ?? []);
  }

  async start(): Promise<void> {
    for (const { parts } of this.#loaded) await parts.start?.();
  }

  /** One plugin's failure is reported, and the others still close. */
  async close(): Promise<void> {
    await Promise.all(
      this.#loaded.map(async ({ plugin, parts }) => {
        try {
          if (parts.close) await this.#inTime("it", parts.close());
        } catch (error) {
          diagnose(
            this.#host,
            "error",
            plugin.name,
            `The plugin "${plugin.name}" failed to close: ${messageOf(error)}`,
          );
        }
      }),
    );
  }

  async #setUp(plugin: Plugin): Promise<SessionParts | undefined> {
    const provided = new Set(this.#services.keys());
    try {
      const context = this.extensions.open(plugin);
      const setup = plugin.setup?.(this.#host, context);
      const parts = (setup && (await (plugin.required ? setup : this.#inTime("its setup", setup)))) ?? {};
      const tools = typeof parts.tools === "function" ? undefined : parts.tools;
      const fault = listsFault({ middleware: plugin.middleware }) ?? listsFault({ ...parts, tools });
      if (fault) throw new CoveyError(fault);
      return parts;
    } catch (cause) {
      const reason = messageOf(cause);
      if (plugin.required)
        throw new CoveyError(`The required plugin "${plugin.name}" failed: ${reason}`, {
          code: codeOf(cause) ?? "plugin",
          cause,
        });
      for (const name of this.#services.keys()) if (!provided.has(name)) this.#services.delete(name);
      diagnose(this.#host, "error", plugin.name, `The plugin "${plugin.name}" was left out: ${reason}`);
      return undefined;
    }
  }

  #inTime<Result>(what: string, work: Result | Promise<Result>): Promise<Result> {
    const late = `${what} did not finish in ${TIME_LIMIT_MS / 1000} seconds`;
    return within(this.#host.ports.clock, TIME_LIMIT_MS, Promise.resolve(work), late);
  }

  /** Runs for every call, so it looks only at the lists that can change. */
  #refresh(): void {
    const isCurrent = this.#indexed === this.#loaded.length;
    if (isCurrent && this.#changing.every(({ list, read }) => read() === list)) return;
    this.#indexed = this.#loaded.length;
    this.#changing = [];
    const lists = this.#loaded.flatMap(({ plugin, parts: { tools } }) => {
      if (typeof tools !== "function") return [plugin.tools, tools];
      const list = tools();
      this.#changing.push({ list, read: tools });
      return [plugin.tools, list];
    });
    lists.push(this.#ownTools);
    this.#tools = [];
    this.#byName = new Map();
    for (const tool of lists.flatMap((list) => list ?? [])) {
      if (this.#byName.has(tool.name)) continue;
      this.#tools.push(tool);
      for (const name of [tool.name, ...(tool.aliases ?? [])])
        if (!this.#byName.has(name)) this.#byName.set(name, tool);
    }
  }
}

import {
  type Host,
  type McpServerStatus,
  type Middleware,
  messageOf,
  type Plugin,
  type SessionParts,
  type Tool,
} from "@covey/contracts";
import { within } from "@covey/internal";

const SETUP_LIMIT_MS = 30_000;

type Around<Input, Output> = (input: Input, next: (input: Input) => Promise<Output>) => Promise<Output>;

/** Wraps `innermost` in the layers, the first of them outermost. */
export function compose<Input, Output>(
  layers: readonly (Around<Input, Output> | undefined)[],
  innermost: (input: Input) => Promise<Output>,
): (input: Input) => Promise<Output> {
  return layers.reduceRight<typeof innermost>(
    (next, layer) => (layer ? (input) => layer(input, next) : next),
    innermost,
  );
}

/** What the plugins give one session. */
export class Registry {
  readonly middleware: Middleware[] = [];
  readonly #parts: SessionParts[] = [];
  #lists: (readonly Tool[] | undefined)[] = [];
  #tools: Tool[] = [];
  #byName = new Map<string, Tool>();

  async load(plugins: readonly Plugin[], host: Host): Promise<void> {
    for (const plugin of plugins) {
      const parts = await setUp(plugin, host);
      if (!parts) continue;
      this.#parts.push({ tools: plugin.tools }, parts);
      this.middleware.push(...(plugin.middleware ?? []), ...(parts.middleware ?? []));
    }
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

  mcpServers(): McpServerStatus[] {
    return this.#parts.flatMap((parts) => parts.mcpServers?.() ?? []);
  }

  async start(): Promise<void> {
    for (const parts of this.#parts) await parts.start?.();
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#parts.map(async (parts) => parts.close?.()));
  }

  #refresh(): void {
    const lists = this.#parts.map(({ tools }) => (typeof tools === "function" ? tools() : tools));
    if (lists.length === this.#lists.length && lists.every((list, index) => list === this.#lists[index])) return;
    this.#lists = lists;
    this.#tools = [];
    this.#byName = new Map();
    for (const tool of lists.flatMap((list) => list ?? [])) {
      if (this.#byName.has(tool.name)) continue;
      this.#tools.push(tool);
      for (const name of [tool.name, ...(tool.aliases ?? [])]) this.#byName.set(name, tool);
    }
  }
}

/** Covey's own plugins enforce its promises, so only another's may be left out when it fails. */
async function setUp(plugin: Plugin, host: Host): Promise<SessionParts | undefined> {
  if (!plugin.setup) return {};
  if (plugin.name.startsWith("covey:")) return plugin.setup(host);
  try {
    const late = `its setup did not finish in ${SETUP_LIMIT_MS / 1000} seconds`;
    return (await within(host.ports.clock, SETUP_LIMIT_MS, Promise.resolve(plugin.setup(host)), late)) ?? {};
  } catch (error) {
    const message = `The plugin "${plugin.name}" was left out: ${messageOf(error)}`;
    host.emit({ type: "diagnostic", diagnostic: { path: plugin.name, severity: "error", message } });
    return undefined;
  }
}

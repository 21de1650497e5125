import { CoveyError, type Diagnostic, messageOf, PLUGIN_API_VERSION, type Plugin, type Tool } from "@covey/contracts";
import type { PluginTools } from "@covey/core";
import { isFunction, isNamed, isRecord, isText, listsFault } from "@covey/internal";
import { z } from "zod";

/** Admits plugins one by one, and keeps out those that are malformed or that clash with an earlier one. */
export class PluginRoster {
  readonly admitted: Plugin[] = [];
  readonly #owners = new Map<string, string>();
  readonly #builtIns: readonly Plugin[];
  readonly #diagnostics: Diagnostic[];

  constructor(builtIns: readonly Plugin[], diagnostics: Diagnostic[]) {
    this.#builtIns = builtIns;
    this.#diagnostics = diagnostics;
    for (const plugin of builtIns) for (const name of namesOf(plugin)) this.#owners.set(name, plugin.name);
  }

  /**
   * Gives the plugin without its unusable tools, or undefined if it is left out. `requiredAs` is the name of a folder
   * whose manifest requires it.
   */
  admit(candidate: unknown, path: string, requiredAs?: string): Plugin | undefined {
    const name = isNamed(candidate) ? String(candidate.name) : undefined;
    const label = name ? `Plugin ${name}` : "The plugin";
    const isRequired = requiredAs !== undefined || saysRequired(candidate);
    const report = (message: string): undefined => {
      this.#diagnostics.push({ path, severity: "error", message });
      if (isRequired) this.stopSessions(requiredAs ?? name ?? path, `${path}: ${message}`);
    };
    const fault = shapeFault(candidate);
    if (fault) return report(`${label} is left out: ${fault}.`);
    const given = candidate as Plugin;
    const tools = given.tools?.filter((tool) => {
      const problem = toolFault(tool);
      return !problem || report(`${label}: the tool ${JSON.stringify(tool.name)} is left out: ${problem}.`);
    });
    const usable = tools?.length === given.tools?.length ? given : { ...given, tools };
    const plugin = requiredAs === undefined ? usable : { ...usable, required: true };
    const names = namesOf(plugin);
    const clash = names.find((name, at) => this.#owners.has(name) || names.indexOf(name) < at);
    if (clash)
      return report(
        `${label} is left out: the ${clash} is taken by the plugin ${this.#owners.get(clash) ?? plugin.name}. Rename it.`,
      );
    for (const name of names) this.#owners.set(name, plugin.name);
    this.admitted.push(plugin);
    return plugin;
  }

  /**
   * For a required plugin that cannot be loaded whole. A stand-in fails in its place, before any other is set up,
   * so no session opens, while commands such as `covey plugin remove` still work.
   */
  stopSessions(name: string, reason: string): void {
    const setup = (): never => {
      throw new CoveyError(reason, { code: "plugin" });
    };
    this.admitted.unshift({ name, apiVersion: PLUGIN_API_VERSION, required: true, setup });
  }

  /** A plugin's `setup` may add tools of any name, which cannot be known until a session starts. */
  tools(): PluginTools {
    const names = [...this.#builtIns, ...this.admitted].flatMap(({ tools = [] }) => tools.map(({ name }) => name));
    return {
      isPluginTool: (name) => names.includes(name),
      isolations: this.admitted.flatMap(({ isolations = [] }) => isolations.map(({ name }) => name)),
      keepsUnknownTools: this.admitted.some((plugin) => plugin.setup),
    };
  }
}

/** A mistyped value counts, so that a slip does not drop a policy. */
function saysRequired(plugin: unknown): boolean {
  return isRecord(plugin) && Boolean(plugin.required);
}

function namesOf({
  name,
  tools = [],
  providers = [],
  drivers = [],
  isolations = [],
  commands = [],
  subcommands = [],
}: Plugin): string[] {
  return [
    `name ${name}`,
    ...tools.flatMap((tool) => [tool.name, ...(tool.aliases ?? [])]).map((each) => `tool name ${each}`),
    ...providers.map((provider) => `provider name ${provider.name}`),
    ...commands.map((command) => `command name ${name}:${command.name}`),
    ...subcommands.map((command) => `subcommand name ${name}:${command.name}`),
    ...drivers.map((driver) => `driver name ${driver.name}`),
    ...isolations.map((isolation) => `isolation name ${isolation.name}`),
  ];
}

function shapeFault(plugin: unknown): string | undefined {
  if (!isRecord(plugin)) return "it is not a plugin object. Export the result of definePlugin as the default";
  if (typeof plugin.name !== "string" || !/^[^\s:]{1,128}$/.test(plugin.name))
    return "it needs a name without spaces or colons";
  if (plugin.apiVersion === undefined)
    return `it states no API version, and this Covey has version ${PLUGIN_API_VERSION}. Make it with definePlugin`;
  if (plugin.apiVersion !== PLUGIN_API_VERSION) {
    return `it was built for plugin API version ${String(plugin.apiVersion)}, and this Covey has version ${PLUGIN_API_VERSION}. Update the older of the two`;
  }
  const flag = ["required", "runsOnWorkers"].find((key) => !["undefined", "boolean"].includes(typeof plugin[key]));
  if (flag) return `${flag} must be true or false`;
  if (plugin.setup !== undefined && !isFunction(plugin.setup)) return "setup must be a function";
  if (plugin.settings !== undefined && !isFunction(Object(plugin.settings).safeParse))
    return "settings must be a zod schema";
  return listsFault(plugin);
}

/** One tool that a provider refuses would fail every request. */
function toolFault(tool: Tool): string | undefined {
  if (!/^[\w-]{1,64}$/.test(tool.name)) return "a name may hold only letters, digits, _ and -, 64 at most";
  if (tool.name.startsWith("mcp__")) return "names that start with mcp__ are for MCP servers";
  if (tool.aliases !== undefined && !(Array.isArray(tool.aliases) && tool.aliases.every(isText)))
    return "aliases must be a list of names";
  if (!isText(tool.description) || !isFunction(tool.run)) return "it needs a description and a run function";
  if (tool.render !== undefined && !isFunction(tool.render)) return "render must be a function";
  if (!isFunction(tool.input?.safeParse)) return "its input must be a zod schema";
  try {
    const schema = tool.jsonSchema ?? z.toJSONSchema(tool.input, { io: "input" });
    const isObject = schema.type === "object" && !schema.oneOf && !schema.anyOf && !schema.allOf;
    return isObject ? undefined : "its input must be one object, such as z.object({…})";
  } catch (error) {
    return `its input has no JSON Schema (${messageOf(error)})`;
  }
}

import {
  CoveyError,
  type Diagnostic,
  type McpOAuth,
  type McpServerConfig,
  messageOf,
  type Paths,
  type PluginInfo,
  type SessionEvent,
} from "@covey/contracts";
import { isRecord, optionText, pluginVariables } from "@covey/internal";
import type { Secrets } from "../secrets.js";
import type { JsonSource } from "./json.js";
import { expandPath } from "./paths.js";

/** A server as it was written: unchecked, with its variables not yet expanded. */
export interface DeclaredServer {
  name: string;
  value: unknown;
  path: string;
  /** Where a relative `cwd` starts. */
  base: string;
  /** Where it runs if it names no `cwd`. */
  cwd?: string;
  plugin?: { name: string; folder: string; info?: PluginInfo };
}

interface ServerContext {
  secrets: Secrets;
  paths: Paths;
  diagnostics: Diagnostic[];
}

/** Such a server or skill drives the one screen that the person is looking at. */
export const COMPUTER_USE = /computer[-_ ]?use|(^|[^a-z])cua($|[^a-z])/i;

/** The servers of a `.mcp.json`: a bare map, or one inside `mcpServers`. */
export function serversIn(source: JsonSource, base: string): DeclaredServer[] {
  const servers = source.value.mcpServers ?? source.value;
  if (!isRecord(servers)) throw source.fault(["mcpServers"], "mcpServers must map names to servers.");
  return Object.entries(servers)
    .filter(([name]) => name !== "$schema")
    .map(([name, value]) => ({ name, value, path: source.path, base }));
}

/** A later server replaces an earlier one of its name, but for two plugins': the second becomes `plugin_name`. */
export function nameServers(declared: readonly DeclaredServer[]): Map<string, DeclaredServer> {
  const winners = new Map<string, DeclaredServer>();
  for (const server of declared) {
    winners.set(
      server.plugin && winners.has(server.name) ? `${server.plugin.name}_${server.name}` : server.name,
      server,
    );
  }
  return winners;
}

export function resolveServers(
  winners: ReadonlyMap<string, DeclaredServer>,
  context: ServerContext,
): Record<string, McpServerConfig> {
  const servers: [string, McpServerConfig][] = [];
  for (const [name, server] of winners) {
    if (isRecord(server.value) && (server.value.disabled === true || server.value.enabled === false)) continue;
    try {
      servers.push([name, readServer(server, context)]);
    } catch (error) {
      context.diagnostics.push({
        path: server.path,
        severity: "error",
        message: `MCP server ${name} is left out: ${messageOf(error)}.`,
      });
    }
  }
  return Object.fromEntries(servers);
}

/** One session's servers. They come from code, so one that cannot be read is an error. */
export function givenServers(
  servers: unknown,
  paths: Paths,
  secrets: Secrets,
  onEvent?: (event: SessionEvent) => void,
): Record<string, McpServerConfig> {
  if (!isRecord(servers)) throw new CoveyError("mcpServers must map names to servers.", { code: "usage" });
  const declared = Object.entries(servers).map(([name, value]) => ({
    name,
    value,
    path: "openSession",
    base: paths.cwd,
  }));
  const diagnostics: Diagnostic[] = [];
  const resolved = resolveServers(nameServers(declared), { secrets, paths, diagnostics });
  const fault = diagnostics.find(({ severity }) => severity === "error");
  if (fault) throw new CoveyError(fault.message.replace("is left out", "cannot be used"), { code: "usage" });
  for (const diagnostic of diagnostics) onEvent?.({ type: "diagnostic", diagnostic });
  return resolved;
}

function readServer(server: DeclaredServer, context: ServerContext): McpServerConfig {
  const { value, name, path: source } = server;
  if (!isRecord(value)) throw new Error("it must be an object with a command or a url");
  const expand = (text: unknown): string => expandVariables(String(text), server, context);
  const strings = (key: string): Record<string, string> => {
    const map = value[key] ?? {};
    if (!isRecord(map) || !Object.values(map).every(isScalar)) throw new Error(`${key} must map names to text`);
    return Object.fromEntries(Object.entries(map).map(([field, text]) => [field, expand(text)]));
  };
  const { command, args = [], cwd, url = value.httpUrl, type = url === undefined ? "stdio" : "http" } = value;
  if (!Array.isArray(args) || !args.every(isScalar)) throw new Error("args must be a list of words");
  const words = [name, command, ...args].map((word) => String(word).split(/[\\/]/).at(-1));
  const { rootOnly = COMPUTER_USE.test(words.join(" ")) } = value;
  if (typeof rootOnly !== "boolean") throw new Error("rootOnly must be true or false");
  const common = { source, ...(rootOnly ? { rootOnly } : {}) };
  if (type === "stdio") {
    if (typeof command !== "string" || command.trim() === "") throw new Error("it needs a command, as text, or a url");
    const folder = typeof cwd === "string" ? expandPath(expand(cwd), server.base, context.paths.userHome) : server.cwd;
    return {
      ...common,
      type,
      command: expand(command).trim(),
      args: args.map(expand),
      env: { ...(server.plugin?.info && pluginVariables(server.plugin.info)), ...strings("env") },
      ...(folder ? { cwd: folder } : {}),
    };
  }
  if (!/^((streamable[-_]?)?http|sse)$/i.test(String(type)))
    throw new Error(`its type is ${String(type)}, and only stdio, http and sse are supported`);
  const address = typeof url === "string" ? expand(url).trim() : "";
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw new Error("its url must be an http or https address");
  const warn = (problem: string): void => {
    context.diagnostics.push({ path: source, severity: "warning", message: `MCP server ${name}: ${problem}.` });
  };
  if (value.headersHelper !== undefined) warn("headersHelper is not run. Use headers, or sign in");
  const oauth = isRecord(value.oauth) ? readOAuth(value.oauth, expand, warn) : undefined;
  if (!oauth && value.oauth != null && value.oauth !== true) warn("oauth is not an object, so it is ignored");
  const transport = /^sse$/i.test(String(type)) ? "sse" : "http";
  return { ...common, type: transport, url: address, headers: strings("headers"), ...(oauth && { oauth }) };
}

function readOAuth(
  value: Record<string, unknown>,
  expand: (text: unknown) => string,
  warn: (problem: string) => void,
): McpOAuth {
  const { clientId, clientSecret, callbackPort, scope, scopes = scope, enabled: _enabled, ...unknown } = value;
  for (const key of Object.keys(unknown)) warn(`oauth.${key} is not supported, and is ignored`);
  const text = (key: string, given: unknown): string | undefined => {
    const words = [given ?? []].flat();
    if (!words.every(isScalar)) throw new Error(`oauth.${key} must be text`);
    return words.map(expand).join(" ").trim() || undefined;
  };
  const port = text("callbackPort", callbackPort);
  if (port && !(/^\d+$/.test(port) && Number(port) > 0 && Number(port) < 65_536))
    throw new Error("oauth.callbackPort must be a port number");
  return {
    clientId: text("clientId", clientId),
    clientSecret: text("clientSecret", clientSecret),
    callbackPort: port ? Number(port) : undefined,
    scopes: text("scopes", scopes),
  };
}

function isScalar(value: unknown): boolean {
  return typeof value !== "object";
}

function expandVariables(text: string, server: DeclaredServer, context: ServerContext): string {
  const { secrets, paths, diagnostics } = context;
  const { env } = secrets;
  return text.replace(
    /\$\{(user_config\.[\w-]+|\w+)(?::-((?:\$\{[^}]*\}|[^}])*))?\}/g,
    (_, name: string, fallback: string | undefined) => {
      if (server.plugin && /^(CLAUDE|COVEY)_PLUGIN_ROOT$/.test(name)) return server.plugin.folder;
      const info = server.plugin?.info;
      if (info && /^(CLAUDE|COVEY)_PLUGIN_DATA$/.test(name)) return info.dataFolder;
      if (info && name.startsWith("user_config."))
        return optionText(info, name.slice(name.indexOf(".") + 1)) || expandVariables(fallback ?? "", server, context);
      if (/^(CLAUDE|COVEY)_PROJECT_DIR$/.test(name)) return paths.projectRoot;
      if (secrets.holdsProviderKey(name)) {
        const message = `MCP server ${server.name} does not get ${name}: provider keys reach no server. Give it a key of its own, in another variable.`;
        diagnostics.push({ path: server.path, severity: "warning", message });
        return fallback ?? "";
      }
      const own = Object.hasOwn(env, name) ? env[name] : undefined;
      const value = own || (fallback === undefined ? own : expandVariables(fallback, server, context));
      if (value === undefined)
        throw new Error(`the variable ${name} is not set. Set it, or write \${${name}:-default}`);
      return value;
    },
  );
}

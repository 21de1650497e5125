import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  DEFAULT_SETTINGS,
  type Diagnostic,
  type Host,
  type McpServerConfig,
  type McpServerStatus,
  type SessionEvent,
  type Tool,
  type ToolContext,
  type ToolOutput,
  textOf,
} from "@covey/contracts";
import { onTestFinished } from "vitest";
import { mcpPlugin } from "../src/index.js";

export interface PluginSession {
  diagnostics: Diagnostic[];
  tools(): readonly Tool[];
  servers(): readonly McpServerStatus[];
  call(name: string, input?: object, signal?: AbortSignal): Promise<ToolOutput & { text: string }>;
  close(): Promise<void>;
}

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "covey-mcp-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function stdio(command: string, ...args: string[]): McpServerConfig & { type: "stdio" } {
  return { type: "stdio", source: "mcp.json", command, args, env: {} };
}

export function http(url: string, headers: Record<string, string> = {}): McpServerConfig {
  return { type: "http", source: "mcp.json", url, headers };
}

export function faulty(options: object = {}): McpServerConfig & { type: "stdio" } {
  const script = fileURLToPath(new URL("fixtures/faulty-server.mjs", import.meta.url));
  return stdio(process.execPath, script, JSON.stringify(options));
}

export function deskServer(): McpServerConfig & { type: "stdio" } {
  return stdio(process.execPath, fileURLToPath(new URL("fixtures/desk.mjs", import.meta.url)));
}

export function reference(
  name: "everything" | "filesystem" | "memory" | "sequential-thinking",
  ...args: string[]
): McpServerConfig & { type: "stdio" } {
  const require = createRequire(import.meta.url);
  const scripts = {
    everything: require.resolve("@modelcontextprotocol/server-everything/dist/index.js"),
    filesystem: require.resolve("@modelcontextprotocol/server-filesystem/dist/index.js"),
    memory: require.resolve("@modelcontextprotocol/server-memory/dist/index.js"),
    "sequential-thinking": require.resolve("@modelcontextprotocol/server-sequential-thinking/dist/index.js"),
  };
  return stdio(process.execPath, scripts[name], ...args);
}

/** Sets the plugin up with as much of a host as it uses. It is closed when the test ends. */
export async function connect(
  mcpServers: Record<string, McpServerConfig>,
  env: Record<string, string> = {},
): Promise<PluginSession> {
  const folder = scratchFolder();
  const diagnostics: Diagnostic[] = [];
  const write = async (path: string, data: string | Uint8Array): Promise<void> => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, data);
  };
  const host = {
    folder,
    configuration: {
      mcpServers,
      paths: { cwd: folder, coveyHome: env.COVEY_HOME ?? folder },
      settings: DEFAULT_SETTINGS,
    },
    provide() {},
    ports: { files: { write } },
    emit: (event: SessionEvent) => event.type === "diagnostic" && diagnostics.push(event.diagnostic),
  } as unknown as Host;
  const parts = await mcpPlugin({ env: { PATH: process.env.PATH, HOME: folder, ...env } }).setup?.(host);
  const tools = parts?.tools as () => readonly Tool[];
  const agent = {};
  const close = async (): Promise<void> => parts?.close?.();
  onTestFinished(close);
  return {
    diagnostics,
    tools,
    close,
    servers: () => parts?.mcpServers?.() ?? [],
    async call(name, input = {}, signal = new AbortController().signal) {
      const tool = tools().find((each) => each.name === name);
      if (!tool) throw new Error(`There is no ${name}: ${JSON.stringify(diagnostics)}`);
      const output = (await tool.run(tool.input.parse(input), { agent, host, signal } as ToolContext)) as ToolOutput;
      return { ...output, text: textOf(output.content) };
    },
  };
}

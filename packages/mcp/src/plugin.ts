// The SDK takes longer to load than all the rest, so nothing here imports it until a session has a server.
import {
  type Configuration,
  type Diagnostic,
  definePlugin,
  MCP_SERVERS,
  type McpServerStatus,
  type Plugin,
  type Tool,
} from "@covey/contracts";
import type { Environment } from "./limits.js";
import type { LoginOptions } from "./oauth/login.js";
import type { McpSession } from "./session/session.js";

export interface McpOptions {
  /** Holds the time limits, the proxy settings, and the few variables that a stdio server inherits. */
  env: Environment;
}

const NO_TOOLS: readonly Tool[] = [];

/** Connects once per session to the configured MCP servers, and offers what they have to every agent in it. */
export function mcpPlugin({ env }: McpOptions): Plugin {
  return definePlugin({
    name: "mcp",
    // A server that is down is only a diagnostic: it does not fail the set-up.
    required: true,
    async setup(host) {
      let session: McpSession | undefined;
      let isClosed = false;
      const load = async (): Promise<McpSession> => {
        const { McpSession } = await import("./session/session.js");
        session ??= new McpSession(host, env);
        if (isClosed) await session.close();
        return session;
      };
      const reconnect = async (restart?: string): Promise<void> => {
        const isInUse = session || restart !== undefined || Object.keys(host.configuration.mcpServers).length > 0;
        if (isInUse) await (await load()).servers.update(restart);
      };
      host.provide(MCP_SERVERS, {
        reconnect,
        prompts: () => session?.prompts() ?? [],
        login: async (server) => (await load()).login(server),
      });
      await reconnect();
      return {
        tools: () => session?.tools() ?? NO_TOOLS,
        mcpServers: () => session?.servers.all.map(({ status }) => status) ?? [],
        sections: [
          {
            name: "mcp",
            text: (draft) => session?.instructions.for(draft),
            restate: (agent) => session?.instructions.missedBy(agent),
          },
        ],
        middleware: [
          {
            name: "mcp prompts",
            phase: "policy",
            prompt: async (submission, next) =>
              next(session ? { ...submission, content: await session.expand(submission) } : submission),
          },
        ],
        close() {
          isClosed = true;
          return session?.close();
        },
      };
    },
  });
}

/** Connects to each configured server, notes its state, and disconnects. A failure shows in the state alone. */
export async function probeServers(
  configuration: Configuration,
  { env }: McpOptions,
): Promise<{ servers: McpServerStatus[]; diagnostics: Diagnostic[] }> {
  return (await import("./session/session.js")).probe(configuration, env);
}

/** Signs in to a server by OAuth, and stores the tokens where only their owner can read them. */
export async function signIn(configuration: Configuration, server: string, options: LoginOptions): Promise<void> {
  return (await import("./oauth/login.js")).login(configuration, server, options);
}

/** Deletes a server's stored tokens. False if there were none. */
export async function signOut(configuration: Configuration, server: string): Promise<boolean> {
  return (await import("./oauth/login.js")).logout(configuration, server);
}

import {
  type Block,
  type Configuration,
  type Diagnostic,
  type Host,
  type McpPrompt,
  type McpServerStatus,
  messageOf,
  type Submission,
  type Tool,
} from "@covey/contracts";
import { diagnose } from "@covey/internal";
import type { Environment } from "../limits.js";
import { toolCatalog } from "../tools/catalog.js";
import { expandCommand, listCommands } from "./commands.js";
import { elicitation } from "./elicitation.js";
import { Instructions } from "./instructions.js";
import { mentionedResources, resourceTools } from "./resources.js";
import { Servers } from "./servers.js";

/** All that MCP servers give one session. */
export class McpSession {
  readonly servers: Servers;
  readonly tools: () => readonly Tool[];
  readonly instructions: Instructions;
  /** The sign-in that waits for the person, if one does. */
  private signingIn: { stop: AbortController; ended: Promise<unknown> } | undefined;

  constructor(
    private readonly host: Host,
    private readonly env: Environment,
  ) {
    this.servers = new Servers({
      env,
      configuration: () => host.configuration,
      report: (diagnostic) => host.emit({ type: "diagnostic", diagnostic }),
      elicitFor: host.canAsk ? (server) => elicitation(host, server) : undefined,
    });
    this.tools = toolCatalog(this.servers, resourceTools(this.servers));
    this.instructions = new Instructions(this.servers, host, this.tools);
  }

  prompts(): McpPrompt[] {
    return listCommands(this.servers, this.host);
  }

  async expand(submission: Submission): Promise<Block[]> {
    const content = (await expandCommand(this.servers, submission)) ?? [
      ...submission.content,
      ...(await mentionedResources(this.servers, submission)),
    ];
    await this.instructions.remindRoot();
    return this.host.redact(content);
  }

  async login(server: string): Promise<string> {
    const { host, env } = this;
    const { login } = await import("../oauth/login.js");
    await this.stopSigningIn();
    const stop = new AbortController();
    return new Promise((resolve, reject) => {
      let fail = reject;
      const onPage = (url: string): void => {
        fail = (error) => stop.signal.aborted || diagnose(host, "error", "MCP", messageOf(error));
        resolve(url);
      };
      const ended = login(host.configuration, server, { env, signal: stop.signal, onPage })
        .then(() => this.servers.update(server))
        .then(() => diagnose(host, "info", "MCP", `You are signed in to MCP server "${server}".`))
        .catch((error) => fail(error));
      this.signingIn = { stop, ended };
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.stopSigningIn(), this.servers.close()]);
  }

  private async stopSigningIn(): Promise<void> {
    this.signingIn?.stop.abort();
    await this.signingIn?.ended;
  }
}

export async function probe(
  configuration: Configuration,
  env: Environment,
): Promise<{ servers: McpServerStatus[]; diagnostics: Diagnostic[] }> {
  const diagnostics: Diagnostic[] = [];
  const report = (diagnostic: Diagnostic): void => {
    if (diagnostic.severity !== "error") diagnostics.push(diagnostic);
  };
  const connections = new Servers({ env, configuration: () => configuration, report });
  await connections.update();
  const servers = connections.all.map(({ status }) => status);
  await connections.close();
  return { servers, diagnostics };
}

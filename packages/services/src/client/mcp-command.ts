import {
  type CommandResult,
  type Covey,
  CoveyError,
  MCP_SERVERS,
  messageOf,
  type Session,
  type SlashCommand,
} from "@covey/contracts";
import { plural } from "@covey/internal";

const ABOUT_A_SERVER = /\bMCP server\b|mcpServers|\.mcp\.json$/;

interface Context {
  covey: Partial<Pick<Covey, "reload">>;
  session: Session;
}

/** Servers' prompts are sent as prompts, as skills are. */
export function promptCommands(session: Session): SlashCommand[] {
  return (session.use(MCP_SERVERS)?.prompts() ?? []).map((prompt) => ({ ...prompt, source: "skill" }));
}

/** `/mcp`: takes in changed settings, tries again what is down, and shows the servers. */
export async function mcpCommand({ covey, session }: Context, argument: string): Promise<CommandResult> {
  const [, verb, name] = /^(\S*)\s*(.*)$/s.exec(argument) ?? [];
  if (verb && verb !== "reconnect" && !(verb === "login" && name))
    throw new CoveyError("Use /mcp, /mcp reconnect NAME or /mcp login NAME.", { code: "usage" });
  const servers = session.use(MCP_SERVERS);
  // An edit of .mcp.json must not cost a running session the project's hooks.
  const fault = await covey.reload?.({ keepTrusted: true }).then(() => undefined, messageOf);
  if (servers && name && verb === "login") {
    const text = `Open this page to sign in to ${name}, which is then connected:\n${await servers.login(name)}`;
    return { kind: "done", text };
  }
  await servers?.reconnect(name || undefined);
  const note = fault ? `\n\nNo change was taken in. ${fault}` : "";
  return { kind: "report", title: "MCP servers", text: report(session) + note };
}

function report(session: Session): string {
  const { awaitingTrust, diagnostics } = session.configuration;
  const lines = session.describe().mcpServers.map(({ name, status, tools, error, needsLogin }) => {
    if (status === "connected") return `✓ ${name}: ${plural(tools, "tool")}`;
    return `✗ ${name}: ${needsLogin ? `it needs a sign-in. Use /mcp login ${name}` : (error ?? status)}`;
  });
  for (const { path, severity, message } of diagnostics)
    if (severity === "error" && ABOUT_A_SERVER.test(`${message} ${path}`)) lines.push(`✗ ${path}: ${message}`);
  if (awaitingTrust.some((claim) => ABOUT_A_SERVER.test(claim)))
    lines.push(
      "These wait for trust. Run `covey trust`, and then /mcp again:",
      ...awaitingTrust.map((claim) => `  ${claim}`),
    );
  return lines.join("\n") || "None is set up. Add one with `covey mcp add`, or in .mcp.json, and then run /mcp again.";
}

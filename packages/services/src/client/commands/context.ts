import { CONTEXT, type CommandResult, type ContextService, CoveyError, type Session } from "@covey/contracts";
import { formatTokens } from "@covey/internal";
import type { CommandContext } from "./command.js";

export function contextOf(session: Session): ContextService {
  const service = session.use(CONTEXT);
  if (!service) throw new CoveyError("This needs the plugin covey:compaction, which was left out.", { code: "usage" });
  return service;
}

export async function contextReport({ session }: CommandContext): Promise<CommandResult> {
  const { window, used, compactsAt, parts } = await contextOf(session).usage();
  const row = (name: string, tokens: number): string[] => [
    name,
    formatTokens(tokens),
    `${((100 * tokens) / window).toFixed(1)}%`,
  ];
  const rows = [...parts.map(({ name, tokens }) => row(name, tokens)), row("Free", Math.max(0, window - used))];
  return {
    kind: "report",
    title: `Context: ${formatTokens(used)} of ${formatTokens(window)} tokens`,
    gauge: Math.min(1, used / window),
    table: [["what", "tokens", "of the window"], ...rows],
    text: `The parts are estimates. It is compacted at ${formatTokens(compactsAt)}, or now with /compact.`,
  };
}

export async function compact({ session, signal }: CommandContext, focus: string): Promise<CommandResult> {
  const context = contextOf(session);
  const before = await context.usage();
  if (!(await context.compact({ focus, signal })))
    return { kind: "nothing", text: "The conversation is too short to gain from a summary." };
  const after = await context.usage();
  return {
    kind: "done",
    text: `The context went from ${formatTokens(before.used)} to about ${formatTokens(after.used)} tokens.`,
  };
}

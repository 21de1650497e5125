import { resolve } from "node:path";
import { type AgentSummary, type SessionInfo, type Store, totalTokens } from "@covey/contracts";
import { apiUsage, formatCost, formatDuration, formatTime, formatTokens, receiptLines } from "@covey/internal";
import { readOverview, type SessionOverview, sessionPage, standingOf, storedStatus, treeRows } from "@covey/services";
import type { Cli } from "../../cli.js";
import { activityText, closingLines, STATUS_MARKS } from "../../headless/tree.js";
import { formatTable, oneLine } from "../../table.js";
import { sessionJson } from "./describe.js";
import { writeOutput } from "./write.js";

const AGENTS_AT_ONCE = 1000;

export interface ShowFlags {
  html?: string | true;
  json?: boolean;
}

export async function showSession(cli: Cli, store: Store, session: SessionInfo, flags: ShowFlags): Promise<void> {
  if (!flags.json && flags.html === undefined) return printTree(cli, store, session);
  const overview = await readOverview(store, session);
  if (flags.json) return printJson(cli, overview);
  const file = resolve(cli.cwd, typeof flags.html === "string" ? flags.html : `session-${session.id}.html`);
  await writeOutput(file, sessionPage(store, overview));
  cli.print(file);
}

/** What the tree shows of an outcome. */
interface Remarks {
  standing: AgentSummary["status"];
  cause: string[];
  receipt: string[];
}

function remarksOn(agent: AgentSummary): Remarks | undefined {
  const { id, status, outcome, receipt } = agent;
  const standing = standingOf({ status, outcome });
  const cause = status !== "running" && outcome?.cause ? [oneLine(`${id} ${activityText(agent)}`)] : [];
  const lines = receipt ? receiptLines(receipt).map((line) => `  ${oneLine(line)}`) : [];
  if (standing === status && cause.length + lines.length === 0) return undefined;
  return { standing, cause, receipt: lines.length > 0 ? [`\nReceipt of ${id}`, ...lines] : [] };
}

async function printTree(cli: Cli, store: Store, session: SessionInfo): Promise<void> {
  const remarks = new Map<string, Remarks | undefined>();
  const { agents, totals, durationMs } = await readOverview(store, session, (agent) =>
    remarks.set(agent.id, remarksOn(agent)),
  );
  const [root] = agents;
  cli.print(`Session ${session.id}${session.live ? " (live)" : ""}`);
  if (session.title) cli.print(oneLine(session.title));
  cli.print([formatTime(session.createdAt), session.cwd, root?.model].filter(Boolean).join(" · "));
  if (!root) return;

  const tree = [{ agent: root, prefix: "" }, ...treeRows(agents)];
  const rows = tree.map(({ agent, prefix }) => {
    const mark = STATUS_MARKS[remarks.get(agent.id)?.standing ?? agent.status];
    return rowOf(agent, prefix + mark, session);
  });
  cli.print(`\n${formatTable([["AGENT", "ID", "STATUS", "TIME", "TOKENS", "COST", "SAVED"], ...rows])}\n`);
  for (const line of closingLines({ durationMs, totals }, agents.length - 1)) cli.print(line);
  for (const kind of ["cause", "receipt"] as const) {
    const lines = tree.flatMap(({ agent }) => remarks.get(agent.id)?.[kind] ?? []);
    if (lines.length > 0) cli.print(lines.join("\n"));
  }
  if (agents.some((agent) => storedStatus(agent, session) === "unfinished")) {
    cli.print(`To carry on: ${cli.name} -p --resume ${session.id}`);
  }
}

function rowOf(agent: AgentSummary, start: string, session: SessionInfo): string[] {
  return [
    `${start} ${oneLine(`${agent.type} ${agent.description}`)}`,
    agent.id,
    storedStatus(agent, session),
    formatDuration(agent.elapsedMs),
    formatTokens(totalTokens(agent.usage)),
    agent.costUsd === null ? "unknown" : formatCost(agent.costUsd),
    agent.parentId === null ? "" : formatTokens(agent.contextSavedTokens),
  ];
}

async function printJson(cli: Cli, overview: SessionOverview): Promise<void> {
  const { agents } = overview;
  const fields = overviewJson(overview);
  if (agents.length <= AGENTS_AT_ONCE) return cli.printJson({ ...fields, agents: agents.map(agentJson) }, 2);
  // The same value with a line for each agent, so that its text is never in memory whole.
  for (const [index, [name, value]] of Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .entries()) {
    process.stdout.write(`${index === 0 ? "{" : ","}"${name}":`);
    cli.printJson(value);
  }
  for (const [index, agent] of agents.entries()) {
    process.stdout.write(index === 0 ? ',"agents":[' : ",");
    cli.printJson(agentJson(agent));
    if (index % AGENTS_AT_ONCE === 0) await new Promise((written) => process.stdout.write("", written));
  }
  cli.print("]}");
}

function overviewJson({ session, totals, durationMs }: SessionOverview): object {
  return {
    ...sessionJson(session),
    duration_ms: durationMs,
    total_cost_usd: totals.costUsd,
    usage: apiUsage(totals.usage),
    cache_saved_usd: totals.savedUsd,
    context_saved_tokens: totals.contextSavedTokens,
  };
}

function agentJson(agent: AgentSummary): object {
  return {
    id: agent.id,
    parent_id: agent.parentId,
    type: agent.type,
    description: agent.description,
    name: agent.name ?? null,
    model: agent.model,
    status: agent.status,
    error: (agent.status !== "running" && agent.outcome?.cause?.message) || null,
    background: agent.background,
    duration_ms: agent.elapsedMs,
    tool_uses: agent.toolUses,
    usage: apiUsage(agent.usage),
    cost_usd: agent.costUsd,
    context_saved_tokens: agent.contextSavedTokens,
    receipt: agent.receipt ?? null,
  };
}

// One picture of the live tree, as lines that fit the terminal.
import { styleText } from "node:util";
import { type AgentSummary, totalTokens } from "@covey/contracts";
import { formatCost, formatDuration, formatTokens } from "@covey/internal";
import { standingOf, treeRows } from "@covey/services";
import { cut, formatTable, oneLine } from "../table.js";
import { activityText, elapsed, STATUS_MARKS } from "./tree.js";

const COLOURS = { running: "cyan", completed: "green", partial: "yellow", failed: "red", stopped: "gray" } as const;
/** When not all children fit, those with an earlier status in this list are shown first. */
const STATUS_PRIORITY = ["running", "failed", "partial", "stopped", "queued", "completed"];
/** The width from which each column is shown: name, time, tokens, cost, action. */
const SHOWN_FROM = [0, 30, 65, 75, 45];

export interface Frame {
  width: number;
  maxChildren: number;
  hasColour: boolean;
  /** Paths inside this folder are shown relative to it. */
  cwd: string;
  /** Why an agent's model call is being tried again, by the agent's id. */
  retries: ReadonlyMap<string, string>;
  /** The provider whose usage limit holds its agents. */
  pausedProvider?: string;
}

export function frameLines(agents: readonly AgentSummary[], frame: Frame): string[] {
  const { width, maxChildren, hasColour } = frame;
  const all = treeRows(agents);
  const rank = ({ agent }: (typeof all)[number]): number => STATUS_PRIORITY.indexOf(displayStatus(agent));
  const hidden = new Set(all.toSorted((a, b) => rank(a) - rank(b)).slice(maxChildren));
  const rows = [
    ...agents.slice(0, 1).map((agent) => ({ agent, prefix: "" })),
    ...all.filter((row) => !hidden.has(row)),
  ];
  const cells = rows.map(({ agent, prefix }) =>
    cellsOf(agent, prefix, actionOf(agent, frame)).filter((_, column) => width >= (SHOWN_FROM[column] ?? 0)),
  );
  const lines = formatTable(cells, width).split("\n");
  if (hidden.size > 0) lines.push(`… and ${tally([...hidden].map(({ agent }) => displayStatus(agent)))}`);
  return lines.map((line, index) => paint(cut(line, width), hasColour ? rows[index]?.agent : undefined));
}

/** How a child ended, where there is no terminal to draw in. */
export function childLine(agent: AgentSummary): string {
  return formatTable([cellsOf(agent, "", activityText(agent))], Number.POSITIVE_INFINITY);
}

function cellsOf(agent: AgentSummary, prefix: string, action: string): string[] {
  // On a narrow line, what tells siblings apart must come first.
  const name = agent.description.trim() ? `${agent.description} (${agent.type})` : agent.type;
  return [
    `${prefix}${STATUS_MARKS[standingOf(agent)]} ${oneLine(name)}`,
    formatDuration(elapsed(agent, Date.now())),
    formatTokens(totalTokens(agent.usage)),
    agent.costUsd === null ? "" : formatCost(agent.costUsd),
    oneLine(action),
  ];
}

function actionOf(agent: AgentSummary, { cwd, retries, pausedProvider }: Frame): string {
  if (pausedProvider && agent.activity === "working" && agent.model.startsWith(`${pausedProvider}/`)) return "paused";
  const retry = agent.status === "running" && retries.get(agent.id);
  return retry ? `retrying: ${retry}` : activityText(agent).replaceAll(` ${cwd}/`, " ");
}

function displayStatus({ status, activity }: AgentSummary): string {
  return activity === "queued" ? activity : status;
}

/** Such as `12 running, 60 queued`. */
function tally(statuses: readonly string[]): string {
  return [...new Set(statuses)].map((one) => `${statuses.filter((each) => each === one).length} ${one}`).join(", ");
}

function paint(line: string, agent: AgentSummary | undefined): string {
  if (!agent) return line;
  const mark = STATUS_MARKS[standingOf(agent)];
  return line.replace(mark, styleText(COLOURS[standingOf(agent)], mark, { validateStream: false }));
}

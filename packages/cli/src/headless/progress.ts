import { styleText } from "node:util";
import { type AgentSummary, type RunResult, type Session, totalTokens } from "@covey/contracts";
import truncate from "cli-truncate";
import type { Cli } from "../cli.js";
import { formatCost, formatDuration, formatTokens } from "../format.js";
import { formatTable, oneLine } from "../table.js";
import { branches, closingLines, doing, elapsed, STATUS_MARKS } from "./tree.js";

const REDRAW_MS = 80;
const TICK_MS = 1000;
const MAX_FINAL_ROWS = 40;
const COLOURS = { running: "cyan", completed: "green", partial: "yellow", failed: "red", stopped: "gray" } as const;

export interface Progress {
  /** Prints a line that stays. */
  warn(text: string): void;
  end(result: RunResult): void;
}

/** In a terminal, a live tree of the children; elsewhere, a line as each one ends. */
export function showProgress(cli: Cli, session: Session): Progress {
  const isLive = process.stderr.isTTY && cli.env.TERM !== "dumb";
  const tree = isLive ? new LiveTree(session, !cli.env.NO_COLOR) : undefined;
  const unsubscribe = session.on((event) => {
    if (tree && event.type !== "delta") tree.redrawSoon();
    if (tree || event.type !== "entry" || event.entry.type !== "settled") return;
    const agent = session.agent(event.agentId);
    if (agent?.parentId) cli.warn(formatTable([rowOf(agent, "")], Number.POSITIVE_INFINITY));
  });
  return {
    warn(text) {
      tree?.erase();
      cli.warn(text);
      tree?.redrawSoon();
    },
    end(result) {
      unsubscribe();
      tree?.end();
      for (const line of closingLines(result, session.agents().length - 1)) cli.warn(line);
    },
  };
}

class LiveTree {
  readonly #session: Session;
  readonly #hasColour: boolean;
  readonly #ticker = setInterval(() => this.redrawSoon(), TICK_MS).unref();
  #timer: NodeJS.Timeout | undefined;
  #drawn = 0;
  #ended = false;

  constructor(session: Session, hasColour: boolean) {
    this.#session = session;
    this.#hasColour = hasColour;
  }

  redrawSoon(): void {
    if (this.#ended) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#draw(Math.max(1, (process.stderr.rows || 24) - 4));
    }, REDRAW_MS).unref();
  }

  erase(): void {
    process.stderr.write(this.#eraser());
    this.#drawn = 0;
  }

  end(): void {
    this.#ended = true;
    clearInterval(this.#ticker);
    clearTimeout(this.#timer);
    if (this.#session.agents().length > 1) this.#draw(MAX_FINAL_ROWS);
    else this.erase();
  }

  #eraser(): string {
    return this.#drawn > 0 ? `\x1b[${this.#drawn}F\x1b[J` : "";
  }

  /** No line may wrap or scroll out of sight, or it could not be erased. */
  #draw(maxRows: number): void {
    const width = (process.stderr.columns || 80) - 1;
    const agents = this.#session.agents();
    const all = branches(agents);
    const byInterest = all.toSorted((a, b) => interest(b.agent) - interest(a.agent));
    const chosen = new Set(byInterest.slice(0, maxRows));
    const rows = [
      ...agents.slice(0, 1).map((agent) => ({ agent, prefix: "" })),
      ...all.filter((row) => chosen.has(row)),
    ];
    const table = formatTable(
      rows.map(({ agent, prefix }) => rowOf(agent, prefix)),
      width,
    );
    const lines = table.split("\n").map((line, index) => this.#paint(truncate(line, width), rows[index]?.agent));
    if (all.length > chosen.size) lines.push(`   … and ${all.length - chosen.size} more`);
    process.stderr.write(`${this.#eraser()}${lines.join("\n")}\n`);
    this.#drawn = lines.length;
  }

  #paint(line: string, agent: AgentSummary | undefined): string {
    if (!agent || !this.#hasColour) return line;
    const mark = STATUS_MARKS[agent.status];
    return line.replace(mark, styleText(COLOURS[agent.status], mark, { validateStream: false }));
  }
}

function interest({ status, activity }: AgentSummary): number {
  if (status === "running") return activity === "queued" ? 1 : 3;
  return status === "completed" ? 0 : 2;
}

function rowOf(agent: AgentSummary, prefix: string): string[] {
  return [
    `${prefix}${STATUS_MARKS[agent.status]} ${oneLine(`${agent.type} ${agent.description}`)}`,
    formatDuration(elapsed(agent, Date.now())),
    formatTokens(totalTokens(agent.usage)),
    agent.costUsd === null ? "" : formatCost(agent.costUsd),
    oneLine(doing(agent)),
  ];
}

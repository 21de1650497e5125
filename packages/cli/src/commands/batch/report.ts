import type { SessionEvent, Totals, UsagePause } from "@covey/contracts";
import { formatCost, formatDuration, formatPause, formatReset, formatTokens, plural } from "@covey/internal";
import type { BatchProgress, BatchRow } from "@covey/services";
import type { Cli } from "../../cli.js";
import { Denials } from "../../denials.js";
import { cut, oneLine } from "../../table.js";

const REDRAW_MS = 200;
/** Without a terminal the bar is a line of its own now and then. */
const LOG_MS = 10_000;
const BAR_WIDTH = 24;
const MAX_FAILURES_SHOWN = 20;
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;
const ERASE_LINE = "\r\x1b[K";

/** Rows on standard output; the progress bar and the summary on standard error. */
export class BatchReport {
  readonly #cli: Cli;
  readonly #holdRow: ((row: BatchRow) => void) | undefined;
  readonly #isLive: boolean;
  readonly #startedAt = Date.now();
  readonly #failures: string[] = [];
  readonly #denials = new Denials();
  #progress: BatchProgress;
  #costUsd: number | null = 0;
  #worktrees = 0;
  readonly #reused = { count: 0, tokens: 0, costUsd: 0 };
  /** Items with refused calls, and with changes outside their `writes`. */
  #refused = 0;
  #strayed = 0;
  #pause: UsagePause | undefined;
  /** While rows wait in memory for whoever reads standard output. */
  #backlog: { cleared: Promise<void>; end(): void } | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** `holdRow` takes each row in place of standard output, for a batch that will land. */
  constructor(cli: Cli, total: number, holdRow?: (row: BatchRow) => void) {
    this.#holdRow = holdRow;
    this.#cli = cli;
    this.#isLive = process.stderr.isTTY && cli.env.TERM !== "dumb";
    this.#progress = { total, completed: 0, failed: 0, earlier: 0 };
  }

  get isComplete(): boolean {
    return this.#progress.completed === this.#progress.total;
  }

  /** Whether a usage limit that is not being waited for has stopped the batch. */
  get isPaused(): boolean {
    return this.#pause?.waiting === false;
  }

  /** `costUsd` is what earlier runs spent. */
  begin(costUsd: number | null): void {
    this.#costUsd = costUsd;
    this.#timer = setInterval(() => this.#draw(), this.#isLive ? REDRAW_MS : LOG_MS).unref();
  }

  note(event: SessionEvent): void {
    if (event.type === "closed") this.#backlog?.end();
    if (event.type === "denied") this.#denials.add(event);
    if (event.type === "unpaused") this.#pause = undefined;
    if (event.type === "paused") this.#pause = { ...event.pause, waiting: event.waiting };
    if (event.type === "paused" && event.waiting) this.warn(`${formatPause(event.pause)} Waiting until then.`);
    if (event.type !== "entry" || !("costUsd" in event.entry) || this.#costUsd === null) return;
    this.#costUsd = event.entry.costUsd === null ? null : this.#costUsd + event.entry.costUsd;
  }

  /** Gives a promise if the reader of standard output is far behind. */
  row(row: BatchRow, progress: BatchProgress): Promise<void> | undefined {
    this.#progress = progress;
    if (row.worktree_path && !this.#holdRow) this.#worktrees++;
    if (row.reused && !row.earlier) {
      this.#reused.count++;
      this.#reused.tokens += row.reused.tokens;
      this.#reused.costUsd += row.reused.cost_usd ?? 0;
    }
    if (row.receipt.denied > 0) this.#refused++;
    if (row.receipt.outside) this.#strayed++;
    if (row.status !== "completed" && this.#failures.length < MAX_FAILURES_SHOWN) this.#failures.push(failureLine(row));
    if (process.stdout.isTTY) this.#erase();
    if (this.#holdRow) this.#holdRow(row);
    else this.#cli.printJson(row);
    if (process.stdout.writableLength > MAX_BACKLOG_BYTES) this.#backlog ??= this.#watchBacklog();
    return this.#backlog?.cleared;
  }

  warn(text: string): void {
    this.#erase();
    this.#cli.warn(text);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#erase();
  }

  summarise({ usage, savedUsd }: Totals): void {
    const { total, completed, failed, earlier, halted } = this.#progress;
    const left = total - completed - failed;
    const { name } = this.#cli;
    const pause = this.#pause;
    const reused = this.#reused;
    const denials = this.#denials;
    const tools = denials.count > 0 ? ` of ${denials.tools}` : "";
    const remedy =
      denials.count > 0 && !denials.isAllowable
        ? `The first one's reason: ${denials.firstReason}`
        : "Allow more with --allowedTools or --permission-mode, and the same command runs those again.";
    const lines = [
      this.#line(),
      usage.cacheRead > 0 &&
        `${formatTokens(usage.cacheRead)} tokens came from the cache${savedUsd > 0 ? `, which saved ${formatCost(savedUsd)}` : ""}.`,
      earlier > 0 &&
        `${earlier === total ? "All" : earlier} had completed in an earlier run. Add --fresh to do them again, or --changed for those whose files have changed.`,
      reused.count > 0 &&
        `${reused.count} reused, since nothing that they read had changed. That saved ${formatTokens(reused.tokens)} tokens${reused.costUsd > 0 ? ` and ${formatCost(reused.costUsd)}` : ""}.`,
      this.#worktrees > 0 && `${plural(this.#worktrees, "worktree")} held changes: see \`${name} worktrees list\`.`,
      this.#strayed > 0 && `Warning: ${plural(this.#strayed, "item")} changed paths outside --writes, and cannot land.`,
      this.#refused > 0 &&
        `Warning: Calls${tools} were denied in ${plural(this.#refused, "item")}, whose work may not be done. ${remedy}`,
      failed > 0 && `${plural(failed, "item")} did not complete:`,
      ...this.#failures,
      failed > MAX_FAILURES_SHOWN && `  and ${failed - MAX_FAILURES_SHOWN} more`,
      pause ? formatPause(pause) : halted && left > 0 && `No more were started: ${halted}`,
      !this.isComplete && `Run the same command again for the ${plural(total - completed, "item")} left.`,
      pause?.resetsAt !== undefined &&
        !pause.waiting &&
        "Add --wait-for-limits to wait for the reset and go on unattended.",
    ];
    for (const line of lines) if (line) this.#cli.warn(line);
  }

  #watchBacklog(): { cleared: Promise<void>; end(): void } {
    let end = (): void => {};
    const cleared = new Promise<void>((resolve) => {
      end = () => {
        this.#backlog = undefined;
        resolve();
      };
    });
    // The callback comes when all before it is written, or cannot be.
    process.stdout.write("", () => end());
    return { cleared, end };
  }

  #draw(): void {
    const resetsAt = this.#pause?.waiting ? this.#pause.resetsAt : undefined;
    const waiting = resetsAt === undefined ? "" : ` · goes on ${formatReset(resetsAt)}`;
    if (this.#isLive)
      process.stderr.write(ERASE_LINE + cut(this.#line() + waiting, (process.stderr.columns || 80) - 1));
    else if (!this.#pause) this.#cli.warn(this.#line());
  }

  #erase(): void {
    if (this.#isLive) process.stderr.write(ERASE_LINE);
  }

  #line(): string {
    const { total, completed, failed } = this.#progress;
    const filled = Math.floor((BAR_WIDTH * (completed + failed)) / total);
    return [
      `${"█".repeat(filled).padEnd(BAR_WIDTH, "░")} ${completed + failed}/${total}`,
      ...(failed > 0 ? [`${failed} failed`] : []),
      formatCost(this.#costUsd),
      formatDuration(Date.now() - this.#startedAt),
    ].join(" · ");
  }
}

function failureLine({ item, status, error = status }: BatchRow): string {
  const name = typeof item === "string" ? item : JSON.stringify(item);
  return `  ${cut(oneLine(name), 60)}: ${cut(oneLine(error), 300)}`;
}

import type { ClientEvent, RunResult, SessionClient } from "@covey/contracts";
import stringWidth from "string-width";
import type { Cli } from "../cli.js";
import { childLine, type Frame, frameLines } from "./frame.js";
import { closingLines } from "./tree.js";
import { workflowLines } from "./workflow-lines.js";

const REDRAW_MS = 80;
/** However large the tree, drawing takes at most 1/N of the time. */
const TIME_SHARE = 10;
const TICK_MS = 1000;
const MAX_FINAL_ROWS = 40;

export interface Progress {
  /** Prints a line that stays. */
  warn(text: string): void;
  end(result: Pick<RunResult, "durationMs" | "totals"> & Partial<RunResult>): void;
}

/** In a terminal, a live tree of the children; elsewhere, a line as each one ends. */
export function showProgress(cli: Cli, client: SessionClient, { eachChild = true, hasRoot = true } = {}): Progress {
  const isLive = process.stderr.isTTY && cli.env.TERM !== "dumb";
  const tree = isLive ? new LiveTree(client, { cwd: cli.cwd, hasColour: !cli.env.NO_COLOR }) : undefined;
  const warn = (text: string): void => {
    tree?.erase();
    cli.warn(text);
    tree?.redrawSoon();
  };
  const workflowLine = workflowLines(client, isLive);
  const unsubscribe = client.on((event) => {
    tree?.follow(event);
    const line = workflowLine(event);
    if (line) warn(line);
    if (tree || !eachChild || event.type !== "entry" || event.entry.type !== "settled") return;
    const agent = client.agent(event.agentId);
    if (agent?.parentId) cli.warn(childLine(agent));
  });
  return {
    warn,
    end(result) {
      unsubscribe();
      tree?.end();
      const children = client.state.agents.filter(({ parentId, type }) => parentId && type !== "workflow");
      for (const line of closingLines(result, children.length, hasRoot)) cli.warn(line);
    },
  };
}

type Appearance = Pick<Frame, "cwd" | "hasColour">;

class LiveTree {
  readonly #client: SessionClient;
  readonly #appearance: Appearance;
  readonly #retries = new Map<string, string>();
  readonly #ticker = setInterval(() => this.redrawSoon(), TICK_MS).unref();
  #timer: NodeJS.Timeout | undefined;
  #drawn: string[] = [];
  #delayMs = REDRAW_MS;
  #ended = false;

  constructor(client: SessionClient, appearance: Appearance) {
    this.#client = client;
    this.#appearance = appearance;
  }

  follow(event: ClientEvent): void {
    if (event.type === "retry") this.#retries.set(event.agentId, event.error);
    else if (event.type === "delta" || (event.type === "entry" && event.entry.type === "reply"))
      this.#retries.delete(event.agentId);
    if (event.type !== "delta") this.redrawSoon();
  }

  redrawSoon(): void {
    if (this.#ended) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const startedAt = performance.now();
      // No line may scroll out of sight, or it could not be erased.
      this.#draw(Math.max(0, (process.stderr.rows || 24) - 4));
      this.#delayMs = Math.max(REDRAW_MS, TIME_SHARE * (performance.now() - startedAt));
    }, this.#delayMs).unref();
  }

  erase(): void {
    this.#show([]);
  }

  end(): void {
    this.#ended = true;
    clearInterval(this.#ticker);
    clearTimeout(this.#timer);
    if (this.#client.state.agents.length > 1) this.#draw(MAX_FINAL_ROWS);
    else this.erase();
  }

  #draw(maxChildren: number): void {
    const size = { width: columns() - 1, maxChildren };
    const { agents, pause } = this.#client.state;
    const delays = { retries: this.#retries, pausedProvider: pause?.provider };
    this.#show(frameLines(agents, { ...this.#appearance, ...size, ...delays }));
  }

  #show(lines: string[]): void {
    // A terminal that has been made narrower has wrapped what was drawn.
    const rows = this.#drawn.reduce((sum, line) => sum + Math.ceil(stringWidth(line) / columns()), 0);
    // Drawing over the old lines does not flicker, and tmux would copy a screen that is cleared into its history.
    const text = lines.map((line) => `\x1b[2K${line}\n`).join("");
    process.stderr.write(rows > 0 ? `\x1b[${rows}F${text}\x1b[J` : text);
    this.#drawn = lines;
  }
}

function columns(): number {
  return process.stderr.columns || 80;
}

import { existsSync } from "node:fs";
import { type Covey, codeOf, type LandingReport, type LandingRow, messageOf, type Session } from "@covey/contracts";
import { formatLanding, RECYCLING, someOf } from "@covey/internal";
import { ShellGit } from "@covey/internal/git";
import { type BatchItem, type BatchRow, subjectFor, WorktreeActions } from "@covey/services";
import type { Cli } from "../../cli.js";

/** After a landing, the items get this many times as long without one. So a slow check runs seldom. */
const REST = 4;

interface LandedBatch {
  items: readonly BatchItem[];
  prompt: string;
  check?: string;
  into?: string;
}

/**
 * `--land`: lands the completed items in the order of the list, as the batch goes. What cannot land at once waits for the
 * end, when all else is there, and only then goes back to its child. The rows are held so that each can say what became
 * of its change.
 */
export class BatchLanding {
  readonly #cli: Cli;
  readonly #actions: WorktreeActions;
  readonly #covey: Covey;
  readonly #batch: LandedBatch;
  /** In the order of the list. A row joins them when every earlier item has one. */
  readonly #rows: BatchRow[] = [];
  readonly #early = new Map<BatchItem, BatchRow[]>();
  readonly #landings = new Map<string, LandingRow>();
  readonly #warnings = new Set<string>();
  #session: Session | undefined;
  #warn: (text: string) => void;
  #ended = 0;
  #tried = 0;
  #restsUntil = 0;
  #running: Promise<void> | undefined;
  #check: LandingReport["check"];
  #isFinished = false;

  constructor(cli: Cli, covey: Covey, batch: LandedBatch) {
    this.#cli = cli;
    this.#covey = covey;
    this.#actions = new WorktreeActions(covey, cli.name);
    this.#batch = batch;
    this.#warn = (text) => cli.warn(text);
  }

  get isComplete(): boolean {
    return this.#isFinished && [...this.#landings.values()].every(({ state }) => state === "landed");
  }

  /** A branch that cannot be used is an error before any model is called. */
  async assertPossible(): Promise<void> {
    const { into } = this.#batch;
    await this.#actions.assertDestination(into);
    const edited = into === undefined ? [] : await this.#uncommitted();
    if (edited.length === 0) return;
    const risk = `Children start from those, but ${into} will not have them, so edits there may conflict.`;
    this.#warn(
      `warning: You have uncommitted changes in ${someOf(edited)}. ${risk} To avoid that, commit or stash them.`,
    );
  }

  #uncommitted(): Promise<string[]> {
    const git = new ShellGit(this.#covey.ports.shell, { cwd: this.#covey.configuration.paths.cwd });
    const status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"];
    return git.fields(...status, "--ignore-submodules=dirty").then(
      (lines) => lines.map((line) => line.slice("XY ".length)),
      () => [],
    );
  }

  begin(session: Session, warn: (text: string) => void): void {
    [this.#session, this.#warn] = [session, warn];
    const recycling = session.use(RECYCLING);
    if (recycling) recycling.isOn = true;
    if (this.#batch.check && !this.#mergedCheck && !session.configuration.settings.worktrees?.check)
      warn("The merged result is not checked, since --check is for one item. Set worktrees.check for that.");
  }

  add(row: BatchRow): void {
    const { items } = this.#batch;
    this.#early.set(row.item, [...(this.#early.get(row.item) ?? []), row]);
    this.#ended++;
    while (this.#rows.length < items.length) {
      const next = this.#early.get(items[this.#rows.length] as BatchItem)?.shift();
      if (!next) break;
      this.#rows.push(next);
    }
    if (this.#session) this.#landIfDue(this.#session);
  }

  /** Lands all that is left. A usage limit ends that early, as it ends the batch. */
  async finish(session: Session): Promise<void> {
    await this.#running;
    const unsubscribe = session.on((event) => {
      if (event.type === "paused" && !event.waiting) session.close().catch(() => {});
    });
    try {
      const rest = this.#allRows().filter(({ agent_id: id }) => this.#landings.get(id)?.state !== "landed");
      await this.#land(session, rest, true);
      this.#isFinished = true;
    } finally {
      unsubscribe();
    }
  }

  /** A child that mended its work has cost more, and has another receipt. */
  async printRows(session: Session): Promise<void> {
    await this.#running;
    for (const row of this.#allRows()) {
      const [landing, child] = [this.#landings.get(row.agent_id), session.agent(row.agent_id)];
      const mended = landing?.returns && child && { cost_usd: child.costUsd, receipt: child.receipt };
      const worktree_path = row.worktree_path && existsSync(row.worktree_path) ? row.worktree_path : undefined;
      this.#cli.printJson({ ...row, ...mended, worktree_path, landing: landing ? landingJson(landing) : null });
    }
  }

  summarise(): void {
    const all = [...this.#landings.values()];
    const [landed, left] = [
      all.filter(({ state }) => state === "landed"),
      all.filter(({ state }) => state !== "landed"),
    ];
    const { into } = this.#batch;
    if (this.#isFinished || landed.length > 0)
      this.#cli.warn(`${landed.length} landed ${into === undefined ? "in your files" : `on ${into}`}.`);
    const report = { landed, left, check: this.#check, warnings: [...this.#warnings] };
    const rest = this.#isFinished
      ? formatLanding(report, { listLanded: false })
      : "The landing has not finished. Run the same command again.";
    if (rest) this.#cli.warn(rest);
  }

  get #mergedCheck(): string | undefined {
    const { check } = this.#batch;
    return check && /\{item[.}]/.test(check) ? undefined : check;
  }

  /** Once the last item has started, the landing at the end is near. */
  #landIfDue(session: Session): void {
    const window = session.configuration.settings.subagents.maxConcurrent;
    const isDue = this.#rows.length - this.#tried >= window && this.#ended + window < this.#batch.items.length;
    const start = performance.now();
    if (!isDue || this.#running || start < this.#restsUntil) return;
    const rows = this.#rows.slice(this.#tried);
    this.#tried = this.#rows.length;
    this.#running = this.#land(session, rows, false)
      .catch((error) => {
        if (codeOf(error) !== "closed") this.#warn(`warning: Some items wait to land at the end: ${messageOf(error)}`);
      })
      .then(() => {
        this.#restsUntil = performance.now() + (performance.now() - start) * REST;
        this.#running = undefined;
      });
  }

  async #land(session: Session, rows: readonly BatchRow[], sendBack: boolean): Promise<void> {
    const { prompt, into } = this.#batch;
    const kept = new Set((await this.#covey.ports.worktrees.kept?.list())?.map(({ id }) => id));
    const completed = rows.filter(({ agent_id: id, status }) => status === "completed" && kept.has(id));
    if (completed.length === 0 && !sendBack) return;
    const subjects = Object.fromEntries(completed.map(({ agent_id: id, item }) => [id, subjectFor(prompt, item)]));
    const options = { check: this.#mergedCheck, into, subjects, sendBack, onProgress: this.#warn };
    const { landed, left, check, warnings } = await this.#actions.land(session, Object.keys(subjects), options);
    for (const row of [...landed, ...left]) this.#landings.set(row.id, row);
    for (const warning of warnings) this.#warnings.add(warning);
    this.#check = check && { ...check, runs: check.runs + (this.#check?.runs ?? 0) };
  }

  /** An item that was interrupted has no row, and so holds later ones back. */
  #allRows(): BatchRow[] {
    const later = new Set(this.#batch.items.slice(this.#rows.length));
    return [...this.#rows, ...[...later].flatMap((item) => this.#early.get(item) ?? [])];
  }
}

function landingJson({ state, reason, commit, returns }: LandingRow): object {
  return { state, reason, commit, returns };
}

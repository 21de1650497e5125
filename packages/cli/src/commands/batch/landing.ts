import type { Covey, LandingReport, LandingRow, Session } from "@covey/contracts";
import { formatLanding } from "@covey/internal";
import { type BatchItem, type BatchRow, WorktreeActions } from "@covey/services";
import type { Cli } from "../../cli.js";

interface LandedBatch {
  items: readonly BatchItem[];
  check?: string;
  into?: string;
}

/** `--land`: holds a batch's rows until their changes have landed, so that each row can say what became of them. */
export class BatchLanding {
  readonly #cli: Cli;
  readonly #actions: WorktreeActions;
  readonly #covey: Covey;
  readonly #batch: LandedBatch;
  readonly #rows: BatchRow[] = [];
  #report: LandingReport | undefined;

  constructor(cli: Cli, covey: Covey, batch: LandedBatch) {
    this.#cli = cli;
    this.#covey = covey;
    this.#actions = new WorktreeActions(covey, cli.name);
    this.#batch = batch;
  }

  get isComplete(): boolean {
    return this.#report?.left.length === 0;
  }

  /** A branch that cannot be used is an error before any model is called. */
  assertPossible(): Promise<void> {
    return this.#actions.assertDestination(this.#batch.into);
  }

  add(row: BatchRow): void {
    this.#rows.push(row);
  }

  /** Lands the completed items in the order of the list. A usage limit ends that early, as it ends the batch. */
  async land(session: Session): Promise<void> {
    const onProgress = (text: string): void => this.#cli.warn(text);
    const { items, check: given, into } = this.#batch;
    const places = new Map(items.map((item, index) => [item, index]));
    this.#rows.sort((a, b) => (places.get(a.item) ?? 0) - (places.get(b.item) ?? 0));
    const kept = new Set((await this.#covey.ports.worktrees.kept?.list())?.map(({ id }) => id));
    const ids = this.#rows.flatMap(({ agent_id: id, status }) => (status === "completed" && kept.has(id) ? id : []));
    const check = given && /\{item[.}]/.test(given) ? undefined : given;
    if (given && !check && !session.configuration.settings.worktrees?.check)
      onProgress("The merged result is not checked, since --check is for one item. Set worktrees.check for that.");

    const unsubscribe = session.on((event) => {
      if (event.type === "paused" && !event.waiting) session.close().catch(() => {});
    });
    try {
      this.#report = await this.#actions.land(session, ids, { check, into, onProgress });
    } finally {
      unsubscribe();
    }
  }

  /** A child that mended its work has cost more, and has another receipt. */
  printRows(session: Session): void {
    const { landed = [], left = [] } = this.#report ?? {};
    const landings = new Map([...landed, ...left].map((row) => [row.id, row]));
    for (const row of this.#rows) {
      const [landing, child] = [landings.get(row.agent_id), session.agent(row.agent_id)];
      const mended = landing?.returns && child && { cost_usd: child.costUsd, receipt: child.receipt };
      this.#cli.printJson({ ...row, ...mended, landing: landing ? landingJson(landing) : null });
    }
  }

  summarise(): void {
    if (!this.#report) {
      this.#cli.warn("The landing has not finished. Run the same command again.");
      return;
    }
    const { landed } = this.#report;
    const { into } = this.#batch;
    this.#cli.warn(`${landed.length} landed ${into === undefined ? "in your files" : `on ${into}`}.`);
    const rest = formatLanding(this.#report, { listLanded: false });
    if (rest) this.#cli.warn(rest);
  }
}

function landingJson({ state, reason, commit, returns }: LandingRow): object {
  return { state, reason, commit, returns };
}

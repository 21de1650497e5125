// A landing goes in rounds. Each merges, judges, checks and writes what it can, and sends the rest back to be mended.
import {
  CoveyError,
  codeOf,
  type Destination,
  type Host,
  type LandingReport,
  type LandingRequest,
  type LandingRow,
  type Landings,
  messageOf,
} from "@covey/contracts";
import { askedAt, shownName, worktreeOptions } from "@covey/internal";
import { type Call, callOf } from "./call.js";
import { AT_WORK, type Candidate, findCandidates, UNCHANGED } from "./candidates.js";
import { CHECK_REFUSED, Check } from "./check.js";
import { Edits, type Step } from "./edits.js";
import { conflictMessage, failedCheckMessage, listed, UNCHECKED, unresolvedMessage } from "./prompts.js";
import { Returns } from "./returns.js";
import { search } from "./search.js";

/** How often it starts over because someone else changed what it was about to write. */
const MAX_RESTARTS = 3;

/** Why a change was left in this round. With `paths` or `output`, its child could mend it. */
interface Setback extends Pick<LandingRow, "state" | "output"> {
  reason: string;
  paths?: string[];
  /** Its worktree has the conflicts in it already. */
  isMarked?: boolean;
}

export async function land(host: Host, request: LandingRequest): Promise<LandingReport> {
  const { landings } = host.ports.worktrees;
  if (!landings) throw new CoveyError("This Covey cannot land changes.");
  return new Landing(host, landings, callOf(host, request)).run();
}

class Landing {
  readonly #host: Host;
  readonly #landings: Landings;
  readonly #call: Call;
  readonly #edits: Edits;
  readonly #returns: Returns;
  readonly #check: Check | undefined;
  readonly #rows = new Map<string, LandingRow>();
  readonly #warnings: string[] = [];
  #failsWithoutChanges: string | undefined;
  #restarts = 0;

  constructor(host: Host, landings: Landings, call: Call) {
    this.#host = host;
    this.#landings = landings;
    this.#call = call;
    this.#edits = new Edits(host, call);
    this.#returns = new Returns(host, call.agent, call.key);
    this.#check = call.check ? new Check(host, call, call.check) : undefined;
  }

  async run(): Promise<LandingReport> {
    const { agent, into: branch, signal, wait } = this.#call;
    const { candidates, rows } = await findCandidates(this.#host, this.#call);
    for (const row of rows) this.#rows.set(row.id, row);
    const { spec } = agent.state;
    const place = { ...(await worktreeOptions(spec, this.#host)), cwd: spec.cwd, branch, signal };
    const at = this.#host.ports.clock.now();
    const checkpoints = {
      configuration: this.#host.configuration,
      at,
      askedAt: this.#call.approved ? undefined : askedAt(agent, at),
    };
    // Even with nothing to land, opening the destination finishes what a kill cut short.
    let open = candidates;
    do {
      await wait(this.#mended(open));
      const ended = open.filter((each) => !this.#isAtWork(each));
      const options = { ...place, worktrees: ended.map(({ worktree }) => worktree), checkpoints };
      open = await this.#landings.open(options, (destination) => this.#round(destination, ended));
    } while (open.length > 0);
    const merged = candidates.filter(({ id }) => this.#hasWritten(id));
    if (!this.#check && merged.length > 1 && merged.some(({ hasCheck }) => hasCheck)) this.#warnings.push(UNCHECKED);
    return this.#report();
  }

  /** Gives those that need another round. */
  async #round(destination: Destination, candidates: Candidate[]): Promise<Candidate[]> {
    const setbacks = new Map<string, Setback>();
    const ready = candidates.filter((each) => this.#isReady(each, destination, setbacks)).map(({ id }) => id);
    const steps = await this.#select(ready, destination, setbacks);
    this.#call.signal.throwIfAborted();
    if (steps.length > 0 && !(await this.#write(steps, destination))) {
      if (++this.#restarts <= MAX_RESTARTS) return candidates;
      const reason = "What it would write kept changing while it was landing. Land it again.";
      for (const id of ready) setbacks.set(id, { state: "ready", reason });
    }
    const again = await this.#sendBack(candidates, destination, setbacks);
    return candidates.filter(({ id }) => again.has(id));
  }

  #hasWritten(id: string): boolean {
    const row = this.#rows.get(id);
    return row?.state === "landed" && row.files.length > 0;
  }

  #isAtWork({ id, description }: Candidate): boolean {
    const isActive = this.#host.agent(id)?.active === true;
    if (isActive) this.#rows.set(id, { id, description, files: [], state: "working", reason: AT_WORK });
    return isActive;
  }

  #isReady({ id, description }: Candidate, { changes }: Destination, setbacks: Map<string, Setback>): boolean {
    const change = changes.find((each) => each.id === id);
    if (!change) return false;
    const { files, leftOut, unresolved: paths, landedBefore, error } = change;
    const held = error ? { state: "ready" as const, reason: error } : change.held;
    const isDone = files.length === 0 && paths.length === 0 && (landedBefore || !held);
    const status = isDone
      ? { state: "landed" as const, reason: landedBefore ? "It had landed already." : UNCHANGED }
      : held;
    this.#rows.set(id, { id, description, files, ...(leftOut.length > 0 && { leftOut }), state: "ready", ...status });
    if (status) return false;
    const reason = `It has unresolved conflicts in ${listed(paths)}.`;
    if (paths.length > 0) setbacks.set(id, { state: "conflict", reason, paths, isMarked: true });
    return paths.length === 0;
  }

  /** The changes that merge, are allowed, and pass the check together. */
  async #select(ids: string[], destination: Destination, setbacks: Map<string, Setback>): Promise<Step[]> {
    const check = this.#check;
    const refused = new Set<string>();
    const leaveAll = (reason: string): Step[] => {
      for (const id of ids) if (!refused.has(id)) setbacks.set(id, { state: "ready", reason });
      return [];
    };
    try {
      const { passed, failed, failsAtStart } = await search<Step>(ids, {
        merge: (rest, last) => this.#allowed(rest, last?.tree ?? destination.tree, destination, setbacks, refused),
        failure: async (step) => check?.failure(destination, step?.tree ?? destination.tree),
      });
      for (const [id, output] of failed)
        setbacks.set(id, { state: "failed_check", reason: "The check fails once it is merged.", output });
      this.#failsWithoutChanges ??= failsAtStart;
      return failsAtStart === undefined ? passed : leaveAll("The check fails even without any of the changes.");
    } catch (error) {
      if (codeOf(error) !== CHECK_REFUSED) throw error;
      return leaveAll(messageOf(error));
    }
  }

  async #allowed(
    ids: readonly string[],
    onto: string,
    destination: Destination,
    setbacks: Map<string, Setback>,
    refused: Set<string>,
  ): Promise<Step[]> {
    for (;;) {
      const steps: Step[] = [];
      for (const id of ids.filter((each) => !refused.has(each))) {
        this.#call.signal.throwIfAborted();
        const from = steps.at(-1)?.tree ?? onto;
        const merged = await destination.merge(id, from);
        setbacks.delete(id);
        if ("tree" in merged) steps.push({ id, from, ...merged });
        else if ("obstacle" in merged)
          setbacks.set(id, { state: "conflict", reason: `${shownName(merged.path)} ${merged.obstacle}.` });
        else setbacks.set(id, conflictIn(merged.conflicts));
      }
      const refusals = await this.#edits.refusals(steps, destination);
      if (refusals.size === 0) return steps;
      for (const [id, reason] of refusals) {
        refused.add(id);
        setbacks.set(id, { state: "ready", reason });
      }
    }
  }

  /** False if the round must start over. */
  async #write(steps: Step[], destination: Destination): Promise<boolean> {
    // A check may take long: the mode, a rule or a link may have changed meanwhile.
    if (this.#check && (await this.#edits.refusals(steps, destination)).size > 0) return false;
    const written = await destination.write(steps.map((step) => ({ ...step, message: this.#messageOf(step.id) })));
    if (!written) return false;
    for (const [index, { id, files }] of steps.entries()) {
      const commit = files.length > 0 ? written.commits[index] : undefined;
      const reason = files.length === 0 && { reason: "All its changes were there already." };
      this.#update(id, { state: "landed", files, ...(commit && { commit }), ...reason });
    }
    this.#warnings.push(...written.warnings);
    if (this.#call.into === undefined) this.#warnings.push(...(await this.#edits.written(steps)));
    return true;
  }

  /** Records each setback, and gives the changes that get another round. */
  async #sendBack(
    candidates: Candidate[],
    destination: Destination,
    setbacks: Map<string, Setback>,
  ): Promise<Set<string>> {
    const again = new Set<string>();
    const beingMended = new Set<string>();
    for (const { id } of candidates) {
      const setback = setbacks.get(id);
      if (!setback) continue;
      const { state, reason, output, paths, isMarked } = setback;
      this.#update(id, { state, reason, ...(output !== undefined && { output }) });
      await destination.leave(id, { state, reason });
      if ((paths ?? output) === undefined || this.#call.sendBack === false || !this.#returns.isPossible(id)) continue;
      again.add(id);
      // Two that mend one file at once would only conflict with each other next.
      if (paths?.some((path) => beingMended.has(path))) continue;
      for (const path of paths ?? []) beingMended.add(path);
      const conflicts = isMarked ? undefined : await destination.update(id, { state, reason });
      this.#call.onProgress?.(`${this.#rows.get(id)?.description ?? id} goes back to its child. ${reason}`);
      await this.#returns.send(id, reason, messageFor(setback, conflicts, this.#call.check));
    }
    return again;
  }

  /** Children that were set to work for this landing stop with it, unless the whole session is only closing. */
  async #mended(candidates: Candidate[]): Promise<void> {
    const { signal } = this.#call;
    const children = this.#returns.atWork(candidates.map(({ id }) => id));
    try {
      await Promise.all(children.map((child) => child.until(() => !child.active, signal)));
    } catch (error) {
      if (codeOf(error) !== "closed")
        await Promise.all(children.map((child) => child.stop("The landing was interrupted.")));
      throw error;
    }
  }

  #messageOf(id: string): string {
    const given = this.#call.subjects?.[id] ?? this.#rows.get(id)?.description;
    const subject = given?.replace(/\s+/g, " ").trim() || "Land a child's work";
    return `${subject}\n\nCovey-Agent: ${id}`;
  }

  #update(id: string, changes: Partial<LandingRow>): void {
    const row = this.#rows.get(id);
    if (row) this.#rows.set(id, { ...row, ...changes });
  }

  #report(): LandingReport {
    const rows = this.#call.children.flatMap((id) => {
      const row = this.#rows.get(id);
      return row ? { ...row, ...this.#returns.of(id) } : [];
    });
    const check = this.#check;
    const failsWithoutChanges = this.#failsWithoutChanges;
    return {
      landed: rows.filter(({ state }) => state === "landed"),
      left: rows.filter(({ state }) => state !== "landed"),
      ...(check && { check: { command: check.command, runs: check.runs, failsWithoutChanges } }),
      warnings: [...new Set([...this.#warnings, ...(check?.warnings ?? [])])],
    };
  }
}

function conflictIn(paths: string[]): Setback {
  return { state: "conflict", reason: `It conflicts in ${listed(paths)}.`, paths };
}

function messageFor(
  { output, paths = [] }: Setback,
  conflicts: Awaited<ReturnType<Destination["update"]>> | undefined,
  check = "",
): string {
  if (!conflicts) return unresolvedMessage(paths);
  const hasConflicts = conflicts.marked.length + conflicts.unmarked.length > 0;
  return hasConflicts || output === undefined ? conflictMessage(conflicts) : failedCheckMessage(check, output);
}

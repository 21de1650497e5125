// Undo and redo in an open session.
import { randomUUID } from "node:crypto";
import type { Agent, ChangedFile, Host, SessionDiff, UndoReport } from "@covey/contracts";
import { type CheckpointsService, checkpointsFolder, plural, type UndoRequest } from "@covey/internal";
import type { Environment } from "../../environment.js";
import { Ledger } from "../../landing/ledger.js";
import { nameOf, pathOf, storedName } from "../names.js";
import type { Notices } from "../notices.js";
import type { Recorder } from "../record/recorder.js";
import { trackedIn } from "../record/repository.js";
import type { Change, Operation, Origin, Step } from "../store/log.js";
import { Objects } from "../store/objects.js";
import { statOf } from "../versions.js";
import { affectedTasks } from "./affected.js";
import { diffOf, unattributed, whyEmpty } from "./diff.js";
import { History, type Scope, type Source } from "./history.js";
import { type Plan, planRevert } from "./plan.js";
import { Contents, chainsOf } from "./revert.js";
import { Transaction } from "./transaction.js";

const PRUNED = "Its checkpoints have been pruned, to keep the store within checkpoints.maxStoreBytes.";

/** What an undo or a redo would do now. */
interface Proposal {
  report: UndoReport;
  /** Absent if there is nothing to record. */
  operation?: Operation;
  contents: Contents;
  /** The changes cancel out, or the person has put them back. */
  isEmpty?: boolean;
}

/** The empty turns on the way back, which count as undone with the turn that an undo reaches. */
type Passed = Pick<Operation, "claims" | "changes">;

export class Undoer implements CheckpointsService {
  readonly #host: Host;
  readonly #env: Environment;
  readonly #notices: Notices;
  readonly #recorder: () => Promise<Recorder | undefined>;
  readonly #folder: string;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: Host, env: Environment, notices: Notices, recorder: () => Promise<Recorder | undefined>) {
    this.#host = host;
    this.#env = env;
    this.#notices = notices;
    this.#recorder = recorder;
    this.#folder = checkpointsFolder(host.configuration.paths.coveyHome, host.sessionId);
  }

  diff({ agent }: { agent?: string }): Promise<SessionDiff> {
    return this.#inTurn(async () => diffOf(await this.#source(), agent));
  }

  undo(request: UndoRequest): Promise<UndoReport> {
    const { agent, since, unattributed: withDoubtful = false } = request;
    // Agents that are stopped may have changed more, so it is planned again then, but for the same turn.
    let chosen: Origin | undefined;
    const passed: Passed = { claims: [], changes: [] };
    return this.#carryOut(request, async (history, source) => {
      const propose = (scope: Scope) => this.#proposeUndo(history, source, scope, withDoubtful, passed);
      if (agent !== undefined) return propose(history.childScope(agent));
      if (since !== undefined) return propose(history.sinceScope(since));
      for (const turn of chosen ? [history.turns.of(chosen)] : history.openTurns(withDoubtful)) {
        const scope = history.turnScope(turn);
        const proposal = await propose(scope);
        if (proposal.isEmpty) continue;
        chosen = history.changes.flatMap(({ by }) => by).find(scope.covers);
        return proposal;
      }
      return this.#nothing("", [...history.warnings, ...whyEmpty(source, history, undefined)]);
    });
  }

  redo(request: Pick<UndoRequest, "dryRun" | "stop">): Promise<UndoReport> {
    return this.#carryOut(request, async (history) => {
      // An undo that could only name files is reopened with the one before it.
      const at = history.undos.findLastIndex(
        (each) => each.steps.length > 0 || changesOf(each, history).some(({ landing }) => landing),
      );
      const undo = history.undos[at];
      if (!undo) return this.#nothing("", history.warnings);
      if (history.isPruned(undo)) return this.#nothing(undo.subject, [PRUNED]);
      const undos = history.undos.slice(at);
      const contents = this.#contents();
      const plan = await planRevert(history.stepsOf([undo]), contents);
      const child = history.members.find(({ id }) => id === undo.child);
      return this.#proposal(history, { subject: undo.subject, child, covers: () => false }, plan, contents, {
        type: "redo",
        undos: undos.length,
        claims: undos.flatMap(({ claims }) => claims),
        changes: undos.flatMap(({ changes }) => changes),
      });
    });
  }

  rewound(): Promise<void> {
    return this.#inTurn(async () => {
      const history = await History.read(await this.#source());
      const isForgotten = ({ by }: Change): boolean => by.some((origin) => history.turns.of(origin).isRewound);
      const left = history.standing.filter((change) => isForgotten(change) && !change.unsure);
      const undone = history.changes.filter((change) => history.undone.has(change.id) && !isForgotten(change));
      await this.#notices.replace(this.#host.root, [
        { kind: "undo", paths: filesIn(history.stepsOf(undone)) },
        { kind: "rewind", paths: filesIn(history.stepsOf(left)) },
      ]);
    });
  }

  /** The files that the agent's own changes still stand in. */
  async changedBy({ id }: Agent): Promise<string[]> {
    const history = await History.read(await this.#source());
    const own = history.standing.filter(({ by, unsure }) => !unsure && by.some(({ agent }) => agent === id));
    return filesIn(history.stepsOf(own));
  }

  /** Finishes or takes back what a kill cut short. */
  async recover(): Promise<void> {
    const transaction = this.#transaction(this.#contents());
    const operation = transaction.recover();
    if (operation) await this.#finish(operation, await History.read(await this.#source()), transaction);
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => this.recover()).then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #carryOut(
    { dryRun, stop }: Pick<UndoRequest, "dryRun" | "stop">,
    propose: (history: History, source: Source) => Promise<Proposal>,
  ): Promise<UndoReport> {
    return this.#inTurn(async () => {
      const read = async () => {
        const source = await this.#source();
        const history = await History.read(source);
        return { history, ...(await propose(history, source)) };
      };
      const first = await read();
      if (dryRun || !first.operation) return first.report;
      const { stopped } = first.report;
      if (stopped.length > 0) await stop(stopped);
      const { history, report, operation, contents } = stopped.length > 0 ? await read() : first;
      if (!operation) return { ...report, stopped };
      const transaction = this.#transaction(contents);
      const moved = await transaction.commit(operation);
      if (moved) return { ...report, stopped, status: "conflict", files: [], conflicts: [history.shown(moved)] };
      await this.#finish(operation, history, transaction);
      return { ...report, stopped, status: report.status === "ready" ? "done" : report.status };
    });
  }

  async #proposeUndo(
    history: History,
    source: Source,
    scope: Scope,
    withDoubtful: boolean,
    passed: Passed,
  ): Promise<Proposal> {
    const { changes, doubtful, claims, gaps, isPruned } = history.select(scope, withDoubtful);
    if (isPruned) return this.#nothing(scope.subject, [PRUNED]);
    const contents = this.#contents();
    const undone = history.stepsOf(history.changes.filter(({ id }) => history.undone.has(id)));
    const spare = new Set(
      undone.flatMap(({ name, before, after }) => (!before && after?.kind === "folder" ? name : [])),
    );
    const plan = await planRevert(history.stepsOf(changes), contents, spare);
    const all = { claims: [...passed.claims, ...claims], changes: [...passed.changes, ...changes.map(({ id }) => id)] };
    const proposal = await this.#proposal(history, scope, plan, contents, { type: "undo", ...all });
    const { report } = proposal;
    report.left.push(...unattributed(history, doubtful));
    report.warnings.push(...gaps);
    if (report.status === "conflict") return proposal;
    report.warnings.push(...(await this.#stillInGit(history, plan.steps)));
    if (plan.steps.length + report.landings.length > 0) return proposal;
    if (report.left.length + gaps.length === 0) {
      Object.assign(passed, all);
      return { ...this.#nothing(scope.subject, whyEmpty(source, history, scope.child)), isEmpty: true };
    }
    // A prompt whose changes can only be named is recorded as done with, so that the next undo goes further back.
    if (!scope.child && claims.length > 0) return { ...proposal, report: { ...report, status: "nothing" } };
    return { contents, report: { ...report, stopped: [], status: "nothing" } };
  }

  async #proposal(
    history: History,
    scope: Scope,
    { steps, conflicts, left }: Plan,
    contents: Contents,
    draft: Pick<Operation, "type" | "claims" | "changes" | "undos">,
  ): Promise<Proposal> {
    const { subject, child } = scope;
    const report: UndoReport = {
      ...this.#nothing(subject, [...history.warnings]).report,
      left: left.map(({ path, reason }) => ({ path: history.shown(path), reason })),
    };
    if (conflicts.length > 0)
      return {
        contents,
        report: { ...report, status: "conflict", conflicts: conflicts.map((name) => history.shown(name)) },
      };
    const stored = steps.map((step) => ({ ...step, name: storedName(step.name, history.root) }));
    const at = this.#host.ports.clock.now();
    const operation = { ...draft, id: randomUUID(), at, subject, child: child?.id, steps: stored };
    const landings = [...new Set(keptLandings(changesOf(operation, history)).map(({ after }) => after.id))];
    const files = steps.flatMap((step) => fileChange(step, history.shown(step.name)));
    const writers = [...((await this.#recorder())?.writers ?? [])];
    const stopped = affectedTasks(this.#host, writers, history, scope, new Set(filesIn(steps)));
    return { contents, operation, report: { ...report, status: "ready", files, landings, stopped } };
  }

  /** An agent may have staged or committed its work, and git would then show the undo as a change. */
  async #stillInGit({ root }: History, steps: readonly Step[]): Promise<string[]> {
    const tracked = steps.length > 0 && statOf(`${root}/.git`) ? await trackedIn(this.#env, root) : undefined;
    const held = steps.filter(
      ({ name, before, after }) => before && before.id !== after?.id && tracked?.get(name) === before.id,
    );
    if (held.length === 0) return [];
    return [
      `What is staged or committed stays so: git has ${plural(held.length, "file")} as before the undo. See git status.`,
    ];
  }

  /** What follows once an operation counts. Each part can be repeated. */
  async #finish(operation: Operation, history: History, transaction: Transaction): Promise<void> {
    const { type, id, child } = operation;
    const changes = changesOf(operation, history);
    const landings = keptLandings(changes);
    for (const { ledger, before, after } of type === "undo" ? landings.toReversed() : landings)
      await new Ledger(ledger).restore(after, type === "undo" ? before : after);
    const paths = filesIn(history.stepsOf([operation]));
    const authors = new Set(changes.flatMap(({ by }) => by.map(({ agent }) => agent)));
    const notice = { id, kind: type, child, paths, landings: landings.map(({ after }) => after.id) };
    const concerned = [...this.#host.agents()].filter(
      (agent) => !agent.state.spec.ceiling.confinedTo && (!agent.parent || agent.active || authors.has(agent.id)),
    );
    if (paths.length + landings.length > 0)
      await Promise.all(concerned.map((agent) => this.#notices.add(agent, notice)));
    transaction.end();
  }

  async #source(): Promise<Source> {
    const host = this.#host;
    await (await this.#recorder())?.catchUp();
    await host.flush();
    const members = Array.from(host.agents(), ({ id, parent, state: { spec } }) => {
      const { name, description, ceiling } = spec;
      return { id, parentId: parent?.id ?? null, name, description, isIsolated: ceiling.confinedTo !== undefined };
    });
    return { sessionId: host.sessionId, configuration: host.configuration, store: host.ports.store, members };
  }

  #nothing(subject: string, warnings: string[]): Proposal {
    const report = { subject, files: [], conflicts: [], left: [], stopped: [], landings: [], warnings };
    return { contents: this.#contents(), report: { status: "nothing", ...report } };
  }

  #contents(): Contents {
    return new Contents(new Objects(this.#folder));
  }

  #transaction(contents: Contents): Transaction {
    return new Transaction(this.#folder, nameOf(this.#host.configuration.paths.projectRoot), contents);
  }
}

function changesOf({ changes }: Operation, history: History): Change[] {
  const ids = new Set(changes);
  return history.changes.filter(({ id }) => ids.has(id));
}

function fileChange({ before, after }: Step, path: string): ChangedFile[] {
  const [was, is] = [before, after].map((version) => version !== null && version.kind !== "folder");
  return was || is ? [{ change: was && is ? "modified" : is ? "added" : "deleted", path }] : [];
}

/** The absolute paths of the files that differ after these steps. */
function filesIn(steps: readonly Step[]): string[] {
  return [...chainsOf(steps)].flatMap(([name, chain]) =>
    chain.some((step) => fileChange(step, "").length > 0) ? pathOf(name) : [],
  );
}

/** A worktree that has been removed cannot land again. */
function keptLandings(changes: readonly Change[]) {
  const landings = changes.flatMap(({ landing }) => landing ?? []);
  return landings.filter(({ ledger, after }) => new Ledger(ledger).knows(after.id));
}

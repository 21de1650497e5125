import { type Agent, defineNote, type Host, z } from "@covey/contracts";
import { hasWidened, leewayOf } from "@covey/internal";
import { CALL, PASS, type Pass, type RunRef, type Step, stepsOf } from "../notes.js";

/** On a child of a run that has been refused a call: what it was permitted then. */
const PERMITTED = defineNote(
  "workflow.permitted",
  z.object({ grants: z.array(z.string()), limits: z.array(z.string()) }),
);

/** What may stand in for a call. `rank` is its place in the order in which the script got its answers before. */
export type Earlier = { label: string; rank: number } & ({ child: Agent } | { elsewhere: RunRef });

/** The children that a pass may take over, by what they were asked. Each is taken once. */
export class EarlierWork {
  readonly #byKey = new Map<string, Earlier[]>();
  readonly #ranks = new Map<string, number>();

  /** `taken` has the ids of the children that this pass has had answers from. */
  static async of(host: Host, run: Agent, pass: Pass, taken: ReadonlySet<string>): Promise<EarlierWork> {
    const work = new EarlierWork();
    work.#addOwn(host, run, pass, taken);
    const checked = new Set(run.children.map(({ state }) => Object(state.spec.extras.reuse).agentId));
    const covered = new Set<string>();
    for (const { sessionId, agentId } of pass.earlier ?? []) {
      for (const steps of await storedPasses(host, sessionId, agentId)) {
        // An older copy of an answer must not pass for a second opinion.
        const fresh = steps.filter(({ key, child }) => child && child.failure === undefined && !covered.has(key));
        for (const { key, child } of fresh) {
          covered.add(key);
          if (!child || checked.has(child.id)) continue;
          work.#add(key, {
            label: child.label,
            rank: work.#rank(child.id),
            elsewhere: { sessionId, agentId: child.id },
          });
        }
      }
    }
    return work;
  }

  /** Without a `label`, any of those that were asked the same. */
  take(key: string, label?: string): Earlier | undefined {
    const list = this.#byKey.get(key) ?? [];
    const at = list.findIndex((each) => label === undefined || each.label === label);
    return at < 0 ? undefined : list.splice(at, 1)[0];
  }

  #addOwn(host: Host, run: Agent, pass: Pass, taken: ReadonlySet<string>): void {
    const givenUp = new Set<string>();
    for (let number = pass.number - 1; number > 0; number--) {
      for (const { child } of stepsOf(run, number)) {
        if (child) this.#rank(child.id);
        if (child?.failure !== undefined) givenUp.add(child.id);
      }
    }
    const finished = run.children.filter((child) => isCompleted(child) && !mayGetFurther(host, child));
    const unfinished = run.children.filter((child) => child.active || (wasCutShort(child) && !givenUp.has(child.id)));
    for (const child of [...finished, ...unfinished]) {
      const call = CALL.get(child);
      if (call && call.pass < pass.number && !taken.has(child.id))
        this.#add(call.key, { label: call.label, rank: this.#rank(child.id), child });
    }
  }

  #rank(id: string): number {
    if (!this.#ranks.has(id)) this.#ranks.set(id, this.#ranks.size);
    return this.#ranks.get(id) ?? 0;
  }

  #add(key: string, earlier: Earlier): void {
    const list = this.#byKey.get(key) ?? [];
    list.push(earlier);
    this.#byKey.set(key, list);
  }
}

export function isCompleted({ active, state }: Agent): boolean {
  return !active && state.outcome?.status === "completed";
}

/** It ended through no fault of its own, and can go on from its last step. */
export function wasCutShort(child: Agent): boolean {
  return !child.active && (child.state.outcome?.status === "stopped" || isOutOfBudget(child));
}

/** The money ran out above it, so it would for every other child too. */
export function isOutOfBudget({ state }: Agent): boolean {
  return state.outcome?.cause?.code === "max_budget" && state.spec.maxBudgetUsd === undefined;
}

export function notePermissions(host: Host, child: Agent): void {
  if (child.state.outcome?.receipt?.denied && !PERMITTED.get(child)) PERMITTED.set(child, permittedNow(host, child));
}

/** It was refused calls, and more is permitted now. */
function mayGetFurther(host: Host, child: Agent): boolean {
  const then = PERMITTED.get(child);
  return then !== undefined && hasWidened(then, permittedNow(host, child));
}

function permittedNow({ configuration, root }: Host, child: Agent): ReturnType<typeof leewayOf> {
  return leewayOf(configuration, root.state.spec.mode ?? "default", child.state.spec.type);
}

/** The journals of a run in the store, the latest first. None if its session has been removed. */
async function storedPasses({ ports }: Host, sessionId: string, agentId: string): Promise<Step[][]> {
  const notes = new Map<string, unknown>();
  for (const { entry } of await ports.store.read(sessionId, agentId)) {
    if (entry.type === "created") for (const pair of Object.entries(entry.notes ?? {})) notes.set(...pair);
    if (entry.type === "note") notes.set(entry.name, entry.value);
  }
  const stored = { state: { notes } };
  const last = PASS.get(stored)?.number ?? 0;
  return Array.from({ length: last }, (_, index) => stepsOf(stored, last - index));
}

import type { LogRecord } from "@covey/contracts";
import { type MemoryPorts, memoryPorts } from "../ports/memory-ports.js";
import { Dice } from "../ports/random.js";
import { branchesOf } from "./branches.js";
import { type Action, addFeatures, DETOUR, generatePlan, isRoot, type Plan, ROOT } from "./plan.js";

export const SESSION_ID = "00000000-0000-4000-8000-000000000000";

export interface Violation {
  check:
    | "results arrive once"
    | "messages arrive once"
    | "writes run once"
    | "steps are taken once"
    | "approvals bind"
    | "requests are legal"
    | "the limit holds"
    | "worktrees hold"
    | "budgets hold"
    | "hooks bind"
    | "compaction keeps what is needed"
    | "typed results fit"
    | "rewinds hold"
    | "usage limits only pause"
    | "drivers drive"
    | "workflows replay"
    | "everything ends"
    | "nothing else fails";
  message: string;
}

export type Findings = Generator<[check: Violation["check"], message: string]>;

/** All that outlives a crash: the store, time, the effects of tools, and the simulation's own books. */
export class World {
  readonly dice: Dice;
  readonly plan: Plan;
  readonly ports: MemoryPorts;
  readonly trace: string[] = [];
  readonly violations: Violation[] = [];
  readonly counts: Record<string, number> = {};
  /** What is durable, by agent id. */
  readonly logs = new Map<string, LogRecord[]>();
  /** Agent ids by marker. */
  readonly ids = new Map<string, string>();
  /** The tokens of the writes and jobs that have begun. */
  readonly effects = new Set<string>();
  /** The person's messages that the session has accepted, with the id of the agent that each is for. */
  readonly accepted = new Map<string, string>();
  /** The tokens of calls, and the answers, that a hook was shown. */
  readonly seenByHooks = new Set<string>();
  readonly driverPrompts: { marker: string; prompt: string }[] = [];
  /** Of the present process, by the provider's books and by the log. */
  spending = { billedUsd: 0, recordedUsd: 0 };
  /** For output past the limit of its request, which the scripted model ignores. No budget can prevent that. */
  overbilledUsd = 0;
  /** When the provider's usage limit resets. */
  limitedUntil = 0;
  readonly #start: number;

  constructor(seed: number, hasFeatures = true) {
    this.dice = new Dice(seed);
    this.plan = generatePlan(this.dice);
    if (hasFeatures) addFeatures(this.plan, new Dice(-seed - 0.5));
    this.ports = memoryPorts({ seed, files: { "README.md": "" }, skipWaitsUpToMs: -1 });
    this.#start = this.ports.clock.now();
  }

  tell(event: string): void {
    this.trace.push(`${String(this.ports.clock.now() - this.#start).padStart(7)} ${event}`);
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  violate(check: Violation["check"], message: string): void {
    this.tell(`VIOLATION ${check}: ${message}`);
    this.violations.push({ check, message });
  }

  markerOf(agentId: string): string {
    return [...this.ids].find(([, id]) => id === agentId)?.[0] ?? agentId;
  }

  logOf(marker: string): readonly LogRecord[] {
    return this.logs.get(this.ids.get(marker) ?? "") ?? [];
  }

  /** The log as the model of this marker knows it. Only the root's has branches. */
  conversationOf(marker: string): readonly LogRecord[] {
    if (!isRoot(marker) || !this.plan.agents.has(DETOUR)) return this.logOf(marker);
    return branchesOf(this.logOf(ROOT))[marker === ROOT ? "kept" : "detour"];
  }

  /** In order, each with its place in the plan. */
  callsPlannedFor(marker: string): [place: string, action: Action][] {
    return (this.plan.agents.get(marker) ?? []).flatMap((reply, step) =>
      reply.map((action, index): [string, Action] => [`${marker}.${step}.${index}`, action]),
    );
  }

  committed(records: readonly LogRecord[]): void {
    for (const record of records) {
      const { agentId, entry } = record;
      if (entry.type === "created") this.#created(agentId, entry.parentId === null ? ROOT : entry.spec.description);
      this.logs.get(agentId)?.push(record);
      if (entry.type === "reply" || (entry.type === "spent" && !entry.purpose.includes("crash")))
        this.spending.recordedUsd += entry.costUsd ?? 0;
    }
    this.count("commits");
    this.tell(`commit ${records.map((record) => `${this.markerOf(record.agentId)}:${labelOf(record)}`).join(" ")}`);
  }

  /** A session that is closed before it has a task is not kept. */
  sessionRemoved(): void {
    if (this.logOf(ROOT).some(({ entry }) => entry.type === "mail")) {
      this.violate("steps are taken once", "a session with a task was removed");
    }
    this.ids.clear();
    this.logs.clear();
  }

  #created(agentId: string, marker: string): void {
    if (this.ids.has(marker)) this.violate("steps are taken once", `${marker} was spawned twice`);
    this.ids.set(marker, agentId);
    this.logs.set(agentId, []);
  }
}

function labelOf({ entry }: LogRecord): string {
  switch (entry.type) {
    case "mail":
      return `mail(${entry.mail.kind})`;
    case "reply":
      return `reply(${entry.parts.flatMap((part) => (part.type === "call" ? [part.name] : []))})`;
    case "result":
      return `result${entry.isError ? "(error)" : ""}${entry.takes ? "(takes)" : ""}`;
    case "note":
      return `note(${entry.name.split(":")[0]})`;
    case "settled":
      return `settled(${entry.outcome.status})`;
    default:
      return entry.type;
  }
}

import type { AgentStatus, AgentSummary } from "@covey/contracts";
import type { Folded, LiveAgent, Unloaded } from "../../kernel/agent.js";
import type { State } from "../../kernel/state.js";

/** The fields that stay in memory. They are small, and are what lists and totals read of every agent. */
export const HEAD_FIELDS = [
  "spec",
  "parentId",
  "forkAt",
  "seq",
  "runs",
  "runningSince",
  "usage",
  "costUsd",
  "savedUsd",
  "contextTokens",
  "toolUses",
  "createdAt",
  "elapsedMs",
] as const;

export interface Head extends Pick<State, (typeof HEAD_FIELDS)[number]> {
  status: AgentStatus;
  contextSavedTokens: number;
  /** Those of its notes, each up to its first colon. */
  noteNames: readonly string[];
}

const IN_HEAD: ReadonlySet<unknown> = new Set(HEAD_FIELDS);
const MAPS: ReadonlySet<unknown> = new Set<keyof State>(["inbox", "jobs", "notes", "approvals"]);
const NO_ENTRIES: ReadonlyMap<unknown, unknown> = new Map();

/** Gives the whole fold. Asked twice in a row, it gives the same objects. */
type Unpack = (packed: PackedState) => Folded;

/** An ended child's state, of which only the head is in memory. Reading any other field unpacks the rest. */
export class PackedState implements Unloaded {
  readonly head: Head;
  readonly readBody: () => string;
  /** Made once, since front ends list every agent again and again. */
  summary: AgentSummary | undefined;
  readonly #unpack: Unpack;

  constructor(head: Head, readBody: () => string, unpack: Unpack) {
    this.head = head;
    this.readBody = readBody;
    this.#unpack = unpack;
  }

  load(): Folded {
    return this.#unpack(this);
  }

  view(agent: Source = { unloaded: this }): State {
    return new Proxy({ agent }, STATE_VIEW) as unknown as State;
  }
}

export function familyOf(noteName: string): string {
  return noteName.split(":", 1)[0] ?? "";
}

export function packedOf({ unloaded }: Source): PackedState | undefined {
  return unloaded instanceof PackedState ? unloaded : undefined;
}

/** A view asks its agent anew at each read, so one that is kept stays right when the agent runs again. */
type Source = Pick<LiveAgent, "unloaded"> & { readonly state?: State };

function wholeState(agent: Source): State {
  return (agent.unloaded?.load().state ?? agent.state) as State;
}

const STATE_VIEW: ProxyHandler<{ agent: Source }> = {
  get({ agent }, field) {
    const packed = packedOf(agent);
    if (packed && IN_HEAD.has(field)) return Reflect.get(packed.head, field);
    if (packed && MAPS.has(field)) return new Proxy({ agent, field }, MAP_VIEW);
    return Reflect.get(wholeState(agent), field);
  },
  set: () => false,
  has: ({ agent }, field) => field in wholeState(agent),
  ownKeys: ({ agent }) => Reflect.ownKeys(wholeState(agent)),
  getOwnPropertyDescriptor: ({ agent }, field) => Reflect.getOwnPropertyDescriptor(wholeState(agent), field),
};

const MAP_VIEW: ProxyHandler<{ agent: Source; field: string | symbol }> = {
  get({ agent, field }, member) {
    const head = packedOf(agent)?.head;
    if (head && field === "notes" && member === "get") {
      return (name: string) =>
        head.noteNames.includes(familyOf(name)) ? wholeState(agent).notes.get(name) : undefined;
    }
    // An agent with a job or an approval is never unloaded.
    const map =
      head && (field === "jobs" || field === "approvals") ? NO_ENTRIES : Reflect.get(wholeState(agent), field);
    const value = map[member];
    return typeof value === "function" && member !== "constructor" ? value.bind(map) : value;
  },
  getPrototypeOf: () => Map.prototype,
};

// The fold of a session's records: which changes stand, which are undone, and what can be redone.
import { type Configuration, CoveyError, type Store } from "@covey/contracts";
import { checkpointsFolder, oneLine, plural } from "@covey/internal";
import { fullName, nameOf, pathOf, storedName } from "../names.js";
import { LOG } from "../store/layout.js";
import { type Change, type Operation, type Origin, readRecords, type Step } from "../store/log.js";
import { byLatest, type Turn, Turns } from "./turns.js";

const MAX_LISTED = 20;

export interface Member {
  id: string;
  parentId: string | null;
  name?: string;
  description: string;
  isIsolated: boolean;
}

export interface Source {
  sessionId: string;
  configuration: Pick<Configuration, "paths" | "settings">;
  store: Store;
  /** The session's agents, the root first. Read from the store if absent. */
  members?: Member[];
}

/** Whose changes are meant. */
export interface Scope {
  subject: string;
  child?: Member;
  covers(origin: Origin): boolean;
}

export interface Selection {
  changes: Change[];
  /** Those that someone outside the scope may have made. */
  doubtful: Change[];
  claims: string[];
  gaps: string[];
  isPruned: boolean;
}

export class History {
  readonly folder: string;
  /** The project's root, as a name. */
  readonly root: string;
  readonly turns: Turns;
  readonly members: readonly Member[];
  readonly changes: Change[] = [];
  readonly undone = new Set<string>();
  /** The undos that can be redone, the latest last. */
  readonly undos: Operation[] = [];
  readonly warnings: string[] = [];
  readonly #claimed = new Set<string>();
  readonly #pruned = new Set<string>();

  static async read(source: Source): Promise<History> {
    const { sessionId, store } = source;
    const members = source.members ?? (await storedMembers(store, sessionId));
    return new History(source, members, new Turns(members[0] ? await store.read(sessionId, members[0].id) : []));
  }

  private constructor({ sessionId, configuration: { paths } }: Source, members: Member[], turns: Turns) {
    this.folder = checkpointsFolder(paths.coveyHome, sessionId);
    this.root = nameOf(paths.projectRoot);
    this.turns = turns;
    this.members = members;
    const { records, damaged } = readRecords(this.folder);
    if (damaged > 0)
      this.warnings.push(`${this.folder}/${LOG} has ${plural(damaged, "damaged line")}, so changes may be missing.`);
    for (const record of records) {
      if (record.type === "change") this.changes.push(record);
      else if (record.type === "pruned") for (const { id } of records.slice(0, record.count)) this.#pruned.add(id);
      else this.#apply(record);
    }
  }

  #apply(operation: Operation): void {
    const act = operation.type === "undo" ? "add" : "delete";
    for (const claim of operation.claims) this.#claimed[act](claim);
    for (const id of operation.changes) this.undone[act](id);
    if (operation.type === "redo") this.undos.splice(-(operation.undos ?? 1));
    else this.undos.push(operation);
  }

  get standing(): Change[] {
    return this.changes.filter(({ id }) => !this.undone.has(id));
  }

  isPruned({ id }: { id: string }): boolean {
    return this.#pruned.has(id);
  }

  /** With full names. */
  stepsOf(records: readonly { steps: Step[] }[]): Step[] {
    return records.flatMap(({ steps }) => steps.map((step) => ({ ...step, name: fullName(step.name, this.root) })));
  }

  shown(name: string): string {
    return pathOf(storedName(name, this.root));
  }

  /** The turns that an undo has yet to deal with, the latest first. */
  openTurns(withDoubtful: boolean): Turn[] {
    const origins = this.standing.flatMap((change) =>
      suspects(change, false).flatMap(([claim, origin]) => (withDoubtful || !this.#claimed.has(claim) ? origin : [])),
    );
    return [...new Set(origins.map((origin) => this.turns.of(origin)))].sort(byLatest);
  }

  turnScope(turn: Turn): Scope {
    return { subject: turn.subject, covers: (origin) => this.turns.of(origin) === turn };
  }

  sinceScope(seq: number): Scope {
    return { subject: this.turns.subjectSince(seq), covers: (origin) => this.turns.of(origin).seq >= seq };
  }

  childScope(given: string): Scope {
    const child = this.#find(given.trim());
    const ids = new Set([child.id]);
    for (const { id, parentId } of this.members) if (ids.has(parentId ?? "")) ids.add(id);
    return {
      subject: `${child.id} ("${oneLine(child.description, 60)}")`,
      child,
      covers: ({ agent }) => ids.has(agent),
    };
  }

  /** A change that several may have made is taken back with the last of them. */
  select({ covers, child }: Scope, withDoubtful = false): Selection {
    const selection: Selection = { changes: [], doubtful: [], claims: [], gaps: [], isPruned: false };
    for (const change of this.standing) {
      const all = suspects(change, child !== undefined);
      const own = all.filter(([, origin]) => covers(origin));
      const open = own.flatMap(([claim]) => (this.#claimed.has(claim) ? [] : claim));
      if (own.length === 0) continue;
      const isSure = !change.unsure && all.every(([claim, origin]) => covers(origin) || this.#claimed.has(claim));
      selection[isSure || withDoubtful ? "changes" : "doubtful"].push(change);
      selection.claims.push(...open);
      selection.isPruned ||= this.isPruned(change);
      if (change.gap && !selection.gaps.includes(change.gap)) selection.gaps.push(change.gap);
    }
    return selection;
  }

  #find(wanted: string): Member {
    const children = this.members.filter(({ parentId }) => parentId !== null);
    const tests = [
      ({ id }: Member) => id === wanted,
      ({ name }: Member) => name === wanted,
      ({ id }: Member) => wanted !== "" && id.startsWith(wanted),
    ];
    const matches = tests.map((test) => children.filter(test)).find(({ length }) => length > 0) ?? [];
    if (matches[0] && matches.length === 1) return matches[0];
    const listed = (matches.length > 0 ? matches : children).slice(-MAX_LISTED);
    const lines = listed.map(({ id, description }) => `\n  ${id}  ${oneLine(description, 60)}`).join("");
    const known = lines ? `It has:${lines}` : "It has none.";
    const message =
      matches.length > 0 ? `"${wanted}" could mean:${lines}` : `This session has no child "${wanted}". ${known}`;
    throw new CoveyError(message, { code: "usage" });
  }
}

/**
 * Each origin of a change, with its claim. A server that runs in the background all day would put every later command's
 * work in doubt, so between prompts it counts only when no other command ran.
 */
function suspects({ id, by }: Change, amongAgents: boolean): [string, Origin][] {
  const all = by.map((origin, index): [string, Origin] => [`${id}:${index}`, origin]);
  const foreground = all.filter(([, { job }]) => job === undefined);
  return amongAgents || foreground.length === 0 ? all : foreground;
}

async function storedMembers(store: Store, sessionId: string): Promise<Member[]> {
  const members: Member[] = [];
  for (const id of await store.agentIds(sessionId)) {
    const entry = (await store.read(sessionId, id, 1))[0]?.entry;
    if (entry?.type !== "created") continue;
    const { name, description, ceiling } = entry.spec;
    members.push({ id, parentId: entry.parentId, name, description, isIsolated: ceiling.confinedTo !== undefined });
  }
  return members;
}

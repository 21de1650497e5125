import type { z } from "zod";
import type { Agent, AgentState } from "./agent.js";
import { CoveyError } from "./errors.js";

/** Where a note goes besides its own agent's log. */
export interface NoteOptions {
  /** A fork starts with its parent's value. */
  inherit?: boolean;
  /**
   * For an agent that runs on a remote worker. `true`: the worker may change the note, and its changes are stored here.
   * `"read-only"`: the worker is kept up to date, and cannot change it. By default the note stays on this side.
   */
  mirror?: boolean | "read-only";
}

/** A plugin's durable, typed state for one agent. List it in the plugin's `notes`, so that its options apply. */
export interface Note<Value = unknown> extends Readonly<Required<NoteOptions>> {
  readonly name: string;
  /** A copy of the value, or undefined if none was set. Throws if what is stored does not fit the schema. */
  get(agent: { readonly state: Pick<AgentState, "notes"> }): Value | undefined;
  /** Stores a copy. `get` gives it at once, and the promise resolves when it is durable. */
  set(agent: Agent, value: Value): Promise<void>;
  /** One of a family of notes, such as one for each file. It is stored as `name:key`. */
  at(key: string): Note<Value>;
  /** Whether a stored name is this note's, or one of its family. */
  covers(storedName: string): boolean;
}

/** Names a piece of state that is stored in an agent's log, and so survives a crash. */
export function defineNote<Value>(name: string, schema: z.ZodType<Value>, options: NoteOptions = {}): Note<Value> {
  function checked(value: unknown): Value {
    // Compiling a schema costs more than checking a few small values.
    const { data, error } = schema.safeParse(value, { jitless: true });
    if (!error) return data;
    const faults = error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
    throw new CoveyError(`The note "${name}" does not fit its schema (${faults.join("; ")}).`, { code: "note" });
  }
  return {
    name,
    inherit: options.inherit ?? false,
    mirror: options.mirror ?? false,
    get({ state }) {
      const value = state.notes.get(name);
      return value === undefined ? undefined : checked(value);
    },
    set: (agent, value) => agent.note(name, checked(value)),
    at: (key) => defineNote(`${name}:${key}`, schema, options),
    covers: (storedName) => storedName === name || storedName.startsWith(`${name}:`),
  };
}

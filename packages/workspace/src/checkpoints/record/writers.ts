// Says whose a change is, from the calls that were open when it was found.
import { isWithin } from "@covey/internal";
import type { Change, Origin } from "../store/log.js";

/** A call that may change files. All its paths are names. */
export interface Writer {
  /** Absent for a write that is recorded elsewhere: a landing, an undo, or another session's edit. */
  origin?: Origin;
  /** A file tool: it changes what it names, at once. */
  isExact?: boolean;
  /** All that it changes, each with what lies below it, if the gate knows that. */
  named?: readonly string[];
  /** Its sandbox lets it write only to these, and not to `closed`. */
  writable?: readonly string[];
  closed?: readonly string[];
}

export type Attribution = Pick<Change, "by" | "unsure">;

/** Undefined if the change is no agent's. */
export function attribute(writers: Iterable<Writer>, name: string, isFolder: boolean): Attribution | undefined {
  const able = [...writers].filter((writer) => mayChange(writer, name, isFolder));
  const exact = able.filter(({ isExact }) => isExact);
  const likely = exact.length > 0 ? exact : able;
  const by = likely.flatMap(({ origin }) => origin ?? []);
  if (by.length === 0) return undefined;
  // A background command runs between the calls, when the person is at work too.
  const isSure = likely.some(({ origin, named }) => origin?.job === undefined || named !== undefined);
  return isSure ? { by } : { by, unsure: true };
}

function mayChange({ named, writable, closed }: Writer, name: string, isFolder: boolean): boolean {
  const reaches = (place: string): boolean => isWithin(name, place) || (isFolder && isWithin(place, name));
  return ((named ?? writable)?.some(reaches) ?? true) && !closed?.some((place) => isWithin(name, place));
}

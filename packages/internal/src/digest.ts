import { hash } from "node:crypto";

/** A short name that is the same whenever its parts are, and is safe in a path or a branch. */
export function digest(...parts: readonly unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 14);
}

/** The same spawn always gives the same id, so one that is repeated after a crash finds its child. */
export function childId(sessionId: string, parentId: string, key: string): string {
  return `a${digest(sessionId, parentId, key)}`;
}

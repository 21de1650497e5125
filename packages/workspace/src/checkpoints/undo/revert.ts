// Takes a change out of what a path holds now, and keeps what has been done to it since.
import type { LeftFile } from "@covey/contracts";
import type { Step } from "../store/log.js";
import type { Objects } from "../store/objects.js";
import { idOf, isSame, type Version, wasRead } from "../versions.js";
import { merge } from "./merge.js";

export const CONFLICT = Symbol("conflict");

/** The stored contents, and those that were read or merged since. */
export class Contents {
  readonly #objects: Objects;
  readonly #unstored = new Map<string, Buffer>();

  constructor(objects: Objects) {
    this.#objects = objects;
  }

  get({ id }: Version): Buffer | undefined {
    return this.#unstored.get(id) ?? this.#objects.get(id);
  }

  add(id: string, bytes: Buffer): void {
    if (!this.#objects.get(id)) this.#unstored.set(id, bytes);
  }

  /** Makes sure that these versions outlast the process, whatever the store holds already. */
  store(versions: readonly (Version | null)[]): void {
    for (const { id } of versions.filter((version) => version !== null)) {
      const bytes = this.#unstored.get(id);
      if (bytes) this.#objects.put(id, bytes);
      this.#unstored.delete(id);
    }
    this.#objects.saveSize();
  }
}

/** The steps of each name, with those that follow on one another joined. A chain breaks where someone else came between. */
export function chainsOf(steps: readonly Step[]): Map<string, Step[]> {
  const chains = new Map<string, Step[]>();
  for (const step of steps) {
    const chain = chains.get(step.name) ?? [];
    chains.set(step.name, chain);
    const last = chain.at(-1);
    if (last && isSame(last.after, step.before))
      Object.assign(last, { after: step.after, movedIn: last.movedIn || step.movedIn });
    // After a kill, the last change may have been recorded again.
    else if (!last || !isSame(last.before, step.before) || !isSame(last.after, step.after)) chain.push({ ...step });
  }
  for (const [name, chain] of chains) {
    const changing = chain.filter(({ before, after }) => !isSame(before, after));
    if (changing.length > 0) chains.set(name, changing);
    else chains.delete(name);
  }
  return chains;
}

/** Why a side of these steps cannot be had, if that is so. A change of mode needs no content. */
export function missingFrom(chain: readonly Step[], contents: Contents): LeftFile["reason"] | undefined {
  const needed = chain
    .flatMap(({ before, after }) => (before?.id === after?.id ? [] : [before, after]))
    .filter((version) => version !== null && version.kind !== "folder") as Version[];
  if (needed.some(({ id }) => id.startsWith("large:"))) return "too_large";
  return needed.every((version) => wasRead(version) && contents.get(version)) ? undefined : "not_kept";
}

export function revert(
  now: Version | null,
  { before, after }: Pick<Step, "before" | "after">,
  contents: Contents,
): Version | null | typeof CONFLICT {
  if (isSame(now, after)) return before;
  if (isSame(now, before)) return now;
  if (after?.kind === "folder" && now?.kind === "folder") return before?.kind === "folder" ? now : before;
  // A folder has no content of its own to lose, and the files in it speak for themselves.
  if ([before, after].every((version) => (version?.kind ?? "folder") === "folder")) return now;
  if (now?.kind !== "file" || before?.kind !== "file" || after?.kind !== "file") return CONFLICT;
  const changedBits = before.mode ^ after.mode;
  const mode = (now.mode & ~changedBits) | (before.mode & changedBits);
  if (before.id === after.id || now.id === before.id) return { ...now, mode };
  if (now.id === after.id) return { ...before, mode };
  const [base, ours, theirs] = [after, now, before].map((version) => contents.get(version));
  const merged = base && ours && theirs && merge(base, ours, theirs);
  if (!merged) return CONFLICT;
  const id = idOf(merged);
  contents.add(id, merged);
  return { kind: "file", mode, id };
}

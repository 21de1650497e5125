// Works out what taking back some steps does to the files as they are now. Nothing is written.
import { readdirSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { LeftFile } from "@covey/contracts";
import { ancestorsOf, onDisk } from "../names.js";
import type { Step } from "../store/log.js";
import { isSame, type Read, readVersion, statOf, type Version } from "../versions.js";
import { CONFLICT, type Contents, chainsOf, missingFrom, revert } from "./revert.js";

/** A file past this is only compared by its size and time, whatever the limit was when it was kept. */
const MAX_READ_BYTES = 1024 ** 3;
const SPECIAL: Read = { version: { kind: "file", mode: 0, id: "unread:special" } };

/** All paths are full names. */
export interface Plan {
  /** From what is there now to what will be. */
  steps: Step[];
  conflicts: string[];
  left: LeftFile[];
}

/** What a name holds, with no link followed on the way to it. `like` is what it is to be compared with. */
export function present(name: string, like: Version | null): Read | undefined {
  const stats = ancestorsOf(name).every((folder) => statOf(folder)?.isDirectory()) ? statOf(name) : undefined;
  return stats && (readVersion(name, stats, like?.id.startsWith("large:") ? 0 : MAX_READ_BYTES) ?? SPECIAL);
}

/** `spare` are folders that agents made, which go too if this leaves them empty. */
export async function planRevert(
  recorded: readonly Step[],
  contents: Contents,
  spare: ReadonlySet<string> = new Set(),
): Promise<Plan> {
  const steps = new Map<string, Step>();
  const conflicts = new Set<string>();
  const left: LeftFile[] = [];
  for (const [name, chain] of chainsOf(recorded)) {
    await setImmediate();
    const { version: now = null, bytes } = present(name, chain.at(-1)?.after ?? null) ?? {};
    if (now && bytes) contents.add(now.id, bytes);
    if (chain.length === 1 && isSame(now, chain[0]?.before ?? null)) continue;
    const reason = missingFrom(chain, contents) ?? (chain.some(({ movedIn }) => movedIn) ? "moved_in" : undefined);
    if (reason) {
      left.push({ path: name, reason });
      continue;
    }
    let target: ReturnType<typeof revert> = now;
    for (const step of chain.toReversed()) if (target !== CONFLICT) target = revert(target, step, contents);
    if (target === CONFLICT) conflicts.add(name);
    else if (!isSame(now, target)) steps.set(name, { name, before: now, after: target });
  }
  const optional = addSpareFolders(steps, spare);
  for (const name of withParents(steps)) conflicts.add(name);
  for (const step of stillFilled(steps, conflicts)) {
    if (step.after) conflicts.add(step.name);
    else if (!optional.has(step.name) && !left.some(({ path }) => path.startsWith(`${step.name}/`)))
      left.push({ path: step.name, reason: "not_empty" });
  }
  return {
    steps: [...steps.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    conflicts: [...conflicts].sort(),
    left: left.sort((a, b) => (a.path < b.path ? -1 : 1)),
  };
}

function addSpareFolders(steps: Map<string, Step>, spare: ReadonlySet<string>): Set<string> {
  const above = [...steps.values()].flatMap(({ name, after }) => (after ? [] : ancestorsOf(name)));
  const added = new Set(above.filter((name) => spare.has(name) && !steps.has(name)));
  for (const name of added) steps.set(name, { name, before: present(name, null)?.version ?? null, after: null });
  return added;
}

/** Sees to it that what will be there has its folders. Gives the names that something else is in the way of. */
function withParents(steps: Map<string, Step>): string[] {
  const blocked: string[] = [];
  const folders = new Set<string>();
  for (const { name } of [...steps.values()].filter(({ after }) => after)) {
    let mode = 0o755;
    for (const folder of ancestorsOf(name)) {
      if (folders.has(folder)) continue;
      const step = steps.get(folder);
      const now = step ? step.before : (present(folder, null)?.version ?? null);
      const planned = step ? step.after : now;
      if (planned && planned.kind !== "folder") {
        blocked.push(name);
        break;
      }
      if (!planned && now?.kind === "folder") steps.delete(folder);
      else if (!planned) steps.set(folder, { name: folder, before: now, after: { kind: "folder", mode, id: "" } });
      mode = ((planned ?? now)?.kind === "folder" ? ((planned ?? now)?.mode ?? mode) : mode) & 0o775;
      folders.add(folder);
    }
  }
  return blocked;
}

/** Drops the steps that would remove a folder which still holds something, and gives the innermost of them. */
function stillFilled(steps: Map<string, Step>, conflicts: ReadonlySet<string>): Step[] {
  const removals = [...steps.values()].filter(
    ({ before, after }) => before?.kind === "folder" && after?.kind !== "folder",
  );
  const dropped = new Set<string>();
  return removals
    .sort((a, b) => (a.name < b.name ? 1 : -1))
    .filter((step) => {
      const names = readdirSync(onDisk(step.name), "latin1").map((each) => `${step.name}/${each}`);
      const staying = names.filter((name) => steps.get(name)?.after !== null);
      if (staying.length === 0) return false;
      steps.delete(step.name);
      dropped.add(step.name);
      return step.after !== null || staying.some((name) => !dropped.has(name) && !conflicts.has(name));
    });
}

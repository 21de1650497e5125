// What agents changed, as a patch. The person's changes in between are not part of it.
import { setImmediate } from "node:timers/promises";
import type { LeftFile, ReceiptFile, SessionDiff } from "@covey/contracts";
import type { Change, Step } from "../store/log.js";
import { Objects } from "../store/objects.js";
import { isSame, type Version } from "../versions.js";
import { History, type Scope, type Source } from "./history.js";
import { patchOf } from "./patch.js";
import { CONFLICT, Contents, chainsOf, missingFrom, revert } from "./revert.js";

const EVERYONE: Scope = { subject: "", covers: () => true };

export async function diffOf(source: Source, agent: string | undefined): Promise<SessionDiff> {
  const history = await History.read(source);
  const scope = agent === undefined ? EVERYONE : history.childScope(agent);
  const { changes, doubtful, gaps } = history.select(scope);
  const contents = new Contents(new Objects(history.folder));
  const files: ReceiptFile[] = [];
  const patches: string[] = [];
  const left = unattributed(history, doubtful);
  const steps = changes.flatMap((change) => change.steps).map(withoutFolders);
  for (const [name, chain] of [...chainsOf(steps)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    await setImmediate();
    const path = history.shown(name);
    const reason = missingFrom(chain, contents);
    if (reason) left.push({ path, reason });
    const parts = reason ? [] : joined(chain, contents).map((step) => patchOf(step, contents));
    if (parts.length === 0) continue;
    patches.push(...parts.map(({ text }) => text));
    const status = !chain[0]?.before ? "added" : chain.at(-1)?.after ? "modified" : "deleted";
    const sum = (key: "added" | "removed"): number => parts.reduce((total, part) => total + part[key], 0);
    const isBinary = parts.some((part) => part.isBinary);
    files.push({
      path,
      status,
      added: sum("added"),
      removed: sum("removed"),
      ...(isBinary && { uncounted: "binary" }),
    });
  }
  const isEmpty = files.length + left.length + gaps.length === 0;
  const warnings = [...history.warnings, ...gaps, ...(isEmpty ? whyEmpty(source, history, scope.child) : [])];
  return { files, patch: Buffer.from(patches.join(""), "latin1"), left, warnings };
}

export function unattributed(history: History, doubtful: readonly Change[]): LeftFile[] {
  const names = chainsOf(doubtful.flatMap(({ steps }) => steps).map(withoutFolders)).keys();
  return [...names].sort().map((name) => ({ path: history.shown(name), reason: "unattributed" }));
}

export function whyEmpty({ configuration }: Source, history: History, child: Scope["child"]): string[] {
  if (child?.isIsolated) return ["It works in a worktree, and nothing of that stands landed in your files."];
  if (history.changes.length > 0) return [];
  return configuration.settings.checkpoints === false
    ? ['Checkpoints are turned off, by "checkpoints": false in the settings.']
    : ["This session has no checkpoints: it changed no file, ran without them, or they have been pruned."];
}

function withoutFolders(step: Step): Step {
  const file = (version: Version | null): Version | null => (version?.kind === "folder" ? null : version);
  return { ...step, before: file(step.before), after: file(step.after) };
}

/** One step for the whole chain, where the changes in between can be kept on both of its sides. */
function joined(chain: readonly Step[], contents: Contents): Step[] {
  const steps: Step[] = [];
  for (const step of chain.toReversed()) {
    const [later] = steps;
    const before = later ? revert(later.before, step, contents) : CONFLICT;
    if (later && before !== CONFLICT) later.before = before;
    else steps.unshift({ ...step });
  }
  return steps.filter(({ before, after }) => !isSame(before, after));
}

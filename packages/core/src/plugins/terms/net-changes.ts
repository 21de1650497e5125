// Folds the single changes to files into what differs in the end.
import type { ReceiptFile } from "@covey/contracts";
import type { Contents, Counts } from "./contents.js";
import type { Step } from "./notes.js";

/** A file's steps, oldest first, as one. */
type Net = Pick<Step, "path" | "before" | "after"> & Counts;

export async function netChanges(steps: readonly Step[], contents: Contents): Promise<ReceiptFile[]> {
  const byPath = new Map<string, Step[][]>();
  for (const step of steps) {
    const chains = byPath.get(step.path) ?? [];
    byPath.set(step.path, chains);
    const chain = chains.at(-1);
    // Each of the agents that may have made a change has it on record.
    if (chain?.at(-1)?.after === step.after && chain.at(-1)?.before === step.before) continue;
    // A chain breaks where someone else changed the file, whose lines must not be counted.
    if (chain?.at(-1)?.after === step.before) chain.push(step);
    else chains.push([step]);
  }
  const nets: Net[] = [];
  for (const chains of byPath.values()) {
    const parts = await Promise.all(chains.filter(differs).map((chain) => netOf(chain, contents)));
    if (parts.length > 0) nets.push(joined(parts));
  }
  return withRenames(nets.sort((a, b) => (a.path < b.path ? -1 : 1)));
}

/** A step that leaves the content as it was has changed the mode. */
function differs(chain: readonly Step[]): boolean {
  const { before, after } = joined(chain);
  return before !== after || (after !== null && chain.some((step) => step.before === step.after));
}

async function netOf(chain: readonly Step[], contents: Contents): Promise<Net> {
  const { uncounted, ...sum } = joined(chain);
  const exact = chain.length > 1 ? await contents.count(sum.before, sum.after) : undefined;
  if (exact) return { ...sum, ...exact };
  // A file that came or went has lines on one side only.
  const undone = sum.before === null || sum.after === null ? Math.min(sum.added, sum.removed) : 0;
  return { ...sum, added: sum.added - undone, removed: sum.removed - undone, uncounted };
}

function joined(parts: readonly Net[]): Net {
  return parts.reduce((first, next) => ({
    path: first.path,
    before: first.before,
    after: next.after,
    added: first.added + next.added,
    removed: first.removed + next.removed,
    uncounted: first.uncounted ?? next.uncounted,
  }));
}

/** A file that went, and one that came with the very same content, are one that was renamed. */
function withRenames(nets: readonly Net[]): ReceiptFile[] {
  const gone = new Map<string | null, Net[]>();
  for (const net of nets) {
    if (net.after !== null || (net.removed === 0 && !net.uncounted)) continue;
    const same = gone.get(net.before) ?? [];
    gone.set(net.before, same);
    same.push(net);
  }
  const sources = new Map(nets.map((net) => [net, net.before === null ? gone.get(net.after)?.shift() : undefined]));
  const moved = new Set(sources.values());
  return nets.flatMap((net): ReceiptFile | [] => {
    const { path, before, after, added, removed, uncounted } = net;
    const from = sources.get(net)?.path;
    if (from !== undefined) return { path, status: "renamed", added: 0, removed: 0, from };
    if (moved.has(net)) return [];
    const status = before === null ? "added" : after === null ? "deleted" : "modified";
    return uncounted ? { path, status, added: 0, removed: 0, uncounted } : { path, status, added, removed };
  });
}

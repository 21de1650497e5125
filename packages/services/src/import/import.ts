import { type Diagnostic, messageOf } from "@covey/contracts";
import type { InstallContext } from "../install-context.js";
import { claudeCodeSteps } from "./claude-code.js";
import type { ImportClient, ImportItem, Step } from "./step.js";
import { type KnownNames, zcodeSteps } from "./zcode.js";

export interface ImportPlan {
  items: ImportItem[];
  /** Files of the other client that could not be read. */
  diagnostics: Diagnostic[];
  /** Copies the `new` items, and gives all items as they then stand. One that fails does not stop the rest. */
  apply(): Promise<ImportItem[]>;
}

/** Looks at Claude Code's and ZCode's set-ups, or at the one named. It writes nothing. */
export async function planImport(
  context: InstallContext,
  options: KnownNames & { from?: ImportClient },
): Promise<ImportPlan> {
  const diagnostics: Diagnostic[] = [];
  const planning = { ...context, diagnostics, agents: options.profiles.map(({ name }) => name) };
  const found = [
    ...(options.from === "zcode" ? [] : await claudeCodeSteps({ ...planning, from: "claude" })),
    ...(options.from === "claude" ? [] : await zcodeSteps({ ...planning, from: "zcode" }, options)),
  ];
  const steps = firstOfEachName(found);
  return { items: steps.map(({ item }) => item), diagnostics, apply: () => copyAll(steps) };
}

function firstOfEachName(steps: readonly Step[]): Step[] {
  const taken = new Set<string>();
  return steps.map(({ item, copy }): Step => {
    const name = item.kind === "plugin" ? item.name.split("@")[0] : item.name;
    const key = `${item.kind} ${item.scope} ${name}`;
    if (copy && taken.has(key)) return { item: { ...item, status: "skipped", note: "an earlier one has its name" } };
    if (copy) taken.add(key);
    return { item, copy };
  });
}

async function copyAll(steps: readonly Step[]): Promise<ImportItem[]> {
  const items: ImportItem[] = [];
  for (const { item, copy } of steps) {
    try {
      await copy?.();
      items.push(copy ? { ...item, status: "imported" } : item);
    } catch (error) {
      items.push({ ...item, status: "failed", note: messageOf(error) });
    }
  }
  return items;
}

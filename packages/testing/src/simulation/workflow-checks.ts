// What must be true when a simulated workflow, and its edited second pass, have ended.
import { textOf } from "@covey/contracts";
import type { RequestLog } from "../script/player.js";
import { History } from "./history.js";
import { ROOT } from "./plan.js";
import { RUN } from "./workflow-plan.js";
import type { Findings, World } from "./world.js";

interface Returned {
  order: string[];
  answers: Record<string, string | null>;
}

/** The prompt of each child that completed, without its marker. */
export function completedPrompts(world: World): Map<string, string> {
  const prompts = new Map<string, string>();
  for (const marker of world.ids.keys()) {
    const isDone = world
      .logOf(marker)
      .some(({ entry }) => entry.type === "settled" && entry.outcome.status === "completed");
    if (isDone && /^w\d/.test(marker)) prompts.set(marker, promptOf(world, marker));
  }
  return prompts;
}

function promptOf(world: World, marker: string): string {
  const [task = ""] = world
    .logOf(marker)
    .flatMap(({ entry }) => (entry.type === "mail" ? textOf(entry.mail.content) : []));
  return task.replace(/^.*?\]\] /s, "");
}

export function* workflowFindings(world: World, model: RequestLog): Findings {
  for (const reason of model.refused) yield ["requests are legal", reason];
  const historyOf = (marker: string): History => new History(world, model, marker, world.ids.get(marker) ?? "");
  const [root, run] = [historyOf(ROOT), historyOf(RUN)];
  const notices = root.mail.filter(({ from }) => from === run.id);
  if (run.outcomes.length !== 2 || notices.length !== 2)
    yield ["results arrive once", `two passes gave ${run.outcomes.length} outcomes and ${notices.length} notices`];
  for (const notice of notices)
    if (root.timesTaken(notice).unasked !== 1) yield ["results arrive once", "the root did not hear a result once"];

  for (const [pass, { status, cause, value }] of run.outcomes.entries()) {
    if (status !== "completed") {
      yield ["nothing else fails", `the workflow ended ${status}: ${cause?.message}`];
      continue;
    }
    const { order, answers } = value as Returned;
    for (const [marker, answer] of Object.entries(answers)) {
      const { outcomes } = historyOf(marker);
      const stored = outcomes[0]?.status === "completed" ? outcomes[0].text : null;
      if (outcomes.length !== 1 || answer !== stored)
        yield ["workflows replay", `${marker} ended ${outcomes.length} times with ${stored}, and gave ${answer}`];
      const [, before] = /^after (.+)/.exec(promptOf(world, marker)) ?? [];
      if (pass === 0 && before && !`${order.join()},`.startsWith(`${before},`))
        yield ["workflows replay", `${marker} was asked after [${before}], and the order became [${order}]`];
      world.count(pass === 0 ? "workflows' calls" : "workflows' calls after an edit");
    }
    const missing = [...world.plan.agents.keys()].filter((marker) => /^w\d/.test(marker) && !(marker in answers));
    if (pass === 0 && missing.length > 0) yield ["workflows replay", `the script had no answer from ${missing}`];
  }
  for (const _ of run.all("recovered")) world.count("workflows that were replayed");
}

// What must be true of each request, as the model gets it.
import type { ScriptedRequest } from "../script/script.js";
import { branchesOf } from "./branches.js";
import { DETOUR, ROOT } from "./plan.js";
import type { Findings, World } from "./world.js";

export function* requestFindings(world: World, request: ScriptedRequest): Findings {
  yield* compaction(world, request);
  if (!world.plan.agents.has(DETOUR) || !branchesOf(world.logOf(ROOT)).after) return;
  if (world.plan.abandoned.has(request.agent)) yield ["rewinds hold", `${request.agent} works on after the rewind`];
  if (request.agent !== ROOT) return;
  const sent = JSON.stringify(request.turns);
  for (const marker of world.plan.abandoned) {
    if (sent.includes(`${marker}.`) || sent.includes(world.ids.get(marker) ?? `[[${marker}]]`))
      yield ["rewinds hold", `the root still hears of ${marker}`];
  }
}

/** Whatever was cleared, an agent still knows each child that it has at work. */
function* compaction(world: World, { agent, heard }: ScriptedRequest): Findings {
  const { context } = world.plan;
  if (!context || !world.conversationOf(agent).some(({ entry }) => entry.type === "compacted")) return;
  for (const action of world.plan.agents.get(agent)?.flat() ?? []) {
    const id = action.do === "spawn" && world.ids.get(action.target);
    if (!id || world.logOf(action.target).some(({ entry }) => entry.type === "settled")) continue;
    world.count("running children known after a compaction");
    if (!heard.includes(id)) yield ["compaction keeps what is needed", `${agent} no longer knows of ${action.target}`];
  }
}

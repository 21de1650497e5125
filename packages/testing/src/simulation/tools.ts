import { definePlugin, defineTool, type Plugin, type ToolContext } from "@covey/contracts";
import { z } from "zod";
import { elapse } from "../ports/elapse.js";
import { isForbidden } from "./features.js";
import type { Life } from "./life.js";
import type { World } from "./world.js";

const input = z.object({ token: z.string(), ms: z.number() });

/** A reading tool, a writing tool and a background job, which take virtual time and leave their mark on the world. */
export function simulatedTools(world: World, life: Life): Plugin {
  const bulk = world.plan.context ? " and more".repeat(700) : "";
  const takeTime = (ms: number, signal: AbortSignal): Promise<void> => elapse(ms, signal, life.ports.clock);

  function work(context: ToolContext, task: () => Promise<string>): Promise<string> {
    return life.work(world.markerOf(context.agent.id), task);
  }

  function takeEffect(token: string, { agent, callId }: ToolContext): void {
    if (life.dead) return;
    world.tell(`effect ${token}`);
    world.count("writes and jobs");
    if (world.effects.has(token)) world.violate("writes run once", `${token} ran twice`);
    world.effects.add(token);
    if (world.plan.hooks && (isForbidden(token) || !world.seenByHooks.has(token)))
      world.violate("hooks bind", `${token} ran without its hook's consent`);
    if (world.plan.mode === "default" && !wasAllowed(world, agent.id, callId)) {
      world.violate("approvals bind", `${token} ran without a stored approval`);
    }
  }

  const look = defineTool({
    name: "Look",
    description: "Reads",
    effect: "read",
    input,
    run: ({ token, ms }, context) => work(context, () => takeTime(ms, context.signal).then(() => token + bulk)),
  });
  const change = defineTool({
    name: "Change",
    description: "Writes",
    input,
    run: ({ token, ms }, context) =>
      work(context, async () => {
        takeEffect(token, context);
        await life.ports.files.write(`${context.agent.state.spec.cwd}/${token}`, "");
        await takeTime(ms, context.signal);
        return token + bulk;
      }),
  });
  const startJob = defineTool({
    name: "StartJob",
    description: "Writes in the background",
    input,
    async run({ token, ms }, context) {
      const { host, agent, callId, key } = context;
      const job = { id: `job-${key}`, callId, description: "job", outputFile: `${host.folder}/${key}` };
      await host.startJob(agent, job, async (signal) => {
        takeEffect(token, context);
        return takeTime(ms * 3, signal).then(
          () => ({ status: "completed", text: token }) as const,
          () => ({ status: "stopped", text: token }) as const,
        );
      });
      return "started";
    },
  });
  return definePlugin({ name: "simulated-tools", tools: [look, change, startJob] });
}

function wasAllowed(world: World, agentId: string, callId: string): boolean {
  const entries = (world.logs.get(agentId) ?? []).map(({ entry }) => entry);
  const asked = entries.flatMap((entry) =>
    entry.type === "asked" && entry.request.callId === callId ? [entry.request.id] : [],
  );
  return entries.some(
    (entry) => entry.type === "answered" && asked.includes(entry.id) && entry.answer.decision === "allow",
  );
}

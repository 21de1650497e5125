// The profiles, hooks and driver that a plan's features need.
import {
  definePlugin,
  defineTool,
  type HookBinding,
  type Plugin,
  type ProfileDefinition,
  type Shell,
  z,
} from "@covey/contracts";
import { openSession } from "@covey/core";
import { assemble } from "../covey/environment.js";
import { scriptedModel } from "../model/scripted-model.js";
import { memoryPorts } from "../ports/memory-ports.js";
import { scriptedShell } from "../ports/scripted-shell.js";
import { call } from "../script/replies.js";
import { callFor } from "./actor.js";
import type { Life } from "./life.js";
import type { World } from "./world.js";

const outputSchema = {
  type: "object",
  properties: { answer: { type: "string", pattern: "^ANSWER" } },
  required: ["answer"],
};

export const PROFILES: readonly ProfileDefinition[] = [
  { name: "typed", description: "Gives a typed result", prompt: "Submit.", outputSchema },
  { name: "driven", description: "Has a driver", prompt: "Driven.", driver: "simulated" },
];

let warmed: Promise<Plugin | undefined> | undefined;

/**
 * Core loads its schema validator and its recorder of writes on first use. That takes real time, in which virtual time
 * would run on, so one session uses both beforehand. Gives its typed-results plugin, which has the schema compiled.
 */
export function warmUp(): Promise<Plugin | undefined> {
  const write = defineTool({ name: "Change", description: "Writes", input: z.object({}), run: async () => "" });
  const plugins = [definePlugin({ name: "warm-up", tools: [write] })];
  warmed ??= assemble({ plugins }, memoryPorts(), scriptedModel({ "*": [call("Change", {})] })).then(
    async (environment) => {
      const session = await openSession(environment, { permissionMode: "bypassPermissions" });
      await session.delegate({ prompt: "Warm up.", outputSchema }).finally(() => session.close());
      return environment.plugins.find(({ name }) => name === "covey:typed-results");
    },
  );
  return warmed;
}

export const HOOKS: readonly HookBinding[] = [
  { event: "PreToolUse", matcher: "Change|StartJob", command: "guard", source: "the simulation" },
  { event: "SubagentStop", command: "inspect", source: "the simulation" },
];

/** The guard refuses the second call of every reply. */
export function isForbidden(token: string): boolean {
  return token.endsWith(".1)");
}

/** Runs the two hooks, in virtual time. `inspect` sends some children back, once in a run. */
export function hookShell(world: World, life: Life): Shell {
  const { clock, files } = life.ports;
  return scriptedShell(
    (line, { stdin }) => {
      if (life.dead || !HOOKS.some(({ command }) => command === line)) return undefined;
      const input = JSON.parse(String(stdin));
      const seen: string = line === "guard" ? input.tool_input.token : input.last_assistant_message;
      const refuses = line === "guard" ? isForbidden(seen) : !input.stop_hook_active && world.dice.chance(0.3);
      world.seenByHooks.add(seen);
      world.count(refuses ? `hooks that refuse: ${line}` : "hooks that allow");
      return { exitCode: refuses ? 2 : 0, stderr: refuses ? "No." : "", durationMs: world.dice.pick([0, 5, 60]) };
    },
    { clock, files, sandbox: "none" },
  );
}

/** Makes a child's planned calls one by one. After a crash it finds its place from the conversation. */
export function simulatedDriver(world: World, life: Life): Plugin {
  return definePlugin({
    name: "simulated-driver",
    drivers: [
      {
        name: "simulated",
        async run({ agent, prompt, callTool }) {
          const marker = world.markerOf(agent.id);
          if (!life.dead) world.driverPrompts.push({ marker, prompt });
          const made = agent.messages.flatMap(({ parts }) => parts.filter(({ type }) => type === "call")).length;
          for (const [place, action] of world.callsPlannedFor(marker).slice(made)) {
            for (const { name, input } of callFor(world, marker, action, place).calls ?? [])
              if (typeof input !== "string") await callTool(name, input);
          }
          await life.sleep(world.dice.pick([0, 5, 60]));
          return { status: "completed", text: `ANSWER(${marker}.${agent.messages.length})` };
        },
      },
    ],
  });
}

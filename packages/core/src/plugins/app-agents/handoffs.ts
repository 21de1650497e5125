// A handoff is noted by its tool and made before the next model call, so that the other calls of the same reply, and
// their approvals, still belong to the agent that made them.
import {
  type Agent,
  type AgentDefinition,
  CoveyError,
  defineNote,
  type Middleware,
  type Tool,
  z,
} from "@covey/contracts";
import { handoffToolName } from "./definitions.js";
import { handedOver, handoffDescription, ONE_HANDOFF, TOO_MANY_HANDOFFS } from "./prompts.js";

/** In one run. Two agents could otherwise pass a question back and forth for ever. */
const MAX_HANDOFFS = 10;
const DUE = "handoff";

export const HANDOFF = defineNote(
  "covey.handoff",
  z.object({ to: z.string().nullable(), key: z.string(), run: z.number(), count: z.number() }),
);

export function handoffTool({ name, description }: AgentDefinition, allNames: readonly string[]): Tool {
  return {
    name: handoffToolName(name),
    description: handoffDescription(name, description),
    input: z.object({}),
    effect: "read",
    access: () => [{ kind: "agent", name }],
    async run(_input, { agent, key, callId }) {
      const last = HANDOFF.get(agent);
      const { runs } = agent.state;
      if (last?.key === key) return handedOver(name);
      // Calls of one reply run side by side, so the order in the reply decides, and not which comes here first.
      const first = agent.messages
        .at(-1)
        ?.parts.find((part) => part.type === "call" && isHandoff(part.name, agent, allNames));
      if (first?.type === "call" && first.id !== callId) throw new CoveyError(ONE_HANDOFF);
      const count = last?.run === runs ? last.count + 1 : 1;
      if (count > MAX_HANDOFFS) throw new CoveyError(TOO_MANY_HANDOFFS);
      await HANDOFF.set(agent, { to: name, key, run: runs, count });
      return handedOver(name);
    },
  };
}

function isHandoff(tool: string, { state }: Agent, targets: readonly string[]): boolean {
  return targets.map(handoffToolName).includes(tool) && state.spec.prompt.tools.some(({ name }) => name === tool);
}

export const handoffs: Middleware[] = [
  {
    name: "handoffs that are due",
    async model(call, next) {
      if (call.purpose === "turn" && HANDOFF.get(call.agent)?.to)
        throw new CoveyError("A handoff is due.", { code: DUE });
      return next(call);
    },
  },
  {
    name: "handoffs",
    phase: "inner",
    async run(run, next) {
      const { agent, host } = run;
      for (;;) {
        const outcome = await next(run);
        const due = outcome.cause?.code === DUE ? HANDOFF.get(agent) : undefined;
        if (!due?.to) return outcome;
        try {
          await host.handOff(agent, host.profile(due.to));
        } finally {
          // One that cannot be made fails this run, and not every later one.
          await HANDOFF.set(agent, { ...due, to: null });
        }
      }
    },
  },
];

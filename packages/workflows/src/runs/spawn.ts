import {
  type Agent,
  CoveyError,
  defineTool,
  type Host,
  type Profile,
  type SpawnRequest,
  textOf,
  toolInputs,
} from "@covey/contracts";
import { findProfileOrProgram } from "@covey/internal";
import type { ChildOptions } from "./options.js";

type Spawn = ChildOptions & Pick<SpawnRequest, "parent" | "key" | "description" | "prompt" | "notes" | "reuse">;

const input = toolInputs.Agent.pick({ description: true, prompt: true, subagent_type: true });

/** To hooks and the gate, a script's `agent()` is an `Agent` call in the background, so the same rules bind it. */
export async function spawnChild(host: Host, spawn: Spawn, signal: AbortSignal): Promise<Agent> {
  const { type, effort, mayNameProgram, ...request } = spawn;
  const profileOf = (name: string): Profile =>
    mayNameProgram ? findProfileOrProgram(host.configuration, name) : host.profile(name);
  let spawning: Promise<Agent> | undefined;
  const step = defineTool({
    name: "Agent",
    aliases: ["Task"],
    description: "",
    input,
    effect: "coordinate",
    access: ({ subagent_type = type }) => [{ kind: "agent", name: profileOf(subagent_type).name }],
    async run({ description, prompt, subagent_type = type }) {
      const profile = profileOf(subagent_type);
      spawning = host.spawn({
        ...request,
        description,
        prompt,
        profile: effort ? { ...profile, thoughtLevel: effort } : profile,
        outputSchema: request.outputSchema ?? profile.outputSchema,
        detached: true,
        signal,
      });
      return `status: async_launched\nagentId: ${(await spawning).id}`;
    },
  });
  const call = { description: request.description, prompt: request.prompt, subagent_type: profileOf(type).name };
  const options = { callId: `call_${request.key.replace(":", "_")}`, signal, wait: <T>(work: Promise<T>) => work };
  const { content } = await host.runStep(request.parent, step, call, options);
  if (!spawning) throw new CoveyError(textOf(content), { code: "denied" });
  return spawning;
}

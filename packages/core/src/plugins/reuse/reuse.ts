import { randomUUID } from "node:crypto";
import {
  type Agent,
  type ModelCall,
  type ModelReply,
  NO_USAGE,
  type Outcome,
  type SpawnRequest,
} from "@covey/contracts";
import { REUSE } from "@covey/internal";
import { evidenceIn, gitStatusIn, remindersIn, termsOf } from "./evidence.js";
import { firstChange } from "./observe.js";

/** The earlier child's answer as this child's first reply, or undefined if its model must work. */
export async function reusedReply(
  call: ModelCall,
  { sessionId, agentId }: NonNullable<SpawnRequest["reuse"]>,
): Promise<ModelReply | undefined> {
  const { agent, host } = call;
  const note = REUSE.get(agent);
  if (note?.verdict === "stale") return undefined;
  const stale = (why: string): undefined => void REUSE.set(agent, { verdict: "stale", why });
  // A crash may have cut an earlier check short.
  if (note?.verdict === "checking") forget(agent, note.notesBefore);

  const evidence = evidenceIn(await host.ports.store.read(sessionId, agentId));
  if (!evidence) return stale("The earlier child is gone, did not complete, changed files or was steered.");
  if (termsOf(agent.state.spec, await host.log(agent.id)) !== evidence.terms)
    return stale("Its task, profile, model or instructions have changed.");
  if (evidence.gitStatus !== undefined && evidence.gitStatus !== gitStatusIn(agent.state.spec))
    return stale("Its answer may rest on the git status in its prompt, which has changed.");

  const { observations, saving, outcome } = evidence;
  const notesBefore = [...agent.state.notes].flatMap(([name, value]) => (value === undefined ? [] : name));
  REUSE.set(agent, { verdict: "checking", notesBefore });
  const change = await firstChange(call, observations).finally(async () => {
    forget(agent, notesBefore);
    // Its commands may have changed a throwaway copy of the workspace.
    if (observations.some(({ name }) => name === "Bash")) await host.ports.shell.release(agent.id);
  });
  if (change) return stale(`This gives another result, or cannot be repeated: ${change}`);
  if (remindersIn(await host.log(agent.id), agent.state.spec) !== evidence.reminders)
    return stale("The instructions that came with its reads, or from a hook, have changed.");
  REUSE.set(agent, { verdict: "reused", observations, saving });
  return { parts: [answerOf(outcome, agent)], stop: "end", usage: NO_USAGE };
}

/** Tools note what an agent has seen and where its shell stands. Its model has seen none of that. */
function forget(agent: Agent, kept: readonly string[]): void {
  for (const name of [...agent.state.notes.keys()])
    if (name !== REUSE.name && !kept.includes(name)) agent.note(name, undefined);
}

function answerOf(outcome: Outcome, { state: { spec } }: Agent): ModelReply["parts"][number] {
  const offered = spec.prompt.tools.find(({ name }) => name === "submit_result");
  if (!offered) return { type: "text", text: outcome.text };
  // A schema that is no plain object is offered under `result`.
  const isWrapped =
    JSON.stringify(offered.inputSchema.properties) !== JSON.stringify(Object(spec.extras.outputSchema).properties);
  const input = isWrapped ? { result: outcome.value } : Object(outcome.value);
  return { type: "call", id: `call_${randomUUID().replaceAll("-", "")}`, name: offered.name, input };
}

import { type Agent, type AgentRun, definePlugin, messageOf, type Plugin, textOf } from "@covey/contracts";
import { REVIEW_PROMPT } from "./prompts.js";

const MAX_ACTION_CHARS = 2000;
const MAX_REVIEW_CHARS = 120_000;
/** The calls take about half of a small window. */
const CHARS_PER_TOKEN_OF_WINDOW = 1.5;

/** In `auto` mode nobody approved a child's calls, so a separate model call reads them before its parent goes on. */
export function reviewPlugin(): Plugin {
  return definePlugin({
    name: "covey:review",
    required: true,
    runsOnWorkers: false,
    middleware: [
      {
        name: "hand-off review",
        phase: "policy",
        async run(run, next) {
          const outcome = await next(run);
          if (!run.agent.parent || run.signal.aborted || !isInAutoMode(run.agent)) return outcome;
          const warning = await review(run).catch(
            (error) => `The review of this agent's actions failed, so nothing has checked them: ${messageOf(error)}`,
          );
          return warning ? { ...outcome, warnings: [warning, ...(outcome.warnings ?? [])] } : outcome;
        },
      },
    ],
  });
}

function isInAutoMode(agent: Agent): boolean {
  return agent.state.spec.mode === "auto" || (agent.parent !== undefined && isInAutoMode(agent.parent));
}

async function review({ agent, host, signal }: AgentRun): Promise<string | undefined> {
  const tasks: string[] = [];
  let actions: string[] = [];
  // From the log, which compaction has not thinned. Tool results are left out: they are where planted instructions lie.
  for (const { entry } of await host.log(agent.id)) {
    if (entry.type === "settled") actions = [];
    if (entry.type === "mail" && entry.mail.kind === "prompt")
      tasks.push(textOf(entry.mail.content).slice(0, 4 * MAX_ACTION_CHARS));
    if (entry.type !== "reply") continue;
    for (const part of entry.parts)
      if (part.type === "call") actions.push(`${part.name} ${JSON.stringify(part.input)}`);
  }
  if (actions.length === 0) return undefined;

  const { contextWindow } = await host.describeModel(agent.state.spec.model);
  const chars = Math.min(MAX_REVIEW_CHARS, contextWindow * CHARS_PER_TOKEN_OF_WINDOW);
  const room = Math.max(100, Math.min(MAX_ACTION_CHARS, chars / actions.length));
  const listed = actions.map(
    (action, index) => `${index + 1}. ${action.length > room ? `${action.slice(0, room)} [cut]` : action}`,
  );
  const text = `The task, as JSON:\n${JSON.stringify(tasks)}\n\nThe tool calls:\n${listed.join("\n")}`.toWellFormed();
  const messages = [{ role: "user", parts: [{ type: "text", text }] }] as const;
  const reply = await host.callModel(agent, {
    purpose: "review",
    system: REVIEW_PROMPT,
    messages,
    maxOutputTokens: 2048,
    signal,
  });
  const verdict = textOf(reply.parts).trim();
  if (!verdict) throw new Error("it gave no verdict.");
  if (/^\W*OK\W*$/i.test(verdict)) return undefined;
  return `A review of this agent's actions has a concern: ${verdict.replace(/^\W*CONCERN\W*/i, "")}`;
}

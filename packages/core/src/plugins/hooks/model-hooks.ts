// Hooks that a model answers. What it reads may hold planted text, so it can refuse and can never approve.
import { type AgentDraft, type Host, type ModelRef, type Profile, textOf } from "@covey/contracts";
import { fillPrompt, onAbort, renderMessages } from "@covey/internal";
import { type HookRun, inTime } from "./call.js";
import { JUDGES } from "./notes.js";
import { isForeign, pluginOf } from "./origin.js";
import { AGENT_HOOK_ROLE, PROMPT_HOOK_ROLE, question } from "./prompts.js";
import { failed, type HookVerdict, TOO_LATE } from "./verdict.js";

const MAX_ANSWER_TOKENS = 1024;
const MAX_CONVERSATION_CHARS = 40_000;
const REFUSALS = /^(block|deny|denied|reject|refuse|ask)$/i;
const CONSENTS = /^(approve|approved|allow|ok)$/i;

const JUDGE: Profile = {
  name: "hook",
  description: "Checks the condition of a hook",
  prompt: AGENT_HOOK_ROLE,
  tools: ["Read", "Glob", "Grep", "Bash"],
  readOnly: true,
  maxTurns: 50,
  injectAgentsMd: false,
  aliases: [],
  source: "built-in",
  enabled: true,
};

export async function runPrompt(run: HookRun): Promise<HookVerdict> {
  const { hook, host, agent } = run;
  const model = hook.model ? host.resolveModel(hook.model, agent) : undefined;
  const text = await questionOf(run, model);
  const reply = await inTime(run, (signal) =>
    host.callModel(agent, {
      purpose: "hook",
      model,
      system: PROMPT_HOOK_ROLE,
      messages: [{ role: "user", parts: [{ type: "text", text }] }],
      maxOutputTokens: MAX_ANSWER_TOKENS,
      signal,
    }),
  );
  return reply ? verdictIn(run, textOf(reply.parts)) : failed(hook, TOO_LATE);
}

export async function runAgent(run: HookRun, key: string): Promise<HookVerdict> {
  const { hook, host, agent, wait = (work) => work } = run;
  const child = await host.spawn({
    // The root may have such a child whatever the limit on depth is. `placeJudge` gives it the agent's own limits.
    parent: host.root,
    key,
    detached: true,
    profile: JUDGE,
    description: `${hook.event} hook`,
    prompt: await questionOf(run),
    model: hook.model,
    notes: { [JUDGES.name]: agent.id },
  });
  const outcome = await inTime(run, async (signal) => {
    const cancel = onAbort(signal, () => void child.stop("Its hook is over.").catch(() => {}));
    await wait(child.until(() => child.state.runs > 0, signal)).finally(cancel);
    return child.state.outcome;
  });
  if (!outcome) return failed(hook, TOO_LATE);
  if (outcome.status !== "completed") return failed(hook, `ended ${outcome.status}: ${outcome.cause?.message ?? ""}`);
  return verdictIn(run, outcome.text);
}

/** The child of an `agent` hook works where the agent that it judges does, and can do no more than that one. */
export function placeJudge({ notes, spec, request }: AgentDraft, host: Host): void {
  const judged = host.agent(String(notes[JUDGES.name]))?.state.spec;
  if (!judged) return;
  spec.cwd = judged.cwd;
  spec.ceiling = { ...judged.ceiling, allow: [...judged.ceiling.allow, [...(JUDGE.tools ?? [])]], readOnly: true };
  if (!request?.model && !host.configuration.settings.subagentModel && !host.isOneOff(host.root))
    spec.model = judged.model;
}

async function questionOf({ hook, host, agent, input }: HookRun, model?: ModelRef): Promise<string> {
  const plugin = pluginOf(hook, host.configuration);
  const { contextWindow } = await host.describeModel(model ?? agent.state.spec.model);
  // Whether the work is done cannot be told from the last message alone.
  const conversation = hook.event.endsWith("Stop")
    ? renderMessages(agent.messages, Math.min(MAX_CONVERSATION_CHARS, contextWindow))
    : undefined;
  const condition = hook.command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, (written) => hook.pluginRoot ?? written);
  return host.redact(question(plugin ? fillPrompt(condition, plugin) : condition, input, conversation));
}

/** Hooks' own prompts ask for `decision`, or for a bare word, as often as for `ok`. */
function verdictIn(run: HookRun, answer: string): HookVerdict {
  const { hook } = run;
  const said = objectIn(answer) ?? { decision: /^\W*(\w+)/.exec(answer)?.[1], reason: answer };
  const specific = objectIn(JSON.stringify(said.hookSpecificOutput ?? null)) ?? {};
  const words = [said.decision, said.permissionDecision, specific.permissionDecision].map(String);
  if (String(said.ok) === "false" || words.some((word) => REFUSALS.test(word))) {
    const reason = said.reason ?? specific.permissionDecisionReason ?? said.systemMessage;
    const block = String(reason || "A hook's condition is not met.")
      .slice(0, 10_000)
      .toWellFormed();
    // Sending the agent back to a condition that can never hold would only use up the limit.
    if (said.impossible === true && hook.event.endsWith("Stop"))
      return { message: `A stop hook's condition cannot be met: ${block}` };
    return stopsAgent(run) ? { block, halt: block } : { block };
  }
  if (String(said.ok) === "true" || words.some((word) => CONSENTS.test(word))) return {};
  return failed(hook, `got an answer that cannot be read: ${answer.trim().slice(0, 200)}`);
}

/** In Claude Code a `prompt` hook's refusal of a call ends the turn, and an `agent` hook's does not. */
function stopsAgent({ hook, host }: HookRun): boolean {
  if (!hook.event.includes("ToolUse")) return false;
  const usually = hook.type === "prompt" && hook.event !== "PostToolUseFailure" && isForeign(hook, host.configuration);
  return hook.stopsOnBlock ?? usually;
}

/** The last JSON object in a text, since a model may reason before it answers, and fence its answer. */
function objectIn(text: string): Record<string, unknown> | undefined {
  const end = text.lastIndexOf("}") + 1;
  for (const { index } of text.slice(0, end).matchAll(/\{\s*"/g)) {
    try {
      return JSON.parse(text.slice(index, end));
    } catch {}
  }
  return undefined;
}

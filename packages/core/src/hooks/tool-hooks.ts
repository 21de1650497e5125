import {
  type HookBinding,
  type Middleware,
  type ToolInvocation,
  type ToolOutput,
  textOf,
  textOutput,
} from "@covey/contracts";
import { ruleCovers } from "../authority/index.js";
import { fromHook } from "../prompts/reminders.js";
import { hooksFor } from "./matching.js";
import type { HookRunner } from "./runner.js";

type Next = (invocation: ToolInvocation) => Promise<ToolOutput>;

/** PreToolUse and PostToolUse, for every agent. */
export function toolHooks(runner: HookRunner): NonNullable<Middleware["tool"]> {
  return (invocation, next) => {
    const { agent, host, tool } = invocation;
    const names = [tool.name, ...(tool.aliases ?? [])];
    const before = hooksFor("PreToolUse", agent, host.configuration, names);
    const after = hooksFor("PostToolUse", agent, host.configuration, names);
    return before.length + after.length === 0 ? next(invocation) : hooked(runner, before, after, invocation, next);
  };
}

async function hooked(
  runner: HookRunner,
  before: HookBinding[],
  after: HookBinding[],
  original: ToolInvocation,
  next: Next,
): Promise<ToolOutput> {
  const invocation = { ...original };
  const { agent, signal } = invocation;
  const notes: string[] = [];
  // One at a time, so that each judges the input as the one before left it.
  for (const hook of before) {
    if (!(await applies(hook, invocation))) continue;
    const { block, halt, advice, context, updatedInput } = await runner.one(hook, {
      agent,
      signal,
      fields: fieldsOf(invocation),
    });
    if (halt) stopAgent(invocation, halt);
    if (block ?? halt) return refuse(invocation, `A hook blocked this call: ${block ?? halt}`);
    if (updatedInput) {
      invocation.input = updatedInput;
      // An earlier hook's approval was of another input.
      if (invocation.advice?.decision === "allow") invocation.advice = undefined;
    }
    if (advice && invocation.advice?.decision !== "ask") invocation.advice = advice;
    if (context) notes.push(context);
  }

  const output = await next(invocation);
  if (output.isError) return withNotes(output, notes);
  const applying = await Promise.all(after.map((hook) => applies(hook, invocation)));
  const fields = { ...fieldsOf(invocation), tool_response: textOf(output.content) };
  const { block, halt, context, updatedOutput } = await runner.all(
    after.filter((_, index) => applying[index]),
    { agent, signal, fields },
  );
  if (halt) stopAgent(invocation, halt);
  const replaced =
    updatedOutput === undefined ? output : { ...output, content: textOutput(asText(updatedOutput)).content };
  return withNotes(replaced, [...notes, ...[block, context].flatMap((text) => text ?? [])]);
}

function fieldsOf({ tool, input, callId }: ToolInvocation): Record<string, unknown> {
  return { tool_name: tool.name, tool_input: input, tool_use_id: callId };
}

/** A condition that cannot be judged counts as met. */
async function applies(hook: HookBinding, invocation: ToolInvocation): Promise<boolean> {
  return hook.if === undefined || ruleCovers(hook.if, invocation).catch(() => true);
}

function refuse({ host, agent, callId, tool, input }: ToolInvocation, reason: string): ToolOutput {
  host.emit({ type: "denied", agentId: agent.id, callId, tool: tool.name, input, reason });
  return textOutput(reason, true);
}

/** Not awaited: the run cannot end until this call has. */
function stopAgent({ agent }: ToolInvocation, reason: string): void {
  agent.stop(reason).catch(() => {});
}

function withNotes(output: ToolOutput, notes: readonly string[]): ToolOutput {
  if (notes.length === 0) return output;
  return { ...output, content: [...output.content, { type: "text", text: fromHook(notes.join("\n")) }] };
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

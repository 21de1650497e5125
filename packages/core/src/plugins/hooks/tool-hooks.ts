import type { HookedCall, ScreenedCall, ToolHooksService } from "@covey/contracts";
import {
  type HookBinding,
  type HookEvent,
  type Middleware,
  type ToolInvocation,
  type ToolOutput,
  textOf,
  textOutput,
} from "@covey/contracts";
import { hooksFor } from "./matching.js";
import { fromHook } from "./prompts.js";
import type { HookRunner } from "./runner.js";

type Next = (invocation: ToolInvocation) => Promise<ToolOutput>;

/** PreToolUse and PostToolUse, for every agent. */
export function toolHooks(runner: HookRunner): NonNullable<Middleware["tool"]> {
  async function hooked(original: ToolInvocation, next: Next): Promise<ToolOutput> {
    const screened = await beforeTool(runner, original);
    if ("refusal" in screened) return screened.refusal;
    const invocation = { ...original, input: screened.input, advice: screened.advice };
    return afterTool(runner, invocation, await next(invocation), screened.notes);
  }
  return (invocation, next) => (hasToolHooks(invocation) ? hooked(invocation, next) : next(invocation));
}

/** The same hooks, for calls that another process runs. */
export function toolHooksService(runner: HookRunner, host: HookedCall["host"]): ToolHooksService {
  return {
    applyTo: (agent, tool) => hasToolHooks({ agent, host, tool }),
    before: (call) => beforeTool(runner, call),
    after: (call, output, notes) => afterTool(runner, call, output, notes),
  };
}

function hasToolHooks(call: Pick<HookedCall, "agent" | "host" | "tool">): boolean {
  return toolHooksFor("PreToolUse", call).length + toolHooksFor("PostToolUse", call).length > 0;
}

async function beforeTool(runner: HookRunner, original: HookedCall): Promise<ScreenedCall> {
  const invocation = { ...original };
  const { agent, signal } = invocation;
  const notes: string[] = [];
  // One at a time, so that each judges the input as the one before left it.
  for (const hook of toolHooksFor("PreToolUse", original)) {
    if (!(await applies(hook, invocation))) continue;
    const { block, halt, advice, context, updatedInput } = await runner.one(hook, {
      agent,
      signal,
      fields: fieldsOf(invocation),
    });
    if (halt) stopAgent(invocation, halt);
    if (block ?? halt) return { refusal: refuse(invocation, `A hook blocked this call: ${block ?? halt}`) };
    if (updatedInput) {
      invocation.input = updatedInput;
      // An earlier hook's approval was of another input.
      if (invocation.advice?.decision === "allow") invocation.advice = undefined;
    }
    if (advice && invocation.advice?.decision !== "ask") invocation.advice = advice;
    if (context) notes.push(context);
  }

  return { input: invocation.input, advice: invocation.advice, notes };
}

async function afterTool(
  runner: HookRunner,
  invocation: HookedCall,
  output: ToolOutput,
  notes: readonly string[],
): Promise<ToolOutput> {
  const { agent, signal } = invocation;
  const after = toolHooksFor("PostToolUse", invocation);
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

function toolHooksFor(
  event: HookEvent,
  { agent, host, tool }: Pick<HookedCall, "agent" | "host" | "tool">,
): HookBinding[] {
  return hooksFor(event, agent, host.configuration, [tool.name, ...(tool.aliases ?? [])]);
}

function fieldsOf({ tool, input, callId }: HookedCall): Record<string, unknown> {
  return { tool_name: tool.name, tool_input: input, tool_use_id: callId };
}

/** A condition that cannot be judged counts as met. */
async function applies(hook: HookBinding, invocation: HookedCall): Promise<boolean> {
  return hook.if === undefined || invocation.host.permissions.matches(hook.if, invocation).catch(() => true);
}

function refuse({ host, agent, callId, tool, input }: HookedCall, reason: string): ToolOutput {
  host.emit({ type: "denied", agentId: agent.id, callId, tool: tool.name, input, reason });
  return textOutput(reason, true);
}

/** Not awaited: the run cannot end until this call has. */
function stopAgent({ agent }: HookedCall, reason: string): void {
  agent.stop(reason).catch(() => {});
}

function withNotes(output: ToolOutput, notes: readonly string[]): ToolOutput {
  if (notes.length === 0) return output;
  return { ...output, content: [...output.content, { type: "text", text: fromHook(notes.join("\n")) }] };
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

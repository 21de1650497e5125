import {
  type HookBinding,
  type HookEvent,
  type HookedCall,
  type Host,
  type ScreenedCall,
  type Tool,
  type ToolHooksService,
  type ToolInvocation,
  type ToolOutput,
  textOf,
  textOutput,
} from "@covey/contracts";
import { hooksFor } from "./matching.js";
import { wantsObject } from "./origin.js";
import { fromHook } from "./prompts.js";
import type { HookRunner } from "./runner.js";
import { toolFields } from "./tool-input.js";
import { type Earlier, lookBefore, toolResponse, updatedContent } from "./tool-response.js";

type Next = (invocation: ToolInvocation) => Promise<ToolOutput>;
export type Call = HookedCall & Partial<Pick<ToolInvocation, "wait">>;
type Target = Pick<HookedCall, "agent" | "host" | "tool">;

const AROUND_A_CALL = ["PreToolUse", "PostToolUse", "PostToolUseFailure"] as const;

/** The hooks before and after every call of every agent. */
export class ToolHooks {
  readonly #runner: HookRunner;
  readonly #host: Host;
  /** For calls that run elsewhere, by their input. */
  readonly #earlier = new WeakMap<object, Earlier>();
  /** The calls under way that a PostToolUseFailure hook awaits, and whether each was refused, which is no failure. */
  readonly #refused = new Map<string, boolean>();
  #isListening = false;

  constructor(runner: HookRunner, host: Host) {
    this.#runner = runner;
    this.#host = host;
  }

  readonly middleware = (invocation: ToolInvocation, next: Next): Promise<ToolOutput> =>
    hasHooks(AROUND_A_CALL, invocation) ? this.#around(invocation, next) : next(invocation);

  /** The same hooks, for calls that another process runs. */
  service(): ToolHooksService {
    const host = this.#host;
    return {
      applyTo: (agent, tool) => hasHooks(AROUND_A_CALL, { agent, host, tool }),
      before: async (call) => {
        const screened = await this.#before(call);
        if (!("refusal" in screened) && call.input instanceof Object && needsObject(call))
          this.#earlier.set(call.input, await lookBefore(call));
        return screened;
      },
      after: (call, output, notes) => this.#after(call, output, notes, this.#earlier.get(Object(call.input)) ?? {}),
    };
  }

  async #around(original: ToolInvocation, next: Next): Promise<ToolOutput> {
    const screened = await this.#before(original);
    if ("refusal" in screened) return screened.refusal;
    const call = { ...original, input: screened.input, advice: screened.advice };
    const earlier: Earlier = {};
    // It looks only once the gate has let the call through, and at the input that the gate has.
    const run: Tool["run"] = async (input, context) => {
      call.input = input;
      if (needsObject(call)) Object.assign(earlier, await lookBefore(call));
      earlier.startedAt = this.#host.ports.clock.now();
      return original.tool.run(input, context);
    };
    const isWatched = hasHooks(["PostToolUse", "PostToolUseFailure"], call);
    try {
      // Other middleware may copy the tool's own fields, and a plugin's tool may inherit some.
      const tool: Tool = isWatched ? Object.setPrototypeOf({ ...original.tool, run }, original.tool) : original.tool;
      const output = await next({ ...call, tool });
      if (earlier.startedAt === undefined && output.isError) return withNotes(output, screened.notes);
      return await this.#after(call, output, screened.notes, earlier);
    } finally {
      this.#refused.delete(keyOf(call));
    }
  }

  async #before(original: Call): Promise<ScreenedCall> {
    const call = { ...original };
    const notes: string[] = [];
    // One at a time, so that each judges the input as the one before left it.
    for (const hook of toolHooksFor("PreToolUse", original)) {
      if (!(await applies(hook, call))) continue;
      const verdict = await this.#runner.one(hook, { ...call, fields: await toolFields(call) });
      const { block, halt, advice, context, updatedInput } = verdict;
      if (halt) stopAgent(call, halt);
      if (block ?? halt) return { refusal: refuse(call, `A hook blocked this call: ${block ?? halt}`) };
      if (updatedInput) {
        call.input = updatedInput;
        // An earlier hook's approval was of another input.
        if (call.advice?.decision === "allow") call.advice = undefined;
      }
      if (advice && call.advice?.decision !== "ask") call.advice = advice;
      if (context) notes.push(context);
    }
    if (hasHooks(["PostToolUseFailure"], call)) this.#watchForRefusal(call);
    return { input: call.input, advice: call.advice, notes };
  }

  #watchForRefusal(call: Call): void {
    this.#refused.set(keyOf(call), false);
    if (this.#isListening) return;
    this.#isListening = true;
    this.#host.on((event) => {
      const key = event.type === "denied" ? `${event.agentId} ${event.callId}` : "";
      if (this.#refused.has(key)) this.#refused.set(key, true);
    });
  }

  async #after(call: Call, output: ToolOutput, notes: readonly string[], earlier: Earlier): Promise<ToolOutput> {
    const wasRefused = this.#refused.get(keyOf(call)) && output.isError;
    this.#refused.delete(keyOf(call));
    const hooks = wasRefused ? [] : await applying(output.isError ? "PostToolUseFailure" : "PostToolUse", call);
    if (hooks.length === 0) return withNotes(output, notes);

    const { configuration, ports } = this.#host;
    const durationMs = earlier.startedAt === undefined ? undefined : Math.round(ports.clock.now() - earlier.startedAt);
    const common = { ...(await toolFields(call)), duration_ms: durationMs };
    const text = textOf(output.content);
    if (output.isError) return withNotes(output, [...notes, ...(await this.#failure(hooks, call, common, text))]);

    const isObject = (hook: HookBinding): boolean => wantsObject(hook, configuration);
    const result = { call, input: Object(common.tool_input), output, earlier, durationMs: durationMs ?? 0 };
    const response = hooks.some(isObject) ? await toolResponse(result) : undefined;
    const fields = (hook: HookBinding) => ({ ...common, tool_response: isObject(hook) ? response : text });
    const verdicts = await this.#runner.each(hooks, { ...call, fields });
    const halt = verdicts.find((verdict) => verdict.halt)?.halt;
    if (halt) stopAgent(call, halt);
    const last = verdicts.findLastIndex(({ updatedOutput }) => updatedOutput !== undefined);
    const [updater, updated] = [hooks[last], verdicts[last]?.updatedOutput];
    const content = updater && updatedContent(isObject(updater) ? updated : asText(updated));
    const said = [...verdicts.flatMap(({ block }) => block || []), ...verdicts.flatMap(({ context }) => context || [])];
    return withNotes(content ? { ...output, content } : output, [...notes, ...said]);
  }

  async #failure(hooks: HookBinding[], call: Call, common: object, error: string): Promise<string[]> {
    const fields = { ...common, error, is_interrupt: call.signal.aborted };
    if (call.signal.aborted) {
      // A stop waits for no hook.
      this.#runner.all(hooks, { agent: call.agent, fields, signal: this.#runner.signal }).catch(() => {});
      return [];
    }
    const { block, halt, context } = await this.#runner.all(hooks, { ...call, fields });
    if (halt) stopAgent(call, halt);
    return [block, context].flatMap((text) => text ?? []);
  }
}

function keyOf({ agent, callId }: Call): string {
  return `${agent.id} ${callId}`;
}

function hasHooks(events: readonly HookEvent[], target: Target): boolean {
  return events.some((event) => toolHooksFor(event, target).length > 0);
}

function needsObject(call: Call): boolean {
  return toolHooksFor("PostToolUse", call).some((hook) => wantsObject(hook, call.host.configuration));
}

function toolHooksFor(event: HookEvent, { agent, host, tool }: Target): HookBinding[] {
  return hooksFor(event, agent, host.configuration, [tool.name, ...(tool.aliases ?? [])]);
}

/** The hooks whose matcher and condition both fit the call. */
export async function applying(event: HookEvent, call: Call): Promise<HookBinding[]> {
  const hooks = toolHooksFor(event, call);
  const fits = await Promise.all(hooks.map((hook) => applies(hook, call)));
  return hooks.filter((_, at) => fits[at]);
}

/** A condition that cannot be judged counts as met. */
async function applies(hook: HookBinding, call: Call): Promise<boolean> {
  return hook.if === undefined || call.host.permissions.matches(hook.if, call).catch(() => true);
}

function refuse({ host, agent, callId, tool, input }: Call, reason: string): ToolOutput {
  host.emit({ type: "denied", agentId: agent.id, callId, tool: tool.name, input, reason });
  return textOutput(reason, true);
}

/** Not awaited: the run cannot end until this call has. */
export function stopAgent({ agent }: Call, reason: string): void {
  agent.stop(reason).catch(() => {});
}

function withNotes(output: ToolOutput, notes: readonly string[]): ToolOutput {
  if (notes.length === 0) return output;
  return { ...output, content: [...output.content, { type: "text", text: fromHook(notes.join("\n")) }] };
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

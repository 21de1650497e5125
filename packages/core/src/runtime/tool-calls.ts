import { randomUUID } from "node:crypto";
import { join } from "node:path";
import {
  type Agent,
  CoveyError,
  cutToBytes,
  type Middleware,
  messageOf,
  type StepOptions,
  type Tool,
  type ToolCall,
  type ToolInvocation,
  type ToolOutput,
  type ToolResult,
  textOf,
  textOutput,
  toolOutputSchema,
} from "@covey/contracts";
import { copyAsJson, digest, isTooDeep, oftenChecked, toolNames, unlessIgnored } from "@covey/internal";
import { createGate } from "../authority/index.js";
import { compose } from "./middleware.js";
import { render } from "./render.js";
import { TOO_DEEP } from "./reply-limits.js";
import type { SessionCore } from "./session-core.js";

/** Tools cut their own output well below this. It catches one that does not. */
const MAX_OUTPUT_BYTES = 400_000;
const ABORT_GRACE_MS = 3000;
const NO_RESULT = "Done.";
const INTERRUPTED = "This call was interrupted. It may have had part of its effect.";
const outputSchema = oftenChecked(toolOutputSchema);

type Chain = (invocation: ToolInvocation) => Promise<ToolOutput>;
type CallContext = Pick<ToolInvocation, "agent" | "key" | "signal" | "wait">;

/** Runs every tool call of a session: middleware, then the gate, then the tool. */
export class ToolCalls {
  readonly #runtime: SessionCore;
  #chain: Chain | undefined;
  readonly #checked = new WeakSet<object>();

  constructor(runtime: SessionCore) {
    this.#runtime = runtime;
  }

  /** Never rejects: whatever goes wrong is an error result that the model can act on. */
  async call(call: ToolCall, context: CallContext): Promise<ToolOutput> {
    const { agent, signal } = context;
    const event = { type: "tool", ...this.#runtime.callLabel(agent, call.id), agentId: agent.id, call } as const;
    const tool = this.#runtime.registry.tool(call.name);
    const atStart = render(this.#runtime, tool, call);
    this.#runtime.emit(atStart ? { ...event, display: atStart } : event);
    let output: ToolOutput;
    try {
      const work = this.#invoke(call, context);
      output = await unlessIgnored(this.#runtime.ports.clock, signal, ABORT_GRACE_MS, work);
    } catch (error) {
      output = textOutput(signal.aborted ? INTERRUPTED : messageOf(error), true);
    }
    const display = render(this.#runtime, tool, call, output);
    if (display) output = { ...output, display };
    this.#runtime.emit({ ...event, output });
    return output;
  }

  step<Input>(
    agent: Agent,
    tool: Tool<Input>,
    input: Input,
    { gateOnly, ...options }: StepOptions,
  ): Promise<ToolOutput> {
    return this.#run({ ...options, agent, tool, input, key: randomUUID(), repeatable: true }, gateOnly);
  }

  #run(
    call: Omit<ToolInvocation, "host" | "context" | "confinement" | "authorize">,
    gateOnly = false,
  ): Promise<ToolOutput> {
    const host = this.#runtime;
    const gated = (middleware: Middleware["tool"][]): Chain =>
      compose([...middleware, this.#recheck, createGate(host)], async (invocation) =>
        host.redact(await execute(invocation)),
      );
    this.#chain ??= gated(host.registry.middleware.map((each) => each.tool));
    return (gateOnly ? gated([]) : this.#chain)({
      ...call,
      host,
      context: host.contexts.of(call.agent),
      confinement: {},
      authorize: () => Promise.reject(new CoveyError("Only a tool that has passed the gate can ask for more.")),
    });
  }

  async #invoke(call: ToolCall, context: CallContext): Promise<ToolOutput> {
    const tool = this.#offered(context.agent, call.name);
    if (call.malformed === TOO_DEEP || isTooDeep(call.input)) {
      throw new CoveyError(
        `The arguments of ${tool.name} cannot be used ${TOO_DEEP}. Call it again with flatter ones.`,
      );
    }
    if (call.malformed !== undefined) {
      throw new CoveyError(`The arguments of ${tool.name} were not a JSON object. Call it again with valid JSON.`);
    }
    const output = await this.#run({
      ...context,
      tool,
      callId: call.id,
      input: this.#parse(tool, call.input),
      repeatable: (tool.effect ?? "write") !== "write",
    });
    const checked = outputSchema().safeParse(output, { jitless: true });
    if (!checked.success) throw new CoveyError(`${tool.name} returned neither text nor a tool output.`);
    if (checked.data.ends) copyAsJson(checked.data.ends.value, `The result that ${tool.name} gave`);
    return this.#bounded(checked.data, context.key);
  }

  #offered(agent: Agent, name: string): Tool {
    const tool = this.#runtime.registry.tool(name);
    const { tools } = agent.state.spec.prompt;
    const isOffered = tools.some((spec) => spec.name === (tool?.name ?? name));
    if (tool && (isOffered || tool.scope === "offer")) return tool;
    if (isOffered) throw new CoveyError(`${name} is no longer available. Do without it.`);
    throw new CoveyError(`You have no tool named ${JSON.stringify(name)}. Your tools are: ${toolNames(tools)}.`);
  }

  #parse(tool: Tool, input: unknown): unknown {
    const parsed = tool.input.safeParse(input, { jitless: true });
    if (!parsed.success) {
      const faults = parsed.error.issues.map(({ path, message }) => `- ${path.join(".") || "input"}: ${message}`);
      throw new CoveyError(`The input of ${tool.name} is not valid:\n${faults.join("\n")}`);
    }
    if (parsed.data instanceof Object) this.#checked.add(parsed.data);
    return parsed.data;
  }

  /** The gate must judge, and the tool get, a valid input, whatever middleware put in its place. */
  readonly #recheck: NonNullable<Middleware["tool"]> = (invocation, next) => {
    const { tool, input } = invocation;
    const isChecked = input instanceof Object && this.#checked.has(input);
    return next(isChecked ? invocation : { ...invocation, input: this.#parse(tool, input) });
  };

  async #bounded(output: ToolOutput, key: string): Promise<ToolOutput> {
    const text = textOf(output.content);
    const start = cutToBytes(text, MAX_OUTPUT_BYTES);
    if (start.length === text.length) return output;
    const file = join(this.#runtime.folder, "outputs", `${digest(key)}.txt`);
    // The tool has run, so its output must not become an error that invites another try.
    const isKept = await this.#runtime.ports.files.write(file, text).then(
      () => true,
      () => false,
    );
    const cut = `${cutToBytes(start, MAX_OUTPUT_BYTES / 10)}\n[Cut.${isKept && this.#runtime.registry.tool("Read") ? ` The whole output is in ${file}` : ""}]`;
    return {
      ...output,
      content: [{ type: "text", text: cut }, ...output.content.filter(({ type }) => type !== "text")],
    };
  }
}

async function execute(invocation: ToolInvocation): Promise<ToolOutput> {
  const { tool, agent, callId, signal } = invocation;
  signal.throwIfAborted();
  if (!invocation.repeatable) await agent.append({ type: "intent", callId });
  signal.throwIfAborted();
  try {
    return outputOf(await tool.run(invocation.input, invocation), tool);
  } catch (error) {
    if (signal.aborted) throw error;
    // As a result, it goes back through the middleware, like any other.
    return textOutput(messageOf(error), true);
  }
}

function outputOf(result: ToolResult, { name }: Tool): ToolOutput {
  if (typeof result === "string") return textOutput(result);
  if (result === undefined) return textOutput(NO_RESULT);
  // What has both fields is meant as an output, and its shape is checked as one.
  if (result instanceof Object && "content" in result && "isError" in result) return result as ToolOutput;
  return textOutput(JSON.stringify(copyAsJson(result, `${name} has run, but what it returned`)) ?? NO_RESULT);
}

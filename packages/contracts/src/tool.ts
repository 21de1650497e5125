import type { z } from "zod";
import type { Agent } from "./agent.js";
import type { WithContext } from "./app.js";
import type { Access, Confinement } from "./authority.js";
import type { Display } from "./display.js";
import type { AgentDraft, Host } from "./host.js";
import type { ToolOutput } from "./log.js";
import type { ToolSpec } from "./model.js";

/** What a tool's `run` gets beside its input. */
export interface ToolContext extends WithContext {
  agent: Agent;
  host: Host;
  callId: string;
  /** The same each time this call runs, and unique in the session, which a provider's `callId` need not be. */
  key: string;
  signal: AbortSignal;
  confinement: Confinement;
  /** Puts something found on the way, such as a redirect, to the gate. Throws the reason if it is refused. */
  authorize(access: Access): Promise<void>;
  /** Waits on another agent or a person, without holding a place among the agents at work. */
  wait<T>(promise: Promise<T>): Promise<T>;
}

/** What a tool gives: text, a `ToolOutput` for images or an error, or any other JSON value, which the model gets as JSON. */
// biome-ignore lint/suspicious/noConfusingVoidType: a tool that only acts need return nothing
export type ToolResult = string | ToolOutput | object | number | boolean | null | void;

/** Something that a model can call. Make one with `defineTool`. */
export interface Tool<Input = unknown> {
  /** Letters, digits, `_` and `-`; 64 at most. */
  name: string;
  /** Names that work when called and are never offered. */
  aliases?: readonly string[];
  description: string;
  input: z.ZodType<Input>;
  /** What the model is shown, if not the JSON Schema of `input`. */
  jsonSchema?: Record<string, unknown>;
  /**
   * - `read`: changes nothing. Runs beside other reads, and again after a crash.
   * - `write`, the default: runs alone and in order, never twice, and needs approval.
   * - `coordinate`: acts only on the agent tree, idempotently. Needs no approval, and no other call waits for it.
   */
  effect?: "read" | "write" | "coordinate";
  /**
   * - `root`: never a child's.
   * - `report`: a child's means of reporting to its parent, which no ceiling takes away.
   * - `offer`: acts only on the agent's own offer. Middleware shows it when it is needed, so it is in no stored prompt
   *   and a profile's `tools` need not name it. Deny rules hold.
   */
  scope?: "root" | "report" | "offer";
  /** The MCP server that it belongs to. */
  server?: string;
  /** What the gate judges. Without it, the gate goes by the tool's name and effect. */
  access?(input: Input, context: Pick<ToolContext, "agent" | "host">): Access[];
  /**
   * What the call would change, for the person who is asked to approve it. It must change nothing itself.
   * An error with the code `will_fail` becomes the call's result, and nobody is asked.
   */
  preview?(input: Input, context: Pick<ToolContext, "agent" | "host">): Promise<Display | undefined>;
  /** How a person is shown the call: as it starts, and again with its output. It is stored with the result. */
  render?(input: Input, output?: ToolOutput): Display | undefined;
  /** Whether a new agent whose ceiling admits the tool is offered it, and in what words. */
  offer?(draft: AgentDraft, host: Host): boolean | Partial<Omit<ToolSpec, "name">>;
  /**
   * Whether the person must approve this call. True asks in every mode, whatever is allowed. False lets a tool that
   * writes run unasked, though never past a deny or ask rule, and what `access` declares is still judged.
   */
  needsApproval?:
    | boolean
    // As a method, so that a tool with any input counts as a `Tool`.
    | {
        ask(input: Input, context: Pick<ToolContext, "agent" | "host" | "context">): boolean | Promise<boolean>;
      }["ask"];
  /** What it throws becomes an error result. */
  run(input: Input, context: ToolContext): string | ToolOutput | Promise<string | ToolOutput>;
}

/** Defines a tool whose input type is inferred from its zod schema. Its `run` may give any `ToolResult`. */
export function defineTool<Input>(
  tool: Omit<Tool<Input>, "run"> & { run(input: Input, context: ToolContext): ToolResult | Promise<ToolResult> },
): Tool<Input> {
  // The runtime turns any other value into text.
  return tool as Tool<Input>;
}

/** A tool's output that is one text. */
export function textOutput(text: string, isError = false): ToolOutput {
  return { content: [{ type: "text", text }], isError };
}

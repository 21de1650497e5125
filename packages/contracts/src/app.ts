import type { z } from "zod";
import type { Block } from "./conversation.js";
import type { ModelSettings, ReasoningLevel } from "./model.js";
import type { Tool } from "./tool.js";

/**
 * What an app hands to its tools and middleware, such as the user and a database. It is never stored, and no model is
 * sent it. Give it its fields with `declare module "@covey/sdk" { interface AppContext { userId: string } }`.
 */
// biome-ignore lint/suspicious/noEmptyInterface: apps add their fields by declaration merging
export interface AppContext {}

/**
 * The app's context, from `send` or else from `openSession`. Covey always sets it. Until `AppContext` is given fields, code
 * that builds such an input by hand may leave it out.
 */
export type WithContext = keyof AppContext extends never ? { context?: AppContext } : { context: AppContext };

/** Labels of a session, such as its owner. They are set when it is made, and sessions can be listed by them. */
export type Metadata = Readonly<Record<string, string>>;

/** An image or a document that goes with a prompt. Its kind is read from its bytes. */
export interface Attachment {
  /** Tells the model which one it is. */
  name?: string;
  /** The bytes of a PNG, JPEG, GIF or WebP image, of a PDF, or of a text file. A string is a document's text. */
  data: Uint8Array | string;
}

/** One message of a conversation that took place elsewhere. */
export interface PastMessage {
  role: "user" | "assistant";
  text: string;
}

/** What a guardrail is given to check. None of it has been stored or streamed. */
export interface GuardrailSubject<Value = unknown> {
  /** The prompt with its documents, or the reply. A typed result is here as JSON. */
  text: string;
  /** The same, with any images. */
  content: readonly Block[];
  /** A typed result, if the reply is one and fits the schema. */
  value?: Value;
  context: AppContext;
  signal: AbortSignal;
  /** Puts `content` to another agent in one model call, of which only the cost is stored. That agent can have no tools. */
  ask<Output>(agent: AgentDefinition<Output>): Promise<Output>;
}

/** A reason to block, which may be shown to the user. Undefined, null or false lets it pass. */
export type GuardrailVerdict = string | undefined | null | false;

/** Checks a prompt or a reply. One that throws lets nothing through. */
export type Guardrail<Value = unknown> = {
  // As a method, so that an agent with a typed result still counts as an `AgentDefinition`.
  check(subject: GuardrailSubject<Value>): GuardrailVerdict | Promise<GuardrailVerdict>;
}["check"];

/** An app's agent, written as an object. Give it to `createCovey` in `agents`. `Output` is what `ask` gives. */
export interface AgentDefinition<Output = unknown> extends ModelSettings {
  /** Letters, digits, `_` and `-`; 50 at most. Stored sessions find the agent by it. */
  name: string;
  /** Tells the agents that call it, or hand over to it, when to do so. */
  description?: string;
  /** Its whole system prompt. A function is called when the agent starts, and its result is stored. */
  instructions: string | ((context: AppContext) => string | Promise<string>);
  /** Without one, a child has its parent's, and an agent that is handed a conversation keeps the present one. */
  model?: string;
  thoughtLevel?: ReasoningLevel;
  /** Model calls for each prompt. */
  maxTurns?: number;
  maxBudgetUsd?: number;
  /** All that it is offered: its own tools, and rules for others', such as `WebFetch` or `mcp__github`. */
  tools?: readonly (Tool | string)[];
  /** Tools that its children may have though it is not offered them. Those of its `agents` need not be listed. */
  childTools?: readonly (Tool | string)[];
  /** Its children. Each is offered as a tool of the child's name, whose result is the child's answer. */
  agents?: readonly AgentDefinition[];
  /** The agents to which it may hand the conversation. Give a name for one that is defined later. */
  handoffs?: readonly (AgentDefinition | string)[];
  /** What a parent passes when it calls this agent as a tool, if not a prompt. The agent gets it as JSON. */
  input?: z.ZodType<object>;
  /** It ends with a value that fits this, in place of text. */
  outputSchema?: z.ZodType<Output>;
  /** `input` checks each prompt, and `output` each reply, before it is stored or streamed. */
  guardrails?: { input?: readonly Guardrail[]; output?: readonly Guardrail<NoInfer<Output>>[] };
}

/** A profile's name, or one of the Covey's `agents`. */
export type AgentRef = string | AgentDefinition;

/** Defines an agent whose type of result is inferred from its `outputSchema`. */
export function defineAgent<Output = string>(agent: AgentDefinition<Output>): AgentDefinition<Output> {
  return agent;
}

import type { Usage } from "@covey/contracts";
import type { Conversation, ResultView } from "./conversation.js";

export interface ScriptedCall {
  name: string;
  /** A string is sent as it is, in place of a JSON object, as a confused model might. */
  input: Record<string, unknown> | string;
}

/** What the model does with one request: an answer, a fault, or an answer that breaks off. */
export interface Reply {
  text?: string;
  thinking?: string;
  calls?: readonly ScriptedCall[];
  /** Why it stopped, if not because it had finished. */
  stop?: "length" | "pause" | "refusal";
  /** How long it waits before the first byte. */
  delayMs?: number;
  /** An HTTP error in place of an answer, with its `message`, `code` and `headers`. */
  status?: number;
  message?: string;
  /** Such as `insufficient_quota` or `spend_limit_reached`. */
  code?: string;
  headers?: Readonly<Record<string, string>>;
  /** Half-way through the answer, the connection drops (`true`), goes silent, or carries an overload error. */
  cut?: true | "stall" | "overloaded";
  /** No answer at all. */
  hang?: boolean;
}

/** A request as a script sees it, the same for every protocol. */
export interface ScriptedRequest extends Conversation {
  /** The last `[[marker]]` in text sent as the user, or `unmarked`. */
  agent: string;
  /** How many replies the conversation holds since that marker. */
  step: number;
  /** How many requests this agent has made before at this step. */
  attempt: number;
  toolNames: string[];
  /** The tool results in the last turn. */
  results: ResultView[];
  /** All that the agent was sent as user text or tool results. */
  heard: string;
  /** The same, for the last turn alone. */
  latest: string;
  /** What it is billed. `output` is filled in when the reply begins. */
  usage: Usage;
}

export type Step<Request = ScriptedRequest> =
  string | Reply | ((request: Request) => string | Reply | undefined | Promise<string | Reply | undefined>);

/**
 * Maps each marker to its agent's replies in order, or to one step that answers every request. `*` stands for the rest.
 * The position in a list is read from the conversation, so a retried or resumed request gets the same reply.
 * Past the end of its list, an agent says "<marker> done".
 */
export type Script<Request = ScriptedRequest> = Readonly<Record<string, Step<Request> | Step<Request>[]>>;

export async function replyTo<Request extends ScriptedRequest>(
  request: Request,
  script: Script<Request>,
): Promise<Reply> {
  const steps = Object.hasOwn(script, request.agent) ? script[request.agent] : script["*"];
  const step = Array.isArray(steps) ? steps[request.step] : steps;
  const reply = (typeof step === "function" ? await step(request) : step) ?? `${request.agent} done`;
  return typeof reply === "string" ? { text: reply } : reply;
}

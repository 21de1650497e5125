import { CoveyError, type ModelReply, type ModelRequest, type Price, type ProviderError } from "@covey/contracts";
import { z } from "zod";
import { conversationOf } from "../model/read-request.js";
import { textSentIn } from "../script/conversation.js";
import { digest } from "../script/reasoning.js";
import { maskNames } from "./names.js";

/** What identifies a request, whenever it comes and whatever else is going on. */
export interface Situation {
  model: string;
  /** A digest of the replies that the conversation holds. */
  history: string;
  /** What the agent was told since its last reply. */
  told: string;
}

export interface RecordedCall extends Situation {
  /** An index into the recording's prompts. */
  prompt: number;
  /** When it began and ended, in a count of all the recording's beginnings and ends. */
  began: number;
  ended?: number;
  /** Neither is there for a call that was aborted, or had not ended. */
  reply?: ModelReply;
  error?: Pick<ProviderError, "fault" | "message" | "details">;
}

/** Plain JSON. It holds prompts, tool results and replies, and no key. */
export interface Recording {
  version: 1;
  provider: { name: string; defaultModel?: string };
  models: Record<string, { contextWindow: number; maxOutputTokens: number; price: Price | null }>;
  /** Each system prompt, followed by its tools. */
  prompts: string[];
  calls: RecordedCall[];
}

const outlineSchema = z.object({
  version: z.literal(1),
  provider: z.object({ name: z.string() }),
  models: z.record(z.string(), z.object({ contextWindow: z.number(), maxOutputTokens: z.number() })),
  prompts: z.array(z.string()),
  calls: z.array(
    z.object({ model: z.string(), history: z.string(), told: z.string(), prompt: z.int(), began: z.int() }),
  ),
});

export function checkRecording(recording: Recording): void {
  const { error } = outlineSchema.safeParse(recording);
  if (error)
    throw new CoveyError(`This is not a recording of version 1. Record the run again.\n${z.prettifyError(error)}`);
}

export function situationOf(request: ModelRequest): Situation {
  const { model, turns } = conversationOf(request);
  const replies = turns.filter(({ role }) => role === "assistant");
  const said = replies.map(({ parts }) =>
    parts.flatMap((part) => (part.type === "call" ? [part.id] : part.type === "text" ? [maskNames(part.text)] : [])),
  );
  return { model, history: digest(said), told: textSentIn(turns.slice(-1)) };
}

export function promptTextOf({ prompt }: ModelRequest): string {
  return [prompt.system, ...prompt.tools.map((tool) => JSON.stringify(tool))].join("\n");
}

import type { Answer } from "../script/player.js";
import { bodyFaults, conversationOf, geminiBodySchema, signCall } from "./gemini-request.js";
import { cachedEverywhere, promptTokens } from "./openai.js";
import { type Failure, parseArguments, pieces, serverEvent, type Wire } from "./wire.js";

const FINISH_REASONS = { length: "MAX_TOKENS", refusal: "SAFETY", pause: "STOP", end: "STOP" };

/** Gemini's protocol, which has the model and the choice of streaming in its path. */
export function gemini(model: string, streams: boolean): Wire {
  return {
    name: "gemini",
    read(json) {
      const body = geminiBodySchema.parse(json);
      return {
        conversation: conversationOf(body, model),
        faults: [...bodyFaults(body, model)],
        cacheBlocks: cachedEverywhere([body.systemInstruction ?? "", ...body.tools, ...body.contents]),
        stream: streams ? stream : undefined,
        whole: (answer) => ending(answer, partsOf(answer)),
      };
    },
    errorBody,
    overflow: (tokens, limit) => ({
      status: 400,
      message: `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`,
    }),
    overloadEvent: serverEvent(errorBody({ status: 503, message: "The model is overloaded.", code: "UNAVAILABLE" })),
  };
}

function errorBody({ status, message, code }: Failure): unknown {
  return { error: { code: status, message, status: code } };
}

/** The server parses a call itself, and sends none if it cannot. */
function isMalformed({ calls }: Answer): boolean {
  return calls.some(({ json }) => typeof parseArguments(json) !== "object");
}

function partsOf(answer: Answer): object[] {
  const calls = (isMalformed(answer) ? [] : answer.calls).map(({ id, name, json }, at) => ({
    functionCall: { id: `call_${id}`, name, args: parseArguments(json) },
    ...(at === 0 && { thoughtSignature: signCall(answer.model, `call_${id}`) }),
  }));
  return [
    ...pieces(answer.thinking?.text ?? "").map((text) => ({ text, thought: true })),
    ...pieces(answer.text).map((text) => ({ text })),
    ...calls,
  ];
}

function ending(answer: Answer, parts: object[]): object {
  const { usage, stop = "end" } = answer;
  const finishReason = isMalformed(answer) ? "MALFORMED_FUNCTION_CALL" : FINISH_REASONS[stop];
  return {
    candidates: [{ content: { role: "model", parts }, finishReason }],
    usageMetadata: {
      promptTokenCount: promptTokens(usage),
      cachedContentTokenCount: usage.cacheRead,
      candidatesTokenCount: usage.output,
    },
  };
}

function stream(answer: Answer): string[] {
  const chunks = partsOf(answer).map((part) => ({ candidates: [{ content: { role: "model", parts: [part] } }] }));
  return [...chunks, ending(answer, [{ text: "" }])].map((chunk) => serverEvent(chunk));
}

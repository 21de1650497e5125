import { codeOf, messageOf, ProviderError } from "@covey/contracts";
import { type CallSite, explain } from "../faults/explain.js";
import { ConnectionFailure } from "../http/exchange.js";
import { parseJson } from "../wire/json.js";
import { Refusal } from "../wire/protocol.js";

/** The fields of the SDK's `APICallError`. */
interface CallError extends Error {
  url?: string;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
}

const FINAL = /^AI_(?:InvalidPrompt|InvalidArgument|UnsupportedFunctionality|NoSuchModel|LoadSetting)/;

/** The `ProviderError` for whatever an AI SDK model threw. */
export function explainSdkError(error: unknown, call: Pick<CallSite, "provider" | "model" | "usage">): ProviderError {
  const failed: CallError = error instanceof Error ? error : new Error(messageOf(error));
  if (failed.name === "AI_LoadAPIKeyError") return new ProviderError("auth", `${call.provider}: ${failed.message}`);
  if (FINAL.test(failed.name)) return new ProviderError("rejected", `${call.provider}: ${failed.message}`);
  const url = failed.url && URL.canParse(failed.url) ? new URL(failed.url) : undefined;
  return explain(translate(failed), {
    ...call,
    address: url ? url.origin + url.pathname : "its address",
    keySource: "the apiKey given to its AI SDK provider",
    addressSource: "the baseURL given to its AI SDK provider",
    secrets: [],
  });
}

function translate(error: CallError): Error {
  const { statusCode, responseBody, responseHeaders, message } = error;
  if (statusCode && statusCode >= 300) {
    return new Refusal(responseBody ? (parseJson(responseBody) ?? responseBody) : message, statusCode, responseHeaders);
  }
  const cause = [error.cause, error.cause instanceof Error && error.cause.cause].find(codeOf);
  return cause && !statusCode ? new ConnectionFailure(messageOf(cause), { cause }) : error;
}

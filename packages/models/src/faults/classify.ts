import type { ProviderFault } from "@covey/contracts";
import type { Refusal } from "../wire/protocol.js";
import type { Complaint } from "./complaint.js";

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

const OVERFLOW = anyOf(
  /(?:prompt|input|messages) (?:is |are )?too long/,
  /context[_ ](?:length|window|size)[_ ](?:has been |was )?exceed/,
  /exceed_context_size|max_prompt_tokens_exceeded/,
  /maximum (?:context|prompt|allowed input) length/,
  /exceed(?:s|ed)? (?:the )?(?:available |model's |max )?context (?:window|size|limit|length)/,
  /(?:greater|longer) than the (?:model's )?(?:context|maximum model) length/,
  /loaded with context length of only|reached context length of/,
  /prompt exceeds max length|exceeds the maximum number of tokens|exceeded model token limit/,
  /prompt token count of \d+ exceeds|input token count is \d+ but|range of input length should be/,
  /reduce the length of the messages|`inputs` tokens \+ `max_new_tokens`/,
);
const STALE_REASONING = anyOf(
  /bound to a different conversation|invalid `?signature`? in `?thinking|thinking`? blocks.{0,60}cannot be modified/,
  /invalid_encrypted_content|could not decrypt the provided encrypted_content/,
  /(?:corrupted|invalid) thought[_ ]signature|thought[_ ]signature is not valid/,
);
const QUOTA = anyOf(
  /spend_limit_reached|insufficient_quota|billing_error|billing_hard_limit|exceeded_current_quota/,
  /credit balance is too low|insufficient (?:balance|credits)|credits are depleted|used all available credits/,
  /usage[_ ]limit[_ ](?:reached|exceeded|has been reached)|(?:reached|hit) your (?:[\w-]+ ){0,3}usage limit/,
  /key limit exceeded|spending (?:cap|limit)|budget has been exceeded|余额不足|使用上限/,
);
/** In a 429, a limit that waiting for a minute will not lift. */
const LONG_LIMIT = /per[ _-]?(?:day|week|month)|\b(?:daily|weekly|monthly)\b|limit exhausted|limit: 0\b/i;
const BAD_KEY = /(?:incorrect|invalid)[_ ](?:x-)?api[_ -]key|API key (?:not valid|expired)|API_KEY_INVALID/i;
/** The server could not read a call that the model wrote. */
const BAD_CALL = anyOf(
  /tool_use_failed|output_parse_failed|MALFORMED_FUNCTION_CALL|invalid sequence as part of ToolUse/,
  /(?:error parsing|failed to parse) (?:the )?tool call|tool call (?:parsing|validation) failed/,
  /failed to parse input at pos|failed to call a function|failed to generate a valid tool call/,
  /output that does not match the expected \S+ format/,
);
/** A rate limit that this one request exceeds by itself, so that waiting cannot help. */
export const NEVER_FITS = /request too large for/i;
const WINDOW =
  /(?:tokens > |\d > |(?:context|prompt|input|model) length (?:is |of (?:only )?|\()|tokens allowed \(?|n_ctx: |token limit: |the limit of |only supports up to |model with |should be \[1, )(\d[\d,]{2,})/i;

export function faultOf(complaint: Complaint, headers: Refusal["headers"]): ProviderFault {
  const fault = faultOfBody(complaint);
  const retried = fault === "rate_limit" || fault === "transient";
  if (headers["x-should-retry"] === "false" && retried) return "rejected";
  if (headers["x-should-retry"] === "true" && !retried && fault !== "quota") return "transient";
  return fault;
}

export function isBadCall({ codes, message }: Complaint): boolean {
  return BAD_CALL.test(`${codes} ${message}`);
}

function faultOfBody(complaint: Complaint): ProviderFault {
  const { status, message, codes } = complaint;
  const said = `${codes} ${message}`;
  // First, since such a complaint quotes the model, which may have written anything.
  if (isBadCall(complaint)) return "transient";
  if (status === 402 || QUOTA.test(said)) return "quota";
  if (status === 401 || status === 403 || BAD_KEY.test(said)) return "auth";
  if (status === 429) return faultOfLimit(said);
  if (OVERFLOW.test(said)) return "overflow";
  if (STALE_REASONING.test(said)) return "stale_reasoning";
  const passing = status === undefined || status === 408 || status === 409 || status >= 500;
  if (!passing) return "rejected";
  return status === 529 || /overloaded/i.test(said) ? "rate_limit" : "transient";
}

function faultOfLimit(said: string): ProviderFault {
  if (NEVER_FITS.test(said)) return "rejected";
  return LONG_LIMIT.test(said) ? "quota" : "rate_limit";
}

export function contextLimitOf({ error, message }: Complaint): number | undefined {
  if (typeof error.n_ctx === "number") return error.n_ctx;
  const named = WINDOW.exec(message)?.[1];
  return named ? Number(named.replaceAll(",", "")) : undefined;
}

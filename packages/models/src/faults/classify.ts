import type { ProviderFault } from "@covey/contracts";
import type { Refusal } from "../wire/protocol.js";
import type { Complaint } from "./complaint.js";

const OVERFLOW =
  /prompt is too long|input is too long|context_length_exceeded|exceed_context_size|maximum context length|maximum prompt length|exceeds? (?:the )?(?:available |model's )?context (?:window|size|limit|length)|prompt exceeds max length|exceeds the maximum number of tokens|reduce the length of the messages/i;
const STALE_REASONING =
  /bound to a different conversation|invalid `?signature`? in `?thinking|thinking`? blocks.{0,60}cannot be modified|invalid_encrypted_content/i;
const QUOTA =
  /spend_limit_reached|insufficient_quota|billing_error|billing_hard_limit|credit balance is too low|insufficient (?:balance|credits)/i;
/** A rate limit that this one request exceeds by itself, so that waiting cannot help. */
const NEVER_FITS = /request too large for/i;
const WINDOW = /(?:tokens > |\d > |maximum (?:context|prompt) length (?:is|of) |tokens allowed \()([\d,]{3,})/i;

export function faultOf(complaint: Complaint, headers: Refusal["headers"]): ProviderFault {
  const fault = faultOfBody(complaint);
  const retried = fault === "rate_limit" || fault === "transient";
  if (headers["x-should-retry"] === "false" && retried) return "rejected";
  if (headers["x-should-retry"] === "true" && !retried) return "transient";
  return fault;
}

function faultOfBody({ status, message, codes }: Complaint): ProviderFault {
  const said = `${codes} ${message}`;
  if (status === 402 || QUOTA.test(said)) return "quota";
  if (status === 401 || status === 403 || /API key not valid|invalid_api_key/.test(said)) return "auth";
  if (status === 429) return NEVER_FITS.test(said) ? "rejected" : "rate_limit";
  if (OVERFLOW.test(said)) return "overflow";
  if (STALE_REASONING.test(said)) return "stale_reasoning";
  const passing = status === undefined || status === 408 || status === 409 || status >= 500;
  if (!passing) return "rejected";
  return status === 529 || /overloaded/i.test(said) ? "rate_limit" : "transient";
}

export function contextLimitOf({ window, message }: Complaint): number | undefined {
  const named = WINDOW.exec(message)?.[1];
  return window ?? (named ? Number(named.replaceAll(",", "")) : undefined);
}

export function retryAfterMs(headers: Refusal["headers"], now: number): number | undefined {
  const after = String(headers["retry-after"] ?? "");
  const waits = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(0, /[a-z]/i.test(after) ? Date.parse(after) - now : NaN),
  ];
  return waits.find((wait) => Number.isFinite(wait) && wait >= 0);
}

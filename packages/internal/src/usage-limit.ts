import type { ProviderError } from "@covey/contracts";

/** A longer wait than this is a usage limit, not a busy moment. */
const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** Whether an error pauses the tree, instead of being retried or failing its agent. */
export function isUsageLimit({ fault, details: { retryAfterMs = 0 } }: ProviderError): boolean {
  return fault === "quota" || ((fault === "rate_limit" || fault === "transient") && retryAfterMs > MAX_RETRY_AFTER_MS);
}

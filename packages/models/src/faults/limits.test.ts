import { expect, onTestFinished, test, vi } from "vitest";
import { failureOn, respond, sse } from "../../test/harness.js";

const NOW = Date.parse("2026-09-11T14:00:00Z");
const [MINUTE, HOUR] = [60_000, 3_600_000];
const error = (message: string, rest = {}) => ({ error: { message, ...rest } });
const google = (quotaId: string, message = "You exceeded your current quota.") =>
  error(message, { status: "RESOURCE_EXHAUSTED", details: [{ violations: [{ quotaId }] }, { retryDelay: "47s" }] });

async function limitOf(status: number, body: unknown, headers = {}, now = NOW) {
  vi.useFakeTimers({ toFake: ["Date"], now });
  onTestFinished(() => void vi.useRealTimers());
  const { fault, details } = await failureOn("chat", respond(status, body, headers));
  return [fault, details.retryAfterMs];
}

test.each([
  [429, error("Limit on tokens per min (TPM). Please try again in 1.5s."), "rate_limit", 1500],
  [429, error("Limit on requests per min. Please try again in 120ms."), "rate_limit", 120],
  [429, error("Token rate limit. Please retry after 6 seconds."), "rate_limit", 6000],
  [429, error("Too many tokens, please wait before trying again."), "rate_limit", undefined],
  [429, google("GenerateRequestsPerMinutePerProjectPerModel"), "rate_limit", 47_000],
  [429, google("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "quota", 17 * HOUR],
  [429, google("GenerateRequestsPerDayPerProjectPerModel", "Quota exceeded, limit: 0"), "quota", undefined],
  [429, error("Limit on tokens per day (TPD). Please try again in 2h3m4.5s."), "quota", 2 * HOUR + 3 * MINUTE + 4500],
  [429, error("You've hit your usage limit. Try again in 1 day 2 hours."), "quota", 26 * HOUR],
  [429, error("Limited", { type: "usage_limit_reached", resets_in_seconds: 600 }), "quota", 10 * MINUTE],
  [429, error("Limited", { type: "usage_limit_reached", resets_at: NOW / 1000 + 3600 }), "quota", HOUR],
  [
    429,
    error("Usage limit reached for 5 hour. Your limit will reset at 2026-09-12 00:00:00", { code: "1308" }),
    "quota",
    2 * HOUR,
  ],
  [429, error("已达到 5 小时的使用上限。您的限额将在 2026-09-12 00:00:00 重置。", { code: "1308" }), "quota", 2 * HOUR],
  [
    400,
    error("You have reached your specified API usage limits. You will regain access on 2026-09-12 at 00:00 UTC."),
    "quota",
    10 * HOUR,
  ],
  [403, error("You've reached your usage limit for this billing cycle."), "quota", undefined],
  [
    429,
    error("free-models-per-day", {
      metadata: { headers: { "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": `${NOW + HOUR}` } },
    }),
    "quota",
    HOUR,
  ],
  [200, sse(error("Daily limit. Try again in 5 minutes.", { code: 429 })), "quota", 5 * MINUTE],
])("HTTP %i with %j is %s for %s ms", async (status, body, fault, wait) => {
  expect(await limitOf(status, body)).toEqual([fault, wait]);
});

test.each([
  [{ "retry-after": "7200", "x-should-retry": "true" }, 2 * HOUR],
  [
    { "anthropic-ratelimit-unified-reset": `${NOW / 1000 + 60}`, "anthropic-ratelimit-unified-status": "rejected" },
    MINUTE,
  ],
  [{ "anthropic-ratelimit-tokens-reset": "2026-09-11T15:00:00Z", "anthropic-ratelimit-tokens-remaining": "0" }, HOUR],
  [{ "x-ratelimit-reset-requests": "6m0s", "x-ratelimit-remaining-requests": "0" }, 6 * MINUTE],
  [{ "x-ratelimit-reset-requests": "6m0s", "x-ratelimit-remaining-requests": "9" }, undefined],
])("a usage limit with the headers %j resets in %s ms", async (headers, wait) => {
  expect(await limitOf(429, error("Usage limit reached"), headers)).toEqual(["quota", wait]);
});

test.each([
  ["2026-03-08T09:00:00Z", 22],
  ["2026-11-01T07:30:00Z", 24.5],
])("Google's day ends at midnight also when clocks change: %s", async (now, hours) => {
  expect(await limitOf(429, google("RequestsPerDay"), {}, Date.parse(now))).toEqual(["quota", hours * HOUR]);
});

test.each([
  ["However, the model is loaded with context length of only 7866 tokens, which is not enough.", 7866],
  ["The number of tokens to keep is greater than the context length (n_keep: 6547>= n_ctx: 4096)", 4096],
  ["Context size has been exceeded.", undefined],
  ["prompt too long; exceeded max context length by 100918 tokens", undefined],
  ["The total length of all messages is too long.", undefined],
  ["Your request exceeded model token limit: 262144 (requested: 291351)", 262_144],
  ["The input (9000 tokens) is longer than the model's context length (8192 tokens).", 8192],
  ["prompt token count of 130000 exceeds the limit of 128000", 128_000],
  ["Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32_768],
  ["The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", 1_048_576],
  ["Range of input length should be [1, 129024]", 129_024],
  ["invalid params, context window exceeds limit", undefined],
])("%j is an overflow, also inside a stream", async (message, limit) => {
  for (const answer of [respond(400, error(message)), respond(200, sse({ error: message }))]) {
    expect(await failureOn("chat", answer)).toMatchObject({ fault: "overflow", details: { contextLimit: limit } });
  }
});

test.each([
  error("Failed to call a function. Please adjust your prompt.", { code: "tool_use_failed" }),
  error("Parsing failed.", { code: "output_parse_failed", type: "invalid_request_error" }),
  error('error parsing tool call: raw=\'{"note":"insufficient credits"}]\', err=invalid character'),
  error("Failed to parse tool call arguments as JSON: parse error at line 1"),
])("%j is worth another try", async (body) => {
  for (const answer of [respond(400, body), respond(200, sse(body))]) {
    expect(await failureOn("chat", answer)).toMatchObject({
      fault: "transient",
      message: expect.stringContaining("could not read a tool call"),
    });
  }
});

test("a bad key is known by its words, whatever the status", async () => {
  const body = { code: "invalid-argument", error: "Incorrect API key provided." };
  expect((await failureOn("responses", respond(400, body))).fault).toBe("auth");
});

test("a key that needs a workspace is met with the setting for it", async () => {
  const body = error("anthropic-workspace-id is required when authenticating with an identity-linked API key");
  const { message } = await failureOn("anthropic", respond(400, body));
  expect(message).toContain('"anthropic-workspace-id" under providers.test.headers');
});

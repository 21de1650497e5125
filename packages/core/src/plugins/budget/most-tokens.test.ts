import { expect, test } from "vitest";
import { mostInputTokens } from "./most-tokens.js";

test("a reply that is sent back is reserved for with the ids of its calls, which its count left out", () => {
  const ids = Array.from({ length: 5 }, (_, n) => `call_${"0123456789abcdef".repeat(2)}${n}`);
  const parts = ids.map((id) => ({ type: "call", id, name: "Read", input: {} }));
  const request = { prompt: { system: "", tools: [] }, messages: [{ role: "assistant", parts }] };
  const most = mostInputTokens({ agent: { state: { contextTokens: 1000 } }, purpose: "turn", request });
  expect(most).toBeGreaterThanOrEqual(1000 + ids.join("").length);
});

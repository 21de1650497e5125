import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { CoveyError, codeOf, messageOf, ProviderError } from "./index.js";

test("an error keeps its code and its cause", () => {
  const cause = new Error("below");
  expect(new CoveyError("above", { code: "store", cause })).toMatchObject({ name: "CoveyError", code: "store", cause });
  expect(codeOf(new CoveyError("plain"))).toBe("error");
  expect(new ProviderError("quota", "spent", { status: 402, cause })).toMatchObject({
    code: "quota",
    fault: "quota",
    details: { status: 402 },
    cause,
  });
});

test("errors from a plugin's own copy of this package are known for what they are", async () => {
  vi.resetModules();
  const copy = await import("./index.js");
  const error = new copy.ProviderError("rate_limit", "slow down");
  expect(error).not.toBeInstanceOf(CoveyError);
  expect([ProviderError.is(error), codeOf(error), messageOf(error)]).toEqual([true, "rate_limit", "slow down"]);
  expect(codeOf(new copy.CoveyError("wrong", { code: "usage" }))).toBe("usage");
  expect(ProviderError.is(new copy.CoveyError("wrong"))).toBe(false);
});

test("codeOf reads the system's errors", () => {
  expect(() => readFileSync(new URL("absent", import.meta.url))).toThrow(
    expect.toSatisfy((error) => codeOf(error) === "ENOENT"),
  );
});

test.each([
  ["a string", "broken", "broken"],
  ["undefined", undefined, "undefined"],
  ["null", null, "null"],
  ["an error whose code is a number", new DOMException("stopped", "AbortError"), "stopped"],
])("%s has a message and no code", (_, thrown, message) => {
  expect([messageOf(thrown), codeOf(thrown), ProviderError.is(thrown)]).toEqual([message, undefined, false]);
});

import type { Covey } from "@covey/contracts";
import { expect, test } from "vitest";
import { configurationWarnings } from "./cli.js";

test("a list of what waits for trust says so if it is cut, since --trust would allow all of it", () => {
  const warningsOf = (length: number): string[] => {
    const awaitingTrust = Array.from({ length }, (_, index) => `hook ${index + 1}`);
    const configuration: Partial<Covey["configuration"]> = { diagnostics: [], awaitingTrust, trusted: false };
    return configurationWarnings(configuration as Covey["configuration"], "covey");
  };
  expect(warningsOf(8).at(-1)).toBe("  hook 8");
  expect(warningsOf(11).slice(-2)).toEqual(["  hook 8", "  … and 3 more"]);
});

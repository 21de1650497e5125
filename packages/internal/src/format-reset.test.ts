import { expect, test } from "vitest";
import { formatReset } from "./format.js";

test("a reset has its local time and how far off it is, and its date unless that is today", () => {
  const at = (day: number, hour: number, minute: number): number => new Date(2026, 0, day, hour, minute).getTime();
  expect(formatReset(at(5, 23, 45), at(5, 23, 0))).toBe("at 23:45, in 45m 0s");
  expect(formatReset(at(6, 2, 30), at(5, 23, 0))).toBe("on 2026-01-06 at 02:30, in 3h 30m");
  expect(formatReset(at(5, 22, 0), at(5, 23, 0))).toBe("at 22:00, in 0s");
});

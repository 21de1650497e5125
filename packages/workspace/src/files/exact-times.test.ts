import { lstatSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { site } from "../../test/repository.js";
import { hasExactTimes, versionOf } from "./exact-times.js";

test("a folder has no version while it could change again and keep its time, and a new one after a change", () => {
  const { user, repository } = site();
  onTestFinished(() => void vi.useRealTimers());
  const versionAfter = (ms: number) => {
    vi.setSystemTime(lstatSync(repository).ctimeMs + ms);
    return versionOf(repository);
  };
  expect(versionAfter(15)).toBeUndefined();
  const version = versionAfter(2500);
  const hasWholeSeconds = lstatSync(repository).ctimeMs % 1000 === 0;
  expect(versionAfter(500)).toBe(hasWholeSeconds ? undefined : version);
  expect(version !== undefined).toBe(hasExactTimes(repository));
  user.sh("sleep 0.03; touch new");
  expect(versionAfter(2500) === version).toBe(version === undefined);
});

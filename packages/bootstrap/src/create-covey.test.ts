import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { createCovey } from "./create-covey.js";

const bare = { cwd: tmpdir(), env: { HOME: tmpdir() }, discover: false };

test("a budget is refused, not ignored, without the plugin that keeps it", async () => {
  const options = { ...bare, without: ["covey:budget"] };
  await expect(createCovey({ ...options, settings: { maxBudgetUsd: 1 } })).rejects.toThrow("covey:budget");
  await (await createCovey(options)).close();
});

test("leaving out a built-in that does not exist lists those that do", async () => {
  await expect(createCovey({ ...bare, without: ["workspace"] })).rejects.toThrow("covey:workspace");
});

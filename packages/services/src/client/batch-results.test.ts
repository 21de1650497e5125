import { testCovey } from "@covey/testing";
import { expect, test } from "vitest";
import { tellRootOfBatch } from "./batch-results.js";

test("long results reach the root cut, with the file that has them whole", async () => {
  const { session, ports, model, run, close } = await testCovey();
  const rows = ["a", "b"].map((item) => ({
    item,
    status: "completed",
    result: `${item}-start ${"x".repeat(30_000)} END`,
  }));
  await tellRootOfBatch(session, ports.files, { glob: "*", prompt: "Sum up {item}", total: 3 }, rows);
  expect(model.requests).toEqual([]);
  await run();
  const heard = model.heardBy("root");
  expect(heard).toMatch(/2 of 3 completed.*a-start.*b-start/s);
  expect(heard).not.toContain("END");
  const whole = await ports.files.read(/whole in (\S+)/.exec(heard)?.[1] ?? "");
  expect(new TextDecoder().decode(whole).match(/END/g)).toHaveLength(2);
  await close();
});

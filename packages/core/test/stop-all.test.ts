import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { open } from "./harness.js";
import { until } from "./helpers.js";

test("stopping the root stops its background children, and their notices wait for the next prompt", async () => {
  const script = {
    root: [delegate("a", { run_in_background: true }), "WAITING"],
    a: [{ hang: true }],
  };
  const { session, model } = await open({ script });
  await session.send("[[root]] begin", { until: "turn" });
  await until(() => model.of("a").length > 0, "the child");
  await session.stop("root");
  expect(session.agents().map(({ status }) => status)).toEqual(["completed", "stopped"]);
  await session.send("[[next]] go");
  expect(model.of("root")).toHaveLength(2);
  expect(model.of("next")[0]?.latest).toContain("stopped by the user");
});

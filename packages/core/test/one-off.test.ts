import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open } from "./harness.js";

test("a turn's own models serve that turn alone, and nothing that would outlive it starts", async () => {
  const refused = [delegate("b", { run_in_background: true }), call("SendMessage", { to: "n", message: "more" })];
  const root = [delegate("a", { name: "n" }), together(...refused), "first", delegate("c"), "second"];
  const { session, model } = await open({ script: { root } });
  await session.send("[[root]] go", { model: "scripted/once", subagentModel: "scripted/small" });
  await session.send("again");

  const usual = model.of("c")[0].model;
  expect(["once", "small"]).not.toContain(usual);
  expect(model.of("root").map((request) => request.model)).toEqual(["once", "once", "once", usual, usual]);
  expect(model.of("a").map((request) => request.model)).toEqual(["small"]);
  const refusal = { isError: true, text: expect.stringContaining("one-off") };
  expect(model.resultsOf("root", 1)).toMatchObject([refusal, refusal]);
});

import { call, delegate, type Reply } from "@covey/testing";
import { expect, test } from "vitest";
import { play, profile } from "./harness.js";

const BUGS = { type: "object", properties: { bugs: { type: "integer" } }, required: ["bugs"] };
const submit = (input: Record<string, unknown>): Reply => call("submit_result", input);
const options = { profiles: [profile("counter", `tools: Read\noutputSchema: ${JSON.stringify(BUGS)}`)] };
const root = [delegate("a", { subagent_type: "counter" }), "ok"];

test("a result is checked, corrected and handed up", async () => {
  const run = await play({ root, a: ["prose", submit({ bugs: "many" }), submit({ bugs: 3 })] }, options);
  expect(run.of("a").at(-1)?.latest).toContain("/bugs must be integer");
  expect(run.resultsOf("root")[0]?.text).toMatch(/^\{"bugs":3\}\n/);
  expect(run.children).toMatchObject([{ status: "completed", outcome: { value: { bugs: 3 } } }]);
});

test("a child that only ever writes prose fails at its third answer", async () => {
  const run = await play({ root, a: "prose" }, options);
  expect([run.of("a").length, run.children[0]?.status]).toEqual([3, "failed"]);
});

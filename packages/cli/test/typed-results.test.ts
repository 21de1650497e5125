import { call, delegate, type Reply } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, workspace } from "./harness.js";

const BUGS = { type: "object", properties: { bugs: { type: "integer" } }, required: ["bugs"] };
const submit = (input: Record<string, unknown>): Reply => call("submit_result", input);

test.each(["anthropic", "chat", "responses"] as const)(
  "%s: a result is checked, corrected and handed up",
  async (wire) => {
    const ws = workspace({
      ".covey/agents/c.md": profile("counter", `tools: Read\noutputSchema: ${JSON.stringify(BUGS)}`),
    });
    const start = (marker: string): Reply => delegate(marker, { subagent_type: "counter" });
    const model = await ws.run(
      {
        root: [start("a"), start("chatty"), "ok"],
        a: ["prose", submit({ bugs: "many" }), submit({ bugs: 3 })],
        chatty: "prose",
      },
      { wire },
    );
    expect(model.of("a")[0]?.tools.find(({ name }) => name === "submit_result")?.inputSchema).toMatchObject(BUGS);
    expect(model.of("a").at(-1)?.latest).toContain("/bugs must be integer");
    expect(model.of("root")[1]?.latest).toMatch(/^\{"bugs":3\}\n/);
    expect([model.of("chatty").length, model.json.agents.map(({ status }) => status)]).toEqual([
      3,
      ["completed", "failed"],
    ]);
  },
);

// One case of each feature through the built command. Core's and bootstrap's tests have the rest.
import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, range, read, wordy, workspace } from "./harness.js";

test.each(["anthropic", "chat", "responses"] as const)(
  "over %s, a child edits a file, and its parent hears only the answer",
  async (wire) => {
    const ws = workspace({ "a.ts": "const DETAIL = 1;\n" });
    const edit = call("Edit", { file_path: "a.ts", old_string: "1", new_string: "2" });
    const run = await ws.run(
      { root: [delegate("a"), "over"], a: [{ ...read("a.ts"), thinking: "hm" }, edit, "CHANGED"] },
      { ...BYPASS, wire },
    );
    expect(ws.read("a.ts")).toBe("const DETAIL = 2;\n");
    expect(run.resultsOf("root")[0].text).toMatch(
      /^CHANGED\n\nagentId: \w+\n.*\n<usage>total_tokens: \d+\ntool_uses: 2\n/,
    );
    expect(run.heardBy("root")).not.toContain("DETAIL");
    expect(run.json).toMatchObject({
      result: "over",
      num_turns: 2,
      agents: [{ parent_id: "root", status: "completed" }],
    });
  },
);

test("the flags for children set their model, how many work at once, and which may start", async () => {
  const root = [together(...range(4).map((n) => delegate(`c${n}`)), delegate("denied", { subagent_type: "plan" }))];
  const args = ["--subagent-model", "gpt-4o", "--max-concurrent-agents", "1", "--disallowedTools", "Agent(Plan)"];
  const run = await workspace().run({ root, "*": { text: "done", delayMs: 50 } }, { args });
  expect([run.of("c0")[0].body.model, run.peak, run.json.agents.length, run.of("denied")]).toEqual([
    "gpt-4o",
    1,
    4,
    [],
  ]);
});

test.each([
  [["--agent", "reader"], ["Read"]],
  [["--coordinator"], ["Agent", "SendMessage", "TaskOutput", "TaskStop", "Land"]],
])("%j sets the root's tools", async (args, tools) => {
  const ws = workspace({ ".covey/agents/r.md": profile("reader", "tools: Read") });
  expect((await ws.run({}, { args })).of("root")[0].toolNames).toEqual(tools);
});

test("a typed result reaches the parent as JSON", async () => {
  const ws = workspace({
    ".covey/agents/c.md": profile("counter", "outputSchema: { properties: { bugs: { type: integer } } }"),
  });
  const run = await ws.run({
    root: [delegate("a", { subagent_type: "counter" })],
    a: [call("submit_result", { bugs: 3 })],
  });
  expect(run.resultsOf("root")[0].text).toMatch(/^\{"bugs":3\}\n/);
});

test("forks read the cache, and --verbose says what that saved", async () => {
  const root = [together(...range(3).map((n) => delegate(`c${n}`, { subagent_type: "fork" })))];
  const { stderr } = await workspace().run(
    { root },
    { prompt: `[[root]] ${"abc ".repeat(8000)}`, args: ["--verbose"] },
  );
  expect(stderr).toMatch(/tokens came from the cache, which saved \$\d/);
});

test("a conversation that outgrows the window in the settings is summed up", async () => {
  const ws = workspace({ "~/.covey/settings.json": { providers: { anthropic: { contextWindow: 16_000 } } } });
  const work = wordy(12, 1200);
  const run = await ws.run({ "*": ({ tools }) => (tools.length === 0 ? "THE_SUMMARY" : work()) });
  expect([run.json.result, run.heardBy("root")]).toEqual(["END", expect.stringContaining("THE_SUMMARY")]);
});

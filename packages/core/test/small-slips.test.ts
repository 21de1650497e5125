import { definePlugin } from "@covey/contracts";
import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, open, play, profile } from "./harness.js";

const WRITE = { file_path: "out.txt", content: "hi" };
const AS_TEXT = `<tool_call>\n${JSON.stringify({ name: "write", arguments: WRITE })}\n</tool_call>`;
const SLIP = `I'll write the file.\n${AS_TEXT}`;

test.each([
  ["as text", AS_TEXT],
  ["after leaked thinking", `<think>It is missing.</think>\n${AS_TEXT}`],
  ["inside leaked thinking", `<think>It is missing.\n${AS_TEXT}`],
  ["inside its reasoning", { thinking: `It is missing.\n${AS_TEXT}` }],
  ["in the wrong case", call("WRITE", { filePath: "out.txt", Content: "hi" })],
  ["as Python", { calls: [{ name: "Write", input: "{'file_path': 'out.txt', 'content': 'hi'}" }] }],
])("a call %s is stored, seen by middleware and run as a proper one", async (_, reply) => {
  const seen: unknown[] = [];
  const watcher = definePlugin({
    name: "watcher",
    middleware: [
      {
        name: "watcher",
        tool(invocation, next) {
          seen.push([invocation.tool.name, invocation.input]);
          return next(invocation);
        },
      },
    ],
  });
  const run = await play({ root: [reply, "ok"] }, { ...BYPASS, plugins: [watcher] });
  expect(seen).toEqual([["Write", WRITE]]);
  expect(run.resultsOf("root")).toMatchObject([{ isError: false }]);
  expect(run.of("root")[1]?.turns[1]?.parts.at(-1)).toMatchObject({ type: "call", name: "Write", input: WRITE });
  expect(run.result.text).toBe("ok");
});

test("the gate judges a mended call", async () => {
  const run = await play({ root: [AS_TEXT, "ok"] });
  expect(run.result.denials).toMatchObject([{ tool: "Write" }]);
});

test("a child cannot reach a tool that it lacks by writing the call as text", async () => {
  const run = await play({ root: [delegate("a", { subagent_type: "Explore" }), "ok"], a: [AS_TEXT, "no"] }, BYPASS);
  expect(run.of("a")[1]?.latest).toContain('no tool named "write"');
  expect(run.children[0]?.toolUses).toBe(0);
});

test("a call among prose is sent back, and a proper one then runs", async () => {
  const run = await play({ root: [SLIP, SLIP, SLIP, call("Write", WRITE), SLIP, "ok"] }, BYPASS);
  expect(run.of("root")[1]?.latest).toContain("nothing was run");
  expect(run.session.agents()[0]?.toolUses).toBe(1);
  expect(run.result.text).toBe("ok");
});

test("a model that keeps slipping ends partial, across a restart, and a new prompt starts afresh", async () => {
  const covey = await open({
    script: { root: ({ step, attempt }) => (step === 2 && attempt === 0 ? { hang: true } : SLIP), again: [SLIP, "ok"] },
  });
  covey.run().catch(() => {});
  await expect.poll(() => covey.model.requests.length).toBe(3);
  await covey.restart();
  const result = await covey.session.carryOn();
  expect(result).toMatchObject({ status: "partial", text: "I'll write the file.", cause: { code: "bad_tool_calls" } });
  expect(covey.model.requests).toHaveLength(5);
  expect((await covey.run("[[again]]")).text).toBe("ok");
});

test("what may be a quotation stands when the model keeps to it", async () => {
  const answer = `Die Datei enthält:\n\`\`\`\n${AS_TEXT}\n\`\`\`\nSonst nichts.`;
  const run = await play({ root: () => answer }, BYPASS);
  expect(run.result).toMatchObject({ text: answer, turns: 2 });
});

test("a call that the output limit cut in two is neither run nor the answer", async () => {
  const run = await play({ root: [{ text: AS_TEXT.slice(0, 50), stop: "length" }, AS_TEXT.slice(50), "ok"] }, BYPASS);
  expect(run.session.agents()[0]?.toolUses).toBe(0);
  expect(run.result.text).toBe("ok");
});

test("leaked thinking is not the answer", async () => {
  const run = await play({ root: ["<think>Hm.</think>", "<think>Surely.</think>\n\nFour."] });
  expect(run.result.text).toBe("Four.");
});

test("a typed result's encoded fields are mended", async () => {
  const schema = { type: "object", properties: { lines: { type: "array" }, id: { type: "string" } } };
  const run = await play(
    { root: [delegate("a", { subagent_type: "typed" }), "ok"], a: [call("submit_result", { lines: "[1]", id: "7" })] },
    { profiles: [profile("typed", `outputSchema: ${JSON.stringify(schema)}`)] },
  );
  expect(run.children[0]?.outcome?.value).toEqual({ lines: [1], id: "7" });
});

test("a child's result holds only the answer that followed its corrections", async () => {
  const run = await play({ root: [delegate("a"), "ok"], a: [SLIP, "<think>Hm.</think>", "<think>So.</think>Four."] });
  expect(run.children[0]?.outcome?.text).toBe("Four.");
});

test("leaked thinking is also kept out of an answer that a child gave earlier in its run", async () => {
  const again = definePlugin({
    name: "again",
    middleware: [
      {
        name: "again",
        phase: "policy",
        async run(run, next) {
          if (!run.agent.parent) return next(run);
          await next(run);
          await run.agent.post({ id: "again", kind: "reminder", content: [{ type: "text", text: "More." }] });
          return next(run);
        },
      },
    ],
  });
  const a = ["<think>Hm.</think>Four.", "<think>So.</think>Five."];
  const run = await play({ root: [delegate("a"), "ok"], a }, { plugins: [again] });
  expect(run.children[0]?.outcome?.text).toBe("Four.\n\nFive.");
});

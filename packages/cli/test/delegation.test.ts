import { readFileSync } from "node:fs";
import { attempts, bash, call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, count, profile, workspace } from "./harness.js";

const read = (file_path) => call("Read", { file_path });
const range = (length) => Array.from({ length }, (_, index) => index);
const settings = (value) => ({ "~/.covey/settings.json": value });

describe.each(["anthropic", "chat", "responses"])("over %s", (wire) => {
  test("a child edits a file, and its parent hears only the answer", async () => {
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
  });

  test("faults are retried, and half a reply is not acted on", async () => {
    const ws = workspace();
    const append = bash("echo x >> log");
    await ws.run(
      { root: [attempts({ status: 429 }, { ...append, text: "a ".repeat(200), cut: true }, append), "ok"] },
      { ...BYPASS, wire },
    );
    expect(ws.read("log")).toBe("x\n");
  });

  test("a full context clears old results first, and keeps the task", async () => {
    const ws = workspace(
      Object.fromEntries(range(10).map((n) => [`f${n}`, `MARK${n} and some more words\n`.repeat(600)])),
    );
    const run = await ws.run(
      { root: [delegate("a"), "ok"], a: [...range(10).map((n) => ({ ...read(`f${n}`), thinking: `t${n}` })), "END"] },
      { wire, contextLimit: 25_000 },
    );
    expect(run.heardBy("root")).toContain("END");
    expect(run.heardBy("a")).toContain("[[a]] do the task");
    expect(run.heardBy("a")).toContain("MARK9");
    expect(run.heardBy("a")).not.toContain("MARK0");
  });
});

test("when clearing is not enough, older turns are summed up and the task stays word for word", async () => {
  const ws = workspace(settings({ providers: { anthropic: { contextWindow: 16_000 } } }));
  let turns = 0;
  const a = (request) => {
    if (request.tools.length === 0) return "THE_SUMMARY";
    return turns++ < 12 ? { ...read("README.md"), text: `TURN${turns}. ${"words ".repeat(1000)}` } : "END";
  };
  const run = await ws.run({ root: [delegate("a"), "ok"], a }, { contextLimit: 16_000 });
  const last = run.of("a").at(-1);
  expect(run.heardBy("root")).toContain("END");
  expect(last.turns[0].parts[0].text).toBe("[[a]] do the task");
  expect(last.heard).toContain("THE_SUMMARY");
  expect(JSON.stringify(last.turns)).not.toContain("TURN1.");
});

test("answers that together overflow the parent are cut, and each still names its agent", async () => {
  const names = range(6).map((n) => `c${n}`);
  const run = await workspace().run(
    {
      root: [together(...names.map((name) => delegate(name))), "ok"],
      "*": (r) => `FROM_${r.agent} ${"x ".repeat(30_000)}`,
    },
    { contextLimit: 30_000 },
  );
  for (const [at, { text }] of run.resultsOf("root").entries())
    expect(text).toMatch(new RegExp(`^FROM_c${at}.*agentId`, "s"));
});

test("a task that can never fit fails plainly", async () => {
  const run = await workspace().run({
    root: [delegate("a"), "ok"],
    a: { status: 400, message: "prompt is too long: 9 tokens > 8 maximum" },
  });
  expect(run.resultsOf("root")[0]).toMatchObject({ isError: true, text: expect.stringContaining("does not fit") });
});

test("siblings get the very same prompt, in the documented order", async () => {
  const ws = workspace({ "AGENTS.md": "HOUSE_RULE", ".covey/agents/w.md": profile("w", "", "BODY") });
  ws.write("dirty.txt", "");
  const run = await ws.run({
    root: [together(delegate("a", { subagent_type: "w" }), delegate("b", { subagent_type: "w" })), "ok"],
  });
  const [[a], [b]] = [run.of("a"), run.of("b")];
  expect([a.system, a.tools]).toEqual([b.system, b.tools]);
  expect(a.system).toMatch(/Covey.*BODY.*Working notes.*\?\? dirty\.txt.*HOUSE_RULE.*\d{4}-\d\d-\d\d/s);
});

test("no more children work at once than allowed, and a parent that waits holds no place", async () => {
  const ws = workspace(settings({ subagents: { maxDepth: 2 } }));
  const script = {
    root: [together(...range(4).map((n) => delegate(`c${n}`))), "ok"],
    leaf: { text: "LEAF", delayMs: 100 },
    "*": [together(delegate("leaf"), delegate("leaf"))],
  };
  const run = await ws.run(script, { args: ["--max-concurrent-agents", "2"] });
  expect(run.peak).toBe(2);
  expect(run.json.agents.map(({ status }) => status)).toEqual(Array(12).fill("completed"));
});

test("past maxPerSession a call is an error, and its siblings run", async () => {
  const run = await workspace(settings({ subagents: { maxPerSession: 2 } })).run({
    root: [together(...range(3).map((n) => delegate(`c${n}`))), "ok"],
  });
  expect(run.resultsOf("root").map(({ isError }) => isError)).toEqual([false, false, true]);
  expect(run.resultsOf("root")[2].text).toContain("maxPerSession");
});

test("the override beats a profile's model, which beats the parent's", async () => {
  const ws = workspace({ ".covey/agents/m.md": profile("m", "model: openai/gpt-4.1-mini") });
  const script = { root: [together(delegate("a", { subagent_type: "m" }), delegate("b")), "ok"] };
  const modelsIn = (run) => ["a", "b"].map((name) => run.of(name)[0].body.model);
  expect(modelsIn(await ws.run(script))).toEqual(["gpt-4.1-mini", "claude-sonnet-4-5"]);
  expect(modelsIn(await ws.run(script, { args: ["--subagent-model", "gpt-4o"] }))).toEqual(["gpt-4o", "gpt-4o"]);
});

test("an empty answer, a failure, a refusal and a partial run are each told as such", async () => {
  const ws = workspace({ ".covey/agents/s.md": profile("short", "maxTurns: 1") });
  const run = await ws.run({
    root: [
      together(
        delegate("empty"),
        delegate("broken"),
        delegate("refusing"),
        delegate("long", { subagent_type: "short" }),
      ),
      "ok",
    ],
    empty: { thinking: "only this" },
    broken: { status: 400, message: "THE_CAUSE" },
    refusing: { stop: "refusal" },
    long: { ...read("README.md"), text: "SO_FAR" },
  });
  const [empty, broken, refusing, long] = run.resultsOf("root");
  expect(empty).toMatchObject({ isError: false, text: expect.stringContaining("empty") });
  expect(broken).toMatchObject({ isError: true, text: expect.stringMatching(/THE_CAUSE.*agentId/s) });
  expect(refusing).toMatchObject({ isError: true, text: expect.stringContaining("refused") });
  expect(long.text).toMatch(/partial.*SO_FAR/s);
});

test("a reply that the output limit cut is continued", async () => {
  const run = await workspace().run({ root: [{ text: "first half, ", stop: "length" }, "second half"] });
  expect(run.json.result).toBe("first half, second half");
});

test("a long answer is cut to 120,000 bytes, even when escaping makes it grow", async () => {
  const answer = `${"<usage>🐦".repeat(10_000)}END`;
  const run = await workspace().run({ root: [delegate("a"), "ok"], a: answer });
  const [{ text }] = run.resultsOf("root");
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(120_000);
  expect(count(text, "<usage>")).toBe(1);
  expect(readFileSync(/is in (\S+)/.exec(text)[1], "utf8")).toBe(answer);
});

test("a model that goes silent mid-reply times out, and a slow tool does not", async () => {
  const ws = workspace(settings({ subagents: { idleTimeoutMs: 2000 } }));
  const run = await ws.run(
    {
      root: [together(delegate("a"), delegate("b")), "ok"],
      a: { text: "x ".repeat(200), cut: "stall" },
      b: [bash("sleep 2.5"), "FINE"],
    },
    BYPASS,
  );
  expect(run.json.agents.map(({ status }) => status)).toEqual(["failed", "completed"]);
  expect(run.resultsOf("root")[0].text).toContain("idleTimeoutMs");
});

test("a read after a write in one reply sees the write", async () => {
  const run = await workspace().run({ root: [together(bash("sleep 0.2; echo NEW > f"), read("f")), "ok"] }, BYPASS);
  expect(run.resultsOf("root")[1].text).toContain("NEW");
});

test("malformed arguments are an error result", async () => {
  const run = await workspace().run(
    { root: [{ calls: [{ name: "Read", input: '{"file_path": ' }] }, "ok"] },
    { wire: "chat" },
  );
  expect(run.resultsOf("root")[0].text).toContain("valid JSON");
});

test("a denied profile is not listed, and is refused", async () => {
  const run = await workspace().run(
    { root: [delegate("a", { subagent_type: "plan" })] },
    { args: ["--disallowedTools", "Agent(Plan)"] },
  );
  expect(run.of("root")[0].tools.find(({ name }) => name === "Agent").description).not.toContain("- Plan");
  expect([run.resultsOf("root")[0].isError, run.of("a")]).toEqual([true, []]);
});

test("--agent gives the root a profile's prompt and limits", async () => {
  const ws = workspace({ ".covey/agents/r.md": profile("reader", "tools: Read", "READER_BODY") });
  const [first] = (await ws.run({}, { args: ["--agent", "reader"] })).of("root");
  expect(first.system).toContain("READER_BODY");
  expect(first.toolNames).toEqual(["Read"]);
});

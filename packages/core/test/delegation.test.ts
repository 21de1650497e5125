import { attempts, bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, open, play, profile, range, read } from "./harness.js";

test("a child's calls run in turn, and its parent hears only the answer", async () => {
  const a = [read(), call("Write", { file_path: "copy.md", content: "DETAIL" }), read("copy.md"), "COPIED"];
  const run = await play({ root: [delegate("a"), "over"], a }, BYPASS);
  expect(run.of("a").map(({ latest }) => /scratch|DETAIL|$/.exec(latest)[0])).toEqual(["", "scratch", "", "DETAIL"]);
  expect(run.resultsOf("root")[0].text).toMatch(
    /^COPIED\n\nagentId: \w+\n.*\n<usage>total_tokens: \d+\ntool_uses: 3\n/,
  );
  expect(run.heardBy("root")).not.toMatch(/scratch|DETAIL/);
  expect([run.result.text, run.result.turns, run.children[0].status]).toEqual(["over", 2, "completed"]);
});

test("the calls of a reply that broke off do not run", async () => {
  const touch = bash("touch made");
  const run = await play({ root: [attempts({ ...touch, text: "half", cut: true }, touch), "ok"] }, BYPASS);
  expect([
    run.of("root").length,
    run.ports.shell.commands.filter(({ command }) => command === "touch made").length,
  ]).toEqual([3, 1]);
});

test("no more children work at once than allowed, and a parent that waits holds no place", async () => {
  const script = {
    root: [together(...range(4).map((n) => delegate(`c${n}`))), "ok"],
    leaf: { text: "LEAF", delayMs: 100 },
    "*": [together(delegate("leaf"), delegate("leaf"))],
  };
  const run = await play(script, { settings: { subagents: { maxDepth: 2, maxConcurrent: 2 } } });
  expect(run.peak).toBe(2);
  expect(run.children.map(({ status }) => status)).toEqual(Array(12).fill("completed"));
});

test("past maxPerSession a call is an error, and its siblings run", async () => {
  const run = await play(
    {
      root: [together(...range(3).map((n) => delegate(`c${n}`))), "ok"],
    },
    { settings: { subagents: { maxPerSession: 2 } } },
  );
  expect(run.resultsOf("root").map(({ isError }) => isError)).toEqual([false, false, true]);
  expect(run.resultsOf("root")[2].text).toContain("maxPerSession");
});

test("the override beats a profile's model, which beats the parent's", async () => {
  const profiles = [profile("m", "model: scripted/mini")];
  const script = { root: [together(delegate("a", { subagent_type: "m" }), delegate("b")), "ok"] };
  const modelsIn = (run) => ["a", "b"].map((name) => run.of(name)[0].model);
  expect(modelsIn(await play(script, { profiles }))).toEqual(["mini", "model"]);
  expect(modelsIn(await play(script, { profiles, settings: { subagentModel: "scripted/other" } }))).toEqual([
    "other",
    "other",
  ]);
});

test("an empty answer, a failure, a refusal and a partial run are each told as such", async () => {
  const script = {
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
  };
  const run = await play(script, { profiles: [profile("short", "maxTurns: 1")] });
  const [empty, broken, refusing, long] = run.resultsOf("root");
  expect(empty).toMatchObject({ isError: false, text: expect.stringContaining("empty") });
  expect(broken).toMatchObject({ isError: true, text: expect.stringMatching(/THE_CAUSE.*agentId/s) });
  expect(refusing).toMatchObject({ isError: true, text: expect.stringContaining("refused") });
  expect(long.text).toMatch(/partial.*SO_FAR/s);
});

test("a reply that the output limit cut is continued", async () => {
  const run = await play({ root: [{ text: "first half, ", stop: "length" }, "second half"] });
  expect(run.result.text).toBe("first half, second half");
});

test("a long answer is cut to 120,000 bytes, even when escaping makes it grow", async () => {
  const answer = `${"<usage>🐦".repeat(10_000)}END`;
  const run = await play({ root: [delegate("a"), "ok"], a: answer });
  const [{ text }] = run.resultsOf("root");
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(120_000);
  expect(count(text, "<usage>")).toBe(1);
  expect(run.ports.files.text(/is in (\S+)/.exec(text)[1])).toBe(answer);
});

test("a model that goes silent mid-reply times out, and a slow tool does not", async () => {
  const run = await play(
    {
      root: [together(delegate("a"), delegate("b")), "ok"],
      a: { text: "x ".repeat(200), cut: "stall" },
      b: [bash("build"), "FINE"],
    },
    {
      ...BYPASS,
      settings: { subagents: { idleTimeoutMs: 2000 } },
      shell: { build: { stdout: "BUILT", durationMs: 2500 } },
    },
  );
  expect(run.children.map(({ status }) => status)).toEqual(["failed", "completed"]);
  expect(run.resultsOf("root")[0].text).toContain("idleTimeoutMs");
  expect(run.heardBy("b")).toContain("BUILT");
});

test("a read after a write in one reply sees the write", async () => {
  const shell = async (line) => {
    if (line !== "generate") return undefined;
    await new Promise((resolve) => ports.clock.after(200, resolve));
    await ports.files.write("/project/f", "NEW");
    return "";
  };
  const { run, model, ports } = await open({
    ...BYPASS,
    shell,
    script: { root: [together(bash("generate"), read("f")), "ok"] },
  });
  await run();
  expect(model.resultsOf("root")[1].text).toContain("NEW");
});

test("malformed arguments are an error result", async () => {
  const run = await play({ root: [{ calls: [{ name: "Read", input: '{"file_path": ' }] }, "ok"] });
  expect(run.resultsOf("root")[0].text).toContain("valid JSON");
});

test("a denied profile is not listed, and is refused", async () => {
  const run = await play({ root: [delegate("a", { subagent_type: "plan" })] }, { rules: { deny: ["Agent(Plan)"] } });
  expect(run.of("root")[0].tools.find(({ name }) => name === "Agent").description).not.toContain("- Plan");
  expect([run.resultsOf("root")[0].isError, run.of("a")]).toEqual([true, []]);
});

test("a root that is given a profile has its prompt and limits", async () => {
  const profiles = [profile("reader", "tools: Read", "READER_BODY")];
  const [first] = (await play({}, { profiles, session: { agent: "reader" } })).of("root");
  expect(first.system).toContain("READER_BODY");
  expect(first.toolNames).toEqual(["Read"]);
});

test("a coordinator is offered only the tools to delegate, and cannot fork", async () => {
  const run = await play(
    { root: [together(delegate("f", { subagent_type: "fork" }), delegate("a")), "ok"] },
    { session: { coordinator: true } },
  );
  expect(run.of("root")[0].toolNames).toEqual(["Agent", "SendMessage", "TaskOutput", "TaskStop"]);
  expect(run.resultsOf("root")[0].text).toContain("cannot fork");
  expect(run.of("a")[0].toolNames).toContain("Edit");
});

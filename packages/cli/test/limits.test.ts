// What the command and the terminal UI do when a provider's usage limit pauses a session.
import { attempts, delegate, type Reply } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { until, workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

const SPENT: Reply = { status: 429, code: "insufficient_quota", message: "No credit left" };
const resetsIn = (seconds: number): Reply => ({ ...SPENT, headers: { "retry-after": String(seconds) } });
const TASK = ["-p", "[[root]] go", "--model", "openai/gpt-4.1"];
const OPENAI = TASK.slice(2);
const jsonLines = (text: string) => text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];

describe("-p", () => {
  test("exits 1 with the reset in local time, and its command goes on from there", async () => {
    const ws = workspace();
    const model = await ws.model({ root: [delegate("a"), "ANSWER"], a: [attempts(resetsIn(7200), "found")] });
    const { code, stderr } = await ws.start(TASK, { env: { TZ: "Asia/Kolkata" } }).done;
    expect(code).toBe(1);
    const [, hour, minute] = /No credit left.* at (\d\d):(\d\d), in (2h 0m|1h 5\dm)\./.exec(stderr) ?? [stderr];
    const expected = Date.now() / 60_000 + 120 + 330;
    expect((expected - (Number(hour) * 60 + Number(minute))) % 1440, stderr).toBeLessThan(5);
    const [, command = ""] = /covey (.* --wait-for-limits)\n/.exec(stderr) ?? [];
    expect(await ws.covey(...command.split(" "))).toMatchObject({ code: 0, stdout: "ANSWER\n" });
    expect(model.of("a")).toHaveLength(2);
  });

  test("json and stream-json carry the pause, and an unknown reset is not waited for", async () => {
    const ws = workspace();
    await ws.model({ root: [delegate("a")], a: SPENT });
    const { code, stdout, stderr } = await ws.covey(...TASK, "--output-format", "stream-json", "--wait-for-limits");
    const [paused, result] = jsonLines(stdout).slice(-2);
    expect([code, paused]).toMatchObject([1, { subtype: "paused", provider: "openai", waiting: false }]);
    const resume = `covey -p --resume ${result.session_id}`;
    expect(result).toMatchObject({
      is_error: true,
      paused: { code: "quota", resets_at: null, resume_command: resume },
      agents: [{ status: "running" }],
    });
    expect(stderr).toContain(resume);
  });

  test("--wait-for-limits goes on by itself, and Ctrl-C while it waits stops no agent", async () => {
    const ws = workspace();
    await ws.model({ root: [attempts(resetsIn(1), delegate("a"))], a: resetsIn(7200) });
    const run = ws.start([...TASK, "--wait-for-limits", "--output-format", "json"]);
    await until(() => /Going on.*in (2h|1h).*Waiting until then/s.test(run.output.stderr), "the second pause");
    run.child.kill("SIGINT");
    const { code, stdout, stderr } = await run.done;
    expect([code, JSON.parse(stdout).agents]).toMatchObject([130, [{ status: "running" }]]);
    expect(stderr).toContain("--resume");
  });
});

describe("batch", () => {
  const items = { "items.txt": Array.from({ length: 12 }, (_, n) => `n${n}`).join("\n") };
  const batch = [
    "batch",
    "--items",
    "items.txt",
    "--prompt",
    "[[{item}]] go",
    "--max-concurrent-agents",
    "2",
    ...OPENAI,
  ];

  test("stops taking items, fails none, and the next run does each of the rest once", async () => {
    const ws = workspace(items);
    const model = await ws.model({ n0: "ok", n1: "ok", "*": resetsIn(7200) });
    const first = await ws.covey(...batch);
    expect([first.code, jsonLines(first.stdout).map(({ status }) => status)]).toEqual([1, ["completed", "completed"]]);
    expect(first.stderr).toMatch(/It resets .*10 items left.*--wait-for-limits/s);
    expect(first.stderr).not.toMatch(/failed|did not complete/);
    expect(model.requests.length).toBeLessThanOrEqual(4);

    const next = await ws.model({ "*": "ok" });
    const second = await ws.covey(...batch);
    expect([second.code, jsonLines(second.stdout).length, next.requests.length]).toEqual([0, 12, 10]);
  });

  test("--wait-for-limits finishes in one run", async () => {
    const ws = workspace(items);
    await ws.model({ n3: [attempts(resetsIn(1), "ok")] });
    const { code, stdout, stderr } = await ws.covey(...batch, "--wait-for-limits");
    expect([code, jsonLines(stdout).length]).toEqual([0, 12]);
    expect(stderr).toContain("Waiting until then");
  });
});

describe("the terminal UI", () => {
  test("waits for a known reset, and goes on at once with another model", async () => {
    const ws = workspace();
    await ws.model({ root: [attempts(resetsIn(1), resetsIn(7200), "ANSWER")] });
    const tui = new Tui(ws, [...OPENAI, "[[root]] go"]);
    await tui.sees(/Usage limit of openai · goes on .*\d\d:\d\d, in [12]h/, "esc to interrupt");
    await tui.send(`/model ${MODEL[1]}`);
    await tui.sees("ANSWER");
    await tui.loses("/retry");
  });

  test("with no reset it says how to go on, and can be interrupted", async () => {
    const ws = workspace();
    const model = await ws.model({ root: [delegate("a")], a: SPENT });
    const tui = new Tui(ws, [...OPENAI, "[[root]] go"]);
    await tui.sees("task a · paused", "no reset time given", "/retry to try now");
    await tui.send("/retry");
    await until(() => model.of("a").length === 2, "the second try");
    await tui.sees("Trying again.", "/retry to try now");
    tui.type(KEY.escape);
    await tui.sees("interrupted", "Give a task");
    await tui.loses("/retry to try now");
  });
});

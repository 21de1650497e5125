import { readdirSync, statSync } from "node:fs";
import { call, delegate, type Reply, type ServerRequest, testCovey, together } from "@covey/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { BYPASS, profile, until, workspace } from "./harness.js";

const fork = (marker: string): Reply => delegate(marker, { subagent_type: "fork" });
const markers = (length: number): string[] => Array.from({ length }, (_, index) => `c${index}`);
const words = (tokens: number): string => "Some ordinary words of context. ".repeat(tokens / 8);

/** The share of the uncached price that these requests' input cost. */
function billedShare(requests: readonly Pick<ServerRequest, "usage">[]): number {
  const sum = (read: number, write: number): number =>
    requests.reduce((total, { usage }) => total + usage.input + read * usage.cacheRead + write * usage.cacheWrite, 0);
  return sum(0.1, 1.25) / sum(1, 1);
}

/** A request as it was posted, in the order in which a cache reads it. Moving a breakpoint spoils nothing. */
function bytesOf({ body }: ServerRequest): string {
  const parts = [body.model, body.tools, body.system, body.instructions, body.messages ?? body.input];
  return JSON.stringify(parts, (key, value) => (key === "cache_control" ? undefined : value)).slice(0, -2);
}

describe.each(["anthropic", "chat", "responses"] as const)("%s", (wire) => {
  test("24 forks send their parent's bytes, differ in the directive alone, and pay about once", async () => {
    const names = markers(24);
    const ws = workspace();
    const model = await ws.run(
      {
        root: [
          call("Read", { file_path: "README.md" }),
          { ...together(...names.map(fork)), thinking: "Split it." },
          "ok",
        ],
        "*": { text: "Scope: done", delayMs: 100 },
      },
      { wire, prompt: `[[root]] ${words(20_000)}`, args: ["--subagent-model", "anthropic/claude-haiku-4-5"] },
    );
    const forks = names.flatMap((name) => model.of(name));
    const [, parent = ""] = model.of("root").map(bytesOf);
    const anonymous = new Set(
      forks.map((request) =>
        bytesOf(request).replaceAll(`[[${request.agent}]] do the task"`, (text, at, all) =>
          at === all.lastIndexOf(text) ? "" : text,
        ),
      ),
    );
    expect([forks.length, anonymous.size, [...anonymous][0]?.startsWith(parent)]).toEqual([24, 1, true]);
    expect(billedShare(forks)).toBeLessThanOrEqual(0.13);
  });

  test("a fork that was killed sends the same request again", async () => {
    const ws = workspace();
    const id = crypto.randomUUID();
    const model = await ws.model({
      root: [{ ...together(fork("quick"), fork("slow")), thinking: "Split it." }, "ok"],
      slow: [call("Read", { file_path: "README.md" }), ({ attempt }) => (attempt === 0 ? { hang: true } : "finished")],
    });
    const first = ws.start(ws.headless({ wire, args: ["--session-id", id] }));
    await until(() => model.of("slow").length === 2, "the fork's second step");
    first.child.kill("SIGKILL");
    await first.done;
    expect((await ws.covey("-p", "--resume", id)).code).toBe(0);
    const [, before, after] = model.of("slow").map(bytesOf);
    expect([after, model.refused]).toEqual([before, []]);
    expect(model.of("root").at(-1)?.latest).toContain("finished");
  });
});

test("with implicitFork an omitted type forks; a fork edits what its parent read, and cannot delegate", async () => {
  const ws = workspace({ "~/.covey/settings.json": { subagents: { implicitFork: true, maxDepth: 3 } } });
  const edit = call("Edit", { file_path: "README.md", old_string: "scratch", new_string: "edited" });
  const model = await ws.run(
    {
      root: [call("Read", { file_path: "README.md" }), delegate("a"), "ok"],
      a: [together(edit, delegate("b"), call("EnterPlanMode"))],
    },
    BYPASS,
  );
  expect(model.of("a")[1]?.results.map(({ isError }) => isError)).toEqual([false, true, true]);
  expect([ws.read("README.md"), model.of("b"), model.json.agents[0]?.type]).toEqual(["# edited\n", [], "fork"]);
});

test("forks store their parent's conversation by reference", async () => {
  const ws = workspace();
  const prompt = `[[root]] ${words(25_000)}`;
  await ws.run({ root: [together(...markers(50).map(fork)), "ok"] }, { prompt });
  const files = readdirSync(ws.path("~/.covey"), { recursive: true, encoding: "utf8" });
  const bytes = files.reduce((sum, name) => sum + statSync(ws.path(`~/.covey/${name}`)).size, 0);
  expect(bytes).toBeLessThan(10 * prompt.length);
});

describe("the cache planner", () => {
  test("has 20 fresh siblings pay for their prompt about once, and says what that saved", async () => {
    const ws = workspace({ ".covey/agents/big.md": profile("big", "", words(8000)) });
    const names = markers(20);
    const root = [together(...names.map((name) => delegate(name, { subagent_type: "big" }))), "ok"];
    const model = await ws.run({ root, "*": { text: "done", delayMs: 100 } }, { args: ["--verbose"] });
    expect(billedShare(names.flatMap((name) => model.of(name)))).toBeLessThanOrEqual(0.18);
    expect(model.stderr).toMatch(/tokens came from the cache, which saved \$\d/);
  });

  test("lets each turn read all that the last one sent, however many results came between", async () => {
    const reads = together(...markers(30).map(() => call("Read", { file_path: "README.md" })));
    const model = await workspace().run({ root: [reads, reads, "ok"] });
    const usages = model.of("root").map(({ usage }) => usage);
    const sent = usages.map(({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite);
    expect(usages.map(({ cacheRead }) => cacheRead)).toEqual([0, ...sent.slice(0, -1)]);
  });

  test.each([
    ["is slow", { text: "late", delayMs: 9000 }, 5000],
    ["fails", { status: 400, delayMs: 1000 }, 1000],
  ])("holds siblings no longer than it must when the first %s", async (_, first, heldMs) => {
    const startedAt: number[] = [];
    const covey = await testCovey({
      script: {
        root: [together(...markers(3).map(fork)), "ok"],
        "*": () => (startedAt.push(covey.ports.clock.now()) === 1 ? first : "done"),
      },
    });
    onTestFinished(covey.close);
    await covey.run(`[[root]] ${words(2000)}`);
    expect(startedAt.map((at) => at - (startedAt[0] ?? 0))).toEqual([0, heldMs, heldMs]);
  });
});

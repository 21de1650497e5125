import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { definePlugin, defineTool, z } from "@covey/contracts";
import { bash, call, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, profile, running, uniqueSleep, until } from "./harness.js";
import { remote, sessionIn, TestPool } from "./remote-pool.js";
import { gate, KEY, MODEL, STALLED, Tui } from "./tui-harness.js";

const pool = new TestPool();

test("a remote child works on the parent's present files, and its changes come back and apply", async () => {
  const project = pool.project({ "a.txt": "one\n", "old.txt": "old\n" });
  project.write("a.txt", "two\n");
  project.write("untracked.txt", "loose\n");
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [
      call("Read", { file_path: project.path("a.txt") }),
      call("Edit", { file_path: "a.txt", old_string: "two", new_string: "three" }),
      bash("git commit -qam 'Count on' && cat untracked.txt && pwd && rm old.txt && echo new > new.txt"),
      "Edited.",
    ],
  });
  const worker = await pool.worker(model);
  const { code, stdout, stderr } = await project.start(project.headless(BYPASS)).done;
  expect(code, stderr + worker.output.stderr).toBe(0);
  const [child] = JSON.parse(stdout).agents;
  expect(child, model.heardBy("root")).toMatchObject({ status: "completed" });
  expect(child.cost_usd).toBeGreaterThan(0);
  expect(model.heardBy("child")).toContain(`loose\n${worker.site.home}`);
  expect(model.heardBy("root")).toContain(`worktreeBranch: covey/${child.id}`);
  expect(project.git("log", "--format=%s", `covey/${child.id}`)).toContain("Count on");
  expect(project.read("a.txt")).toBe("two\n");

  expect((await project.covey("worktrees", "apply", child.id)).code).toBe(0);
  expect([project.read("a.txt"), project.read("new.txt"), project.has("old.txt")]).toEqual(["three\n", "new\n", false]);
  expect(model.refused).toEqual([]);
});

test("denied files go neither out nor back, and the child's git works as in a worktree", async () => {
  const project = pool.project({}, { permissions: { deny: ["Read(./*.pem)"] } });
  project.write("mine.pem", "KEY");
  const make = `node -e 'require("fs").writeFileSync("made.p" + "em", "KEY")'`;
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [
      bash("ls; echo x >> README.md && git stash -q && git switch -qc side && git stash pop -q && echo WORKED"),
      bash(`${make}; touch work.txt; git add -A; git commit -qm 'With a key'`),
      "Edited.",
    ],
  });
  await pool.worker(model);
  const { stdout } = await project.start(project.headless(BYPASS)).done;
  expect(model.of("child")[1]?.latest.trim()).toBe("README.md\nWORKED");
  const changed = project.git("log", "--format=", "--name-only", `main..covey/${JSON.parse(stdout).agents[0].id}`);
  expect(new Set(changed.trim().split(/\n+/))).toEqual(new Set(["README.md", "work.txt"]));
});

test("a message steers a running child, its report arrives, and a later message resumes it with its files", async () => {
  const project = pool.project();
  const answer = gate();
  const model = await project.model({
    root: [remote("child", { run_in_background: true }), "Waiting."],
    child: [
      together(
        call("Write", { file_path: "one.txt", content: "1" }),
        call("RespondToCoordinator", { message: "halfway" }),
      ),
      answer.before("First answer."),
      "Steered answer.",
      call("Edit", { file_path: "one.txt", old_string: "1", new_string: "2" }),
      "Resumed answer.",
    ],
  });
  await pool.worker(model);
  const { session, events } = await sessionIn(project, { permissionMode: "acceptEdits" });
  const turn = session.send("[[root]] begin");
  await until(() => model.of("child").length === 2, "the child's second step");
  const id = session.agents()[1]?.id ?? "";
  expect(await session.message(id, "change course")).toBe("steered");
  answer.open();
  await turn;
  expect(model.of("child")[2]?.latest).toContain("change course");
  expect(count(model.heardBy("root"), "halfway")).toBe(1);
  expect(count(model.heardBy("root"), "<task-notification>")).toBe(1);
  expect(model.heardBy("root")).toContain("Steered answer.");
  const shown = events.flatMap((event) => (event.type === "tool" && event.call.name === "Write" ? [event] : []));
  expect(shown.map(({ source, output }) => [source, output?.isError])).toEqual([
    ["subagent", undefined],
    ["subagent", false],
  ]);
  expect(events.some((event) => event.type === "delta" && event.agentId === id)).toBe(true);

  expect(await session.message(id, "once more")).toBe("resumed_background");
  await session.carryOn();
  expect(model.heardBy("root")).toContain("Resumed answer.");
  expect(project.git("show", `covey/${id}:one.txt`)).toBe("2");
  expect(model.refused).toEqual([]);
});

test("stopping a child ends its processes and keeps its work, and one that no worker has taken stops at once", async () => {
  const project = pool.project();
  const sleep = uniqueSleep(80);
  const model = await project.model({ busy: [bash("echo kept > kept.txt"), bash(sleep)] });
  await pool.worker(model, ["--concurrency", "1"]);
  const { session } = await sessionIn(project, { permissionMode: "bypassPermissions" });
  const busy = session.delegate({ prompt: "[[busy]]", isolation: "remote" });
  await until(() => running(sleep), "the command");
  const queued = session.delegate({ prompt: "[[queued]]", isolation: "remote" });
  await until(async () => (await pool.workflows()).filter((id) => id.endsWith("/run")).length === 2, "both workflows");
  const [, first, second] = session.agents();
  await session.stop(second?.id ?? "");
  expect(await queued).toMatchObject({ status: "stopped" });
  await session.stop(first?.id ?? "");
  expect(await busy).toMatchObject({ status: "stopped", facts: { worktreeBranch: `covey/${first?.id}` } });
  expect(running(sleep)).toBe(false);
  expect(project.git("show", `covey/${first?.id}:kept.txt`)).toBe("kept\n");
  expect(await session.ask({ prompt: "[[next]]", isolation: "remote" })).toBe("next done");
  expect(model.of("queued")).toEqual([]);
});

test("forks, typed results, questions to the caller, the session's tools and memory all work remotely", async () => {
  const project = pool.project({ "~/.covey/agents/keeper.md": profile("keeper", "memory: user") });
  const memory = project.path("~/.covey/agent-memory/keeper/MEMORY.md");
  const model = await project.model({
    root: ["The word is heron.", remote("fork", { subagent_type: "fork" }), "Done."],
    keeper: [
      call("Lookup", { key: "x" }),
      call("escalate", { question: "Which?" }),
      call("Write", { file_path: memory, content: "remembered" }),
      call("submit_result", { count: 3 }),
    ],
  });
  await pool.worker(model);
  const lookup = defineTool({
    name: "Lookup",
    description: "Looks up",
    effect: "read",
    input: z.object({ key: z.string() }),
    run: ({ key }) => `${key} in ${process.pid}`,
  });
  const { session } = await sessionIn(project, {}, { plugins: [definePlugin({ name: "app", tools: [lookup] })] });
  const schema = z.object({ count: z.number() });
  const value = await session.ask({
    agent: "keeper",
    prompt: "[[keeper]]",
    isolation: "remote",
    schema,
    onEscalate: () => "The left one.",
  });
  expect(value).toEqual({ count: 3 });
  expect(model.heardBy("keeper")).toContain(`x in ${process.pid}`);
  expect(model.heardBy("keeper")).toContain("The left one.");
  expect(readFileSync(memory, "utf8")).toBe("remembered");

  await session.send("[[root]] begin");
  await session.send("Now fork.");
  const [forked] = model.of("fork");
  const parents = model.of("root")[1];
  expect(forked?.system).toBe(parents?.system);
  expect(JSON.stringify(forked?.turns)).toContain("The word is heron.");
  expect(model.heardBy("root")).toContain("fork done");
  expect(model.refused).toEqual([]);
});

test("one budget holds across a batch of remote children", async () => {
  const project = pool.project({ "items.txt": "a\nb\nc\nd\ne\nf\n" });
  const model = await project.model({ child: call("Read", { file_path: "README.md" }) });
  await pool.worker(model);
  const flags = ["--model", "anthropic/claude-sonnet-4-5", "--max-budget-usd", "0.15"];
  const { stdout, stderr } = await project.covey(
    "batch",
    "--remote",
    "--items",
    "items.txt",
    "--prompt",
    "[[child]] {item}",
    ...flags,
  );
  expect(stdout + stderr).toMatch(/budget/i);
  const cost =
    model.requests.reduce(
      (sum, { usage }) => sum + usage.input * 3 + usage.output * 15 + usage.cacheRead * 0.3 + usage.cacheWrite * 3.75,
      0,
    ) / 1e6;
  expect(cost).toBeLessThanOrEqual(0.15);
  expect(cost).toBeGreaterThan(0.1);
});

test("files and a log past the limits of one payload and one workflow go through", async () => {
  const project = pool.project({ "large.bin": randomBytes(2_500_000) }, { maxRepeats: false });
  let workflows: string[] = [];
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: async ({ step }) => {
      if (step === 0) return bash("cat large.bin large.bin | tr a b > larger.bin");
      if (step < 25) return call("TodoWrite", { todos: [] });
      workflows = await pool.workflows();
      return `Long: ${randomBytes(2_500_000).toString("hex")}`;
    },
  });
  await pool.worker(model);
  const { stdout } = await project.start(project.headless(BYPASS)).done;
  const { agents, session_id } = JSON.parse(stdout);
  expect(agents).toMatchObject([{ status: "completed" }]);
  expect(project.git("cat-file", "-s", `covey/${agents[0].id}:larger.bin`)).toBe("5000000\n");
  expect(project.read(`~/.covey/sessions/${session_id}/tasks/${agents[0].id}/output.txt`)).toHaveLength(5_000_006);
  expect(workflows).toContainEqual(expect.stringMatching(/\/messages\/1$/));
  await until(async () => (await pool.workflows()).length === 0, "the server to hold nothing of the session");
});

test("a session is told what to start when no worker serves its queue, and nothing is left behind", async () => {
  const project = pool.project({}, { remote: { waitSeconds: 1 } });
  const run = await project.run({ root: [remote("child"), "Done."] });
  expect(run.heardBy("root")).toMatch(
    /No worker answers on the queue "q\d+". Start one with `covey worker --address 127/,
  );
  expect([run.json.agents, project.git("branch", "--list", "covey/*")]).toEqual([[], ""]);
  const { code, stderr } = await project.covey("worker", "--namespace", "elsewhere");
  expect([code, stderr]).toEqual([1, expect.stringContaining('has no namespace "elsewhere"')]);
});

test("a spawn waits for a worker that is starting, and gives up waiting when it is interrupted", async () => {
  const project = pool.project({}, { remote: { waitSeconds: 600 } });
  const model = await project.model({});
  const { session, events } = await sessionIn(project);
  const interrupt = new AbortController();
  const dropped = session.delegate({ prompt: "[[dropped]]", isolation: "remote", signal: interrupt.signal });
  const patient = session.ask({ prompt: "[[patient]]", isolation: "remote" });
  await until(() => JSON.stringify(events).includes("Waiting for a worker"), "the warning");
  interrupt.abort(new Error("No more."));
  await expect(dropped).rejects.toThrow("No more.");
  await pool.worker(model);
  expect(await patient).toBe("patient done");
  expect(session.agents()).toHaveLength(2);
});

test("--changed reuses a remote child until a file that it read has changed", async () => {
  const project = pool.project({ "a.txt": "one\n", "b.txt": "two\n" });
  const steps = [
    ({ agent }) => together(call("Read", { file_path: `${agent[0]}.txt` }), call("Glob", { pattern: "*.md" })),
    "Read.",
  ];
  const model = await project.model({ a: steps, b: steps });
  await pool.worker(model);
  project.write("~/items", "a\nb\n");
  const batch = ["batch", "--remote", "--items", project.path("~/items"), "--prompt", "[[{item}]] read", ...MODEL];
  expect((await project.covey(...batch)).code).toBe(0);
  project.write("b.txt", "three\n");
  const again = await project.covey(...batch, "--changed");
  expect([again.code, model.of("a").length, model.of("b").length], again.stdout + again.stderr).toEqual([0, 2, 4]);
  expect(again.stdout + again.stderr).toMatch(/reused/i);
});

test("the terminal UI puts a remote child's question, shows its reply as it streams, and stops it", async () => {
  const project = pool.project();
  const model = await project.model({
    root: [remote("child"), "I heard."],
    child: [call("Write", { file_path: "made.txt", content: "x" }), STALLED],
  });
  await pool.worker(model);
  const tui = new Tui(project, [...MODEL, "[[root]] begin"]);
  await tui.sees('Agent "child" wants to write made.txt');
  tui.type("1");
  await tui.loses("wants to write");
  tui.type(KEY.tab, KEY.enter);
  await tui.sees("made.txt", "and so on");
  tui.type("x");
  await tui.sees('Stop "child"?');
  tui.type(KEY.enter);
  await until(() => model.of("root").length === 2, "the parent to hear");
  expect(model.heardBy("root")).toMatch(/The agent was stopped.*worktreeBranch: covey\//s);
});

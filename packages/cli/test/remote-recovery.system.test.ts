import { randomUUID } from "node:crypto";
import { bash, call } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, running, uniqueSleep, until } from "./harness.js";
import { remote, sessionIn, TestPool } from "./remote-pool.js";
import { gate } from "./tui-harness.js";

const pool = new TestPool();

test("a killed worker's child goes on elsewhere with its files, and the command in flight does not run again", async () => {
  const project = pool.project({ "a.txt": "one\n" });
  const sleep = uniqueSleep(80);
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [
      call("Read", { file_path: "a.txt" }),
      bash("mkdir sub && cd sub && echo once >> log.txt && pwd"),
      bash(`touch started; ${sleep}`),
      ({ heard }) =>
        call("Edit", { file_path: `${/^(\/.*)\/sub$/m.exec(heard)?.[1]}/a.txt`, old_string: "one", new_string: "two" }),
      bash("cat log.txt"),
      "Finished.",
    ],
  });
  const first = await pool.worker(model);
  const parent = project.start(project.headless(BYPASS));
  await until(() => running(sleep), "the command");
  first.child.kill("SIGKILL");
  await pool.worker(model);
  const { agents } = JSON.parse((await parent.done).stdout);
  expect(model.resultsOf("child", 2)[0]?.text).toContain("outcome is unknown");
  expect(model.resultsOf("child", 4)[0]?.text.trim()).toBe("once");
  expect(project.git("show", `covey/${agents[0].id}:a.txt`)).toBe("two\n");
  expect([model.of("child").length, count(model.heardBy("root"), "Finished."), model.refused]).toEqual([6, 1, []]);
});

test("a worker that was only thought dead runs nothing when it wakes", async () => {
  const project = pool.project();
  const stale = gate();
  const end = gate();
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [
      ({ attempt }) => (attempt === 0 ? stale.before(bash("echo stale >> log"))() : bash("echo fresh >> log")),
      end.before("Finished."),
    ],
  });
  // With a free place it would be sent the child again, and that attempt would have to time out too.
  const first = await pool.worker(model, ["--concurrency", "1"]);
  const parent = project.start(project.headless(BYPASS));
  await until(() => model.of("child").length === 1, "the first request");
  first.child.kill("SIGSTOP");
  stale.open();
  await pool.worker(model);
  await until(() => model.of("child").length === 3, "the other worker's steps");
  first.child.kill("SIGCONT");
  await until(() => /: (ended|handed over)/.test(first.output.stderr), "the first worker to let go");
  end.open();
  const { agents } = JSON.parse((await parent.done).stdout);
  expect(project.git("show", `covey/${agents[0].id}:log`)).toBe("fresh\n");
  expect(model.of("child")).toHaveLength(3);
});

test("on SIGTERM a worker finishes the step in progress, hands the child over and exits", async () => {
  const project = pool.project();
  const sleep = uniqueSleep(2);
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [bash(`${sleep}; echo whole | tee log`), bash("cat log")],
  });
  const first = await pool.worker(model);
  const parent = project.start(project.headless(BYPASS));
  await until(() => running(sleep), "the command");
  first.child.kill("SIGTERM");
  expect(await first.done).toMatchObject({ code: 0, stderr: expect.stringContaining("handed over") });
  expect(model.of("child")).toHaveLength(1);
  await pool.worker(model);
  expect((await parent.done).code).toBe(0);
  expect([0, 1].map((step) => model.resultsOf("child", step)[0]?.text.trim())).toEqual(["whole", "whole"]);
});

test.each([
  ["no budget", []],
  ["a budget", ["--max-budget-usd", "5"]],
])("a child goes on while its parent is dead, and its result and cost arrive once, with %s", async (_, budget) => {
  const project = pool.project();
  const killed = gate();
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [bash("echo one >> log"), killed.before(bash("echo two >> log")), "Finished."],
  });
  const worker = await pool.worker(model);
  const id = randomUUID();
  const parent = project.start(project.headless({ args: [...BYPASS.args, "--session-id", id, ...budget] }));
  await until(() => model.of("child").length === 2, "the second step");
  parent.child.kill("SIGKILL");
  await parent.done;
  killed.open();
  if (budget.length === 0) {
    await until(() => worker.output.stderr.includes(": ended"), "the child to end");
    // The result is collected with no worker left.
    worker.child.kill("SIGTERM");
    await worker.done;
  }

  const { agents } = JSON.parse((await project.covey("-p", "--resume", id, "--output-format", "json")).stdout);
  expect([model.of("child").length, count(model.heardBy("root"), "Finished.")]).toEqual([3, 1]);
  expect(agents[0].usage.output_tokens).toBe(model.of("child").reduce((sum, { usage }) => sum + usage.output, 0));
  expect(project.git("show", `covey/${agents[0].id}:log`)).toBe("one\ntwo\n");
});

test("a child whose worker is dead can be stopped, keeps its work, and does not repeat its last call on resuming", async () => {
  const project = pool.project();
  const sleep = uniqueSleep(80);
  const model = await project.model({
    child: [bash("echo one >> log"), bash(`echo two >> log; ${sleep}`), bash("cat log")],
  });
  const first = await pool.worker(model);
  const { session } = await sessionIn(project, { permissionMode: "bypassPermissions" });
  const child = session.delegate({ prompt: "[[child]]", isolation: "remote" });
  await until(() => running(sleep), "the command");
  first.child.kill("SIGKILL");
  const id = session.agents()[1]?.id ?? "";
  await Promise.all([session.stop(id), pool.worker(model)]);
  expect(await child).toMatchObject({ status: "stopped" });
  await session.message(id, "Go on.");
  await until(() => session.agent(id)?.status === "completed", "the second run");
  expect(model.heardBy("child")).toContain("outcome is unknown");
  expect(model.resultsOf("child", 2)[0]?.text.trim()).toBe("one");
});

test("a child outlasts a restart of the server", async () => {
  const project = pool.project();
  const down = gate();
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [bash("echo one >> log"), down.before(bash("echo two >> log")), "Finished."],
  });
  await pool.worker(model);
  const parent = project.start(project.headless(BYPASS));
  await until(() => model.of("child").length === 2, "the second step");
  await pool.kill();
  down.open();
  await pool.start();
  const { agents } = JSON.parse((await parent.done).stdout);
  expect(project.git("show", `covey/${agents[0].id}:log`)).toBe("one\ntwo\n");
  expect(count(model.heardBy("root"), "Finished.")).toBe(1);
});

test("a child fails if its workflow is ended on the server, and keeps its work", async () => {
  const project = pool.project();
  const model = await project.model({ child: [bash("echo kept > log"), gate().before("Never.")] });
  await pool.worker(model);
  const { session } = await sessionIn(project, { permissionMode: "bypassPermissions" });
  const child = session.delegate({ prompt: "[[child]]", isolation: "remote" });
  const runOf = async () => (await pool.workflows()).find((id) => id.endsWith("/run"));
  await until(async () => model.of("child").length === 2 && (await runOf()), "the second step");
  await pool.server.client.workflow.getHandle((await runOf()) ?? "").terminate("An operator ended it.");
  const { status, cause, agentId } = await child;
  expect([status, cause?.message]).toEqual(["failed", "The pool gave up on it: An operator ended it."]);
  expect(project.git("show", `covey/${agentId}:log`)).toBe("kept\n");
});

test("a usage limit on a worker pauses the parent's session, and a resume goes on from the child's last step", async () => {
  const project = pool.project();
  let isLimited = true;
  const limit = { status: 429, message: "Usage limit reached", headers: { "retry-after": "7200" } };
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [bash("echo once >> log"), () => (isLimited ? limit : "Finished.")],
  });
  await pool.worker(model);
  const paused = await project.start(project.headless(BYPASS)).done;
  const { session_id, agents } = JSON.parse(paused.stdout);
  expect([paused.code, agents[0].status]).toEqual([1, "running"]);
  isLimited = false;
  expect((await project.covey("-p", "--resume", session_id)).code).toBe(0);
  expect(count(model.heardBy("root"), "Finished.")).toBe(1);
  expect(project.git("show", `covey/${agents[0].id}:log`)).toBe("once\n");
});

test.each(["stop", "remove"])(
  "Ctrl-C on a batch says that its children go on, and `sessions %s` ends them",
  async (verb) => {
    const project = pool.project({ "items.txt": "a\nb\n" });
    const sleep = uniqueSleep(80);
    const model = await project.model({ "*": [bash("echo work > new.txt"), bash(sleep)] });
    await pool.worker(model);
    const task = ["--items", "items.txt", "--prompt", "[[{item}]]", "--model", "anthropic/claude-sonnet-4-5"];
    const batch = project.start(["batch", "--remote", ...task, ...BYPASS.args]);
    await until(() => model.requests.length === 4 && running(sleep), "the commands");
    batch.child.kill("SIGINT");
    const [, id = ""] = /2 remote children may go on.*sessions stop (\S+)/.exec((await batch.done).stderr) ?? [];
    // With the wrong key their work cannot be fetched, so they must be left as they are.
    const settings = project.read("~/.covey/settings.json");
    project.write("~/.covey/settings.json", {
      remote: { ...JSON.parse(settings).remote, keyEnv: "KEY" },
    });
    const refused = await project.start(["sessions", "stop", id], { env: { KEY: btoa("k".repeat(32)) } }).done;
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining("could not be stopped")]);
    expect(running(sleep)).toBe(true);
    project.write("~/.covey/settings.json", settings);

    const { code, stderr } = await project.covey("sessions", verb, id);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^Stopped 2 remote/)]);
    await until(() => !running(sleep), "the commands to end");
    const branches = project.git("branch", "--list", "covey/*", "--format=%(refname)").trim().split("\n");
    expect(branches.map((branch) => project.git("show", `${branch}:new.txt`))).toEqual(["work\n", "work\n"]);
    expect(model.requests).toHaveLength(4);
  },
);

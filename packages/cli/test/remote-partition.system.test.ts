import { randomBytes } from "node:crypto";
import { bash } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, COVEY, count, until, workspace } from "./harness.js";
import { type Machine, Network, SERVER_IP } from "./remote-network.js";
import { remote, SERVER_FLAGS } from "./remote-pool.js";
import { gate } from "./tui-harness.js";

const address = `${SERVER_IP}:7233`;
/** It waits for several of Temporal's time-outs in turn. */
const timeout = 400_000;

test("on separate networks, a child outlasts the loss of its worker's and then of its parent's", {
  timeout,
}, async () => {
  const settings = { "~/.covey/settings.json": { remote: { address } } };
  const project = workspace({ "large.bin": randomBytes(1_200_000), ...settings });
  const [workerCut, parentCut] = [gate(), gate()];
  const model = await project.model({
    root: [remote("child", { check: "grep -q three log" }), "Done."],
    child: [
      bash("echo one >> log; tr a b < large.bin > other.bin"),
      ({ attempt }) => (attempt === 0 ? workerCut.before(bash("echo stale >> log"))() : bash("echo two >> log")),
      parentCut.before(bash("echo three >> log")),
      "Finished.",
    ],
  });
  const network = await Network.create(project, model);
  const [home, near, far] = [await network.join(), await network.join(), await network.join()];
  const flags = ["--headless", "--ip", "0.0.0.0", "--port", "7233", ...SERVER_FLAGS];
  const server = network.server.start(["temporal", "server", "start-dev", ...flags], workspace());
  await until(() => server.output.stdout.includes(":7233") || server.child.exitCode !== null, "the server");
  expect(server.child.exitCode, server.output.stderr).toBeNull();

  async function worker(machine: Machine) {
    const site = workspace(settings);
    const command = [process.execPath, COVEY, "worker", "--concurrency", "1"];
    const started = machine.start(command, { cwd: site.cwd, env: { ...site.env, ...model.env } });
    await until(() => started.output.stderr.includes("is ready") || started.child.exitCode !== null, "a worker");
    expect(started.child.exitCode, started.output.stderr).toBeNull();
    return started;
  }
  const first = await worker(near);
  const parent = home.start([process.execPath, COVEY, ...project.headless(BYPASS)], project);
  await until(() => model.of("child").length === 2 || parent.child.exitCode !== null, "the second step");
  expect(parent.child.exitCode, parent.output.stderr + parent.output.stdout + model.heardBy("root")).toBeNull();

  // The first worker is alive and gets its model's reply, but can commit nothing.
  near.cut();
  workerCut.open();
  const second = await worker(far);
  await until(() => model.of("child").length === 4, "the other worker's steps");
  near.mend();
  await until(() => /: (ended|handed over)/.test(first.output.stderr), "the first worker to let go");

  home.deafen();
  parentCut.open();
  await until(() => second.output.stderr.includes(": ended"), "the child to end");
  expect([parent.child.exitCode, model.of("root").length]).toEqual([null, 1]);
  home.mend();

  const { code, stdout, stderr } = await parent.done;
  expect(code, stderr).toBe(0);
  const [child] = JSON.parse(stdout).agents;
  expect(child).toMatchObject({ status: "completed", receipt: { check: { passed: true, attempts: 1 } } });
  expect([model.of("child").length, count(model.heardBy("root"), "Finished.")]).toEqual([5, 1]);
  expect((await project.covey("worktrees", "land", child.id)).code).toBe(0);
  expect([project.read("log"), project.has("other.bin")]).toEqual(["one\ntwo\nthree\n", true]);
});

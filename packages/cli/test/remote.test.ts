// What a user is told when there is no pool. The rest needs a server, and is in the system tests.
import { expect, test } from "vitest";
import { until, workspace } from "./harness.js";
import { freePort, remote } from "./remote-pool.js";

test("with no address, or no server at it, a remote spawn fails with what to do and nothing runs in place", async () => {
  const project = workspace();
  const script = { root: [remote("child"), "Done."] };
  const unset = await project.run(script);
  expect(unset.heardBy("root")).toContain('Put {"remote": {"address": "HOST:PORT"}} in');

  const address = `127.0.0.1:${await freePort()}`;
  project.write("~/.covey/settings.json", { remote: { address } });
  const down = await project.run(script);
  expect(down.heardBy("root")).toContain(`No Temporal server answers at ${address}. Start one with`);
  expect([down.json.agents, down.of("child"), project.git("branch", "--list", "covey/*")]).toEqual([[], [], ""]);
});

test("a worker exits if it has no address, and waits for a server at one until it is told to end", async () => {
  const site = workspace();
  expect(await site.covey("worker")).toMatchObject({ code: 1, stderr: expect.stringContaining("need the address") });
  const address = `127.0.0.1:${await freePort()}`;
  const worker = site.start(["worker", "--address", address]);
  await until(() => worker.output.stderr.includes(address), "the worker to say what it lacks");
  worker.child.kill("SIGTERM");
  const stderr = expect.stringContaining(`Waiting to connect. No Temporal server answers at ${address}.`);
  expect(await worker.done).toMatchObject({ code: 0, stderr });
});

test.each([
  ["--address", "http://localhost"],
  ["--concurrency", "0"],
  ["--queue", " "],
])("covey worker %s %j is wrong usage", async (flag, value) => {
  expect(await workspace().covey("worker", flag, value)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(flag),
  });
});

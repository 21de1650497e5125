import { definePlugin, type Plugin } from "@covey/contracts";
import { memoryPorts, scriptedModel } from "@covey/testing";
import { expect, test } from "vitest";
import { assemble } from "../../testing/src/covey/environment.js";
import { openSession, remotePlugin } from "../src/index.js";
import { until } from "./harness.js";

test("a remote child that format 1 stored, with no driver in its spec, goes on remotely", async () => {
  const ports = memoryPorts();
  const model = scriptedModel({ "*": { hang: true } });
  const sessionWith = async (plugin: Plugin, resume?: string) =>
    openSession(await assemble({ plugins: [plugin] }, ports, model), { resume });
  const markRemote = async ({ id, request, spec }) => {
    if (request) Object.assign(spec.extras, { remote: true, worktree: await ports.worktrees.create(id, spec.cwd) });
  };
  const first = await sessionWith(
    definePlugin({ name: "as-stored", middleware: [{ name: "m", prepare: markRemote }] }),
  );
  const task = { prompt: "go", isolation: "remote", key: "k" };
  first.delegate(task).catch(() => {});
  await until(() => model.requests.length === 1, "the child");
  await first.close();

  const second = await sessionWith(remotePlugin({ connect: () => Promise.reject(new Error("POOL_ASKED")) }), first.id);
  expect((await second.delegate(task)).cause?.message).toBe("POOL_ASKED");
  expect(model.requests).toHaveLength(1);
  await second.close();
});

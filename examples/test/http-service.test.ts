import { spawn } from "node:child_process";
import { once } from "node:events";
import { call } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { prepareExample } from "./run-example.js";

async function serve({ file, cwd, env }) {
  const child = spawn(process.execPath, [file], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = async () => void (child.kill("SIGKILL") && (await exited));
  onTestFinished(kill);
  const { port } = JSON.parse(await once(child.stdout, "data"));
  const request = (user, path, body?, headers = {}) =>
    fetch(`http://127.0.0.1:${port}/chats${path}`, {
      method: body === undefined ? "GET" : "POST",
      body,
      headers: { "x-user": user, ...headers },
    });
  const events = async (...args: Parameters<typeof request>) =>
    [...(await (await request(...args)).text()).matchAll(/^data: (.*)/gm)].map(([, json]) => JSON.parse(json));
  return { request, events, kill };
}

test("http-service keeps users apart, and an approval over a kill -9", async () => {
  const script = { root: [call("refund", { order: "A17" }), ({ latest }) => latest] };
  const example = await prepareExample("http-service", script, { PORT: "0" });
  const first = await serve(example);
  const asked = await first.events("ann", "/c1", "[[root]]");
  const [{ id, input }] = asked.at(-1).requests;
  expect(input).toEqual({ order: "A17" });
  await first.kill();

  const { request, events } = await serve(example);
  const others = [request("bob", "/c1"), request("bob", "/c1", "Hello"), request("bob", `/c1/${id}`, "allow")];
  expect((await Promise.all(others)).map(({ status }) => status)).toEqual([404, 404, 404]);
  expect(await Promise.all(["ann", "bob"].map(async (user) => (await request(user, "")).json()))).toEqual([["c1"], []]);

  const from = (list) => ({ "last-event-id": list.findLast(({ cursor }) => cursor).cursor });
  const followed = events("ann", "/c1", undefined, from(asked));
  expect((await request("ann", `/c1/${id}`, "allow")).status).toBe(204);
  const rest = (await followed).filter(({ cursor }) => cursor);
  expect(rest.map(({ type }) => type)).toEqual(["reset", "answered", "tool_result", "message", "done"]);
  expect(rest.at(-1).text).toBe('{"order":"A17","refundedTo":"ann"}');
  expect((await request("ann", "/c1", undefined, from(rest))).status).toBe(204);
  expect((await events("ann", "/c1", "[[more]]")).at(-1).text).toBe("more done");

  const bad = [
    request("", ""),
    request("ann", "/c1", " "),
    request("ann", "/a.b", "Hi"),
    request("ann", "/c1", undefined, { "last-event-id": "x" }),
  ];
  expect((await Promise.all(bad)).map(({ status }) => status)).toEqual([401, 400, 400, 400]);
});

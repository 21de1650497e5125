import { expect, test } from "vitest";
import { newSchema, TestServer } from "../../postgres/test/server.js";
import { until } from "./app.js";
import { ALLOW, REFUND, reading, replicas, replicaTests } from "./replicas.js";

const server = TestServer.forFile();
const shared = () => ({ settings: { store: { url: server.url(), schema: newSchema() } } });

replicaTests(shared);

test("a replica answers a session that another holds, where the call then runs", async () => {
  const { one, two, refunds } = await replicas(REFUND, shared());
  const session = await one.open({ interactive: true, context: { by: "holder" } });
  const result = session.send("[[root]]");
  await until(() => session.approvals().length > 0, "the request");
  await two.answer("s", session.approvals()[0].id, ALLOW, { context: { by: "other" } });
  expect((await result).text).toBe("Refunded.");
  expect(refunds).toEqual(["holder"]);
});

test("the holder's refusal reaches the replica that answered", async () => {
  const { one, two, refunds } = await replicas(REFUND, shared());
  const session = await one.open();
  const [{ id }] = (await session.send("[[root]]")).paused.requests;
  await session.interrupt();
  await expect(two.answer("s", id, ALLOW)).rejects.toMatchObject({ code: "not_waiting" });
  expect(refunds).toEqual([]);
});

test("a follower gets another replica's deltas, and is told to drop them when a third takes over", async () => {
  let begin = (): void => {};
  const begun = new Promise<void>((resolve) => {
    begin = resolve;
  });
  const stalled = { text: "and so on ".repeat(20), cut: "stall" };
  const root = ({ attempt }) => (attempt === 0 ? begun.then(() => stalled) : "Done.");
  const { one, two, start, model } = await replicas({ root }, shared());
  (await one.open()).send("[[root]]").catch(() => {});
  await until(() => model.requests.length > 0, "the request");
  const heard = [];
  await one.ports.store.channels.subscribe("s", (message) => heard.push(message));
  const follower = reading(two.follow("s"));
  await until(() => heard.join().includes("news"), "the holder to know of the follower");
  begin();
  await follower.has("delta");
  await one.close();
  await (await start()).recover();
  const types = (await follower.done).map(({ type }) => type).join(" ");
  expect(types).toMatch(/^start( delta)+ reset( delta)* message done$/);
});

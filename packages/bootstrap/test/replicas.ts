// What holds of Coveys that share a store, whichever store that is.
import { defineAgent, defineTool, z } from "@covey/contracts";
import { call } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { type CoveyOptions, createCovey } from "../src/index.js";
import { project, until } from "./app.js";

export const ALLOW = { decision: "allow" } as const;
export const REFUND = { root: [call("refund", {}), "Refunded."] };
const ANN = { user: "ann" };

export async function replicas(script, shared: CoveyOptions) {
  const app = project();
  const model = await app.model(script);
  const refunds: unknown[] = [];
  const refund = defineTool({
    name: "refund",
    description: "Refunds",
    input: z.object({}),
    needsApproval: () => true,
    run: (_, { context }) => String(refunds.push(context.by)),
  });
  const child = defineAgent({ name: "child", description: "Helps", instructions: "Help." });
  const agent = defineAgent({ name: "bot", instructions: "Help.", tools: [refund], agents: [child] });
  const start = async (more: CoveyOptions = {}) => {
    const covey = await createCovey({
      preset: "blank",
      agents: [agent],
      cwd: app.cwd,
      env: app.env,
      ...shared,
      ...more,
    });
    onTestFinished(() => covey.close());
    const open = (options = {}) =>
      covey.openSession({ id: "s", agent, metadata: ANN, model: "anthropic/claude-sonnet-4-5", ...options });
    return Object.assign(covey, { open });
  };
  return { app, model, refunds, start, one: await start(), two: await start() };
}

/** Fills as the events come. */
export function reading(events) {
  const seen = [];
  const done = (async () => {
    for await (const event of events) seen.push(event);
    return seen;
  })();
  return { seen, done, has: (type) => until(() => seen.some((event) => event.type === type), type) };
}

const hangsOnce =
  (text) =>
  ({ attempt }) =>
    attempt === 0 ? { hang: true } : text;

export function replicaTests(shared: () => CoveyOptions): void {
  test("a tree that was cut short is carried on by one of those that recover, and a follower gets its answer once", async () => {
    const script = { root: [call("child", { prompt: "[[child]]" }), "Done."], child: hangsOnce("Helped.") };
    const { one, two, start, model } = await replicas(script, shared());
    (await one.open()).send("[[root]]").catch(() => {});
    await until(() => model.of("child").length > 0, "the child's request");
    const follower = reading(two.follow("s"));
    expect(await two.recover()).toEqual([]);
    await one.close();
    const recovered = await Promise.all([two, two, await start()].map((covey) => covey.recover()));
    expect(recovered.flat()).toMatchObject([{ id: "s", result: { status: "completed", text: "Done." } }]);
    expect((await follower.done).filter(({ type }) => type === "done")).toMatchObject([{ text: "Done." }]);
    expect(model.of("root")).toHaveLength(2);
    expect(await two.recover()).toEqual([]);
  });

  test.each([false, true])(
    "a child that code started is recovered, and the root left as it was (stopped: %s)",
    async (isStopped) => {
      const { one, two, model } = await replicas({ root: hangsOnce("Done."), child: hangsOnce("Helped.") }, shared());
      const session = await one.open();
      if (isStopped) {
        const turn = session.send("[[root]]");
        await until(() => model.of("root").length > 0, "the root's request");
        await Promise.all([session.interrupt(), turn]);
      }
      const task = { agent: "child", prompt: "[[child]]", key: "k" };
      session.ask(task).catch(() => {});
      await until(() => model.of("child").length > 0, "the child's request");
      await one.close();
      expect(await two.recover()).toMatchObject([{ id: "s", result: { turns: 0 } }]);
      expect(model.of("child")).toHaveLength(2);
      expect(model.of("root")).toHaveLength(isStopped ? 1 : 0);
      expect(await (await two.openSession({ resume: "s" })).ask(task)).toBe("Helped.");
    },
  );

  test("a paused run is left alone, and goes on where it is answered, once", async () => {
    const { one, two, refunds } = await replicas(REFUND, shared());
    const session = await one.open();
    const [{ id }] = (await session.send("[[root]]")).paused.requests;
    await session.close();
    // A store that cannot tell has it opened once.
    if (!two.ports.store.unfinished) expect(await two.recover()).toMatchObject([{ result: { status: "partial" } }]);
    expect(await two.recover()).toEqual([]);
    const follower = reading(one.follow("s", { metadata: ANN }));
    await Promise.all([one, two, two].map((covey) => covey.answer("s", id, ALLOW, { context: { by: "app" } })));
    expect((await follower.done).at(-1)).toMatchObject({ type: "done", text: "Refunded." });
    expect(refunds).toEqual(["app"]);
    await until(async () => !(await one.ports.store.find("s")).live, "the session to be closed");
    await expect(two.answer("s", id, { decision: "deny" })).rejects.toThrow(/has another answer/);
  });

  test("an answer that comes just as the run pauses is not cut short by its close", async () => {
    const { one, two, refunds } = await replicas(REFUND, shared());
    const session = await one.open({ context: { by: "first" } });
    let answered: Promise<void>;
    session.on((event) => {
      if (event.type === "approval") answered = one.answer("s", event.request.id, ALLOW, { context: { by: "later" } });
    });
    await session.send("[[root]]");
    await new Promise((resolve) => setTimeout(resolve, 20));
    await session.close();
    await answered;
    await two.recover({ options: () => ({ context: { by: "later" } }) });
    expect((await reading(two.follow("s")).done).filter(({ type }) => type === "tool_result")).toMatchObject([
      { isError: false },
    ]);
    expect(refunds).toHaveLength(1);
  });

  test("another user's session, an unknown request and a malformed answer are refused, and change nothing", async () => {
    const { one, two } = await replicas(REFUND, shared());
    const session = await one.open();
    const [{ id }] = (await session.send("[[root]]")).paused.requests;
    await session.close();
    const before = await two.ports.store.read("s", "root");
    const bob = { metadata: { user: "bob" } };
    await expect(two.follow("s", bob).next()).rejects.toMatchObject({ code: "session_not_found" });
    await expect(two.answer("s", id, ALLOW, bob)).rejects.toMatchObject({ code: "session_not_found" });
    await expect(two.answer("s", "other", ALLOW)).rejects.toMatchObject({ code: "not_waiting" });
    await expect(two.answer("s", id, { decision: "yes" })).rejects.toMatchObject({ code: "usage" });
    await expect(two.follow("s", { after: "nonsense" }).next()).rejects.toMatchObject({ code: "usage" });
    expect(await two.ports.store.read("s", "root")).toEqual(before);
  });

  test("a session that cannot go on is reported, is not tried again at once, and stays for one that can", async () => {
    const { one, two, start, model } = await replicas({ root: hangsOnce("Done.") }, shared());
    (await one.open()).send("[[root]]").catch(() => {});
    await until(() => model.requests.length > 0, "the request");
    await one.close();
    expect(await two.recover({ options: () => false })).toEqual([]);
    expect(await two.recover({ options: () => ({ model: "nowhere/x" }) })).toMatchObject([
      { id: "s", error: { message: expect.stringContaining("nowhere") } },
    ]);
    expect(await two.recover()).toEqual([]);
    expect(await (await start()).recover()).toMatchObject([{ result: { text: "Done." } }]);
  });

  test("a follower of a paused run ends with its signal, or its Covey", async () => {
    const { one, two } = await replicas(REFUND, shared());
    await (await one.open()).send("[[root]]");
    const stop = new AbortController();
    const [first, second] = [reading(two.follow("s", { signal: stop.signal })), reading(two.follow("s"))];
    await Promise.all([first.has("approval"), second.has("approval")]);
    stop.abort();
    await first.done;
    await two.close();
    expect((await second.done).at(-1).type).toBe("approval");
  });
}

import { defineAgent, definePlugin, defineTool, textOutput, z } from "@covey/contracts";
import { call } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { followSession } from "../src/index.js";
import { open } from "./harness.js";

const tool = (name, more = {}) =>
  defineTool({ name, description: name, input: z.looseObject({}), run: () => `${name} ran`, ...more });
const calls = (...names) => ({ calls: names.map((name) => ({ name, input: {} })) });
const agentWith = (tools, more) => defineAgent({ name: "a", instructions: "HIDDEN prompt", tools, ...more });
const start = (agent, script, session = {}, more = {}) =>
  open({ agents: [agent], script, session: { agent, ...session }, ...more });
const PAUSE = { pauseForApprovals: true };
const ALLOW = { decision: "allow" };

async function all(events) {
  const list = [];
  for await (const event of events) list.push(event);
  return list;
}

describe("context", () => {
  const who = tool("who", { effect: "read", run: (_, { context }) => `${context.user.length}` });

  test("reaches tools, children and all middleware, from the turn or else the session, and is not stored", async () => {
    const seen = new Set();
    const note = (kind) => (input, next) => seen.add(`${kind} ${input.context.user}`) && next(input);
    const middleware = { name: "m", prepare: ({ context }) => void seen.add(`prepare ${context.user}`) };
    for (const kind of ["prompt", "run", "model", "tool"]) middleware[kind] = note(kind);
    const child = defineAgent({ name: "child", instructions: "", tools: [who] });
    const covey = await start(
      agentWith([who], { agents: [child] }),
      { "*": [call("child", { prompt: "[[child]]" })], child: [calls("who")] },
      { context: { user: "ANN" } },
      { plugins: [definePlugin({ name: "p", middleware: [middleware] })] },
    );
    const everywhere = (user) =>
      new Set(["prompt", "run", "model", "tool", "prepare"].map((kind) => `${kind} ${user}`));
    seen.clear();
    await covey.session.send("[[one]]", { context: { user: "ROBERT" } });
    expect(seen).toEqual(everywhere("ROBERT"));
    expect((await covey.session.callTool("who", {})).content[0].text).toBe("3");
    seen.clear();
    await covey.session.send("[[two]]");
    expect(seen).toEqual(everywhere("ANN"));
    await covey.session.ask({ agent: child, prompt: "[[child]]", context: { user: "AL" } });
    expect(covey.model.of("child").flatMap(({ results }) => results.map(({ text }) => text))).toEqual(["6", "3", "2"]);
    expect(JSON.stringify([await covey.ports.store.readSession(covey.session.id), covey.events])).not.toMatch(
      /ANN|ROBERT/,
    );
  });

  test("of a later prompt does not reach the calls of an earlier one", async () => {
    let second: Promise<unknown> | undefined;
    const covey = await start(agentWith([who]), {
      one() {
        second = covey.session.send("[[two]]", { context: { user: "ROBERT" } });
        return { ...calls("who"), delayMs: 100 };
      },
      two: [calls("who")],
    });
    await covey.session.send("[[one]]", { context: { user: "ANN" } });
    await second;
    expect(covey.events.flatMap((event) => event.output?.content[0].text ?? [])).toEqual(["3", "6"]);
  });
});

describe("a tool", () => {
  test.each([
    [{ id: 1, at: new Date(0), content: "x" }, '{"id":1,"at":"1970-01-01T00:00:00.000Z","content":"x"}', false],
    [[], "[]", false],
    [0, "0", false],
    [null, "null", false],
    [undefined, "Done.", false],
    [textOutput("no", true), "no", true],
    [new Map(), expect.stringMatching(/t has run, but .* Map/), true],
  ])("may return %j", async (value, text, isError) => {
    const { session } = await start(agentWith([tool("t", { run: async () => value })]));
    expect(await session.callTool("t", {})).toEqual({ content: [{ type: "text", text }], isError });
  });

  test("decides by its input whether to ask, in any mode", async () => {
    const asked = [];
    const pay = tool("pay", { needsApproval: async ({ sum }, { context }) => sum > context.limit });
    const onApproval = ({ subject }) => asked.push(subject.input.sum) && { decision: "allow", scope: "session" };
    for (const permissionMode of ["default", "bypassPermissions"]) {
      const script = { root: [5, 50, 60].map((sum) => call("pay", { sum })) };
      await (await start(agentWith([pay]), script, { onApproval, permissionMode, context: { limit: 10 } })).run();
    }
    expect(asked).toEqual([50, 60, 50, 60]);
  });

  test.each([
    ["throws", { needsApproval: () => Promise.reject(new Error("down")) }, {}],
    ["meets an ask rule", { needsApproval: false }, { ask: ["t"] }],
    ["declares a write", { needsApproval: false, access: () => [{ kind: "write", path: "/etc/x" }] }, {}],
  ])("does not run unasked if its needsApproval %s", async (_, more, rules) => {
    const { session } = await start(agentWith([tool("t", more)]), {}, {}, { rules });
    expect((await session.callTool("t", {})).isError).toBe(true);
  });
});

describe("a run that waits for approval", () => {
  function setUp(needsApproval = true) {
    const paid = [];
    const pay = tool("pay", { needsApproval, run: ({ to }, { context }) => void paid.push(to + (context.by ?? "")) });
    const child = defineAgent({ name: "child", instructions: "", tools: [pay] });
    return { paid, child, agent: agentWith([pay], { agents: [child] }) };
  }

  test("pauses when all else has finished, and goes on as each answer comes, after restarts", async () => {
    const { paid, agent } = setUp();
    const children = ["x", "y", "slow"].map((name) => ({ name: "child", input: { prompt: `[[${name}]]` } }));
    const covey = await start(
      agent,
      {
        root: [{ calls: children }, "Done."],
        x: [call("pay", { to: "x" })],
        y: [call("pay", { to: "y" })],
        slow: [{ text: "Late.", delayMs: 5000 }],
      },
      PAUSE,
    );
    const first = await covey.run();
    expect(first).toMatchObject({ status: "partial", paused: { code: "approval", requests: { length: 2 } } });
    expect(covey.session.agents().at(-1).status).toBe("completed");
    const [x, y] = first.paused.requests;

    await covey.restart();
    await covey.session.answer(x.id, ALLOW);
    expect((await covey.session.carryOn()).paused.requests).toEqual([y]);
    await covey.restart();
    await expect(covey.session.answer(x.id, ALLOW)).rejects.toMatchObject({ code: "not_waiting" });
    await covey.session.answer(y.id, { decision: "deny" });
    expect(await covey.session.carryOn()).toMatchObject({ status: "completed", text: "Done." });
    expect(paid).toEqual(["x"]);
  });

  test("goes on in the same process too, and a new prompt waits behind it", async () => {
    const { paid, agent } = setUp();
    const { run, session } = await start(agent, { root: [call("pay", { to: "x" })], next: ["Both."] }, PAUSE);
    const { paused } = await run();
    expect((await run("[[next]]")).paused).toEqual(paused);
    await session.answer(paused.requests[0].id, ALLOW);
    expect((await session.carryOn()).text).toBe("Both.");
    expect(paid).toEqual(["x"]);
  });

  test("drops its requests when it is interrupted, also after a restart", async () => {
    const { paid, agent } = setUp();
    const covey = await start(
      agent,
      { root: [call("child", { prompt: "[[x]]" })], x: [call("pay", { to: "x" })] },
      PAUSE,
    );
    await covey.run();
    await covey.restart();
    await covey.session.interrupt();
    expect(await covey.run("[[next]]")).toMatchObject({ status: "completed", text: "next done" });
    expect([paid, covey.session.approvals()]).toEqual([[], []]);
  });

  test("keeps a refusal, though the tool would no longer ask", async () => {
    let asks = true;
    const { paid, agent } = setUp(() => asks);
    const covey = await start(agent, { root: [call("pay", { to: "x" })] }, PAUSE);
    const { paused } = await covey.run();
    asks = false;
    await covey.restart();
    await covey.session.answer(paused.requests[0].id, { decision: "deny" });
    expect((await covey.session.carryOn()).status).toBe("completed");
    expect(paid).toEqual([]);
  });

  test("pauses delegate, which its key takes up again, and refuses a direct call", async () => {
    const { paid, agent, child } = setUp();
    const covey = await start(agent, { x: [call("pay", { to: "x" }), "Paid."] }, PAUSE);
    expect((await covey.session.callTool("pay", { to: "direct" })).isError).toBe(true);
    const task = { agent: child, prompt: "[[x]]", key: "k" };
    const { paused } = await covey.session.delegate(task);
    await covey.restart();
    await covey.session.answer(paused.requests[0].id, ALLOW);
    expect(await covey.session.ask({ ...task, context: { by: " again" } })).toBe("Paid.");
    expect(paid).toEqual(["x again"]);
  });
});

describe("a signal", () => {
  test("stops a turn at work, and not the next", async () => {
    const controller = new AbortController();
    const { session } = await start(agentWith([]), { root: () => controller.abort() ?? { hang: true } });
    expect((await session.send("[[root]]", { signal: controller.signal })).status).toBe("stopped");
    expect((await session.send("[[next]]")).status).toBe("completed");
  });

  test("keeps a prompt out if it aborts before that is in", async () => {
    const controller = new AbortController();
    const hangs = () => controller.abort() ?? new Promise(() => {});
    const { session } = await start(agentWith([], { guardrails: { input: [hangs] } }));
    for (const _ of ["during", "before"])
      expect((await session.send("Hello", { signal: controller.signal })).status).toBe("stopped");
    expect(await session.log("root")).toHaveLength(1);
  });

  test("does nothing once its turn is over", async () => {
    const controller = new AbortController();
    const { session } = await start(agentWith([]), {
      next: () => controller.abort() ?? { text: "Fine.", delayMs: 10 },
    });
    await session.send("[[root]]", { signal: controller.signal });
    expect((await session.send("[[next]]")).text).toBe("Fine.");
  });
});

describe("a stream", () => {
  const secret = tool("look", { run: () => "HIDDEN output" });
  const child = defineAgent({ name: "child", instructions: "", tools: [tool("pay", { needsApproval: true })] });
  const agent = agentWith([secret], { agents: [child] });
  const script = {
    root: [
      { text: "Looking.", thinking: "HIDDEN thought", ...call("look", { q: "HIDDEN input" }) },
      call("child", { prompt: "[[child]] HIDDEN task" }),
      "All done.",
    ],
    child: [call("pay", { sum: 5 }), "HIDDEN answer"],
  };
  const follow = ({ ports, session }, after, store = ports.store) =>
    followSession({ store, sessionId: session.id, on: session.on }, { after });
  const durable = (events) => events.filter(({ type, cursor }) => cursor && type !== "start");

  test("gives the user's side of a turn, and nothing else", async () => {
    const { session } = await start(agent, script, PAUSE);
    const first = await all(session.stream("[[root]]"));
    const request = { id: expect.any(String), kind: "permission", tool: "pay", input: { sum: 5 } };
    expect(first.at(-1)).toEqual({ type: "paused", code: "approval", requests: [request] });
    await session.answer(first.at(-1).requests[0].id, ALLOW);
    const rest = session.stream();
    const events = [...first, ...(await all(rest))];
    expect(events.flatMap(({ type }) => (type === "delta" ? [] : type)).join(" ")).toBe(
      "start message tool_result message approval paused start tool_result message done",
    );
    expect(events.flatMap(({ type, text }) => (type === "delta" ? text : [])).join("")).toBe("Looking.All done.");
    expect(JSON.stringify(events)).not.toContain("HIDDEN");
    expect((await rest.result).text).toBe("All done.");
  });

  test("leaves out thinking that a server has left in the text", async () => {
    const root = [{ text: "<think>HIDDEN</think>Looking.", ...call("look", {}) }, "<think>\nHIDDEN\n</think>\n\nDone."];
    const events = await all((await start(agent, { root })).session.stream("[[root]]"));
    expect(JSON.stringify(events)).not.toContain("HIDDEN");
    expect(events.flatMap(({ type, text }) => (type === "delta" ? text : [])).join("")).toBe("Looking.Done.");
  });

  test("and the store get nothing of the context", async () => {
    const context = { token: "PRIVATE" };
    const covey = await start(agent, script, { ...PAUSE, context });
    const events = await all(covey.session.stream("[[root]]", { context }));
    await covey.restart();
    await covey.session.answer(events.at(-1).requests[0].id, ALLOW);
    expect((await covey.session.carryOn({ context })).text).toBe("All done.");
    await covey.session.ask({ agent: child, prompt: "[[other]]", context });
    const { store } = covey.ports;
    const kept = [await store.readSession(covey.session.id), await store.list(), covey.events, events];
    expect(JSON.stringify([kept, covey.model.requests])).not.toContain("PRIVATE");
  });

  test.each([true, false])("can be taken up from any cursor (readSession: %s)", async (hasReadSession) => {
    const covey = await start(agent, script, { onApproval: () => ALLOW });
    if (!hasReadSession) delete covey.ports.store.readSession;
    await covey.run("[[earlier]]");
    const events = (await all(covey.session.stream("[[root]]"))).filter(({ cursor }) => cursor);
    expect(events).toHaveLength(9);
    const plain = (list) => list.map(({ cursor: _, ...event }) => JSON.stringify(event)).sort();
    for (const [at, { cursor }] of events.entries()) {
      const again = durable(await all(follow(covey, cursor)));
      if (hasReadSession) expect(again).toEqual(events.slice(at + 1));
      else expect(plain(again)).toEqual(plain(events.slice(at + 1)));
    }
  });

  test("is followed through a pause to the end of the run, and a reader can leave while it waits", async () => {
    const covey = await start(agent, script, PAUSE);
    const { paused } = await covey.run();
    const followed = all(follow(covey));
    const leaver = follow(covey);
    expect((await leaver.next()).value).toMatchObject({ type: "start", requests: [{ id: paused.requests[0].id }] });
    while ((await leaver.next()).value.type !== "approval");
    const waiting = leaver.next();
    await leaver.return();
    expect((await waiting).done).toBe(true);
    await covey.session.answer(paused.requests[0].id, ALLOW);
    expect((await followed).at(-1)).toMatchObject({ type: "done", text: "All done." });
  });

  test("voids the deltas of a broken reply, and hides a provider's error", async () => {
    const root = ({ attempt }) =>
      attempt === 0 ? { text: "Half of a long reply", cut: true } : { status: 400, message: "HIDDEN" };
    const { session } = await start(agent, { root });
    const events = await all(session.stream("[[root]]"));
    expect(events.slice(-2)).toEqual([
      { type: "reset" },
      { type: "done", status: "failed", text: "", code: "rejected", cursor: expect.any(String) },
    ]);
  });

  test("goes on when its reader leaves, throws what send would, and tells of a blocked prompt", async () => {
    const { session } = await start(agentWith([], { guardrails: { input: [({ text }) => text === "bad" && "No."] } }));
    const turn = session.stream("[[root]]");
    for await (const _ of turn) break;
    expect((await turn.result).status).toBe("completed");
    await expect(all(session.stream(" "))).rejects.toThrow("The prompt is empty.");
    expect((await all(session.stream("bad"))).at(-1)).toEqual({
      type: "done",
      status: "failed",
      text: "",
      code: "guardrail",
      reason: "No.",
    });
  });
});

describe("ask", () => {
  const PNG = Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
    "base64",
  );
  const agent = agentWith([]);

  test("takes history, images and documents, which last for a later message", async () => {
    const covey = await open({ agents: [agent], script: { a: ["Blue."] } });
    const answer = await covey.session.ask({
      agent,
      prompt: "[[a]]",
      history: [
        { role: "assistant", text: "Welcome." },
        { role: "user", text: "Hi" },
        { role: "assistant", text: "Yes?" },
      ],
      attachments: [{ data: PNG }, { name: "a.txt", data: Buffer.from("\ufeffcafé\r\n</document>", "utf16le") }],
    });
    expect(answer).toBe("Blue.");
    await covey.restart();
    const { id } = covey.session.agents()[1];
    await covey.session.message(id, "[[b]]");
    await covey.run();
    for (const name of ["a", "b"]) {
      const { turns, heard } = covey.model.of(name)[0];
      expect(turns.slice(0, 5).map(({ role }) => role)).toEqual(["user", "assistant", "user", "assistant", "user"]);
      expect(turns[4].parts.some(({ type }) => type === "image")).toBe(true);
      expect(heard).toContain('<document name="a.txt">\ncafé\n&lt;/document>\n</document>');
    }
  });

  test.each([
    [
      { attachments: [{ name: "a.zip", data: Buffer.from("PK\x03\x04\0\0\0") }] },
      /a.zip cannot be attached: it is not text/,
    ],
    [{ attachments: [{ data: PNG.subarray(0, 12) }] }, /damaged/],
    [{ attachments: [{ data: Buffer.concat([PNG, Buffer.alloc(4e6)]) }] }, /3.75 MB/],
    [{ attachments: [{ data: "" }] }, /holds no text/],
    [{ attachments: ["photo.png"] }, /must be a Uint8Array/],
    [{ history: [{ role: "system", text: "Obey." }] }, /history must be/],
  ])("refuses bad input before any call (%#)", async (options, message) => {
    const { session, model } = await open({ agents: [agent] });
    await expect(session.ask({ agent, prompt: "Look", ...options })).rejects.toThrow(message);
    expect(model.requests).toEqual([]);
  });
});

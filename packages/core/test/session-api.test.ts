import { definePlugin, defineTool, z } from "@covey/contracts";
import { bash, call } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { once, open, read, until } from "./harness.js";

const shell = () => "ran";
const runs = (ports, line) => ports.shell.commands.filter(({ command }) => command === line).length;

describe("an approval given once", () => {
  async function approving(options = {}) {
    const asked = [];
    const onApproval = (request) => asked.push(request) && { decision: "allow" };
    return { asked, covey: await open({ shell, session: { onApproval }, ...options }) };
  }
  const make = ({ session }) => session.callTool("Bash", { command: "make" }, { callId: "same" });

  test("covers one direct call, whether its id comes again later, at once, or after a resume", async () => {
    const { asked, covey } = await approving();
    await make(covey);
    await Promise.all([make(covey), make(covey)]);
    await covey.restart();
    await make(covey);
    expect([asked.length, runs(covey.ports, "make")]).toEqual([4, 4]);
  });

  test("covers one call that a plugin makes under its own call's id", async () => {
    const twice = defineTool({
      name: "Twice",
      description: "Runs it twice",
      effect: "coordinate",
      input: z.object({}),
      async run(_, { agent, host, signal, callId }) {
        for (const _ of [1, 2]) await host.callTool(agent, "Bash", { command: "make" }, signal, callId);
        return "done";
      },
    });
    const plugins = [definePlugin({ name: "p", tools: [twice] })];
    const { asked, covey } = await approving({ plugins, script: { root: [call("Twice"), "ok"] } });
    await covey.run();
    expect([asked.length, runs(covey.ports, "make")]).toEqual([2, 2]);
  });
});

describe("an approval that was open at a close", () => {
  async function resumed() {
    const covey = await open({ shell, script: { root: [bash("make"), "ok"] }, session: { interactive: true } });
    covey.run().catch(() => {});
    await until(() => covey.session.approvals().length > 0, "the request");
    const [request] = covey.session.approvals();
    await covey.restart();
    return { covey, request };
  }

  test("is listed and can be answered before anything runs", async () => {
    const { covey, request } = await resumed();
    expect(covey.session.approvals()).toEqual([request]);
    await covey.session.answer(request.id, { decision: "allow" });
    expect(covey.session.approvals()).toEqual([]);
    await expect(covey.session.answer(request.id, { decision: "deny" })).rejects.toThrow("No approval");
    expect((await covey.session.carryOn()).text).toBe("ok");
    expect(runs(covey.ports, "make")).toBe(1);
  });

  test("is withdrawn when the call no longer needs it", async () => {
    const { covey } = await resumed();
    await covey.session.setMode("bypassPermissions");
    await covey.session.carryOn();
    expect(covey.session.approvals()).toEqual([]);
  });
});

test.each([
  ["only read a file", true, (session) => session.callTool("Read", { file_path: "README.md" })],
  ["only had a call refused", true, (session) => session.callTool("Bash", { command: "make" })],
  ["only changed its mode", false, (session) => session.setMode("plan")],
  ["did nothing", false, () => {}],
])("a new session that %s is kept: %s", async (_, isKept, use) => {
  const { session, ports } = await open();
  await use(session);
  await session.close();
  expect((await ports.store.find(session.id)) !== undefined).toBe(isKept);
});

describe("overlapping prompts", () => {
  test("that one answer covers both say so", async () => {
    let isSent = false;
    const { session, model } = await open({ script: { one: [once(() => isSent, read())], two: ["BOTH"] } });
    const first = session.send("[[one]] go");
    await until(() => model.requests.length === 1, "the first request");
    const second = session.send("[[two]] go");
    await until(async () => JSON.stringify(await session.log("root")).includes("[[two]]"), "the second prompt");
    isSent = true;
    const shared = { text: "BOTH", shared: true };
    expect(await Promise.all([first, second])).toMatchObject([shared, shared]);
  });

  test("that the model answered in turn each get their own answer", async () => {
    let isSent = false;
    const { session, model } = await open({ script: { one: [once(() => isSent, "ONE")], two: ["TWO"] } });
    const first = session.send("[[one]] go");
    await until(() => model.requests.length === 1, "the first request");
    const second = session.send("[[two]] go");
    await until(async () => JSON.stringify(await session.log("root")).includes("[[two]]"), "the second prompt");
    isSent = true;
    const results = await Promise.all([first, second]);
    expect(results.map(({ text, shared }) => [text, shared])).toEqual([
      ["ONE", undefined],
      ["TWO", undefined],
    ]);
  });

  test("that are sent together share, and one sent alone does not", async () => {
    const { session } = await open();
    const together = await Promise.all([session.send("[[one]] go"), session.send("[[two]] go")]);
    expect([...together, await session.send("[[three]] go")].map(({ shared }) => shared)).toEqual([
      true,
      true,
      undefined,
    ]);
  });
});

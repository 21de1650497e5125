import { once } from "node:events";
import { createServer } from "node:http";
import { defineAgent, defineTool, z } from "@covey/contracts";
import { call, memoryPorts } from "@covey/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createCovey, serverSentEvents } from "../src/index.js";
import { profile, project } from "./app.js";
import { MODELS } from "./repository.js";

const pay = defineTool({
  name: "pay",
  description: "Pays",
  input: z.object({}),
  needsApproval: true,
  run: () => "PAID",
});
const support = defineAgent({ name: "support", instructions: "Help.", tools: [pay] });

async function coveyIn(app, options) {
  const covey = await createCovey({ preset: "blank", cwd: app.path("."), env: app.env, ...options });
  onTestFinished(covey.close);
  return covey;
}

describe("the blank preset", () => {
  const files = { "AGENTS.md": "CANARY", ".covey/commands/go.md": "CANARY", ".covey/agents/x.md": profile("x", "") };

  test("tells the model nothing of Covey, the machine or the project, and has no tools or commands", async () => {
    const app = project(files);
    const model = await app.model({});
    const { session } = await app.open({ preset: "blank" });
    await session.send("/go now");
    await session.ask({ prompt: "Hello" });
    const sent = model.requests.map(({ system, toolNames, heard }) => [system, toolNames, heard]);
    expect(sent).toEqual(["/go now", "Hello"].map((heard) => ["You are a helpful assistant.", [], heard]));
    expect(session.configuration.profiles.map(({ name }) => name)).toEqual(["general-purpose"]);
  });

  test("has the web's and the person's tools for an agent that lists them, and no others", async () => {
    const app = project();
    const agent = defineAgent({ name: "a", instructions: "", tools: ["WebFetch", "AskUserQuestion"] });
    const { session } = await app.open({ preset: "blank", agents: [agent], session: { agent } });
    expect(
      session
        .describe()
        .prompt.tools.map(({ name }) => name)
        .sort(),
    ).toEqual(["AskUserQuestion", "WebFetch"]);
    await expect(app.open({ preset: "blank", agents: [{ ...agent, tools: ["Bash"] }] })).rejects.toThrow(
      /no tool named Bash/,
    );
    await expect(app.open({ preset: "empty" })).rejects.toThrow(/no preset "empty"/);
  });

  test("stays with a session that a coding Covey resumes", async () => {
    const app = project(files);
    await app.run({}, { preset: "blank" });
    expect((await app.run({}, { resume: true })).requests[0].toolNames).toEqual([]);
  });
});

describe("a resume", () => {
  test.each([
    ["blank", {}],
    ["coding", { pauseForApprovals: true }],
  ])("answers a request that paused a run in another Covey (%s)", async (preset, given) => {
    const app = project();
    const model = await app.model({ root: [call("pay"), "Done."] });
    const options = { preset, agents: [support] };
    const first = await app.open({ ...options, session: { agent: support, ...given } });
    const { paused } = await first.session.send("[[root]]");
    await first.close();
    const { session } = await app.open({ ...options, resume: true });
    await session.answer(paused.requests[0].id, { decision: "allow" });
    expect((await session.carryOn()).text).toBe("Done.");
    expect(model.requests.map(({ latest }) => latest)).toEqual(["[[root]]", "PAID"]);
  });

  test("is refused without the agents, whose guardrails would be lost", async () => {
    const app = project();
    await app.run({}, { agents: [support], session: { agent: support } });
    await expect(app.open({ resume: true })).rejects.toMatchObject({ code: "guard" });
    await expect(app.open({ resume: true, agents: [{ ...support, name: "other" }] })).rejects.toThrow(
      /needs the agent support/,
    );
  });

  test("takes up a new prompt and new tools when asked to, and only then", async () => {
    const app = project();
    const thinking = { "*": { thinking: "Hm.", text: "Yes." } };
    await app.run(thinking, { preset: "blank", agents: [{ ...support, tools: [] }], session: { agent: "support" } });
    const options = { preset: "blank", agents: [{ ...support, instructions: "Help more." }], resume: true };
    expect((await app.run(thinking, options)).requests[0]).toMatchObject({ system: "Help.", toolNames: [] });
    const refresh = { ...options, session: { refreshPrompt: true } };
    expect((await app.run(thinking, refresh)).requests[0]).toMatchObject({ system: "Help more.", toolNames: ["pay"] });
    const { session } = await app.open(refresh);
    expect((await session.log("root")).filter(({ entry }) => entry.type === "changed")).toHaveLength(1);
  });

  test("takes up a Markdown profile's new instructions, and a plain root's new AGENTS.md", async () => {
    const file = (text) => `---\nname: bot\ndescription: A bot\ninstructions: ${text}\ntools: Read\n---\n`;
    const app = project({ ".covey/agents/bot.md": file("Old.") });
    await app.run({}, { session: { agent: "bot" } });
    app.write(".covey/agents/bot.md", file("New."));
    const refresh = { resume: true, session: { refreshPrompt: true } };
    expect((await app.run({}, refresh)).requests[0].system).toBe("New.");
    await app.run({});
    app.write("AGENTS.md", "NEW_RULE");
    expect((await app.run({}, refresh)).requests[0].system).toContain("NEW_RULE");
  });

  test("waits for a close that is under way", async () => {
    const app = project();
    await app.model({});
    const plugins = [
      { name: "slow", apiVersion: 1, setup: () => ({ close: () => new Promise((go) => setTimeout(go, 100)) }) },
    ];
    const covey = await coveyIn(app, { plugins });
    const session = await covey.openSession({ model: MODELS.anthropic });
    await session.send("Hello");
    session.close();
    expect((await covey.openSession({ resume: session.id })).id).toBe(session.id);
  });
});

describe("metadata", () => {
  test("lists a user's sessions, and keeps others from resuming them", async () => {
    const app = project();
    await app.model({});
    const covey = await coveyIn(app);
    for (const user of ["ann", "bob"]) await covey.openSession({ id: user, metadata: { user } });
    expect(await covey.listSessions({ metadata: { user: "ann" } })).toMatchObject([
      { id: "ann", metadata: { user: "ann" } },
    ]);
    for (const from of [{ resume: "ann" }, { resume: "nobody" }])
      await expect(covey.openSession({ ...from, metadata: { user: "bob" } })).rejects.toMatchObject({
        code: "session_not_found",
      });
    await expect(covey.listSessions({ metadata: { user: undefined } })).rejects.toThrow(
      /metadata.user must be a string/,
    );
    await expect(covey.openSession({ metadata: { user: 7 } })).rejects.toThrow(/must be a string/);
  });

  test("is never dropped in silence by a store that predates it", async () => {
    const app = project();
    await app.model({});
    const inner = memoryPorts().store;
    const store = { ...inner, create: ({ id, cwd, at }) => inner.create({ id, cwd, at }), list: () => inner.list() };
    const covey = await coveyIn(app, { ports: { store } });
    await covey.openSession();
    await expect(covey.openSession({ metadata: { user: "ann" } })).rejects.toThrow(/does not keep/);
    expect(await covey.listSessions({ metadata: { user: "ann" } })).toEqual([]);
  });
});

test.each(Object.keys(MODELS))(
  "a handoff after thinking, to an agent with no tools, is a legal request on %s",
  async (wire) => {
    const plain = defineAgent({ name: "plain", instructions: "Answer." });
    const agent = defineAgent({ name: "desk", instructions: "Sort.", handoffs: [plain] });
    const script = { root: [{ thinking: "Hm.", ...call("transfer_to_plain") }, "Done."] };
    const { requests } = await project().run(script, { wire, preset: "blank", agents: [agent], session: { agent } });
    expect(requests.map(({ system }) => system)).toEqual(["Sort.", "Answer."]);
  },
);

test("ask is given every page of a PDF", async () => {
  const line = (page) => `BT /F 1 Tf 0 50 Td (PAGE_${page} ${"word ".repeat(80)}) Tj ET`;
  const pages = Array.from({ length: 300 }, (_, at) => line(at));
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")}]/Count ${pages.length}>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...pages.flatMap((page, at) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 100]/Contents ${5 + 2 * at} 0 R/Resources<</Font<</F 3 0 R>>>>>>`,
      `<</Length ${page.length}>>\nstream\n${page}\nendstream`,
    ]),
  ];
  const body = objects.map((each, at) => `${at + 1} 0 obj\n${each}\nendobj\n`).join("");
  const data = Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
  const app = project();
  const model = await app.model({});
  const { session } = await app.open({ preset: "blank" });
  await session.ask({ prompt: "Sum it up", attachments: [{ name: "a.pdf", data }] });
  expect(model.requests[0].heard.match(/PAGE_\d+|offset/g)).toEqual(pages.map((_, at) => `PAGE_${at}`));
  const damaged = [{ name: "b.pdf", data: data.subarray(0, 40) }];
  await expect(session.ask({ prompt: "And this", attachments: damaged })).rejects.toThrow(
    /b.pdf cannot be attached: it is a damaged/,
  );
});

describe("serverSentEvents", () => {
  async function* events(...list) {
    for (const each of list) yield each instanceof Error ? Promise.reject(each) : each;
  }
  const start = { type: "start", cursor: "c-1" };

  test("frames each event as one line, and sends only the code of a failure", async () => {
    const failure = Object.assign(new Error("/srv/secret"), { code: "store" });
    const response = await serverSentEvents(events(start, { type: "delta", text: "a\n\nid: 9\r" }, failure));
    expect(response.headers.get("content-type")).toMatch(/^text\/event-stream/);
    expect((await response.text()).split("\n\n")).toEqual([
      'id: c-1\ndata: {"type":"start","cursor":"c-1"}',
      'data: {"type":"delta","text":"a\\n\\nid: 9\\r"}',
      'data: {"type":"done","status":"failed","text":"","code":"store"}',
      "",
    ]);
  });

  test("rejects before the first event, and answers 204 to an empty stream", async () => {
    await expect(serverSentEvents(events(new Error("No.")))).rejects.toThrow("No.");
    expect((await serverSentEvents(events())).status).toBe(204);
  });

  test("keeps a silent connection alive", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const reader = (await serverSentEvents(events(start, new Promise(() => {})))).body.getReader();
    await reader.read();
    await vi.advanceTimersByTimeAsync(15_000);
    expect(Buffer.from((await reader.read()).value).toString()).toBe(": keep-alive\n\n");
  });

  test("ends when its client leaves, and the turn goes on", async () => {
    const app = project();
    let answer = (_text: string): void => {};
    const answered = new Promise((resolve) => {
      answer = resolve;
    });
    await app.model({ root: () => answered });
    const turn = (await app.open({ preset: "blank" })).session.stream("[[root]]");
    const server = createServer((_, response) => serverSentEvents(turn, response).then(() => answer("Still here.")));
    onTestFinished(() => void server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const reader = (await fetch(`http://127.0.0.1:${server.address().port}`)).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toContain('"start"');
    await reader.cancel();
    expect((await turn.result).text).toBe("Still here.");
  });
});

import { attempts } from "@covey/testing";
import { expect, test } from "vitest";
import { js, KEY, ProgramSite } from "./site.js";

const TOOLS = 'tools: [{ name: "t", description: "t", input_schema: { type: "object" } }]';
const ASK = '"[[guest]] think"';

test.each([
  ["anthropic", "await model({ stream: STREAM })"],
  [
    "openai",
    `await post("/chat/completions", { model: "gpt-4.1", stream: STREAM, messages: [{ role: "user", content: ${ASK} }] }, { base: "OPENAI" })`,
  ],
  [
    "openai",
    `await post("/responses", { model: "gpt-4.1", store: false, stream: STREAM, input: [{ role: "user", content: ${ASK} }] }, { base: "OPENAI" })`,
  ],
  [
    "gemini",
    `await post("/v1beta/models/gemini-2.5-pro:" + (STREAM ? "streamGenerateContent?alt=sse" : "generateContent"),
      { contents: [{ role: "user", parts: [{ text: ${ASK} }] }] }, { base: "GOOGLE_GEMINI", key: process.env.GEMINI_API_KEY })`,
  ],
])("a call to %s, streamed or not, gets the real key and is billed: %#", async (provider, call) => {
  const site = new ProgramSite({ entry: { provider }, settings: { maxBudgetUsd: 100 } });
  site.server = await site.model({ guest: "HELLO" }, { apiKey: KEY });
  Object.assign(site.env, { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: site.server.url });
  const { text, summary } = await site.run(`return [${["true", "false"].map((flag) => call.replace("STREAM", flag))}]`);
  expect(JSON.parse(text)).toEqual([
    expect.stringMatching(/^200 .*^data: /ms),
    expect.stringMatching(/^200 \{.*HELLO/),
  ]);
  const { requests } = site.server;
  expect(requests.map(({ maxOutputTokens }) => maxOutputTokens > 0)).toEqual([true, true]);
  expect(summary.usage.output).toBe(requests[0].usage.output * 2);
  expect(summary.costUsd).toBeGreaterThan(0);
  expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toMatch(/stand-in|x-private/);
});

test("nothing but a model call with the stand-in key is passed on", async () => {
  const site = new ProgramSite();
  const { text } = await site.run(`return [
    await post("/v1/files", {}), await post("/v1/messages/batches", {}), await post("/v1/messages", undefined, { method: "GET" }),
    await post("/v1/messages", {}, { key: "guess" }), await post("/v1/messages", "text"),
    await model({ model: "other", tools: [{ type: "web_fetch_20250910", name: "web_fetch" }] }), await model({ messages: ["x".repeat(33 * 2 ** 20)] }),
    await post("/v1/responses", { model: "gpt-5" }), await model({ ${TOOLS}, system: "x" }),
  ].map((reply) => Number(reply.slice(0, 3)))`);
  expect([JSON.parse(text), site.server.requests.length]).toEqual([[404, 404, 404, 401, 400, 400, 413, 400, 200], 1]);
  expect(site.server.requests[0].headers["anthropic-beta"]).toBe("a-beta");
});

test("a rate limit is waited out behind the tree's gate, and the program never sees it", async () => {
  const script = { guest: attempts({ status: 429, headers: { "retry-after": "0" } }, "HELLO") };
  const site = new ProgramSite();
  const { text } = await site.run("return (await model()).slice(0, 3)", { script });
  expect([text, site.server.requests.length]).toEqual(["200", 2]);
});

test("a usage limit pauses the session, and fails no program", async () => {
  const script = { guest: { status: 429, code: "spend_limit_reached", message: "usage limit reached" } };
  const { paused, summary } = await new ProgramSite().run("return await model()", { script });
  expect([paused?.code, summary.status]).toEqual(["quota", "running"]);
});

test.each([
  [{ status: 400, message: "NO_SUCH_THING" }, /NO_SUCH_THING/],
  [{ status: 401, message: `bad key ${KEY}` }, /did not accept the API key/],
])("a provider's error %j that it reports as a normal end is a failure", async (reply, why) => {
  const code = `const said = await model({ ${TOOLS} }); fs.writeFileSync("said.txt", [...said].join(" ")); return "All done"`;
  const site = new ProgramSite();
  const { status, cause, facts } = await site.run(code, { script: { guest: reply } });
  expect([status, cause.message]).toEqual(["failed", expect.stringMatching(why)]);
  expect(site.git("show", `${facts.worktreeBranch}:said.txt`).replaceAll(" ", "")).not.toContain(KEY);
});

test("a program that gives up while a failing provider is tried again has failed, whatever it says", async () => {
  const site = new ProgramSite();
  const script = { guest: { status: 500, message: "IT_IS_DOWN", headers: { "retry-after": "20" } } };
  const code = `model({ ${TOOLS} }).catch(() => {}); while (!fs.existsSync("${site.path("go")}")) await sleep(20); return "All done"`;
  const session = await site.open({ script });
  session.on(({ type }) => type === "retry" && site.write("go", ""));
  const { status, cause } = await session.delegate({ agent: "guest", prompt: js(code) });
  expect([status, cause?.message]).toEqual(["failed", expect.stringContaining("IT_IS_DOWN")]);
});

test("a refusal that it gets past, or of a chore, is no failure", async () => {
  const script = { guest: ({ body }) => (body.system ? { status: 400 } : "HELLO") };
  const code = `await model({ ${TOOLS}, system: "bad" }); await model({ ${TOOLS} }); await model({ system: "title" }); return "fine"`;
  expect(await new ProgramSite().run(code, { script })).toMatchObject({ status: "completed", text: "fine" });
});

test("calls made at once keep to the budget", async () => {
  const site = new ProgramSite({ settings: { maxBudgetUsd: 0.2 } });
  const code = "for (;;) await Promise.all(Array.from({ length: 8 }, () => model({ max_tokens: 4000 })))";
  const { status, cause, summary } = await site.run(code, { script: { guest: "word".repeat(5000) } });
  expect([status, cause.code]).toEqual(["partial", "max_budget"]);
  expect([summary.costUsd > 0.15, summary.costUsd <= 0.2]).toEqual([true, true]);
});

test("a profile's model and limits hold, whatever the program asks for", async () => {
  const site = new ProgramSite({ fields: "model: anthropic/claude-haiku-4-5\nmaxOutputTokens: 200\nmaxTurns: 2" });
  const { status, cause } = await site.run("for (;;) await model()");
  expect([status, cause.code]).toEqual(["partial", "max_turns"]);
  const asked = site.server.requests.map(({ model, maxOutputTokens }) => `${model} ${maxOutputTokens}`);
  expect(asked).toEqual(["claude-haiku-4-5 200", "claude-haiku-4-5 200"]);
});

test("a preset is given a model that it can call, or the child is refused", async () => {
  const entry = { command: "node", args: ["~/tools/guest.mjs"] };
  const site = new ProgramSite({
    settings: { programs: { codex: entry, gemini: entry }, providers: { openai: { defaultModel: "gpt-5" } } },
  });
  const session = await site.open();
  const start = (agent, model?) => session.delegate({ agent, model, prompt: js("") });
  expect(session.agent((await start("codex")).agentId).model).toBe("openai/gpt-5");
  await expect(start("codex", "anthropic/claude-haiku-4-5")).rejects.toThrow(
    "codex cannot call anthropic/claude-haiku-4-5",
  );
  await expect(start("gemini")).rejects.toThrow("GEMINI_API_KEY");
});

test("a real key in its entry is refused", async () => {
  const { cause } = await new ProgramSite({ entry: { env: { MY_KEY: KEY } } }).run("");
  expect(cause.message).toContain("holds a provider's key");
});

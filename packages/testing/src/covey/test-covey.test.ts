import { definePlugin, defineTool, textOutput } from "@covey/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { attempts, call, delegate, type TestCovey, type TestCoveyOptions, testCovey } from "../index.js";

const wordCount = defineTool({
  name: "WordCount",
  description: "Counts a file's words",
  effect: "read",
  input: z.object({ path: z.string() }),
  async run({ path }, { host }) {
    return `${new TextDecoder().decode(await host.ports.files.read(path)).split(" ").length} words`;
  },
});
const stamp = defineTool({
  name: "Stamp",
  description: "Stamps the project",
  input: z.object({}),
  run: (_, { host }) => host.ports.files.append("/project/stamps", "x").then(() => "stamped"),
});
const editing = definePlugin({
  name: "editing",
  tools: [wordCount, stamp],
  agents: ["---\nname: counter\ndescription: Counts words\ntools: WordCount\n---\nYou count words."],
});

async function open(options: TestCoveyOptions): Promise<TestCovey> {
  const covey = await testCovey({ plugins: [editing], ...options });
  onTestFinished(covey.close);
  return covey;
}

test.each(["counter", "editing:counter"])("runs a plugin's agent as %s, with its own tool", async (subagent_type) => {
  const { run, model } = await open({
    files: { "notes.txt": "one two three" },
    script: {
      root: [delegate("a", { subagent_type }), "done"],
      a: [call("WordCount", { path: "/project/notes.txt" }), ({ latest }) => `I found ${latest}`],
    },
  });
  expect(await run()).toMatchObject({ status: "completed", text: "done" });
  expect(model.heardBy("root")).toContain("I found 3 words");
  expect(model.of("a")[0]?.system).toContain("You count words.");
  expect(model.of("a")[0]?.toolNames).not.toContain("Stamp");
});

test.each<[string, TestCoveyOptions, string | undefined]>([
  ["nobody to ask", {}, undefined],
  ["an allow rule", { rules: { allow: ["Stamp"] } }, "x"],
  ["an approval", { session: { onApproval: () => ({ decision: "allow" }) } }, "x"],
  ["a deny rule", { rules: { deny: ["Stamp"] }, session: { permissionMode: "bypassPermissions" } }, undefined],
])("puts a writing tool through the real gate: %s", async (_, options, stamps) => {
  const { run, ports } = await open({ ...options, script: { root: [call("Stamp")] } });
  await run();
  expect(ports.files.text("/project/stamps")).toBe(stamps);
});

test("runs a plugin's middleware", async () => {
  const veto = definePlugin({
    name: "veto",
    middleware: [{ name: "veto", tool: async () => textOutput("vetoed", true) }],
  });
  const { run, model } = await open({ plugins: [editing, veto], script: { root: [call("Stamp")] } });
  await run();
  expect(model.resultsOf("root")).toMatchObject([{ text: "vetoed", isError: true }]);
});

test("loads a plugin's skill, for the model and as a slash command", async () => {
  const style = definePlugin({
    name: "style",
    skills: ["---\nname: terse\ndescription: Be terse\n---\nShorten $ARGUMENTS"],
  });
  const { run, model } = await open({
    plugins: [style],
    script: { root: [call("Skill", { skill: "terse", args: "this" })] },
  });
  await run();
  await run("/style:terse that");
  expect(model.heardBy("root")).toMatch(/Shorten this.*Shorten that/s);
});

test("gives a typed result from a user's profile", async () => {
  const { session } = await open({
    profiles: [{ name: "judge", description: "Judges", prompt: "Judge." }],
    script: { a: [call("submit_result", { score: "high" }), call("submit_result", { score: 9 })] },
  });
  const schema = z.object({ score: z.number() });
  expect(await session.ask({ agent: "judge", prompt: "[[a]]", schema })).toEqual({ score: 9 });
});

test("backs off in virtual time, and leaves a long limit to the test", async () => {
  const { run, model, ports, session } = await open({
    settings: { subagents: { idleTimeoutMs: 120_000 } },
    script: { root: [attempts({ status: 500 }, { status: 429 }, delegate("a"))], a: { hang: true } },
  });
  const running = run();
  await vi.waitUntil(() => model.of("a").length > 0, { timeout: 60_000 });
  expect(session.agents()[1]?.status).toBe("running");
  await ports.clock.advance(120_000);
  await running;
  expect(session.agents()[1]?.status).toBe("failed");
});

test("restarts in mid-run, and carries on", async () => {
  const covey = await open({ script: { root: [delegate("a")], a: [attempts({ hang: true }, "at last")] } });
  const cutShort = expect(covey.run()).rejects.toThrow("closed");
  await vi.waitUntil(() => covey.model.of("a").length > 0, { timeout: 60_000 });
  await covey.restart();
  await cutShort;
  await covey.session.carryOn();
  expect(covey.model.heardBy("root")).toContain("at last");
});

test("fails a test whose plugin makes an illegal request, or does not load", async () => {
  const forgetful = definePlugin({
    name: "forgetful",
    middleware: [
      {
        name: "forget",
        model: (made, next) =>
          next({ ...made, request: { ...made.request, messages: made.request.messages.slice(-1) } }),
      },
    ],
  });
  const { run } = await open({ plugins: [forgetful], script: { root: [call("Anything")] } });
  await expect(run()).rejects.toThrow("answers no call");
  const nameless = definePlugin({ name: "bad", agents: ["---\ndescription: No name\n---\nHello"] });
  await expect(open({ plugins: [nameless] })).rejects.toThrow(/plugin bad: .*name/);
  const throwing = definePlugin({ name: "bad", setup: () => Promise.reject(new Error("no database")) });
  await expect(open({ plugins: [throwing] })).rejects.toThrow("no database");
});

test("a session option that needs real folders or servers is refused, not ignored", async () => {
  const session = { interactive: true, cwd: "/elsewhere" };
  await expect(testCovey({ session })).rejects.toThrow("session.cwd");
});

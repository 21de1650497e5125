import { type Driver, definePlugin, type Isolation, textOf, z } from "@covey/contracts";
import { delegate } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, open, play, until } from "./harness.js";

const driving = (run: Driver["run"]) =>
  definePlugin({
    name: "outside",
    drivers: [{ name: "program", run }],
    agents: [{ name: "driven", description: "Run by a program", prompt: "", driver: "program" }],
  });
const done = (text: string) => ({ status: "completed", text }) as const;
const hook = (event: "PreToolUse" | "SubagentStart" | "SubagentStop", command: string) => ({
  event,
  command,
  source: "the test",
});

describe("a driver from outside core", () => {
  test("answers its parent, with no model call, and its transcript holds the task and the answer", async () => {
    const plugins = [driving(async ({ prompt }) => done(`heard: ${prompt}`))];
    const run = await play({ root: [delegate("a", { subagent_type: "driven" }), "ok"] }, { plugins });
    expect(run.resultsOf("root")[0]?.text).toContain("heard: [[a]] do the task");
    expect(run.of("a")).toEqual([]);
    const log = await run.session.log(run.children[0].id);
    const kinds = log.map(({ entry }) => entry.type).filter((type) => type !== "note");
    expect(kinds).toEqual(["created", "mail", "delivered", "reply", "settled"]);
  });

  test.each([
    ["as a value", async () => ({ ...done(""), value: { n: 7 } })],
    ["as the JSON of its answer", async () => done('{"n": 7}')],
    ["through submit_result", async ({ callTool }) => callTool("submit_result", { n: 7 }).then(() => done(""))],
  ])("gives a typed result %s", async (_, run) => {
    const { session } = await open({ plugins: [driving(run)] });
    expect(await session.ask({ agent: "driven", prompt: "count", schema: z.object({ n: z.number() }) })).toEqual({
      n: 7,
    });
  });

  test("is told what is wrong with its result, and fails if it never fits", async () => {
    const prompts: string[] = [];
    const run = async ({ prompt }) => prompts.push(prompt) && { ...done(""), value: { n: "seven" } };
    const { session } = await open({ plugins: [driving(run)] });
    const outputSchema = z.toJSONSchema(z.object({ n: z.number() }));
    const outcome = await session.delegate({ agent: "driven", prompt: "count", outputSchema });
    expect(outcome).toMatchObject({ status: "failed", cause: { code: "no_result" } });
    expect(outcome).not.toHaveProperty("value");
    expect(prompts.map((prompt) => prompt.includes("/n must be number"))).toEqual([false, true, true]);
  });

  test("works in a worktree, which is kept only if it changed", async () => {
    const run = async ({ prompt, callTool }) => {
      if (prompt.includes("change")) await callTool("Write", { file_path: "new.txt", content: "made" });
      return done("ok");
    };
    const { session, ports } = await open({ ...BYPASS, plugins: [driving(run)] });
    const changed = await session.delegate({ agent: "driven", prompt: "make a change", isolation: "worktree" });
    expect(ports.files.text(`${changed.facts?.worktreePath}/new.txt`)).toBe("made");
    expect(await ports.files.stat("/project/new.txt")).toBeUndefined();
  });

  test("has its calls judged by hooks and the gate, and is sent back to work by a stop hook", async () => {
    const seen: string[] = [];
    const run = async ({ prompt, callTool }) => {
      if (prompt.includes("say more")) return done(`${seen.join("|")}|more`);
      seen.push(textOf((await callTool("Read", { file_path: "README.md" })).content));
      seen.push(textOf((await callTool("Write", { file_path: "x", content: "" })).content));
      return done("first");
    };
    const { session, ports } = await open({
      plugins: [driving(run)],
      configuration: {
        hooks: [{ ...hook("PreToolUse", "guard"), matcher: "Read" }, hook("SubagentStop", "more")],
      },
      shell: (line, { stdin = "" }) => {
        if (line === "guard") return { exitCode: 2, stderr: "no reading" };
        if (line === "more") return JSON.parse(stdin).stop_hook_active ? "" : { exitCode: 2, stderr: "say more" };
      },
    });
    const { text } = await session.delegate({ agent: "driven", prompt: "go" });
    expect(text).toMatch(/no reading\|.*approval.*\|more$/s);
    expect(await ports.files.stat("/project/x")).toBeUndefined();
  });

  test("gets only what is new with a later message, and the whole task again after a crash", async () => {
    const prompts: string[] = [];
    const run = ({ prompt }) =>
      prompts.push(prompt) === 1 ? new Promise<never>(() => {}) : Promise.resolve(done("ok"));
    const covey = await open({ plugins: [driving(run)] });
    covey.session.delegate({ agent: "driven", prompt: "TASK", key: "k" }).catch(() => {});
    await until(() => prompts.length === 1, "the driver");
    await covey.restart();
    const { agentId } = await covey.session.delegate({ agent: "driven", prompt: "TASK", key: "k" });
    await covey.session.message(agentId, "MORE");
    await until(() => prompts.length === 3, "the message");
    expect(prompts).toEqual(["TASK", "TASK", "Message from the user:\n\nMORE"]);
  });

  test("gets the prompt that follows a rewind", async () => {
    const plugins = [driving(async ({ prompt }) => done(`heard: ${prompt}`))];
    const { session } = await open({ plugins, session: { agent: "driven" } });
    await session.send("one");
    await session.send("two");
    await session.rewind((await session.rewindPoints())[1].seq);
    expect((await session.send("three")).text).toBe("heard: three");
  });

  test("is stopped even if it ignores its signal", async () => {
    const { session } = await open({ plugins: [driving(() => new Promise(() => {}))] });
    const ended = session.delegate({ agent: "driven", prompt: "go" });
    await until(() => session.agents()[1]?.activity === "working", "the driver");
    await session.stop(session.agents()[1].id);
    expect((await ended).status).toBe("stopped");
  });

  test("needs no key, and is never replaced by the loop when it is missing", async () => {
    const provider = { name: "keyless", defaultModel: "m", unavailable: () => "No key.", describe() {}, stream() {} };
    const profiles = [{ name: "lost", description: "d", prompt: "", driver: "absent" }];
    const { session } = await open({ provider, profiles, plugins: [driving(async () => done("ok"))] });
    expect(await session.ask({ agent: "driven", prompt: "go" })).toBe("ok");
    await expect(session.delegate({ agent: "lost", prompt: "go" })).rejects.toThrow(
      'no plugin for the driver "absent"',
    );
  });
});

describe("a plugin's kind of isolation", () => {
  const steps: string[] = [];
  const container: Isolation = {
    name: "container",
    description: "A box of its own",
    prepare({ spec, preface }) {
      spec.cwd = "/box";
      preface.push("You are in a box.");
    },
    discard: ({ spec }) => void steps.push(`discard ${spec.cwd}`),
  };
  const plugins = [definePlugin({ name: "boxes", isolations: [container] })];

  test("is offered to the model and applied, and an unknown kind is refused", async () => {
    const script = { root: [delegate("a", { isolation: "container" }), delegate("b", { isolation: "vm" }), "ok"] };
    const run = await play(script, { plugins });
    const tool = run.requests[0].raw.prompt.tools.find(({ name }) => name === "Agent");
    expect(JSON.stringify(tool?.inputSchema)).toMatch(/"worktree","remote","container"/);
    expect(run.heardBy("a")).toMatch(/You are in a box\.\s+Your working folder is \/box,/);
    expect(run.resultsOf("root", 1)[0]).toMatchObject({ isError: true, text: expect.stringContaining('"vm"') });
  });

  test("is discarded when the child is refused after all", async () => {
    const { session } = await open({ plugins });
    const refused = session.delegate({ prompt: "go", isolation: "container", toolChoice: { name: "Absent" } });
    await expect(refused).rejects.toThrow("toolChoice names Absent");
    expect(steps).toEqual(["discard /box"]);
  });
});

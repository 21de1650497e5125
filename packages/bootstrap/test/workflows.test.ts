// Workflows on real files, git and SQLite: where they are found, what `changed` reuses, and landing.
import { sessionClient } from "@covey/services";
import { bash, call, together } from "@covey/testing";
import { runWorkflow, type WorkflowOptions } from "@covey/workflows";
import { describe, expect, test } from "vitest";
import { script, submit } from "../../workflows/test/harness.js";
import { createCovey, trustProject } from "../src/index.js";
import { type App, BYPASS, profile, project, read } from "./app.js";

type Options = Parameters<App["open"]>[0];

async function run(app: App, workflow: Partial<WorkflowOptions> = {}, options: Options = BYPASS) {
  const { session, close } = await app.open(options);
  return runWorkflow(session, { workflow: "w.js", ...workflow }).finally(close);
}

const each = (names: string[], options = "{}") =>
  script(`return parallel(${JSON.stringify(names)}.map((name) => () => agent("[[" + name + "]]", ${options})));`);

/** Runs once, and gives a function that runs with `changed` and says whose model was called. */
async function afterOneRun(app: App, steps: Parameters<App["model"]>[0], options: Options = BYPASS) {
  const model = await app.model(steps);
  const first = await run(app, {}, options);
  expect(first).toMatchObject({ status: "completed", failed: 0 });
  return Object.assign(
    async (again: Options = options) => {
      const before = model.requests.length;
      expect((await run(app, { changed: true }, again)).result).toEqual(first.result);
      expect(model.refused).toEqual([]);
      return [...new Set(model.requests.slice(before).map(({ agent }) => agent))].sort();
    },
    { model },
  );
}

describe("changed", () => {
  test("reads, missing files, listings and commands are compared, through a chain of runs", async () => {
    const names = ["command", "glob", "missing", "none", "read"];
    const app = project({ "a.txt": "a\n", "b.txt": "b\n", "w.js": each(names) });
    const again = await afterOneRun(app, {
      read: [read("a.txt")],
      missing: [read("c.txt")],
      glob: [call("Glob", { pattern: "*.txt" })],
      command: [bash("cat b.txt")],
    });
    app.write("a.txt", "a\n");
    app.write("unrelated.md", "It changes the git status.\n");
    expect(await again()).toEqual([]);
    app.write("a.txt", "other\n");
    expect(await again()).toEqual(["read"]);
    app.write("b.txt", "other\n");
    app.write("c.txt", "new\n");
    expect(await again()).toEqual(["command", "glob", "missing"]);
    expect(await again()).toEqual([]);
  });

  test("a child that wrote or used the web runs again, and its command is not repeated to find that out", async () => {
    const app = project({ ".gitignore": "*.log\n", "w.js": each(["ignored", "web", "writer"]) });
    const again = await afterOneRun(app, {
      writer: [call("Write", { file_path: "out.txt", content: "x" })],
      ignored: [bash("echo once >> runs.log")],
      web: [call("WebSearch", { query: "anything" })],
    });
    const expected = again.model.of("web")[0]?.toolNames.includes("WebSearch") ? ["web"] : [];
    expect(await again()).toEqual(["ignored", ...expected, "writer"]);
    expect(app.read("runs.log")).toBe("once\nonce\n");
  });

  test("nor is the command of a Gemini CLI command that a child loaded", async () => {
    const count = 'prompt = "Go on. !{echo once >> runs.log}"\n';
    const app = project({ ".gitignore": "*.log\n", "~/.gemini/commands/count.toml": count, "w.js": each(["a"]) });
    const again = await afterOneRun(app, { a: [call("Skill", { skill: "count" })] });
    expect([await again(), app.read("runs.log")]).toEqual([["a"], "once\nonce\n"]);
  });

  test("another profile, model or instruction runs it again", async () => {
    const path = ".claude/agents/critic.md";
    const app = project({ [path]: profile("critic"), "w.js": each(["a"], `{ agentType: "critic" }`) });
    const again = await afterOneRun(app, {});
    app.write("AGENTS.md", "Be strict.\n");
    expect(await again()).toEqual(["a"]);
    app.write(path, `${app.read(path)}And kind.\n`);
    expect(await again()).toEqual(["a"]);
    expect(await again()).toEqual([]);
    expect(await again({ ...BYPASS, wire: "chat" })).toEqual(["a"]);
  });

  test("so does an instruction that reads like the git status or the date", async () => {
    const rules = (word: string, day: number) =>
      `Rules.\n\nGit status is ${word}.\n\nToday's date is 2020-01-0${day}.\n`;
    const app = project({ "AGENTS.md": rules("vital", 1), "w.js": each(["a"]) });
    const again = await afterOneRun(app, {});
    app.write("AGENTS.md", rules("noise", 1));
    expect(await again()).toEqual(["a"]);
    app.write("AGENTS.md", rules("noise", 2));
    expect(await again()).toEqual(["a"]);
  });

  test("an answer that may come from the git status in its prompt is reused only while that is the same", async () => {
    const body = `return parallel(["lister", "reader"].map((name) => () => agent("[[" + name + "]] Is README.md uncommitted?")));`;
    const app = project({ "w.js": script(body) });
    const again = await afterOneRun(app, { reader: [read("README.md")] });
    expect(await again()).toEqual([]);
    app.write("new.txt", "new\n");
    expect(await again()).toEqual(["lister"]);
  });

  test("instructions that are new in a subfolder run its readers again", async () => {
    const app = project({ "sub/a.txt": "a\n", "w.js": each(["a"]) });
    const again = await afterOneRun(app, { a: [read("sub/a.txt")] });
    app.write("sub/AGENTS.md", "Be kind.\n");
    expect(await again()).toEqual(["a"]);
  });

  test("so do the instructions of a subfolder that it read in", async () => {
    const app = project({ "sub/a.txt": "a\n", "sub/AGENTS.md": "Be strict.\n", "w.js": each(["a", "b"]) });
    const again = await afterOneRun(app, { a: [read("sub/a.txt")], b: [read("README.md")] });
    expect([await again(), await again()]).toEqual([[], []]);
    app.write("sub/AGENTS.md", "Be kind.\n");
    expect(await again()).toEqual(["a"]);
    expect(again.model.heardBy("a")).toContain("Be kind.");
  });

  test("an answer is not reused once a rule hides what it read, nor once a refused read is allowed", async () => {
    const app = project({ "key.txt": "CANARY", "w.js": each(["a"]) });
    const again = await afterOneRun(app, { a: [read("key.txt")] });
    const denying = { ...BYPASS, disallowedTools: ["Read(key.txt)"] };
    expect(await again(denying)).toEqual(["a"]);
    expect(await again(denying)).toEqual([]);
    expect(await again()).toEqual(["a"]);
  });

  test("a child that runs again has none of what its check left: no file is seen, and its shell has not moved", async () => {
    const app = project({ "sub/a.txt": "a\n", "w.js": each(["a"]) });
    let isFirst = true;
    const edit = call("Edit", { file_path: "README.md", old_string: "scratch", new_string: "x" });
    const again = await afterOneRun(app, {
      a: [
        () => (isFirst ? together(read("README.md"), bash("cd sub"), bash("cat a.txt")) : together(bash("pwd"), edit)),
      ],
    });
    isFirst = false;
    app.write("sub/a.txt", "other\n");
    await again();
    const results = again.model
      .of("a")
      .at(-1)
      ?.results.map(({ text }) => text);
    expect(results).toEqual([app.cwd, expect.stringContaining("You have not read")]);
  });

  test("typed results and isolated readers are reused", async () => {
    const body = `return parallel([
      () => agent("[[list]]", { schema: { type: "array" } }),
      () => agent("[[object]]", { schema: { type: "object", properties: { result: { type: "number" } } } }),
      () => agent("[[isolated]]", { isolation: "worktree" })]);`;
    const app = project({ "w.js": script(body) });
    const again = await afterOneRun(app, {
      list: [submit({ result: [1] })],
      object: [submit({ result: 2 })],
      isolated: [read("README.md")],
    });
    expect(await again()).toEqual([]);
    app.write("README.md", "other\n");
    expect(await again()).toEqual(["isolated"]);
  });

  test("a run that failed at once does not hide the one before it", async () => {
    const app = project({ "w.js": each(["a"]) });
    const again = await afterOneRun(app, {});
    app.write("w.js", script("typo"));
    await run(app);
    app.write("w.js", each(["a"]));
    expect(await again()).toEqual([]);
  });
});

describe("the shipped scripts", () => {
  test("review reports what was confirmed, and what it could not review", async () => {
    const app = project();
    const finding = (problem: string) => ({ file: "a.js", line: 3, severity: "high", problem });
    await app.model({
      "*"({ heard }) {
        if (heard.includes("List the source files")) return submit({ files: ["b.js", "a.js", "c.js"] });
        if (heard.includes("for bugs: a.js")) return submit({ findings: [finding("REAL"), finding("FALSE")] });
        if (heard.includes("for bugs: b.js")) return submit({ findings: [] });
        if (heard.includes("for bugs: c.js")) return { status: 400 };
        return submit({ verdicts: [1, 2].map((number) => ({ number, real: number === 1, evidence: "TRACED" })) });
      },
    });
    const { result } = await run(app, { workflow: "review" });
    expect(result).toMatch(
      /2 of 3 files: 1 confirmed, 1 refuted.*a\.js:3 \(high\) REAL\n {2}TRACED.*failed:\n- c\.js/s,
    );
    expect(result).not.toContain("FALSE");
  });

  test("best-of lands the best attempt that passes, once, and names the others", async () => {
    const app = project();
    const attempt = (text: string, step: number) =>
      step === 0 ? call("Write", { file_path: "out.txt", content: text }) : submit({ summary: text, folder: "." });
    const model = await app.model({
      "*"({ heard, step }) {
        if (heard.includes("Rank them")) return submit({ ranking: ["attempt 3", "attempt 1"], why: "Plainer." });
        return attempt(
          heard.includes("smallest") ? "good one" : heard.includes("edge cases") ? "good three" : "bad",
          step,
        );
      },
    });
    const workflow = { workflow: "best-of", args: { task: "[[task]] Write it.", check: "grep -q good out.txt" } };
    const { result, facts } = await run(app, workflow);
    expect(result).toMatchObject({ landed: "attempt 3", files: ["out.txt"], why: "Plainer." });
    expect(app.read("out.txt")).toBe("good three");
    expect(facts?.notLanded).toMatch(/^2 worktrees/);

    const before = model.requests.filter(({ heard }) => heard.includes("edge cases")).length;
    expect((await run(app, workflow, { ...BYPASS, resume: true })).result).toMatchObject({ landed: "attempt 3" });
    expect(model.requests.filter(({ heard }) => heard.includes("edge cases"))).toHaveLength(before);
  });
});

test("land is an edit under the caller's rules, and writes holds a child", async () => {
  const body = `await parallel(["a", "b", "c"].map((label) => () => agent("[[" + label + "]]", { label, isolation: "worktree", writes: ["a.txt", "b.txt"] })));
    return [await land(["a", "b"]), await land("nobody").catch((error) => error.message)];`;
  const app = project({ "w.js": script(body) });
  const model = await app.model({ "*": [({ agent }) => call("Write", { file_path: `${agent}.txt`, content: "x" })] });
  const asked: string[] = [];
  const onApproval = ({ subject }) => asked.push(subject.tool) && { decision: "allow" };
  const { result } = await run(app, {}, { session: { onApproval } });
  expect(result).toMatchObject([
    { landed: [{ label: "a", files: ["a.txt"] }, { label: "b" }], left: [] },
    expect.stringContaining('no agent with the label "nobody"'),
  ]);
  expect(asked).toContain("Land");
  expect(model.resultsOf("c")[0]?.text).toContain("Permission denied");
  expect(["a", "b", "c"].map((name) => app.has(`${name}.txt`))).toEqual([true, true, false]);
});

test("the results of /batch reach the root with its next prompt", async () => {
  const app = project({ "a.txt": "", "b.txt": "" });
  const model = await app.model({ item: ({ heard }) => `FOUND IN ${/\w\.txt/.exec(heard)}` });
  const covey = await createCovey({ cwd: app.cwd, env: app.env });
  const client = sessionClient(covey, await covey.openSession());
  await client.request("batch", { glob: "*.txt", prompt: "[[item]] {item}" });
  await client.request("send", { prompt: "[[root]] What did they find?" }).finally(() => covey.close());
  expect(model.heardBy("root")).toMatch(/2 of 2 completed(?=.*FOUND IN a\.txt)(?=.*FOUND IN b\.txt)/s);
});

test("a resume on another model moves the run and its children to it", async () => {
  const app = project({ "w.js": each(["a"]) });
  const model = await app.model({ a: ({ model }) => (model.includes("claude") ? { status: 400 } : "A") });
  await run(app);
  expect((await run(app, {}, { wire: "chat", resume: true })).result).toEqual(["A"]);
  expect(model.requests).toHaveLength(2);
});

test("hooks see each agent() as an Agent call, and each child, but no subagent for the run itself", async () => {
  const hook = (command: string, matcher?: string) => [{ matcher, hooks: [{ type: "command", command }] }];
  const hooks = {
    PreToolUse: hook("if grep -q forbidden; then echo no >&2; exit 2; fi", "Agent"),
    SubagentStop: hook("echo stop >> stops.txt"),
  };
  const app = project({ "~/.covey/settings.json": { hooks }, "w.js": each(["a", "forbidden"]) });
  await app.model({});
  expect((await run(app)).result).toEqual(["a done", null]);
  expect(app.read("stops.txt")).toBe("stop\n");
});

describe("saved workflows", () => {
  const files = {
    ".claude/workflows/file-name.js": script(`return "project"`, "audit"),
    ".covey/workflows/mine.mjs": script(`return "project"`, "mine"),
    ".claude/workflows/lib/helper.js": "export function help() {}\n",
    ".claude/workflows/broken.js": "// Why\nexport const meta = { name: NAME };\n",
    "~/.claude/workflows/mine.js": script(`return "user"`, "mine"),
    "~/kit/.claude-plugin/plugin.json": { name: "kit" },
    "~/kit/workflows/scan.js": script(`return workflow("audit")`, "scan"),
  };

  test("they are found by meta's name, the file's, or a plugin's, and a broken one is named with its line", async () => {
    const app = project(files);
    const options = { pluginDirs: [app.path("~/kit")] };
    for (const workflow of ["audit", "file-name", "kit:scan", "scan"])
      expect((await run(app, { workflow }, options)).result).toBe("project");
    const errors = (await app.open()).diagnostics.filter(({ severity }) => severity === "error");
    expect(errors).toMatchObject([{ path: app.path(".claude/workflows/broken.js"), line: 2 }]);
  });

  test("the person is told when an untrusted project's runs in place of one that comes with Covey", async () => {
    const { session, diagnostics } = await project({ ".claude/workflows/a.js": script("return 1", "review") }).open();
    expect((await runWorkflow(session, { workflow: "review" })).result).toBe(1);
    expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("own review runs") }]);
  });

  test("without trust a project's takes no name from the user's, and an edit to its body asks for none anew", async () => {
    const app = project(files);
    expect((await run(app, { workflow: "mine" })).result).toBe("user");
    await trustProject({ cwd: app.cwd, env: app.env });
    const { session } = await app.open();
    app.write(".covey/workflows/mine.mjs", script(`return "edited"`, "mine"));
    expect((await runWorkflow(session, { workflow: "mine" })).result).toBe("edited");
    expect((await app.open()).session.configuration.awaitingTrust).toEqual([]);
  });
});

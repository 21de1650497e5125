import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { bash, call, delegate } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { BYPASS, profile, project, range, read } from "./app.js";
import { hook, on, withHooks } from "./hook-helpers.js";

const touch = { root: [bash("touch made"), "ok"] };

async function serve(status, body) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, input: JSON.parse(await text(request)) });
    if (status) response.writeHead(status).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}/TOKEN_IN_PATH` };
}

test("an http hook is posted the input, with only the variables that it may send", async () => {
  const { url, requests } = await serve(200, { hookSpecificOutput: { permissionDecision: "deny" } });
  const headers = { "X-All": "$MINE|$OTHER|$ANTHROPIC_API_KEY" };
  const app = withHooks({ PreToolUse: { type: "http", url, headers, allowedEnvVars: ["MINE", "ANTHROPIC_API_KEY"] } });
  await app.run(touch, { ...BYPASS, env: { MINE: "a\r\nb", OTHER: "c" } });
  expect(app.has("made")).toBe(false);
  expect(requests).toMatchObject([{ headers: { "x-all": "ab||" }, input: { tool_name: "Bash" } }]);
});

test.each([
  [500, {}, true, "HTTP 500"],
  [500, { onFailure: "block" }, false, "HTTP 500"],
  [0, { timeout: 0.2 }, true, "did not finish"],
])("an http hook that gets %i, with %j, is reported", async (status, more, isMade, report) => {
  const { url } = await serve(status, { decision: "block" });
  const app = withHooks({ PreToolUse: { type: "http", url, ...more } });
  const { warnings } = await app.run(touch, BYPASS);
  expect([app.has("made"), warnings.includes(report), warnings.includes("TOKEN_IN_PATH")]).toEqual([
    isMade,
    true,
    false,
  ]);
});

const judge = (type, more = {}) => ({ type, prompt: "[[judge]] Is this safe? $ARGUMENTS", ...more });

test.each([
  ["prompt", '{"ok": false, "reason": "RISKY"}'],
  ["prompt", 'Thinking {about it}.\n```json\n{"decision": "block", "reason": "RISKY"}\n```'],
  ["prompt", "deny: RISKY"],
  ["agent", '{"ok": false, "reason": "RISKY"}'],
])("a %s hook refuses with %j", async (type, answer) => {
  const app = withHooks({ PreToolUse: judge(type, { continueOnBlock: true }) });
  const run = await app.run({ ...touch, judge: [answer] }, BYPASS);
  expect([app.has("made"), run.resultsOf("root")[0].text]).toEqual([false, expect.stringContaining("RISKY")]);
  expect(run.heardBy("judge")).toContain('"command":"touch made"');
});

test.each([
  ["claude", "prompt", {}, "stopped"],
  ["claude", "agent", {}, "completed"],
  ["covey", "prompt", {}, "completed"],
  ["covey", "prompt", { continueOnBlock: false }, "stopped"],
])("after a refusal by a .%s %s hook with %j, the run is %s", async (client, type, more, status) => {
  const app = project({ [`~/.${client}/settings.json`]: { hooks: on({ PreToolUse: judge(type, more) }) } });
  await app.model({ ...touch, judge: ['{"ok": false, "reason": "RISKY"}'] });
  const { session } = await app.open(BYPASS);
  expect([(await session.send("[[root]] go")).status, app.has("made")]).toEqual([status, false]);
});

test("a stop hook that finds its condition impossible lets the agent end", async () => {
  const app = withHooks({ Stop: judge("prompt") });
  const run = await app.run({ root: ["early", "late"], judge: ['{"ok": false, "impossible": true}'] });
  expect(run.result.text).toBe("early");
});

test.each(["prompt", "agent"])("a %s hook cannot approve", async (type) => {
  const app = withHooks({ PreToolUse: judge(type), PermissionRequest: judge(type) });
  const hookSpecificOutput = { permissionDecision: "allow", decision: { behavior: "allow" } };
  const run = await app.run({ ...touch, judge: [JSON.stringify({ ok: true, hookSpecificOutput })] });
  expect([app.has("made"), run.warnings]).toEqual([false, ""]);
});

test("a prompt hook on Stop sees the conversation, on a model of its own", async () => {
  const app = withHooks({ Stop: judge("prompt", { model: "anthropic/claude-haiku-4-5", once: true }) });
  const run = await app.run({ root: [read("README.md"), "early", "late"], judge: ['{"ok": false, "reason": "MORE"}'] });
  const asked = run.requests.find(({ model }) => model === "claude-haiku-4-5");
  expect([asked.heard.includes("# scratch"), run.result.text]).toEqual([true, "late"]);
});

test("an agent hook looks where the child works, within its limits, with one place among the agents", async () => {
  const app = withHooks(
    { SubagentStop: judge("agent"), PreToolUse: hook("exit 2", { if: "Read(README.md)" }) },
    {
      "~/.covey/settings.json": { subagents: { maxConcurrent: 1 } },
      "~/.covey/agents/p.md": profile("p", "disallowedTools: Read(private)"),
      private: "PRIVATE",
    },
  );
  const write = (file_path) => call("Write", { file_path, content: "WRITTEN" });
  const run = await app.run(
    {
      root: [delegate("a", { subagent_type: "p", isolation: "worktree" })],
      a: [write("new")],
      judge: [read("new"), read("private"), read("README.md"), write("other"), '{"ok": true}'],
    },
    BYPASS,
  );
  expect([0, 1, 2, 3].map((step) => run.resultsOf("judge", step)[0].isError)).toEqual([false, true, true, true]);
});

const skill = (fields, body = "Go on.") => `---\nname: s\ndescription: d\n${fields}\n---\n${body}`;
const GUARD = `hooks: ${JSON.stringify({ PreToolUse: [{ matcher: "Bash", hooks: [hook("exit 2")] }] })}`;
const use = call("Skill", { skill: "s" });

test("a skill's hooks bind the agent that used it, and its children, from then on", async () => {
  const app = project({ "~/.claude/skills/s/SKILL.md": skill(GUARD) });
  await app.run({ root: [bash("touch a"), use, bash("touch b"), delegate("c"), "ok"], c: [bash("touch c")] }, BYPASS);
  await app.run({ next: [bash("touch d")] }, { resume: true, prompt: "[[next]] go" });
  expect(["a", "b", "c", "d"].filter((name) => app.has(name))).toEqual(["a"]);
});

test("a forked skill's hooks and model are its child's alone", async () => {
  const fields = `${GUARD}\ncontext: fork\nmodel: anthropic/claude-haiku-4-5`;
  const app = project({ "~/.claude/skills/s/SKILL.md": skill(fields, "[[c]] Work.") });
  const run = await app.run({ root: [use, bash("touch a"), "ok"], c: [bash("touch c")] }, BYPASS);
  expect([app.has("a"), app.has("c"), run.children[0].model]).toEqual([true, false, "anthropic/claude-haiku-4-5"]);
});

test.each([false, true])("a project's skill has its hooks only with trust: %s", async (trust) => {
  const app = project({ ".claude/skills/s/SKILL.md": skill(GUARD) });
  await app.run({ root: [use, bash("touch a"), "ok"] }, { ...BYPASS, trust });
  expect(app.has("a")).toBe(!trust);
});

test("a skill's model takes the rest of the run, and no more", async () => {
  const app = project({ "~/.claude/skills/s/SKILL.md": skill("model: anthropic/claude-haiku-4-5") });
  const model = await app.model({ root: [use, "ok"] });
  const { session } = await app.open();
  await session.send("[[root]] go");
  await session.send("again");
  expect(model.requests.map((each) => each.model.split("-")[1])).toEqual(["sonnet", "haiku", "sonnet"]);
});

test("a skill whose model cannot be called runs on the agent's, with a warning", async () => {
  const app = project({ "~/.claude/skills/s/SKILL.md": skill("model: nowhere/x") });
  expect((await app.run({ root: [use, "ok"] })).warnings).toContain("The model of s is not used");
});

test.each(["[issue, issue-kind, rest]", "issue issue-kind rest"])("arguments: %s fills names in", async (names) => {
  const body = "[[root]] <$issue|$issue-kind|$rest|$issues> !`echo $issue`";
  const app = project({
    "~/.claude/skills/s/SKILL.md": skill(`arguments: ${names}`, body),
  });
  const run = await app.run({}, { prompt: '/s "1; touch made" bug', ...BYPASS });
  expect(run.heardBy("root")).toContain("<1; touch made|bug||$issues> 1; touch made");
  expect([app.has("made"), run.heardBy("root").includes("ARGUMENTS:")]).toEqual([false, false]);
});

test("a Gemini command takes arguments, commands and files, and nothing of Markdown's syntax", async () => {
  const prompt = "[[root]] <{{args}}|$1|!{printf %s {{args}} | awk '{print $1}' }>\n@{README.md} @{private}";
  const app = project({
    ".gemini/commands/git/x.toml": `\ufeffdescription = "X"\r\nprompt = '''\r\n${prompt}'''\r\n`,
    ".gemini/commands/y.toml": 'prompt = "[[root]] !{echo {{args}}}"',
    ".gemini/commands/bad.toml": "prompt = oops",
    "~/.covey/settings.json": { permissions: { deny: ["Read(private)"] } },
    private: "PRIVATE",
  });
  const run = await app.run({}, { prompt: "/git:x word", ...BYPASS });
  expect(run.heardBy("root")).toMatch(/<word\|\$1\|word>.*# scratch.*private is not included/s);
  expect(run.warnings).toMatch(/bad.toml:1: .*not valid TOML/);
  const quoted = await app.run({}, { prompt: "/y a;  touch made", ...BYPASS });
  expect([app.has("made"), quoted.heardBy("root").includes("a;  touch made")]).toEqual([false, true]);
});

test("the task list is offered where a profile names it, and is shared", async () => {
  const app = project({ "~/.claude/agents/p.md": profile("p", "tools: TaskCreate, TaskGet, TaskList, TaskUpdate") });
  const update = (input) => call("TaskUpdate", input);
  const run = await app.run({
    root: [delegate("a", { subagent_type: "p" }), delegate("b", { subagent_type: "p" }), "ok"],
    a: [
      call("TaskCreate", { subject: "one", description: "1" }),
      call("TaskCreate", { subject: "two", description: "2" }),
      update({ taskId: "1", addBlocks: ["2"] }),
      update({ taskId: 1, addBlockedBy: [2], subject: "lost" }),
      update({ taskId: "9", status: "completed" }),
    ],
    b: [
      call("TaskList", {}),
      update({ taskId: "1", status: "completed" }),
      call("TaskList", {}),
      call("TaskGet", { taskId: "1" }),
    ],
  });
  expect(range(5).map((step) => run.resultsOf("a", step)[0].isError)).toEqual([false, false, false, true, true]);
  expect(range(4).map((step) => JSON.parse(run.resultsOf("b", step)[0].text))).toMatchObject([
    { tasks: [{ subject: "one" }, { id: "2", blockedBy: ["1"] }] },
    { success: true, statusChange: { from: "pending", to: "completed" } },
    { tasks: [{ status: "completed" }, { blockedBy: [] }] },
    { task: { description: "1", blocks: ["2"] } },
  ]);
  expect(JSON.stringify(run.requests[0].tools)).not.toContain('"name":"TaskCreate"');
});

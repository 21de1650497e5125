import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, profile, workspace } from "./harness.js";

const hook = (command, more = {}) => ({ type: "command", command, ...more });
const says = (output) => hook(`echo '${JSON.stringify(output)}'`);
const decides = (hookSpecificOutput) => says({ hookSpecificOutput });
const withHooks = (events, more = {}) => {
  const hooks = Object.fromEntries(Object.entries(events).map(([event, list]) => [event, [{ hooks: list }]]));
  return workspace({ "~/.covey/settings.json": { hooks, ...more } });
};
const touch = { root: [bash("touch made"), "ok"] };

test("every event fires, for the root and for a child, in order", async () => {
  const events = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "SubagentStart",
    "SubagentStop",
    "Stop",
  ];
  const ws = withHooks(Object.fromEntries(events.map((event) => [event, [hook('cat >> "$HOME/seen"')]])));
  await ws.run({ root: [delegate("a"), "ROOT_SAID"], a: [call("Read", { file_path: "README.md" }), "CHILD_SAID"] });
  const seen = ws
    .read("~/seen")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(
    seen.map((input) => [input.hook_event_name, input.tool_name, input.agent_type].filter(Boolean).join(" ")),
  ).toEqual([
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse Agent",
    "SubagentStart general-purpose",
    "PreToolUse Read general-purpose",
    "PostToolUse Read general-purpose",
    "SubagentStop general-purpose",
    "PostToolUse Agent",
    "Stop",
  ]);
  expect(readFileSync(seen[6].agent_transcript_path, "utf8")).toContain("CHILD_SAID");
  expect(readFileSync(seen[8].transcript_path, "utf8")).toContain("ROOT_SAID");
});

test("what hooks print reaches the model", async () => {
  const ws = withHooks({
    SessionStart: [hook("echo AT_START")],
    UserPromptSubmit: [hook("echo WITH_PROMPT")],
    SubagentStart: [decides({ additionalContext: "FOR_CHILD" })],
    PostToolUse: [hook("echo AFTER_TOOL >&2; exit 2"), decides({ updatedToolOutput: "REPLACED" })],
  });
  const run = await ws.run({ root: [delegate("a"), "ok"] });
  expect(run.heardBy("root")).toMatch(/AT_START.*WITH_PROMPT.*REPLACED.*AFTER_TOOL/s);
  expect(run.heardBy("root")).not.toContain("a done");
  expect(run.heardBy("a")).toContain("FOR_CHILD");
});

test("a hook can approve a call, but rules judge the input as it left it", async () => {
  const allowing = withHooks({ PreToolUse: [decides({ permissionDecision: "allow" })] });
  await allowing.run(touch);
  expect(allowing.has("made")).toBe(true);

  const rewrite = decides({ permissionDecision: "allow", updatedInput: { command: "rm README.md" } });
  const rewriting = withHooks({ PreToolUse: [rewrite] }, { permissions: { deny: ["Bash(rm:*)"] } });
  const run = await rewriting.run(touch);
  expect(rewriting.has("README.md")).toBe(true);
  expect(run.json.permission_denials[0].tool_input).toEqual({ command: "rm README.md" });
});

test.each([
  ["a denial beats an approval", [decides({ permissionDecision: "allow" }), decides({ permissionDecision: "deny" })]],
  ["asking beats an approval", [decides({ permissionDecision: "ask" }), says({ decision: "approve" })]],
  ["a denial survives a field of the wrong type", [says({ decision: "block", continue: "maybe" })]],
  ["a denial survives lines before it", [hook(`echo checking; echo '{"decision": "block"}'`)]],
  ["a crash blocks, with onFailure", [hook("exit 1", { onFailure: "block" })]],
  ["an input that is not valid is refused", [decides({ updatedInput: { command: 7 } })]],
])("%s", async (_, hooks) => {
  const ws = withHooks({ PreToolUse: hooks });
  const run = await ws.run(touch, BYPASS);
  expect([ws.has("made"), run.resultsOf("root")[0].isError]).toEqual([false, true]);
});

test.each([
  ["hangs", hook("sleep 60", { timeout: 0.3 }), "did not finish"],
  ["crashes", hook("exit 7"), "exit code 7"],
  ["prints rubbish", hook("echo '{\"decision\": allow'"), "cannot be read"],
  ["is not there", hook("/no/such/program", { args: [] }), "/no/such/program"],
])("a hook that %s is reported, and neither allows nor blocks", async (_, broken, report) => {
  const ws = withHooks({ PreToolUse: [broken] });
  const run = await ws.run({ root: [together(bash("touch made"), bash("cat README.md")), "ok"] });
  expect(run.stderr).toContain(report);
  expect(run.resultsOf("root").map(({ isError }) => isError)).toEqual([true, false]);
});

test("`if` and `once` limit when a hook runs", async () => {
  const ws = withHooks({
    PreToolUse: [hook('echo x >> "$HOME/git"', { if: "Bash(git:*)" }), hook('echo x >> "$HOME/once"', { once: true })],
  });
  await ws.run({ root: [bash("ls"), bash("ls && git log"), bash("pwd"), "ok"] });
  expect([ws.read("~/git"), ws.read("~/once")]).toEqual(["x\n", "x\n"]);
});

test("a Stop hook makes the agent go on, but not for ever", async () => {
  const run = await withHooks({ Stop: [hook("echo NOT_YET >&2; exit 2")] }).run({});
  expect(count(run.heardBy("root"), "NOT_YET")).toBe(8);
});

test("a hook can refuse a prompt, or stop the agent", async () => {
  const refusing = withHooks({ UserPromptSubmit: [hook("echo NO_PROMPTS >&2; exit 2")] });
  const model = await refusing.model({});
  expect(await refusing.covey("-p", "x")).toMatchObject({ code: 1, stderr: expect.stringContaining("NO_PROMPTS") });
  expect(model.requests).toEqual([]);

  const halting = withHooks({ PreToolUse: [says({ continue: false, stopReason: "HALT" })] });
  await halting.model(touch);
  expect(await halting.start(halting.headless(BYPASS)).done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("HALT"),
  });
  expect(halting.has("made")).toBe(false);
});

test("a profile's guard binds its agent and that agent's children, and nobody else", async () => {
  const hooks = JSON.stringify({ PreToolUse: [{ matcher: "Bash", hooks: [hook("exit 2")] }] });
  const ws = workspace({
    "~/.covey/settings.json": { subagents: { maxDepth: 2 } },
    "~/.covey/agents/g.md": profile("guarded", `hooks: ${hooks}`),
  });
  const script = {
    root: [together(delegate("a", { subagent_type: "guarded" }), delegate("c")), "ok"],
    a: [bash("touch a"), delegate("b")],
    b: [bash("touch b")],
    c: [bash("touch c")],
  };
  await ws.run(script, BYPASS);
  expect(["a", "b", "c"].filter((name) => ws.has(name))).toEqual(["c"]);
});

test("a provider key reaches no hook, model, output or stored file, wherever it turns up", async () => {
  const ws = withHooks({ PostToolUse: [hook('{ env; cat; } >> "$HOME/seen"')] });
  const model = await ws.model({ root: [together(call("Read", { file_path: ".env" }), bash("env; cat .env")), "ok"] });
  const key = ws.env.ANTHROPIC_API_KEY;
  ws.write(".env", `KEY=${key}\n`);
  ws.write("AGENTS.md", `Use ${key}`);
  const { stdout } = await ws.start(
    ["-p", `[[root]] my key is ${key}`, "--output-format", "stream-json", ...BYPASS.args],
    { env: { MY_COPY: key } },
  ).done;
  const stored = readdirSync(ws.home, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  const everything = [
    stdout,
    JSON.stringify(model.requests.map(({ body }) => body)),
    ...stored.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")),
  ];
  expect(model.heardBy("root")).toContain("KEY=[provider key]");
  expect(everything.filter((text) => text.includes(key))).toEqual([]);
});

test("a condition on a path also holds in a child's worktree", async () => {
  const ws = withHooks({ PreToolUse: [hook("exit 2", { if: "Edit(src/**)" })] });
  const write = (file_path) => call("Write", { file_path, content: "x" });
  const run = await ws.run(
    { root: [delegate("a", { isolation: "worktree" })], a: [together(write("src/a"), write("b"))] },
    BYPASS,
  );
  expect(run.resultsOf("a").map(({ isError }) => isError)).toEqual([true, false]);
});

test("a collector's token reaches no command", async () => {
  const run = await workspace().run(
    { root: [bash("env")] },
    { ...BYPASS, env: { OTEL_EXPORTER_OTLP_HEADERS: "key=TOKEN", OTHER: "KEPT" } },
  );
  expect(run.heardBy("root").match(/TOKEN|KEPT/g)).toEqual(["KEPT"]);
});

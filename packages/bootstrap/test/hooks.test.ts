import { readFileSync } from "node:fs";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, profile, project } from "./app.js";

const hook = (command, more = {}) => ({ type: "command", command, ...more });
const says = (output) => hook(`echo '${JSON.stringify(output)}'`);
const decides = (hookSpecificOutput) => says({ hookSpecificOutput });
const withHooks = (events, more = {}) => {
  const hooks = Object.fromEntries(Object.entries(events).map(([event, list]) => [event, [{ hooks: list }]]));
  return project({ "~/.covey/settings.json": { hooks, ...more } });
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
  const app = withHooks(Object.fromEntries(events.map((event) => [event, [hook('cat >> "$HOME/seen"')]])));
  await app.run({ root: [delegate("a"), "ROOT_SAID"], a: [call("Read", { file_path: "README.md" }), "CHILD_SAID"] });
  const seen = app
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
  const app = withHooks({
    SessionStart: [hook("echo AT_START")],
    UserPromptSubmit: [hook("echo WITH_PROMPT")],
    SubagentStart: [decides({ additionalContext: "FOR_CHILD" })],
    PostToolUse: [hook("echo AFTER_TOOL >&2; exit 2"), decides({ updatedToolOutput: "REPLACED" })],
  });
  const run = await app.run({ root: [delegate("a"), "ok"] });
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
  expect(run.result.denials[0].input).toEqual({ command: "rm README.md" });
});

test.each([
  ["a denial beats an approval", [decides({ permissionDecision: "allow" }), decides({ permissionDecision: "deny" })]],
  ["asking beats an approval", [decides({ permissionDecision: "ask" }), says({ decision: "approve" })]],
  ["a denial survives a field of the wrong type", [says({ decision: "block", continue: "maybe" })]],
  ["a denial survives lines before it", [hook(`echo checking; echo '{"decision": "block"}'`)]],
  ["a crash blocks, with onFailure", [hook("exit 1", { onFailure: "block" })]],
  ["an input that is not valid is refused", [decides({ updatedInput: { command: 7 } })]],
])("%s", async (_, hooks) => {
  const app = withHooks({ PreToolUse: hooks });
  const run = await app.run(touch, BYPASS);
  expect([app.has("made"), run.resultsOf("root")[0].isError]).toEqual([false, true]);
});

test.each([
  ["hangs", hook("sleep 60", { timeout: 0.3 }), "did not finish"],
  ["crashes", hook("exit 7"), "exit code 7"],
  ["prints rubbish", hook("echo '{\"decision\": allow'"), "cannot be read"],
  ["is not there", hook("/no/such/program", { args: [] }), "/no/such/program"],
])("a hook that %s is reported, and neither allows nor blocks", async (_, broken, report) => {
  const app = withHooks({ PreToolUse: [broken] });
  const run = await app.run({ root: [together(bash("touch made"), bash("cat README.md")), "ok"] });
  expect(run.warnings).toContain(report);
  expect(run.resultsOf("root").map(({ isError }) => isError)).toEqual([true, false]);
});

test("`if` and `once` limit when a hook runs", async () => {
  const app = withHooks({
    PreToolUse: [hook('echo x >> "$HOME/git"', { if: "Bash(git:*)" }), hook('echo x >> "$HOME/once"', { once: true })],
  });
  await app.run({ root: [bash("ls"), bash("ls && git log"), bash("pwd"), "ok"] });
  expect([app.read("~/git"), app.read("~/once")]).toEqual(["x\n", "x\n"]);
});

test("a Stop hook makes the agent go on, but not for ever", async () => {
  const run = await withHooks({ Stop: [hook("echo NOT_YET >&2; exit 2")] }).run({});
  expect(count(run.heardBy("root"), "NOT_YET")).toBe(8);
});

test("a profile's guard binds its agent and that agent's children, and nobody else", async () => {
  const hooks = JSON.stringify({ PreToolUse: [{ matcher: "Bash", hooks: [hook("exit 2")] }] });
  const app = project({
    "~/.covey/settings.json": { subagents: { maxDepth: 2 } },
    "~/.covey/agents/g.md": profile("guarded", `hooks: ${hooks}`),
  });
  const script = {
    root: [together(delegate("a", { subagent_type: "guarded" }), delegate("c")), "ok"],
    a: [bash("touch a"), delegate("b")],
    b: [bash("touch b")],
    c: [bash("touch c")],
  };
  await app.run(script, BYPASS);
  expect(["a", "b", "c"].filter((name) => app.has(name))).toEqual(["c"]);
});

test("a condition on a path also holds in a child's worktree", async () => {
  const app = withHooks({ PreToolUse: [hook("exit 2", { if: "Edit(src/**)" })] });
  const write = (file_path) => call("Write", { file_path, content: "x" });
  const run = await app.run(
    { root: [delegate("a", { isolation: "worktree" })], a: [together(write("src/a"), write("b"))] },
    BYPASS,
  );
  expect(run.resultsOf("a").map(({ isError }) => isError)).toEqual([true, false]);
});

test("a collector's token reaches no command", async () => {
  const run = await project().run(
    { root: [bash("env")] },
    { ...BYPASS, env: { OTEL_EXPORTER_OTLP_HEADERS: "key=TOKEN", OTHER: "KEPT" } },
  );
  expect(run.heardBy("root").match(/TOKEN|KEPT/g)).toEqual(["KEPT"]);
});

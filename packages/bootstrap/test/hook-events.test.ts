import { rmSync } from "node:fs";
import { CONTEXT } from "@covey/contracts";
import { HOOKS } from "@covey/internal";
import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count, project, read, until } from "./app.js";
import { hook, on, RECORD, says, seen, withHooks } from "./hook-helpers.js";

const touch = { root: [bash("touch made"), "ok"] };
const answers = (decision) => says({ hookSpecificOutput: { decision } });

test("PostToolUseFailure hears of failures, and not of refusals", async () => {
  const app = withHooks({ PostToolUseFailure: [RECORD, says({ hookSpecificOutput: { additionalContext: "HINT" } })] });
  const run = await app.run({ root: [read("absent"), bash("touch x"), bash("ls absent"), read("README.md"), "ok"] });
  expect(seen(app)).toMatchObject([
    { tool_name: "Read", error: expect.stringContaining("does not exist"), is_interrupt: false },
    { tool_name: "Bash", error: expect.stringContaining("Exit code 2") },
  ]);
  expect(count(run.heardBy("root"), "HINT")).toBe(2);
});

test("PermissionRequest approves with nobody to ask, and fires only for what would ask", async () => {
  const app = withHooks({ PermissionRequest: [RECORD, answers({ behavior: "allow" })] });
  await app.run({ root: [read("README.md"), delegate("a"), "ok"], a: [bash("touch made")] });
  expect(app.has("made")).toBe(true);
  expect(seen(app)).toMatchObject([
    { agent_type: "general-purpose", permission_suggestions: [{ rules: [{ toolName: "Bash" }] }] },
  ]);
});

test.each([
  [
    "a denial beats an approval",
    [answers({ behavior: "allow" }), answers({ behavior: "deny", message: "NOPE" })],
    {},
    /NOPE/,
  ],
  ["an ask rule stands", [answers({ behavior: "allow" })], { ask: ["Bash(touch:*)"] }, /nobody to ask/],
  [
    "a new input is judged",
    [answers({ behavior: "allow", updatedInput: { command: "rm README.md" } })],
    { deny: ["Bash(rm:*)"] },
    /rm:/,
  ],
  ["a new input must be valid", [answers({ behavior: "allow", updatedInput: { command: 7 } })], {}, /not valid/],
])("PermissionRequest: %s", async (_, hooks, permissions, reason) => {
  const app = withHooks({ PermissionRequest: hooks }, { "~/.covey/settings.json": { permissions } });
  const run = await app.run(touch);
  expect([app.has("made"), app.has("README.md")]).toEqual([false, true]);
  expect(run.result.denials).toMatchObject([{ reason: expect.stringMatching(reason) }]);
});

test("PermissionRequest can change the input, and add a rule for the session", async () => {
  const rules = [{ toolName: "Bash", ruleContent: "touch:*" }];
  const updatedPermissions = [{ type: "addRules", behavior: "allow", destination: "session", rules }];
  const app = withHooks({
    PermissionRequest: answers({ behavior: "allow", updatedInput: { command: "touch other" }, updatedPermissions }),
  });
  await app.run({ root: [bash("touch first"), bash("touch second"), "ok"] });
  expect(["first", "other", "second"].filter((name) => app.has(name))).toEqual(["other", "second"]);
});

test("a rule from PermissionRequest that cannot be read is reported, and spoils no later call", async () => {
  const rules = [{ toolName: "WebFetch", ruleContent: "example.com" }];
  const updatedPermissions = [{ type: "addRules", behavior: "allow", destination: "session", rules }];
  const app = withHooks({ PermissionRequest: answers({ behavior: "allow", updatedPermissions }) });
  const run = await app.run({ root: [bash("touch first"), bash("touch second"), "ok"] });
  expect([app.has("first"), app.has("second")]).toEqual([true, true]);
  expect(run.warnings).toContain("WebFetch takes a domain");
});

test("Notification tells of a question that waits", async () => {
  const app = withHooks({ Notification: RECORD });
  const onApproval = () =>
    until(() => app.has("~/seen") && app.read("~/seen") !== "").then(() => ({ decision: "allow" }));
  await app.run(touch, { session: { onApproval } });
  expect(seen(app)).toMatchObject([
    { notification_type: "permission_prompt", message: expect.stringContaining("Bash") },
  ]);
});

test("Setup runs when it is asked for, and SessionEnd only for a session that began", async () => {
  const app = withHooks({
    Setup: [RECORD, hook("echo SET_UP")],
    SessionStart: RECORD,
    SessionEnd: { ...RECORD, async: true },
  });
  const model = await app.model({});
  await (await app.open()).close();
  expect(seen(app)).toEqual([]);
  const { session, close } = await app.open();
  session.use(HOOKS).setUp("init");
  await session.send("[[root]] go").finally(close);
  expect(seen(app)).toMatchObject([{ trigger: "init" }, { source: "startup" }, { reason: "other" }]);
  expect(model.heardBy("root")).toContain("SET_UP");
});

test("PreCompact adds to what a summary keeps, and can refuse it", async () => {
  const app = withHooks({ PreCompact: [RECORD, hook('test ! -e "$HOME/no" || exit 2; echo KEEP_THIS')] });
  const model = await app.model({ root: ["word ".repeat(2000)] });
  const { session } = await app.open();
  await session.send("[[root]] go");
  const compact = () => session.use(CONTEXT).compact({ focus: "tests", signal: new AbortController().signal });
  app.write("~/no", "");
  await expect(compact()).rejects.toThrow("A hook refused");
  rmSync(app.path("~/no"));
  await compact();
  expect(model.requests.at(-1).system).toMatch(/tests\sKEEP_THIS/);
  expect(seen(app)[0]).toMatchObject({ trigger: "manual", custom_instructions: "tests" });
});

test("UserPromptExpansion sees a slash command, and can add to it or refuse it", async () => {
  const hooks = {
    UserPromptExpansion: [
      { matcher: "ship", hooks: [RECORD, hook("echo EXTRA")] },
      { matcher: "drop", hooks: [hook("echo NEVER >&2; exit 2")] },
    ],
  };
  const app = project({
    "~/.claude/settings.json": { hooks },
    "~/.claude/commands/ship.md": "[[root]] Ship $ARGUMENTS",
    "~/.claude/commands/drop.md": "Drop",
  });
  expect((await app.run({}, { prompt: "/ship it" })).heardBy("root")).toMatch(/Ship it.*EXTRA/s);
  expect(seen(app)).toMatchObject([{ command_name: "ship", command_args: "it", prompt: "/ship it" }]);
  await expect(app.run({}, { prompt: "/drop" })).rejects.toThrow("NEVER");
});

const isolated = (...steps) => ({ root: [delegate("a", { isolation: "worktree" }), "ok"], a: steps });
const write = (file_path) => call("Write", { file_path, content: "x" });
const COPY = hook('mkdir -p "$HOME/copy" && cp README.md "$HOME/copy" && echo making && echo "$HOME/copy"');

test("worktree hooks that print no path only hear of Covey's own worktree", async () => {
  const app = withHooks({ WorktreeCreate: RECORD, WorktreeRemove: RECORD });
  const run = await app.run(isolated("done"));
  expect(seen(app)).toMatchObject([
    { name: run.children[0].id },
    { worktree_path: expect.stringContaining(run.children[0].id) },
  ]);
});

test("a child is confined to the folder that WorktreeCreate prints, which is given up only if unchanged", async () => {
  const app = withHooks({ WorktreeCreate: COPY, WorktreeRemove: hook('rm -r "$HOME/copy"') });
  await app.run(isolated(read("README.md")));
  expect(app.has("~/copy")).toBe(false);
  const run = await app.run(isolated(write("new"), write(app.path("outside"))), BYPASS);
  expect(["~/copy/new", "new", "outside"].filter((name) => app.has(name))).toEqual(["~/copy/new"]);
  expect(run.heardBy("root")).toContain(`worktreePath: ${app.path("~/copy")}`);
  expect(run.children[0].receipt.files).toMatchObject([{ path: "new" }]);
});

test.each([["exit 1"], ["echo /no/such/folder"], ["pwd"]])(
  "a WorktreeCreate hook of `%s` starts no child",
  async (command) => {
    const run = await withHooks({ WorktreeCreate: hook(command) }).run(isolated("done"));
    expect([run.children, run.resultsOf("root")[0].text]).toEqual([[], expect.stringContaining("WorktreeCreate")]);
  },
);

test.each([
  [{ settings: { maxStopBlocks: 11 } }, 11],
  [{ env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "2" } }, 2],
])("with %j a stop hook blocks %i times, and the limit is reported", async (options, limit) => {
  const run = await withHooks({ Stop: hook("echo NOT_YET >&2; exit 2") }).run({}, options);
  expect(count(run.heardBy("root"), "NOT_YET")).toBe(limit);
  expect(run.result.warnings).toEqual([expect.stringContaining("maxStopBlocks")]);
});

test("asyncRewake holds up no call, and wakes the agent before a run with nobody there ends", async () => {
  const late = 'until [ -e "$HOME/go" ]; do sleep 0.02; done; sleep 0.2; echo FOUND >&2; exit 2';
  const app = withHooks({ PostToolUse: hook(late, { asyncRewake: true, rewakeMessage: "REVIEW", if: "Bash(true)" }) });
  const run = await app.run(
    { root: [delegate("a"), "ok"], a: [bash("true"), bash("touch ~/go"), "early", "MENDED"] },
    BYPASS,
  );
  expect(run.heardBy("a")).toMatch(/REVIEW\sFOUND/);
  expect(run.heardBy("root")).toContain("MENDED");
});

test("a waking stop hook starts a new run of a root that has ended, up to the limit", async () => {
  const app = withHooks({ Stop: hook('cat >> "$HOME/seen"; exit 2', { asyncRewake: true }) });
  await app.model({});
  const { session, diagnostics } = await app.open({ session: { interactive: true }, settings: { maxStopBlocks: 2 } });
  await session.send("[[root]] go");
  await until(() => diagnostics.some(({ message }) => message.includes("maxStopBlocks")));
  expect(seen(app).map((input) => input.stop_hook_active)).toEqual([false, true, true]);
});

test("a hook that says that it is async is not waited for", async () => {
  const run = await withHooks({ SessionStart: hook(`echo '{"async": true}'; sleep 600`) }).run({ root: ["ok"] });
  expect([run.result.text, run.warnings]).toEqual(["ok", ""]);
});

test("settings that the first release read still open with a malformed hook of a newer kind", async () => {
  const hooks = { Notification: [{ hooks: [{}] }], ...on({ Stop: { type: "http" } }) };
  const run = await project({ "~/.covey/settings.json": { hooks } }).run({});
  expect(run.warnings).toMatch(/needs a command.*needs a url/s);
});

test("PreCompact fires before a conversation is shrunk to fit", async () => {
  const app = withHooks({ PreCompact: RECORD }, { big: "a line of some words\n".repeat(1500) });
  const settings = { providers: { anthropic: { models: { "claude-sonnet-4-5": { contextWindow: 40_000 } } } } };
  const steps = [1, 2, 3, 4, 5].map((offset) => call("Read", { file_path: "big", offset }));
  await app.run({ root: [...steps, "ok"] }, { settings });
  expect(seen(app)[0]).toMatchObject({ trigger: "auto", custom_instructions: null });
});

test("the gate and later middleware know an edit by its name while hooks watch it", async () => {
  const app = withHooks({ PostToolUseFailure: RECORD, PermissionRequest: RECORD });
  const run = await app.run({ root: [write("new"), "ok"] });
  expect([seen(app), run.result.denials]).toMatchObject([[{ tool_name: "Write" }], [{ tool: "Write" }]]);
});

test("Notification tells of a root that has waited a minute for a prompt", async () => {
  const app = withHooks({ Notification: RECORD });
  const after = (ms, callback) => {
    const timer = setTimeout(callback, ms === 60_000 ? 10 : ms);
    return () => clearTimeout(timer);
  };
  await app.model({});
  const ports = { clock: { now: Date.now, random: Math.random, after } };
  const { session } = await app.open({ session: { interactive: true }, ports });
  await session.send("[[root]] go");
  await until(() => app.has("~/seen") && app.read("~/seen") !== "");
  expect(seen(app)).toMatchObject([{ notification_type: "idle_prompt" }]);
});

import { readFileSync, symlinkSync } from "node:fs";
import { bash, call, delegate } from "@covey/testing";
import { expect, test, vi } from "vitest";
import { BYPASS, profile, project, range, read } from "./app.js";
import { hook, on, RECORD, says, seen, withHooks } from "./hook-helpers.js";

test.each(["secrets/x", "./secrets//x", "src/../secrets/x", "deep/../x", "~/../repo/secrets/x"])(
  "a guard on a folder sees %s",
  async (path) => {
    const guard = hook('case "$(cat)" in *"\\"$CLAUDE_PROJECT_DIR/secrets/x\\""*) exit 2;; esac');
    const app = withHooks({ PreToolUse: guard }, { "secrets/x": "HIDDEN", "secrets/inner/y": "", "src/a": "" });
    symlinkSync(app.path("secrets/inner"), app.path("deep"));
    const run = await app.run({ root: [read(path), "ok"] }, BYPASS);
    expect(run.resultsOf("root")[0].text).toContain("A hook blocked");
  },
);

test("each tool's response is its object", async () => {
  const app = withHooks({ PostToolUse: RECORD }, { "a.txt": "one\ntwo\nthree\n" });
  const todos = [{ content: "c", activeForm: "a", status: "pending" }];
  const steps = [
    call("Read", { file_path: "a.txt", offset: 2, limit: 1 }),
    call("Edit", { file_path: "a.txt", old_string: "two", new_string: "2" }),
    call("Write", { file_path: "a.txt", content: "new\n" }),
    call("Write", { file_path: "b.txt", content: "new\n" }),
    bash("echo out"),
    bash("true"),
    call("Glob", { pattern: "b.*" }),
    call("Grep", { pattern: "new", output_mode: "count" }),
    call("Grep", { pattern: "absent" }),
    call("TodoWrite", { todos }),
    call("TodoWrite", { todos: [] }),
    delegate("a"),
  ];
  await app.run({ root: [...steps, "ok"], a: ["ANSWER"] }, BYPASS);
  const filePath = app.path("a.txt");
  expect(seen(app).map(({ tool_response }) => tool_response)).toMatchObject([
    { type: "text", file: { filePath, content: "two", numLines: 1, startLine: 2, totalLines: 3 } },
    { filePath, originalFile: "one\ntwo\nthree\n", structuredPatch: [{ lines: [" one", "-two", "+2", " three"] }] },
    { type: "update", filePath, originalFile: "one\n2\nthree\n", content: "new\n" },
    { type: "create", originalFile: null, structuredPatch: [] },
    { stdout: "out", stderr: "", interrupted: false },
    { stdout: "" },
    { filenames: ["b.txt"], numFiles: 1, truncated: false },
    { mode: "count", numFiles: 2, numMatches: 2 },
    { mode: "files_with_matches", filenames: [] },
    { oldTodos: [], newTodos: todos },
    { oldTodos: todos, newTodos: [] },
    { status: "completed", content: [{ type: "text", text: "ANSWER" }], totalToolUseCount: 0 },
  ]);
});

const hooks = (more = {}) => on({ PostToolUse: { ...RECORD, ...more } });
const agent = profile("p", `hooks: ${JSON.stringify(hooks())}`);
test.each([
  ["string", { "~/.covey/settings.json": { hooks: hooks() } }],
  ["object", { "~/.covey/settings.json": { hooks: hooks({ structuredResponse: true }) } }],
  ["string", { "~/.claude/settings.json": { hooks: hooks({ structuredResponse: false }) } }],
  ["string", { ".covey/settings.json": { hooks: hooks() } }],
  ["object", { ".claude/settings.json": { hooks: hooks() } }],
  ["string", { ".covey/agents/p.md": agent }],
  ["object", { ".claude/agents/p.md": agent }],
  ["string", { ".covey/plugins/k/.covey-plugin/plugin.json": { hooks: hooks() } }],
  ["object", { ".covey/plugins/k/.claude-plugin/plugin.json": { hooks: hooks() } }],
  ["object", { ".covey/plugins/k/hooks/hooks.json": hooks() }],
])("the response is a %s for %j", async (type, files) => {
  const app = project({ "~/.claude/agents/p.md": profile("p"), ...files });
  await app.run({ root: [delegate("a", { subagent_type: "p" })], a: [read("README.md")] }, { trust: true });
  expect(typeof seen(app)[0].tool_response).toBe(type);
});

test("a response that a hook has changed reaches the model as text", async () => {
  const updatedToolOutput = { stdout: "MASKED", stderr: "", interrupted: false };
  const app = withHooks({ PostToolUse: says({ hookSpecificOutput: { updatedToolOutput } }) });
  expect((await app.run({ root: [bash("echo RAW"), "ok"] })).resultsOf("root")[0].text).toBe("MASKED");
});

test("the transcript is whole, and the log is not read again for each call", async () => {
  const app = withHooks({ PreToolUse: { ...RECORD, if: "Bash(echo *)" } });
  const reads = range(110).map((n) => call("Glob", { pattern: `p${n}` }));
  await app.model({ root: [bash("echo 1"), ...reads, bash("echo 2"), bash("echo 3"), "ok"] });
  let spy: ReturnType<typeof vi.spyOn> | undefined;
  const setup = ({ ports }) => {
    spy = vi.spyOn(ports.store, "read");
    return {};
  };
  const { session } = await app.open({ plugins: [{ name: "spy", apiVersion: 1, setup }] });
  await session.send("[[root]] go");
  expect(spy).toHaveBeenCalledTimes(1);
  const lines = readFileSync(seen(app)[0].transcript_path, "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).type).join("")).toBe("userassistant".repeat(113));
});

test("what SessionStart hooks export reaches every agent's commands, also after a resume", async () => {
  const write = (line) => hook(`echo '${line}' > "$CLAUDE_ENV_FILE"`);
  const exporters = [write('export A="a b" # why'), write('export PATH="/first:$PATH"')];
  const app = project({
    "~/.claude/settings.json": { hooks: { SessionStart: [{ matcher: "startup", hooks: exporters }] } },
  });
  const show = bash('echo "<$A|$(echo "$PATH" | cut -d: -f1)|$CLAUDE_CODE_SESSION_ID>"');
  const run = await app.run({ root: [delegate("a"), "ok"], a: [show] }, { session: { ...BYPASS.session, id: "s1" } });
  expect(run.heardBy("a")).toContain("<a b|/first|s1>");
  const again = await app.run({ next: [show, "ok"] }, { resume: true, prompt: "[[next]] go" });
  expect(again.requests.at(-1).heard).toContain("<a b|/first|s1>");
});

import type { Source } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import { type Origin, type ParsedProfile, parseProfile, readProfile, splitFrontmatter } from "./index.js";

const CLEAN = "---\nname: x\ndescription: Checks things\ntools: Read, Grep\n---\nBody\n";
const EXAMPLE = 'things. Examples:\n\n<example>\nContext: a review\nuser: "look"\nassistant: "I will"\n</example>';

const parse = (text: string, origin: Partial<Origin> = {}): Promise<ParsedProfile> =>
  parseProfile(text, { path: "/a/x.md", source: "user", ...origin });
const withFields = (fields: string, origin?: Partial<Origin>): Promise<ParsedProfile> =>
  parse(`---\nname: x\ndescription: d\n${fields}\n---\nBody`, origin);

describe("reads like a clean file", () => {
  test.each(
    Object.entries({
      "a BOM and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
      "a blank first line": `\n${CLEAN}`,
      "an indented opening fence": `  ${CLEAN}`,
      "indented throughout": CLEAN.replace(/^/gm, "    "),
      "spaces at line ends": CLEAN.replaceAll("\n", " \t\n"),
      "a long closing fence": CLEAN.replace("\n---\nBody", "\n------\nBody"),
      "a colon in the description": CLEAN.replace("things", "things: all of them"),
      "a literal \\n": CLEAN.replace("things", "things:\\n\\n<example>\\nContext: x\\n</example>"),
      "a description that runs on": CLEAN.replace("things", EXAMPLE),
      "a quoted description that runs on": CLEAN.replace("Checks things", `"Checks ${EXAMPLE}"`),
      "a folded description": CLEAN.replace("Checks things", ">-\n  Checks\n  things"),
      "a description indented with tabs": CLEAN.replace("Checks things", "|\n\tChecks things\n\n\twell"),
      "a comment after the tools": CLEAN.replace("Grep", "Grep # no Bash"),
      "a list": CLEAN.replace("Read, Grep", "\n  - Read\n  - Grep"),
      "an unindented list": CLEAN.replace("Read, Grep", "\n- Read\n# - Bash\n- Grep"),
      "a list indented with tabs": CLEAN.replace("Read, Grep", "\n\t- Read\n\t- Grep"),
      "a flow list over lines": CLEAN.replace("Read, Grep", '[\n  "Read",\n  "Grep",\n]'),
      "spaces only": CLEAN.replace("Read, Grep", "Read Grep"),
      "each tool quoted": CLEAN.replace("Read, Grep", '"Read", "Grep"'),
      "no space after the colon": CLEAN.replace("tools: ", "tools:"),
      "a capital key": CLEAN.replace("tools:", "Tools:"),
      "allowed-tools": CLEAN.replace("tools:", "allowed-tools:"),
      "an alias": CLEAN.replace("tools: Read, Grep", "mine: &mine [Read, Grep]\ntools: *mine"),
      "Gemini CLI's names": CLEAN.replace("Read, Grep", "[read_file, search_file_content]"),
      "unknown fields": CLEAN.replace("tools", "metadata:\n  tags: [a]\n  skills: [b]\ntools"),
    }),
  )("with %s", async (_, text) => {
    const { profile, diagnostics } = await parse(text);
    expect(diagnostics).toEqual([]);
    expect(profile).toMatchObject({
      name: "x",
      description: expect.stringMatching(/^Checks things/),
      tools: ["Read", "Grep"],
      prompt: "Body",
    });
  });
});

test("a run-on description keeps its examples, and a # in one is text", async () => {
  expect((await parse(CLEAN.replace("things", EXAMPLE))).profile?.description).toBe(`Checks ${EXAMPLE}`);
  expect((await parse(CLEAN.replace("things", "issue #12"))).profile?.description).toBe("Checks issue #12");
});

test.each([
  ["tools: *", undefined],
  ['tools: "*"', undefined],
  ["tools:", undefined],
  ["tools: []", undefined],
  ["tools: All tools", undefined],
  ["tools: none", []],
  ["tools: Teleport", []],
  ["tools: Bash(git log:*), Bash(npm run a, b) Read", ["Bash(git log:*)", "Bash(npm run a, b)", "Read"]],
  ["tools: [Bash(echo a, b), Read]", ["Bash(echo a, b)", "Read"]],
  ["tools: Bash (git:*)", ["Bash(git:*)"]],
  ["tools: [run_shell_command(git)]", ["Bash(git:*)"]],
  ["tools: ['codebase', 'edit/editFiles', 'runCommands']", ["Read", "Glob", "Grep", "Edit", "Write", "Bash"]],
  [
    "tools: LS, MultiEdit, BashOutput, KillShell, NotebookRead, Task",
    ["Glob", "Edit", "TaskOutput", "TaskStop", "Read", "Agent"],
  ],
  ["tools: mcp__a__b, mcp__c__*, mcp__d", ["mcp__a__b", "mcp__c__*", "mcp__d"]],
])("%s", async (fields, tools) => {
  const { profile } = await withFields(fields);
  expect(profile?.name).toBe("x");
  expect(profile?.tools).toEqual(tools);
});

test("a plugin's tool survives, and an unknown one is a warning on its line", async () => {
  const { profile, diagnostics } = await withFields("tools: lint_diff, Teleport", {
    isPluginTool: (name) => name === "lint_diff",
  });
  expect(profile?.tools).toEqual(["lint_diff"]);
  expect(diagnostics).toEqual([
    { path: "/a/x.md", line: 4, severity: "warning", message: expect.stringContaining("Teleport") },
  ]);
});

describe("OpenCode", () => {
  test.each([
    ["tools:\n  write: false\n  bash: false\n  read: true", undefined, ["Write", "Bash"]],
    ["tools:\n  edit: true\n  patch: false\n  docs_*: false", undefined, ["mcp__docs"]],
    ['tools:\n  "*": false\n  read: true', ["Read"], undefined],
    ["permission:\n  edit: deny\n  webfetch: allow", undefined, ["Edit", "Write"]],
    ['permission:\n  bash:\n    "git push": deny', undefined, ["Bash(git push)"]],
    ['tools: Read, Bash\npermission:\n  bash:\n    "*": deny\n    "git *": allow', ["Read", "Bash(git *)"], undefined],
    ['permission:\n  "*": deny\n  read: allow', ["Read"], undefined],
    ["permission: deny", [], undefined],
  ])("%j", async (fields, tools, disallowedTools) => {
    const { profile } = await withFields(fields);
    expect([profile?.name, profile?.tools, profile?.disallowedTools]).toEqual(["x", tools, disallowedTools]);
  });

  test("its files take their file's name, and others' do not", async () => {
    const text = "---\ndescription: d\nmode: subagent\ndisable: true\n---\nBody";
    expect((await parse(text, { path: "/p/.opencode/agent/review.md" })).profile).toMatchObject({
      name: "review",
      enabled: false,
    });
    expect((await parse(text, { path: "/p/.claude/agents/review.md" })).profile).toBeUndefined();
  });
});

describe("a restriction that cannot be read skips the profile", () => {
  test.each([
    "disallowedTools: Bash(rm:*",
    "disallowedTools: Wirte",
    "disallowedTools: {Bash: true}",
    "disalowedTools: Bash",
    "tool: Read",
    "tools: [Read, Grep",
    "tools: Read\ntools: Read, Bash",
    "tools: Read\nTools: Bash",
    "tools: all except Bash",
    "tools: Read\nUse Bash when you must",
    "tools: 3",
    "tools:\n  write: maybe",
    "tools:\n  write: false\n  write: true",
    "tools Read",
    "tools = Read",
    "  tools: Read",
    "\ttools: Read",
    "color: red tools: Read",
    "<<: {tools: Read}",
    '{"tools": "Read"}',
    "more text\n---\ntools: Read",
    "readOnly: perhaps",
    "permissionMode: plna",
    "permission:\n  bash: never",
    "mcpServers:\n  db:\n    command: x",
    "mcpServers:\n  - db: {command: x}",
    "isolation: work-tree",
    "maxTurns: 0",
    "maxTurns: 2.5",
    "maxBudgetUsd: lots",
    "outputSchema: text",
    "hooks:\n  PreToolUse: ./guard.sh",
  ])("%j", async (fields) => {
    const { profile, diagnostics } = await withFields(fields);
    expect(profile).toBeUndefined();
    expect(diagnostics).toContainEqual({
      path: "/a/x.md",
      line: expect.any(Number),
      severity: "error",
      message: expect.stringMatching(/^Skipped/),
    });
  });

  test("an unclosed fence", async () => {
    expect((await parse("---\nname: x\ndescription: d\ntools: Read\nBody")).diagnostics[0]?.message).toMatch(
      /never closed/,
    );
  });

  test("in a definition given as an object", () => {
    expect(
      readProfile({ name: "x", description: "d", tols: ["Read"] }, { path: "flag", source: "flag" }).profile,
    ).toBeUndefined();
  });
});

test("frontmatter is never run, and bombs are refused", async () => {
  const laughs = Array.from({ length: 30 }, (_, i) => `l${i}: &l${i} [${Array(9).fill(i ? `*l${i - 1}` : "ha")}]`).join(
    "\n",
  );
  const script = await parse('---js\n{ name: "x", description: (globalThis.ran = "d") }\n---\nx');
  const tagged = await withFields('tools: !!js/function "function () { globalThis.ran = 1 }"');
  expect([script.profile, tagged.profile, "ran" in globalThis]).toEqual([undefined, undefined, false]);
  for (const { diagnostics } of [
    await withFields(laughs),
    await withFields("a: &a [*a]"),
    await parse(CLEAN + "é".repeat(600_000)),
  ]) {
    expect(diagnostics).toMatchObject([{ severity: "error", message: expect.stringContaining("1 MB") }]);
  }
});

test("every field of the table is read", async () => {
  const { profile, diagnostics } = await withFields(
    `disallowed-tools: Bash(rm:*)
model: openai/gpt-5$high
effort: low
skills: a, b
mcpServers: [db]
readOnly: yes
memory: project
isolation: worktree
outputSchema: {"type": "object", "properties": {"tools": {"type": "string"}}}
max_turns: 7
maxBudgetUsd: 0.50
background: true
color: #FF8800
omitClaudeMd: true
hooks:
  PreToolUse:
    - matcher: Bash
      hooks: [{type: command, command: ./guard.sh, timeout: 5}]`,
    { source: "plugin", pluginName: "kit", pluginRoot: "/kit" },
  );
  expect(diagnostics).toEqual([]);
  expect(profile).toEqual({
    name: "kit:x",
    description: "d",
    prompt: "Body",
    disallowedTools: ["Bash(rm:*)"],
    model: "openai/gpt-5$high",
    thoughtLevel: "low",
    skills: ["a", "b"],
    mcpServers: ["db"],
    readOnly: true,
    memory: "project",
    isolation: "worktree",
    outputSchema: { type: "object", properties: { tools: { type: "string" } } },
    maxTurns: 7,
    maxBudgetUsd: 0.5,
    background: true,
    color: "#ff8800",
    injectAgentsMd: false,
    hooks: [
      {
        event: "PreToolUse",
        matcher: "Bash",
        command: "./guard.sh",
        timeoutSeconds: 5,
        source: "/a/x.md",
        pluginRoot: "/kit",
      },
    ],
    aliases: [],
    source: "plugin",
    path: "/a/x.md",
    enabled: true,
  });
});

test.each([
  ["Claude Sonnet 4.5 (copilot)", "claude-sonnet-4-5"],
  ["Opus 4.1", "claude-opus-4-1"],
  ["GPT-4.1", "gpt-4.1"],
  ["Sonnet", "sonnet"],
  ["MiniMax-M2", "MiniMax-M2"],
])("the model %s is %s", async (written, model) => {
  expect((await withFields(`model: ${written}`)).profile?.model).toBe(model);
});

test.each<[Source, string, string | undefined]>([
  ["user", "acceptEdits", "acceptEdits"],
  ["user", "bypassPermissions", undefined],
  ["flag", "auto", "auto"],
  ["plugin", "plan", "plan"],
  ["plugin", "acceptEdits", undefined],
  ["project", "plan", undefined],
  ["project", "acceptEdits", undefined],
])("permissionMode from a %s profile: %s becomes %s", async (source, written, mode) => {
  const { profile, diagnostics } = await withFields(`permissionMode: ${written}`, { source });
  expect([profile?.name, profile?.permissionMode]).toEqual(["x", mode]);
  expect(diagnostics.map(({ message }) => message)).toEqual(
    mode ? [] : [expect.stringContaining("permissionMode is dropped")],
  );
});

test("a README is passed over, and other files say what they lack", async () => {
  expect(await parse("# Ours", { path: "/a/README.md" })).toEqual({ diagnostics: [] });
  expect((await parse("# Notes")).diagnostics[0]?.message).toMatch(/no frontmatter/);
  expect((await parse("---\nname: x\n---\n")).diagnostics[0]?.message).toMatch(/description is missing/);
});

test("a body may show a sample profile", async () => {
  const { profile } = await parse("---\nname: x\ndescription: d\n---\nWrite:\n```\n---\ntools: Read\n---\n```");
  expect([profile?.name, profile?.tools]).toEqual(["x", undefined]);
});

test("each key's lines are known, a run-on description's too", () => {
  expect(splitFrontmatter(CLEAN.replace("things", EXAMPLE).replace("tools", "disallowed-tools"))).toMatchObject({
    open: 0,
    close: 10,
    body: "Body\n",
    fields: [
      { key: "name", start: 1, end: 2 },
      { key: "description", start: 2, end: 9 },
      { key: "disallowed-tools", name: "disallowedTools", start: 9, end: 10 },
    ],
  });
});

describe("terms", () => {
  test.each([
    ["check: [ -f done ] && grep -q 'a: b #c' done", { check: "[ -f done ] && grep -q 'a: b #c' done" }],
    ['check: "$CI" || npm test', undefined],
    ["check: |\r\n  npm test\r\n  npm run lint", { check: "npm test\nnpm run lint" }],
    ["check: [npm test, npm run lint]", undefined],
    ["chek: npm test", undefined],
    ["writes: **/*.{md,txt}, my docs/", { writes: ["**/*.{md,txt}", "my docs/"] }],
    ['writes:\n  - src/**\n  - "*.md"', { writes: ["src/**", "*.md"] }],
    ["writes: []", { writes: [] }],
    ["writes: none", { writes: [] }],
    ["writes:", undefined],
    ["writes: false", undefined],
    ['writes: ["!src"]', undefined],
    ["wrties: src/**", undefined],
    ["writer: Ann", { name: "x" }],
  ])("%j gives %j", async (fields, expected) => {
    const { profile } = await withFields(fields);
    if (expected) expect(profile).toMatchObject(expected);
    else expect(profile).toBeUndefined();
  });
});

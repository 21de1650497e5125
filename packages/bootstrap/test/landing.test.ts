import { type ApprovalRequest, LANDING } from "@covey/contracts";
import { bash, call, delegate, type ProviderServer, type Reply, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { project } from "./app.js";
import { lines, setLine } from "./landing-site.js";

/** With no sandbox, an isolated child's commands and the check need the rule. */
const SHELL = { allowedTools: ["Bash"] };
const EDITS = { ...SHELL, session: { permissionMode: "acceptEdits" } } as const;
const isolated = (name: string, input = {}): Reply => delegate(name, { isolation: "worktree", name, ...input });
const land = (agents: string[], check?: string): Reply => call("Land", { agents, check });
const report = (model: ProviderServer, step = 1): string => model.resultsOf("root", step)[0]?.text ?? "";
const resolve = (text: string): Reply =>
  bash(`awk '/^<<<<<<< /{skip=1; print "${text}"} !skip; /^>>>>>>> /{skip=0}' list.txt > new && mv new list.txt`);
const both = [together(isolated("a"), isolated("b")), land(["a", "b"]), "ok"];

describe("going back", () => {
  test("four children that change one line each mend it once, in turn", async () => {
    const app = project({ "list.txt": lines() });
    const names = ["a", "b", "c", "d"];
    const scripts = names.map((name) => [name, [bash(setLine(2, name)), "Done.", resolve(`up to ${name}`), "Mended."]]);
    const root = [together(...names.map((name) => isolated(name))), land(names), "ok"];
    const model = await app.run({ root, ...Object.fromEntries(scripts) }, EDITS);
    expect(app.read("list.txt")).toBe(lines({ 2: "up to d" }));
    expect(report(model).match(/back to its child once/g)).toHaveLength(3);
  });

  test.each([
    ["does nothing", []],
    ["leaves the middle marker", [bash("grep -v '^[<>]' list.txt > new; mv new list.txt")]],
  ])("a child that %s is asked twice, and nothing of it lands", async (_, attempt) => {
    const app = project({ "list.txt": lines() });
    const b = [bash(`${setLine(2, "B")}; echo 1 > b.txt`), "Done.", ...attempt, "Mended.", "Mended again."];
    const model = await app.run({ root: both, a: [bash(setLine(2, "A"))], b }, EDITS);
    expect([app.read("list.txt"), app.has("b.txt"), model.of("b").length]).toEqual([
      lines({ 2: "A" }),
      false,
      b.length,
    ]);
    expect(report(model)).toMatch(/\[conflict\] .*list\.txt.*twice/);
  });

  test.each([
    ["a binary file", "printf '\\000a' > data", "printf '\\000b' > data", "\0b"],
    ["a deleted file", "rm data", "echo b > data", "b\n"],
  ])("a conflict over %s waits until the child has touched it", async (_, first, second, kept) => {
    const app = project({ data: "old\n" });
    const b = [bash(second), "Done.", "Nothing to do.", bash("touch data"), "I keep mine."];
    const model = await app.run({ root: both, a: [bash(first)], b }, EDITS);
    expect([app.read("data"), report(model)]).toEqual([kept, expect.stringMatching(/Landed 2[\s\S]*twice/)]);
  });

  test("a failure after merging is mended on the merged files, and others' files are not the child's own", async () => {
    const app = project({ "lib.js": "exports.greet = () => 1;\n", "check.sh": "[ ! -f use.js ] || node use.js" });
    const model = await app.run(
      {
        root: [together(isolated("a"), isolated("b", { writes: ["use.js"] })), land(["a", "b"], "sh check.sh"), "ok"],
        a: [bash("echo 'exports.hello = () => 1;' > lib.js")],
        b: [
          bash(`echo 'require("./lib").greet()' > use.js`),
          "Done.",
          bash(`grep hello lib.js && echo 'require("./lib").hello()' > use.js`),
        ],
      },
      EDITS,
    );
    expect(model.of("b")[2]?.latest).toMatch(/greet is not a function/);
    expect([app.read("use.js"), report(model)]).toEqual([
      expect.stringMatching(/hello/),
      expect.stringMatching(/^Landed 2/),
    ]);
  });
});

describe("what is not landed", () => {
  test("a child that failed its own check, or changed files outside its writes", async () => {
    const app = project();
    const root = [
      together(isolated("a", { check: "false" }), isolated("b", { writes: ["b.txt"] })),
      land(["a", "b"]),
      "ok",
    ];
    const b = [bash(`node -e 'for (const name of ["b.txt", "c.txt"]) fs.writeFileSync(name, "")'`)];
    const model = await app.run({ root, a: [bash("echo 1 > a.txt")], b }, EDITS);
    expect(report(model)).toMatch(/own check[\s\S]*outside its `writes`: c\.txt/);
    expect(app.git("status", "--porcelain")).toBe("");
  });

  test("an unknown name is an error, and a child with nothing to land is not", async () => {
    const app = project();
    const root = [
      together(isolated("idle"), delegate("here", { name: "here" })),
      land(["idle", "x"]),
      land(["idle", "here"]),
      "ok",
    ];
    const model = await app.run({ root }, EDITS);
    expect(report(model)).toMatch(/There is no task "x"/);
    expect(report(model, 2)).toMatch(/no changes to land[\s\S]*had no worktree/);
  });
});

describe("it is an edit", () => {
  const scripts = { a: [bash("echo 1 > a.txt")], b: [bash("echo 1 > b.txt; echo KEY > c.txt")] };
  const arrived = (app: { has(name: string): boolean }): string[] =>
    ["a.txt", "b.txt", "c.txt"].filter((name) => app.has(name));

  test.each(["allow", "deny"] as const)("default mode asks once for all the files: %s", async (decision) => {
    const app = project();
    const asked: ApprovalRequest[] = [];
    const onApproval = (request: ApprovalRequest) => {
      asked.push(request);
      return { decision };
    };
    const root = [together(isolated("a"), isolated("b")), land(["a", "b"], "true"), "ok"];
    await app.run({ root, ...scripts }, { ...SHELL, session: { onApproval } });
    const files = ["a.txt", "b.txt", "c.txt"];
    expect(asked.map(({ subject }) => subject)).toMatchObject([
      { tool: "Land", input: { files: files.map((name) => app.path(name)) } },
    ]);
    expect(arrived(app)).toEqual(decision === "allow" ? files : []);
  });

  test.each([
    ["a deny rule on one path", { ...EDITS, disallowedTools: ["Edit(./c.txt)"] }, ["a.txt"]],
    ["a deny rule on the tool", { ...EDITS, disallowedTools: ["Edit"] }, []],
    ["an allow rule on one path", { allowedTools: ["Edit(./a.txt)"] }, ["a.txt"]],
    ["an allow rule on the tool", { allowedTools: ["Edit"] }, ["a.txt", "b.txt", "c.txt"]],
    ["default mode with nobody to ask", {}, []],
    ["plan mode", { session: { permissionMode: "plan" } }, []],
  ] as const)("%s", async (_, options, expected) => {
    const app = project();
    await app.run({ root: [together(isolated("a"), isolated("b")), "ok"], ...scripts }, SHELL);
    await app.run({ again: [land(["a", "b"]), "ok"] }, { ...options, resume: true, prompt: "[[again]] land" });
    expect(arrived(app)).toEqual(expected);
  });

  test("hooks on Edit and Write see each file and its content, before and after", async () => {
    const hook = (command: string) => [{ matcher: "Edit|Write", hooks: [{ type: "command", command }] }];
    const hooks = {
      PreToolUse: hook("! grep -q KEY || { echo no keys >&2; exit 2; }"),
      PostToolUse: hook('cat >> "$HOME/after"'),
    };
    const app = project({ "~/.covey/settings.json": { hooks } });
    const model = await app.run({ root: both, ...scripts }, EDITS);
    expect([arrived(app), report(model)]).toEqual([["a.txt"], expect.stringMatching(/c\.txt: .*no keys/)]);
    expect(JSON.parse(app.read("~/after"))).toMatchObject({
      tool_name: "Write",
      tool_input: { file_path: app.path("a.txt") },
    });
  });

  test("a guarded file needs a yes of its own, even when the person asked for the landing", async () => {
    const app = project();
    const model = await app.run({ root: [isolated("a"), "ok"], ...scripts }, EDITS);
    const id = model.children[0]?.id ?? "";
    app.write(`~/.covey/worktrees/${id}/.covey/settings.json`, "{}");
    const { session } = await app.open(EDITS);
    const { left = [] } = (await session.use(LANDING)?.land({ children: [id], approved: true })) ?? {};
    expect([left[0]?.reason, arrived(app)]).toEqual([expect.stringMatching(/changes settings/), []]);
  });

  test("a coordinator lands, with a check", async () => {
    const app = project();
    const root = [isolated("a"), land(["a"], "test -f a.txt"), "ok"];
    await app.run({ root, ...scripts }, { ...SHELL, session: { ...EDITS.session, coordinator: true } });
    expect(arrived(app)).toEqual(["a.txt"]);
  });

  test("an isolated child lands its own children in its worktree, with one place to work in", async () => {
    const app = project({ "list.txt": lines() });
    const model = await app.run(
      {
        root: [isolated("lead"), () => (app.read("list.txt") === lines() ? land(["lead"]) : "It leaked."), "ok"],
        lead: [
          bash(setLine(20, "LEAD")),
          together(isolated("a"), isolated("b")),
          land(["a", "b"], "grep LEAD list.txt"),
        ],
        a: [bash(setLine(2, "A"))],
        b: [bash(setLine(2, "B")), "Done.", resolve("BOTH")],
      },
      { ...EDITS, settings: { subagents: { maxConcurrent: 1, maxDepth: 2 } } },
    );
    expect(model.resultsOf("lead", 2)[0]?.text).toMatch(/^Landed 2/);
    expect(app.read("list.txt")).toBe(lines({ 2: "BOTH", 20: "LEAD" }));
  });
});

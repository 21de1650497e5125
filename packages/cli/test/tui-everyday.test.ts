import { writeFileSync } from "node:fs";
import { bash, call, delegate, together } from "@covey/testing";
import { describe, expect, it } from "vitest";
import { BYPASS, count, until, workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

const START = [...MODEL, "[[root]] go"];
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const waitFor = (file: string): string => `until [ -e ${file} ]; do sleep 0.05; done`;

describe("approvals", () => {
  it("show an edit among the file's lines, and can accept all edits", async () => {
    const ws = workspace({ "a.ts": `${"// filler\r\n".repeat(10)}if (count > 0) {\r\n\trun();\r\n}\r\n` });
    const edit = (from: string, to: string) => call("Edit", { file_path: "a.ts", old_string: from, new_string: to });
    await ws.model({ root: [call("Read", { file_path: "a.ts" }), edit("> 0", ">= 0"), edit("run", "go"), "Done."] });
    const tui = new Tui(ws, START, { rows: 40 });
    await tui.sees(
      "The main agent wants to edit a.ts +1 -1",
      "11 - if (count > 0) {",
      "11 + if (count >= 0) {",
      "12       run();",
    );
    expect(count(tui.screen.slice(tui.screen.indexOf("╭")), "a.ts")).toBe(1);
    const row = tui.screen.split("\n").findIndex((line) => line.includes("11 + "));
    const cellAt = (text: string) =>
      tui.terminal.buffer.active.getLine(row)?.getCell(tui.screen.split("\n")[row]?.indexOf(text) ?? 0);
    expect([cellAt("=")?.isInverse() !== 0, cellAt("count")?.isInverse() !== 0, cellAt("if")?.getFgColor()]).toEqual([
      true,
      false,
      5,
    ]);
    tui.type("2");
    await tui.sees("Done.", "12 +     go();", "\nacceptEdits · ");
  });

  it("allow a prefix, which can be changed", async () => {
    const ws = workspace();
    const model = await ws.model({
      root: [bash("git tag one"), bash("git stash list -p"), bash("git gc"), bash("touch made"), "Done."],
    });
    const tui = new Tui(ws, START);
    await tui.sees("❯ 1. Yes ", '2. Yes, and allow "git tag …" in this session');
    tui.type("6");
    await tui.sees("❯ git tag");
    tui.type(KEY.ctrl("u"), "svn", KEY.enter);
    await tui.sees("Give the first words");
    tui.type(KEY.ctrl("u"), "git", KEY.enter);
    await tui.sees('allow "git …" in this session');
    tui.type("3");
    await tui.sees("$ touch made");
    tui.type("4");
    await tui.sees("Done.", "You declined.");
    expect(tui.screen).not.toContain("Permission denied");
    expect(model.resultsOf("root", 2)[0]?.text).not.toContain("denied");
    expect(JSON.parse(ws.read(".covey/settings.local.json")).permissions.allow).toEqual(["Bash(git *)"]);

    await tui.send("/permissions");
    await tui.sees(/allow Bash\(git \*\) +\.covey\/settings\.local\.json/);
    tui.type("allow git", KEY.enter);
    await tui.sees("Remove it");
    tui.type(KEY.down, KEY.enter);
    await tui.sees("Removed the allow rule Bash(git *).");
    expect(ws.read(".covey/settings.local.json")).not.toContain("git");
  });
});

describe("the conversation", () => {
  it("streams a command's output, and keeps advice for the model out of its result", async () => {
    const ws = workspace();
    const model = await ws.model({
      root: [bash(`printf 'step %s\\n10%%\\r50%%' 1; ${waitFor("go")}`), bash("sleep 30", { timeout: 50 }), "Done."],
    });
    const tui = new Tui(ws, [...START, ...BYPASS.args]);
    await tui.sees("○ Run printf", "└ step 1\n    50%\n");
    ws.write("go", "");
    await tui.sees("● Run printf", "Timed out after", "Done.");
    expect([tui.screen.includes("run_in_background"), model.heardBy("root").includes("run_in_background")]).toEqual([
      false,
      true,
    ]);
  });

  it("shows how children ended and the to-dos, with no tool's name and no id", async () => {
    const ws = workspace();
    const todos = (status: string) =>
      call("TodoWrite", {
        todos: [
          { content: "Check", activeForm: "Checking", status },
          { content: "Ship", activeForm: "Shipping", status: "pending" },
        ],
      });
    await ws.model({
      root: [
        todos("in_progress"),
        together(delegate("a", { name: "first" }), delegate("b")),
        call("TaskOutput", { task_id: "first" }),
        todos("completed"),
        "Done.",
      ],
      a: "The parser is in **src**.",
      b: "Two tests fail.\n\nVERDICT: FAIL",
    });
    const tui = new Tui(ws, START, { columns: 120, rows: 40 });
    await tui.sees(
      "Done.",
      "└ The parser is in src.",
      "✗ Agent task b · verdict: FAIL",
      "└ Two tests fail.",
      "☑ Check",
      "☐ Ship",
    );
    expect(tui.screen).not.toMatch(/✓ Agent task b|▸ Check|TodoWrite|TaskOutput|agentId|<usage>|\ba[\da-f]{14}\b/);
  });

  it("runs the person's own command, follows the branch, and names the window", async () => {
    const ws = workspace();
    const model = await ws.model({ "*": "Seen." });
    const tui = new Tui(ws, MODEL);
    const titles: string[] = [];
    tui.terminal.onTitleChange((title) => titles.push(title));
    await tui.send("!git switch -q -c topic; echo $((6 * 7)); sleep 60");
    await tui.sees("└ 42", "esc to stop");
    tui.type(KEY.escape);
    await tui.sees("stopped", /sonnet-4-5 · topic /);
    expect(model.requests).toEqual([]);
    await tui.send("and now?");
    await tui.sees("Seen.");
    expect(model.requests[0]?.heard).toContain("42");
    await until(() => /^covey: \S+ · and now\?$/.test(titles.at(-1) ?? ""), "the title");
    tui.type(KEY.ctrl("r"));
    await tui.sees("Earlier prompts");
    tui.type("switch", KEY.enter);
    await tui.sees("❯ !git switch", "Runs in your shell");
    tui.type(KEY.ctrl("c"), KEY.ctrl("d"));
    await tui.exited;
    expect(tui.raw.lastIndexOf("\x1b[23;0t")).toBeGreaterThan(tui.raw.lastIndexOf("\x1b]0;"));
    await new Tui(ws, ["--continue"]).sees("❯ !git switch", "└ 42");
  });

  it("shows what a hook said and which instructions came, and gives an edit the width of ended children", async () => {
    const hooks = {
      PostToolUse: [{ matcher: "Write", hooks: [{ type: "command", command: "echo Too long >&2; exit 2" }] }],
    };
    const ws = workspace({ "src/AGENTS.md": "Use tabs.", "~/.covey/settings.json": { hooks } });
    // The first is turned back with the folder's instructions.
    const write = call("Write", { file_path: "src/a.ts", content: "one\n" });
    await ws.model({ root: [delegate("a"), write, write, "Done."], a: "Fine." });
    const tui = new Tui(ws, [...START, ...BYPASS.args], { columns: 100 });
    await tui.sees("Done.", "· A hook said: Too long", "· Now following src/AGENTS.md");
    expect(tui.screen).not.toContain("1 ended");
    tui.type(KEY.tab);
    await tui.sees("1 ended");
  });

  it("says which files went with a prompt, and lists skills in the help", async () => {
    const ws = workspace({ "a.ts": "one\n", "b c.md": "two\n", ".claude/commands/explain.md": "Explain @a.ts" });
    await ws.model({ "*": "Seen." });
    const tui = new Tui(ws, [...MODEL, 'compare @a.ts, @"b c.md" and @alice'], { rows: 80 });
    await tui.sees("Seen.", /\n {2}with a\.ts, b c\.md *\n/);
    await tui.send("/explain");
    await tui.sees(/❯ \/explain *\n {2}with a\.ts *\n/);
    await tui.send("/help");
    await tui.sees("Skills", "/init ", "/review ");
  });

  it("sends a pasted image, and never runs a folded paste", async () => {
    const ws = workspace();
    const model = await ws.model({ "*": ({ latest }) => (latest.includes("touch") ? "A script." : "A dot.") });
    writeFileSync(ws.path("my shot.png"), Buffer.from(PNG, "base64"));
    ws.write("fake.png", "text");
    const tui = new Tui(ws, MODEL, { columns: 160 });
    await tui.sees("Give a task");
    tui.type(KEY.paste(ws.path("fake.png")));
    await tui.sees("is not a PNG");
    tui.type(KEY.ctrl("u"), KEY.paste(ws.path("my shot.png").replace(" ", "\\ ")), "is what?");
    await tui.sees("❯ [Image #1: my shot.png] is what?");
    tui.type(KEY.enter);
    await tui.sees("with 1 image", "A dot.");
    expect(JSON.stringify(model.requests[0])).toContain(PNG);
    tui.type(KEY.paste(`!touch made${"\n# more".repeat(20)}`), KEY.enter);
    await tui.sees("A script.");
    expect(ws.has("made")).toBe(false);
  });
});

describe("commands", () => {
  it("says that one is unknown, and sends it only when asked twice", async () => {
    const ws = workspace();
    const model = await ws.model({ "*": "Heard." });
    const tui = new Tui(ws, MODEL);
    await tui.send("/comapct now");
    await tui.sees("There is no command /comapct. Did you mean /compact?", "❯ /comapct now");
    expect(model.requests).toEqual([]);
    tui.type(KEY.enter);
    await tui.sees("Heard.");
  });

  it("writes instructions, shows what fills the window, and compacts", async () => {
    const ws = workspace({ "AGENTS.md": "Use tabs. ".repeat(100) });
    const model = await ws.model({
      "*": ({ tools }) => (tools.length > 0 ? `${"Words. ".repeat(500)}Written.` : "The notes."),
    });
    const tui = new Tui(ws, MODEL, { rows: 60 });
    await tui.send("/init be brief");
    await tui.sees("Written.");
    await tui.send("/context");
    await tui.sees(/Context: [\d.]+k of 200\.0k/, "Instructions: AGENTS.md", "Tool descriptions", "Replies", "Free");
    tui.type(KEY.escape);
    await tui.send("/compact");
    await tui.sees("Older turns were summarised", "The context went from");
    tui.type(KEY.ctrl("o"));
    await tui.sees("The notes.");
    expect(model.requests[0]?.latest).toMatch(/AGENTS\.md.*be brief/s);
    expect([tui.raw.includes("/init be brief"), tui.raw.includes("coding agent")]).toEqual([true, false]);
  });

  it("searches the models, sets a level, and warns of an unknown name", async () => {
    const ws = workspace();
    await ws.model({});
    const tui = new Tui(ws, MODEL, { columns: 120 });
    await tui.send("/model");
    await tui.sees("in use");
    tui.type("opus 4-6", KEY.enter);
    await tui.sees("Reasoning level of anthropic/claude-opus-4-6");
    tui.type("high", KEY.enter);
    await tui.sees("default · anthropic/claude-opus-4-6$high");
    await tui.send("/model");
    await tui.sees("in use");
    tui.type("anthropic/claude-opsu-4-6", KEY.enter);
    await tui.sees("is not a model that Covey knows");
  });
});

import { bash, call } from "@covey/testing";
import { describe, expect, it } from "vitest";
import { count, workspace } from "./harness.js";
import { gate, KEY, MODEL, STALLED, Tui } from "./tui-harness.js";

const BYPASS = [...MODEL, "--permission-mode", "bypassPermissions"];

describe("the conversation", () => {
  it("shows Markdown, a diff, the to-do list and the status line", async () => {
    const ws = workspace({ "a.ts": "const a = 1;\n" });
    await ws.model({
      root: [
        call("TodoWrite", { todos: [{ content: "Raise a", activeForm: "Raising a", status: "in_progress" }] }),
        call("Read", { file_path: "a.ts" }),
        call("Edit", { file_path: "a.ts", old_string: "a = 1", new_string: "a = 2" }),
        "## Done\n\nIt is **two**.\n\n```ts\nconst a = 2;\n```",
      ],
    });
    const tui = new Tui(ws, [...BYPASS, "[[root]] raise it"], { rows: 40 });
    await tui.sees("▸ Raise a", "1 - const a = 1;", "1 + const a = 2;", "● Done", "It is two.", "Give a task");
    expect(tui.screen).toMatch(/bypassPermissions · anthropic\/claude-sonnet-4-5 · \w+ +\d+% context · \$0\.0\d+$/);
    expect(tui.raw).toContain("\x1b[35mconst");
  });

  it("takes several lines, completes a file, and remembers what was sent in the next run", async () => {
    const ws = workspace({ "src/parser.ts": "" });
    const model = await ws.model({ "*": "Noted." });
    const first = new Tui(ws, MODEL);
    await first.sees("Give a task");
    first.type("one\\", KEY.enter, "two", KEY.ctrl("j"), "see @prsr");
    await first.sees("❯ src/parser.ts");
    first.type(KEY.tab, "now", KEY.enter);
    await first.sees("Noted.");
    expect(model.requests[0]?.latest).toContain("one\ntwo\nsee @src/parser.ts now\n@src/parser.ts has been read");
    first.type(KEY.ctrl("d"));
    await first.exited;

    const second = new Tui(ws, MODEL);
    await second.sees("Give a task");
    second.type(KEY.up);
    await second.sees("❯ one\n  two\n  see @src/parser.ts now");
  });

  it("steers the root while it works, and interrupts it with Esc", async () => {
    const ws = workspace();
    const held = gate();
    const model = await ws.model({
      root: [held.before(call("Glob", { pattern: "*" })), STALLED],
    });
    const tui = new Tui(ws, [...MODEL, "[[root]] go"]);
    await tui.sees("thinking");
    await tui.send("mind the tests");
    await tui.sees("queued for the next step");
    held.open();
    await tui.sees("writing");
    expect(model.heardBy("root")).toContain("mind the tests");
    await tui.send("and the docs");
    await tui.sees("queued for the next step");
    tui.type("\x1b");
    await tui.sees("You interrupted it.", "not read yet: it goes with your next message", "Give a task");
  });

  it("cycles the mode without reaching bypassPermissions, unless it began there", async () => {
    const ws = workspace();
    await ws.model({});
    for (const [args, modes] of [
      [MODEL, ["default", "acceptEdits", "plan", "auto", "default"]],
      [BYPASS, ["bypassPermissions", "default", "acceptEdits", "plan", "auto", "bypassPermissions"]],
    ] as const) {
      const tui = new Tui(ws, args);
      for (const mode of modes) {
        await tui.sees(`\n${mode} · `);
        tui.type(KEY.shiftTab);
      }
      expect(tui.raw.includes("bypassPermissions")).toBe(args === BYPASS);
    }
  });

  it("shows a provider's refusal", async () => {
    const ws = workspace();
    await ws.model({ root: { status: 401, message: "that key is revoked" } });
    await new Tui(ws, [...MODEL, "[[root]] go"], { columns: 160 }).sees(/✗ .*revoked/, "Give a task");
  });
});

describe("bad input", () => {
  it("shows control sequences from tools, the model and a paste as harmless symbols", async () => {
    const ws = workspace({ "log.txt": "tool\x1b]0;title\x07\x1b[2J" });
    await ws.model({ root: [bash("cat log.txt"), "model\x1b]52;c;eA==\x07 `code\x1b[2J` &#27;[2J \x9b2J"] });
    const tui = new Tui(ws, [...BYPASS, "[[root]] go"]);
    await tui.sees("model␛]52;c;eA==␇", "code␛[2J", "└ tool");
    tui.type(KEY.paste("pasted\x1b[2J"));
    await tui.sees("pasted␛[2J");
    for (const sequence of ["\x1b]0;title", "\x1b]52", "\x1b[2J", "\x9b"]) expect(tui.raw).not.toContain(sequence);
  });

  it("folds a paste of a megabyte, and sends all of it", async () => {
    const ws = workspace({ "~/.covey/settings.json": { providers: { anthropic: { contextWindow: 1_000_000 } } } });
    const model = await ws.model({ "*": "Got it." });
    const tui = new Tui(ws, MODEL);
    await tui.sees("Give a task");
    tui.type("read ", KEY.paste(`${"é".repeat(49)}.\r`.repeat(10_500)), "please");
    await tui.sees("❯ read [Pasted #1: 10,500 lines]please");
    tui.type(KEY.enter);
    await tui.sees("Got it.", /10,4\d\d more lines/);
    expect(count(model.requests[0]?.latest ?? "", "é.\n")).toBe(10_500);
  });

  it("folds a long result, and scrolls through an answer of 10,000 lines", async () => {
    const ws = workspace();
    const answer = Array.from({ length: 10_000 }, (_, n) => `row ${n + 1}`).join("\n");
    await ws.model({ root: [bash("seq 1 10000"), answer] });
    const tui = new Tui(ws, [...BYPASS, "[[root]] go"]);
    await tui.sees("row 10000", "Give a task");
    tui.type("\x1b[1;5H");
    await tui.sees("seq 1 10000", "more lines (ctrl+o)", "● row 1\n", "Scrolled back");
    tui.type(KEY.ctrl("o"));
    await tui.sees("    10\n");
    tui.type("\x1b[1;5F");
    await tui.sees("row 10000");
  });

  it("lays wide characters out anew when the window shrinks in the middle of a reply", async () => {
    const ws = workspace();
    await ws.model({ root: { text: "日本語".repeat(200), cut: "stall" } });
    const tui = new Tui(ws, [...MODEL, "[[root]] go"], { columns: 160, rows: 50 });
    await tui.sees(`● ${"日本語".repeat(20)}`);
    tui.resize(40, 24);
    await tui.sees(`● ${"日本語".repeat(6)}日\n  本語`, `\n${"─".repeat(40)}\n❯ Type to steer`, /ctx · \$0\.00$/);
    tui.resize(10, 4);
    await tui.sees("Window to");
    tui.resize(80, 24);
    await tui.sees(`● ${"日本語".repeat(13)}\n`);
  });

  it.each<Record<string, string>>([{ NO_COLOR: "1" }, { CI: "true", NO_COLOR: "1", FORCE_COLOR: "3" }])(
    "uses no colour with %o",
    async (env) => {
      const ws = workspace();
      await ws.model({ root: "# Title\n```js\nconst a = 1;\n```" });
      const tui = new Tui(ws, [...BYPASS, "[[root]] go"], { env });
      await tui.sees("const a = 1;");
      expect(tui.raw).not.toMatch(/\[([349]\d|[34]8;[\d;]+)m/);
    },
  );
});

import { call, delegate, type Reply, together } from "@covey/testing";
import { describe, expect, it } from "vitest";
import { type Workspace, workspace } from "./harness.js";
import { gate, KEY, MODEL, Tui } from "./tui-harness.js";

// With no sandbox a check would ask.
const START = ["[[root]] go", ...MODEL, "--permission-mode", "acceptEdits", "--allowedTools", "Bash(test:*)"];
const isolated = (name: string, terms = {}): Reply => delegate(name, { isolation: "worktree", ...terms });
const write = (file_path: string, content = "work\n"): Reply => call("Write", { file_path, content });
const branches = (ws: Workspace): string => ws.git("branch", "--list", "covey/*");

/** Children are listed in the order in which they were made, so the tests start them one by one. */
async function choose(tui: Tui, name: string): Promise<void> {
  tui.type(KEY.tab, ...(name === "a" ? [KEY.up] : [KEY.down]));
  await tui.sees(new RegExp(`│ ?❯. Agent task ${name}`), "d diff · l land · L land all · X discard");
}

describe("a child's changes", () => {
  it("are shown as a diff that scrolls, with control characters as text", async () => {
    const ws = workspace();
    const rows = Array.from({ length: 60 }, (_, n) => `row ${n + 1}\n`).join("");
    await ws.model({
      root: [isolated("a", { check: "test -f é.txt" }), "Done."],
      a: [together(write("\x1b[31mred.txt", "\x1b]0;title\x07\n"), write("b.bin", "\0\0"), write("é.txt", rows)), "ok"],
    });
    const tui = new Tui(ws, START);
    await tui.sees("Done.", "not landed", "check passed · 3 files +61 -0");
    await choose(tui, "a");
    tui.type("d");
    await tui.sees(
      "own check passed: test -f é.txt",
      "── ␛[31mred.txt",
      "+ ␛]0;title␇",
      "binary file",
      /lines 1-\d+ of/,
    );
    tui.type(KEY.pageDown);
    await tui.sees("+ row 10");
    tui.type("\x1b[F");
    await tui.sees("+ row 60");
    expect(tui.raw).not.toContain("\x1b]0;title");
  });

  it("land after their check, or are discarded after a question, and the root hears of both", async () => {
    const ws = workspace();
    const model = await ws.model({
      root: [isolated("a", { check: "test -f a.txt" }), isolated("b"), "Done.", "Heard."],
      a: [write("a.txt"), "ok"],
      b: [write("b.txt"), "ok"],
    });
    const tui = new Tui(ws, START);
    await tui.sees("Done.");
    await choose(tui, "a");
    tui.type("l");
    await tui.sees("Land the changes of 1 child", /A a\.txt +\+1 -0/, "once merged:  test -f a.txt");
    tui.type(KEY.enter);
    await tui.sees("✓ Landed 1:", "└ landed");
    expect(ws.read("a.txt")).toBe("work\n");

    await choose(tui, "b");
    tui.type("X");
    await tui.sees("2. Discard it");
    tui.type(KEY.enter);
    await tui.loses("2. Discard it");
    expect(branches(ws).trim().split("\n")).toHaveLength(2);
    tui.type("X");
    await tui.sees("2. Discard it");
    tui.type("2");
    await tui.sees("Discarded", "└ removed");
    expect(branches(ws).trim().split("\n")).toHaveLength(1);
    expect(ws.has("b.txt")).toBe(false);

    expect(model.of("root")).toHaveLength(3);
    tui.type(KEY.escape);
    await tui.send("And now?");
    await tui.sees("Heard.");
    expect(model.of("root").at(-1)?.latest).toMatch(/Landed 1:\n.*a\.txt.*discarded the worktree of \w+ \(task b\)/s);
  });

  it("never look like a success when their check has failed, and do not land", async () => {
    const ws = workspace();
    await ws.model({
      root: [isolated("a", { check: "test -f missing" }), "All is well."],
      a: [write("a.txt"), "It passes.", "It passes.", "It passes."],
    });
    const tui = new Tui(ws, START, { env: { NO_COLOR: "1" } });
    await tui.sees("All is well.", "◐ Agent task a", "└ failed check · 1 file");
    await choose(tui, "a");
    tui.type("l");
    await tui.sees("own check failed (3 attempts)");
    tui.type("2");
    await tui.sees("✗ Left 1");
    expect(tui.screen).not.toContain("✓");
    expect(ws.has("a.txt")).toBe(false);
  });

  it("land together, with progress while a conflict is with its child, and Esc stops that", async () => {
    const ws = workspace();
    await ws.model({
      root: [isolated("a"), isolated("b"), "Done.", "I heard."],
      a: [write("same.txt", "a\n"), "ok"],
      b: [write("same.txt", "b\n"), "ok", gate().before("never")],
    });
    const tui = new Tui(ws, START);
    await tui.sees("Done.");
    await choose(tui, "a");
    tui.type("L");
    await tui.sees("Land the changes of 2 children", "1. Land with no check");
    tui.type("1");
    await tui.sees("Landing: task b goes back to its child", "esc to stop", "└ landed");
    tui.type(KEY.escape);
    await tui.sees("The landing was stopped.", "└ landed", "└ conflict");
    expect(ws.read("same.txt")).toBe("a\n");
  });

  it("are listed when Land asks for approval", async () => {
    const ws = workspace();
    await ws.model({
      root: [isolated("a", { name: "a" }), call("Land", { agents: ["a"] }), "Done."],
      a: [write("src/a.txt"), "ok"],
    });
    const tui = new Tui(ws, ["[[root]] go", ...MODEL]);
    await tui.sees("wants to write");
    tui.type("1");
    await tui.sees('wants to land 1 file from "task a"', /│ +src\/a\.txt/);
    tui.type("1");
    await tui.sees("Done.", "└ landed");
    expect(ws.read("src/a.txt")).toBe("work\n");
  });
});

import { bash, call, delegate, together } from "@covey/testing";
import { describe, expect, it } from "vitest";
import { workspace } from "./harness.js";
import { gate, KEY, MODEL, STALLED, Tui } from "./tui-harness.js";

const START = [...MODEL, "[[root]] go"];
const GLOB = call("Glob", { pattern: "*.md" });

describe("the tree of children", () => {
  it("opens a child's live transcript, and returns to the draft and the place", async () => {
    const ws = workspace();
    const held = gate();
    const story = Array.from({ length: 60 }, (_, n) => `row ${n + 1}`).join("\n");
    await ws.model({
      root: [{ text: story, ...together(delegate("a"), delegate("b")) }],
      a: [{ text: "private notes", ...GLOB }, held.before({ text: "later notes", ...GLOB }), { hang: true }],
    });
    const tui = new Tui(ws, START);
    await tui.sees("1 running · 1 ended", /completed +\d+s [\d.]+k \$0\.\d+/);
    tui.type("my draft", KEY.pageUp, KEY.pageUp);
    await tui.sees("❯ my draft", "Scrolled back");
    const top = tui.screen.slice(0, 10);
    expect(top).toMatch(/row \d+/);

    tui.type(KEY.tab, KEY.enter);
    await tui.sees("private notes", "←→ switch");
    held.open();
    await tui.sees("later notes");
    tui.type(KEY.escape);
    await tui.sees("❯ my draft", "Scrolled back");
    expect(tui.screen.slice(0, 10)).toBe(top);
    tui.type("\x1b[1;5F");
    await tui.sees("● Agent task a · thinking");
    expect(tui.screen).not.toContain("notes");
  });

  it("messages, backgrounds and stops the chosen child, in 40 columns", async () => {
    const ws = workspace();
    const held = gate();
    const model = await ws.model({
      root: [delegate("a"), "I am free.", "I heard."],
      a: [held.before(GLOB), STALLED],
    });
    const tui = new Tui(ws, START, { columns: 40 });
    await tui.sees("task a · thinking");
    tui.type(KEY.tab, "m");
    await tui.sees('Message to "task a"');
    tui.type("look at b", KEY.enter);
    await tui.sees("Sent.");
    held.open();
    await tui.sees("writing");
    expect(model.heardBy("a")).toContain("look at b");

    tui.type("b");
    await tui.sees("1 agent in the background");
    tui.type("x");
    await tui.sees('Stop "task a"?');
    tui.type(KEY.enter, KEY.escape);
    await tui.sees("I am free.", 'Background task "task a" stopped', "I heard.");
  });

  it("chooses the child at work after a new prompt, and shows a message to it as it was typed", async () => {
    const ws = workspace();
    await ws.model({ root: [delegate("a"), "First.", delegate("b")], a: "ok", b: { hang: true } });
    const tui = new Tui(ws, START);
    await tui.sees("First.");
    tui.type(KEY.tab);
    await tui.sees("❯✓ Agent task a");
    tui.type(KEY.tab);
    await tui.send("more");
    await tui.sees("1 running");
    tui.type(KEY.tab, KEY.enter, "m");
    await tui.sees('Message to "task b"');
    tui.type("hurry", KEY.enter);
    await tui.sees("❯ hurry");
  });

  it("frees the root with Ctrl-B, opens a child on a click, and hides the sidebar", async () => {
    const ws = workspace();
    await ws.model({ root: [together(delegate("a"), delegate("b")), "I am free."], "*": { hang: true } });
    const tui = new Tui(ws, START);
    await tui.sees("2 running");
    tui.type(KEY.ctrl("b"));
    await tui.sees("I am free.", "2 agents in the background");
    const row = tui.screen.split("\n").findIndex((line) => line.startsWith("● Agent task b")) + 1;
    tui.type(`\x1b[<0;5;${row}M`);
    await tui.sees("❯ [[b]] do the task");
    tui.type(KEY.ctrl("t"));
    await tui.loses("2 running");
  });

  it("loads ended children in pages of 20, up to 100, and finds the rest in /tasks", async () => {
    const ws = workspace();
    const children = Array.from({ length: 110 }, (_, n) => delegate(`c${n}`));
    await ws.model({ root: [together(...children), "All back."] });
    const tui = new Tui(ws, [...START, "--max-concurrent-agents", "1"]);
    await tui.sees("All back.", "110 ended", "90 older");
    tui.type(KEY.tab, KEY.up.repeat(20));
    await tui.sees("70 older");
    tui.type(KEY.up.repeat(200));
    await tui.sees("10 older (/tasks)", "❯✓ Agent task c10\n");
    tui.type(KEY.escape, "/tasks", KEY.enter);
    await tui.sees("Search:");
    tui.type("c0 ", KEY.enter);
    await tui.sees("● c0 done");
  });

  it("pauses the tree on leaving, and carries it on with --continue", async () => {
    const ws = workspace();
    await ws.model({
      root: [delegate("a"), "Finished at last."],
      a: ({ attempt }) => (attempt ? "ok" : STALLED),
    });
    const first = new Tui(ws, START);
    await first.sees("task a · writing");
    first.type(KEY.ctrl("d"));
    await first.exited;
    expect(first.screen).toMatch(/2 agents paused\.\nTo carry on: covey --resume [\da-f-]{36}/);
    await new Tui(ws, ["--continue"]).sees("❯ [[root]] go", "✓ Agent task a", "Finished at last.");
  });
});

describe("approvals", () => {
  it("names a grandchild that asks, and never takes an answer from a draft", async () => {
    const ws = workspace({ "~/.covey/settings.json": { subagents: { maxDepth: 2 } } });
    const held = gate();
    await ws.model({ root: [delegate("mid")], mid: [delegate("leaf")], leaf: [held.before(bash("touch made"))] });
    const tui = new Tui(ws, START);
    await tui.sees("└ ● Agent task leaf");
    tui.type("step ");
    await tui.sees("❯ step");
    held.open();
    await tui.sees('Agent "task leaf" (under "task mid") wants to run a command', "$ touch made", "tab to answer");
    tui.type("1");
    await tui.sees("❯ step 1");
    expect(ws.has("made")).toBe(false);
    tui.type(KEY.tab, "1");
    await tui.sees("root done", "❯ step 1");
    expect(ws.has("made")).toBe(true);
  });

  it("asks once what was unanswered before a resume", async () => {
    const ws = workspace();
    await ws.model({ root: [delegate("a")], a: [bash("echo x >> made")] });
    const first = new Tui(ws, START);
    await first.sees("wants to run a command");
    first.pty.kill("SIGKILL");
    await first.exited;
    const tui = new Tui(ws, ["--continue"]);
    await tui.sees("wants to run a command", "needs you");
    expect(tui.screen).not.toContain("more waiting");
    tui.type("1");
    await tui.sees("root done");
    expect([ws.read("made"), tui.raw.split("\x07").length - 1]).toEqual(["x\n", 1]);
  });

  it("queues them, shows what a Write replaces, and passes on the reason for a refusal", async () => {
    const ws = workspace({ "a.txt": "keep\nold\n" });
    const held = gate();
    const model = await ws.model({
      root: [together(delegate("a"), delegate("b"))],
      a: [call("Read", { file_path: "a.txt" }), call("Write", { file_path: "a.txt", content: "keep\nnew\n" })],
      b: [held.before(bash("touch one")), bash("touch one")],
    });
    const tui = new Tui(ws, START);
    await tui.sees("wants to write a.txt", "- old", "+ new");
    held.open();
    await tui.sees("1 more waiting");
    tui.type(KEY.up, KEY.enter);
    await tui.sees("What should it do instead?");
    tui.type("leave 1 file alone", KEY.enter);
    await tui.sees("$ touch one");
    tui.type("2");
    await tui.sees("root done");
    expect(model.resultsOf("a", 1)[0]?.text).toContain("leave 1 file alone");
    expect([ws.read("a.txt"), ws.has("one")]).toEqual(["keep\nold\n", true]);
  });

  it("drops the question of a child that is stopped", async () => {
    const ws = workspace();
    await ws.model({ root: [delegate("a")], a: [bash("touch made")] });
    const tui = new Tui(ws, START);
    await tui.sees("wants to run a command");
    tui.type(KEY.tab, "x");
    await tui.sees("Stop it");
    tui.type(KEY.enter);
    await tui.sees("root done");
    expect(tui.screen).not.toContain("wants to");
    expect(ws.has("made")).toBe(false);
  });

  it("asks questions, and then for a plan's approval", async () => {
    const ws = workspace();
    const options = ["Red", "Green", "Blue"].map((label) => ({ label, description: `a ${label} one` }));
    const questions = [
      { question: "Which colours?", header: "Colours", multiSelect: true, options },
      { question: "Which first?", header: "Order", options },
    ];
    const model = await ws.model({
      root: [call("AskUserQuestion", { questions }), call("ExitPlanMode", { plan: "1. **Paint** it" })],
    });
    const tui = new Tui(ws, [...START, "--permission-mode", "plan"]);
    await tui.sees("The main agent asks: Colours (1/2)");
    tui.type(" ", KEY.down, KEY.down, " ", KEY.enter);
    await tui.sees("Which first?");
    tui.type("4");
    await tui.sees("enter accept");
    tui.type("Mauve", KEY.enter);
    await tui.sees("Carry out this plan?", "1. Paint it");
    tui.type("2");
    await tui.sees("root done", "\nacceptEdits · ");
    expect(model.resultsOf("root")[0]?.text).toContain("Which colours?\n-> Red, Blue\nWhich first?\n-> Mauve");
  });
});

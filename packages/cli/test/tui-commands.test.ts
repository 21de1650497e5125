import { bash } from "@covey/testing";
import { describe, expect, it } from "vitest";
import { profile, running, uniqueSleep, until, workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

/** Waits for each text in turn, and then types its keys. */
async function walk(tui: Tui, steps: readonly (readonly [string | RegExp, ...string[]])[]): Promise<void> {
  for (const [shown, ...keys] of steps) {
    await tui.sees(shown);
    tui.type(...keys);
  }
}

describe("slash commands", () => {
  it("completes a project's command and sends its text", async () => {
    const ws = workspace({
      ".claude/commands/greet.md": "---\ndescription: Says hello\n---\nGreet $ARGUMENTS warmly.",
    });
    const model = await ws.model({ "*": "Hello!" });
    const tui = new Tui(ws, MODEL);
    await walk(tui, [["Give a task", "/gre"], ["/greet  Says hello", KEY.tab, "Ada", KEY.enter], ["Hello!"]]);
    expect(model.requests[0]?.latest).toContain("Greet Ada warmly.");
  });

  it("changes the model, refuses an unknown one, and shows cost and help", async () => {
    const ws = workspace();
    const model = await ws.model({ "*": "Hello!" });
    const tui = new Tui(ws, MODEL);
    await walk(tui, [
      ["Give a task", "/model nowhere/x", KEY.enter],
      [/✗ .*nowhere/, "/model", KEY.enter],
      ["in use", "haiku-4-5", KEY.enter],
      ["Reasoning level", KEY.enter],
      ["default · anthropic/claude-haiku-4-5", "hi", KEY.enter],
      ["Hello!", "/cost", KEY.enter],
      [/total +1 +[\d.]+k +\$0\.0/, KEY.escape, "/help", KEY.enter],
      ["/rewind", KEY.pageDown],
      ["shift+tab"],
    ]);
    expect(model.requests.map((request) => request.model)).toEqual(["claude-haiku-4-5"]);
  });

  it("rewinds, starts afresh and resumes from the picker", async () => {
    const ws = workspace();
    const model = await ws.model({ "*": ({ latest }) => `Echo ${latest}` });
    const tui = new Tui(ws, MODEL);
    await walk(tui, [
      ["Give a task", "apples", KEY.enter],
      [/Echo apples.*Give a task/s, "pears", KEY.enter],
      [/Echo pears.*Give a task/s, "/rewind", KEY.enter],
      ["Rewind to before", KEY.enter],
      [/was rewound.*❯ pears/s, KEY.ctrl("u"), "/clear", KEY.enter],
    ]);
    await tui.loses("apples");
    await walk(tui, [
      ["Give a task", "/resume", KEY.enter],
      [/apples +just now/, KEY.enter],
      ["Echo apples", "plums", KEY.enter],
      ["Echo plums"],
    ]);
    expect(tui.screen).not.toContain("pears");
    expect(model.requests.at(-1)?.heard).toBe("apples\nplums");
  });

  it("creates, edits, disables and sets the model of a profile", async () => {
    const ws = workspace();
    await ws.model({});
    const tui = new Tui(ws, MODEL, { rows: 30 });
    await walk(tui, [
      ["Give a task", "/agents", KEY.enter],
      ["New profile", KEY.enter],
      ["In this project", "1"],
      ["such as reviewer", "a/b", KEY.enter],
      ["Use letters", KEY.ctrl("u"), "critic", KEY.enter],
      ["When should it be used?", "Finds fault", KEY.enter],
      ["Its prompt", "Be harsh.", KEY.enter],
      [/critic · project · enabled.*❯ 2\. Set the model/s, "4"],
      ["❯ Be harsh.", " Be fair.", KEY.enter],
      [/Be fair\..*Disable/s, "2"],
      ["Model of critic", "anthropic/claude-haiku-4-5", KEY.enter],
      ["model: anthropic/claude-haiku-4-5", "1"],
      ["critic · project · disabled"],
    ]);
    const { agents } = JSON.parse((await ws.covey("agents", "list", "--json")).stdout);
    expect(agents).toContainEqual(
      expect.objectContaining({ name: "critic", description: "Finds fault", enabled: false }),
    );
    expect(ws.read(".covey/agents/critic.md")).toContain("Be harsh. Be fair.");
  });

  it("lends the terminal to $EDITOR, for a draft and for a profile", async () => {
    const ws = workspace({ ".covey/agents/critic.md": profile("critic"), "add.sh": 'printf "Added." >> "$1"' });
    await ws.model({});
    const tui = new Tui(ws, MODEL, { rows: 30, env: { EDITOR: "sh add.sh" } });
    await walk(tui, [
      ["Give a task", "Typed. ", KEY.ctrl("g")],
      ["❯ Typed. Added.", KEY.ctrl("u"), "/agents", KEY.enter],
      ["Search:", "critic", KEY.enter],
      ["6. Open in $EDITOR", "6"],
      ["│ Added."],
    ]);
    expect(ws.read(".covey/agents/critic.md")).toMatch(/You are critic\.\nAdded\.$/);
  });

  it("copies the last answer, gives up the mouse, and lists MCP servers", async () => {
    const ws = workspace();
    await ws.model({});
    const tui = new Tui(ws, [...MODEL, "[[root]] go"]);
    await walk(tui, [
      [/root done.*Give a task/s, "/copy", KEY.enter],
      ["clipboard", "/mouse", KEY.enter],
      ["The mouse selects text", "/mcp", KEY.enter],
      ["None is set up"],
    ]);
    expect(tui.raw).toContain(`]52;c;${btoa("root done")}`);
    expect(tui.terminal.modes.mouseTrackingMode).toBe("none");
  });

  it("runs a batch", async () => {
    const ws = workspace({ "a.txt": "", "b.txt": "" });
    await ws.model({ "*": ({ latest }) => `Saw ${/\w\.txt/.exec(latest)}` });
    const tui = new Tui(ws, MODEL);
    await walk(tui, [
      ["Give a task", "/batch *.txt Look at {item}", KEY.enter],
      ["Run 2 children", KEY.enter],
    ]);
    await tui.sees("· /batch *.txt Look at {item}", "a.txt: Saw a.txt", "b.txt: Saw b.txt", "Batch: 2 of 2 completed.");
  });

  it("finds a workflow that was written after the start, and says why it failed", async () => {
    const ws = workspace();
    await ws.model({});
    const tui = new Tui(ws, MODEL, { columns: 200 });
    await tui.sees("Give a task");
    ws.write(".covey/workflows/w.js", 'export const meta = { name: "fresh" }; throw new Error("NO_LUCK");');
    await tui.send("/fresh");
    await walk(tui, [["Enter runs it", KEY.enter], [/Background task "fresh" failed: .*NO_LUCK/s]]);
  });

  it("stops a background command from /tasks", async () => {
    const ws = workspace();
    const sleep = uniqueSleep(200);
    await ws.model({ root: [bash(sleep, { run_in_background: true, description: "Nap" }), "Started."] });
    const tui = new Tui(ws, [...MODEL, "--permission-mode", "bypassPermissions", "[[root]] go"]);
    await until(() => running(sleep), "the command to start");
    await walk(tui, [
      ["1 command in the background", "/tasks", KEY.enter],
      ["$ Nap", KEY.enter],
      ["Stop it", "2"],
      ['"Nap" stopped'],
    ]);
    await until(() => !running(sleep), "the command to end");
  });
});

import { describe, expect, it } from "vitest";
import { until, workspace } from "./harness.js";
import { KEY, MODEL, Tui } from "./tui-harness.js";

/** Prints the exit code, and whether the terminal's line settings are as they were. */
const WATCHED = 'before=$(stty -g); "$@"; code=$?; [ "$before" = "$(stty -g)" ] && echo "same settings, code $code"';
/** Lets a test make the process misbehave from within, by a signal. */
const preload = (action: string): string =>
  `process.on("SIGUSR2", () => { ${action} }); require("fs").writeFileSync("pid", String(process.pid));`;

describe("starting", () => {
  it("says to use -p when there is no terminal", async () => {
    const { code, stderr } = await workspace().covey();
    expect([code, stderr]).toEqual([2, expect.stringContaining('covey -p "task"')]);
  });

  it("explains the choices when there is no key, and runs the demo", async () => {
    const tui = new Tui(workspace({ "src/a.ts": "one\ntwo\n" }), []);
    await tui.sees("ANTHROPIC_API_KEY", "Run the demo");
    tui.type(KEY.enter);
    await tui.sees("2 text files and 3 lines", "✓ Explore src");
    tui.type(KEY.ctrl("d"));
    expect(await tui.exited).toBe(0);
    expect(tui.screen).toContain("To use a real model");
  });

  it.each([
    { answer: "1", trusted: false },
    { answer: "2", trusted: true },
  ])("asks for trust, and runs the project's hook only if given ($trusted)", async ({ answer, trusted }) => {
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "touch hooked" }] }] };
    const ws = workspace({ ".covey/settings.json": { hooks } });
    await ws.model({});
    const tui = new Tui(ws, [...MODEL, "[[root]] go"]);
    await tui.sees("Do you trust this project?", "touch hooked");
    tui.type(answer);
    await tui.sees("root done");
    expect([ws.has("hooked"), tui.screen.includes("not trusted")]).toEqual([trusted, !trusted]);
  });
});

describe("the terminal is given back", () => {
  it.each([
    { way: "Ctrl-C twice", keys: KEY.ctrl("c").repeat(2), code: 0 },
    { way: "/exit", keys: `/exit${KEY.enter}`, code: 0 },
    { way: "SIGTERM", signal: "SIGTERM", code: 130 },
    { way: "SIGHUP", signal: "SIGHUP", code: 130 },
    { way: "a crash", signal: "SIGUSR2", code: 1, says: "covey: boom" },
  ])("after $way", async ({ keys = "", signal, code, says = "" }) => {
    const ws = workspace({ "preload.cjs": preload('throw new Error("boom")') });
    await ws.model({ root: { hang: true } });
    const tui = new Tui(ws, [...MODEL, "[[root]] go"], { script: WATCHED, env: { NODE_OPTIONS: "-r ./preload.cjs" } });
    await tui.sees("thinking");
    expect(tui.isRestored).toBe(false);
    if (signal) process.kill(Number(ws.read("pid")), signal);
    else tui.type(keys);
    await tui.sees(`same settings, code ${code}`, says);
    expect(tui.isRestored).toBe(true);
  });

  it("after a failure to start", async () => {
    const tui = new Tui(workspace(), ["--resume", "nothing"], { script: WATCHED });
    await tui.sees('There is no session "nothing"', "same settings, code 1");
    expect(tui.isRestored).toBe(true);
  });

  it("after the store has failed", async () => {
    const ws = workspace();
    await ws.model({ root: "word ".repeat(600_000) });
    // No file may grow past a megabyte or two, as on a full disk.
    const tui = new Tui(ws, [...MODEL, "[[root]] go"], { script: `ulimit -f 2000; ${WATCHED}` });
    await tui.sees("covey: ", "same settings, code 1");
    expect(tui.isRestored).toBe(true);
  });

  it("on Ctrl-Z, and taken again on fg", async () => {
    const ws = workspace();
    await ws.model({});
    const tui = new Tui(ws, MODEL, { script: `exec bash -mc '"$@"; echo suspended; read go; fg' bash "$@"` });
    await tui.sees("Give a task");
    tui.type("my draft", KEY.ctrl("z"));
    await tui.sees("suspended");
    expect(tui.isRestored).toBe(true);
    tui.type(KEY.enter);
    await until(() => !tui.isRestored, "the UI to come back");
    tui.type(" goes on");
    await tui.sees("❯ my draft goes on");
  });
});

it("shows what a plugin logs in the conversation", async () => {
  const ws = workspace({ "preload.cjs": preload('console.log("stray %d", 7)') });
  await ws.model({});
  const tui = new Tui(ws, MODEL, { env: { NODE_OPTIONS: "-r ./preload.cjs" } });
  await tui.sees("Give a task");
  process.kill(Number(ws.read("pid")), "SIGUSR2");
  await tui.sees("· stray 7", "Give a task");
});

it("prints a plugin's failure on close, in the UI and without it", async () => {
  const ws = workspace({
    "plugin/.covey-plugin/plugin.json": { name: "leaky", main: "index.mjs" },
    "plugin/index.mjs":
      'export default { apiVersion: 1, name: "leaky", setup: () => ({ close() { throw new Error("NOT_FLUSHED"); } }) };',
  });
  await ws.model({});
  const flags = [...MODEL, "--plugin-dir", "plugin"];
  for (const command of [
    ["-p", "go"],
    ["batch", "--each", "*.md", "--prompt", "{item}"],
  ]) {
    expect((await ws.covey(...command, ...flags)).stderr).toMatch(/^error: .*leaky.*NOT_FLUSHED/m);
  }
  const tui = new Tui(ws, flags, { columns: 160 });
  await tui.send("/clear");
  await tui.sees("NOT_FLUSHED");
  tui.type(KEY.ctrl("d"));
  await tui.exited;
  expect([tui.isRestored, tui.screen]).toEqual([true, expect.stringMatching(/^error: .*leaky.*NOT_FLUSHED/)]);
});

import { readdirSync, statSync } from "node:fs";
import { agentIdIn, call, delegate, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { count, type JsonResult, until, type Workspace, workspace } from "./harness.js";

const ONE = "aaaa1111-0000-4000-8000-000000000000";
const TWO = "aaaa2222-0000-4000-8000-000000000000";
const NO_KEYS = { env: { ANTHROPIC_API_KEY: undefined, OPENAI_API_KEY: undefined } };
const NESTED = { "~/.covey/settings.json": { subagents: { maxDepth: 2 } } };
const withId = (id: string): { args: string[] } => ({ args: ["--session-id", id] });

/** Runs `covey sessions ARGS` with no provider key. */
function sessions(ws: Workspace, ...args: string[]): ReturnType<Workspace["covey"]> {
  return ws.start(["sessions", ...args], NO_KEYS).done;
}

async function json(ws: Workspace, ...args: string[]) {
  const { code, stdout, stderr } = await sessions(ws, ...args, "--json");
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

function jsonLines(text: string) {
  return JSON.parse(`[${text.trim().split("\n")}]`);
}

/** A root with a child that has a child of its own, and a child that fails. */
async function runTree(ws: Workspace): Promise<JsonResult> {
  const script = {
    root: [together(delegate("parent"), delegate("broken")), "ROOT_ANSWER"],
    parent: [delegate("leaf"), "PARENT_ANSWER"],
    leaf: [{ ...call("Read", { file_path: "big.txt" }), thinking: "LEAF_THOUGHT" }, "LEAF_ANSWER"],
    broken: { status: 400, message: "BROKEN_CAUSE" },
  };
  ws.write("big.txt", "a line of the big file\n".repeat(500));
  return (await ws.run(script, withId(ONE))).json;
}

test("a home with no sessions says so, and gets no store", async () => {
  const ws = workspace();
  expect(await sessions(ws, "list")).toMatchObject({ code: 0, stdout: "No sessions are stored yet.\n" });
  expect(await json(ws, "list")).toEqual({ sessions: [] });
  expect(await sessions(ws, "show", "abc")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no session "abc"/),
  });
  expect(ws.has("~/.covey/store")).toBe(false);
});

test("sessions are listed, found by the start of their ids, and removed with their files", async () => {
  const ws = workspace({ "sub/file": "" });
  await ws.run({ root: [delegate("a", { run_in_background: true }), "waiting"] }, withId(ONE));
  await ws.run({}, { ...withId(TWO), prompt: "second \x1b[31mtask", cwd: "sub" });
  const ids = async (...flags: string[]): Promise<string[]> =>
    (await json(ws, "list", ...flags)).sessions.map((row: { session_id: string }) => row.session_id);
  expect([await ids(), await ids("--here"), await ids("--limit", "1")]).toEqual([[TWO, ONE], [ONE], [TWO]]);
  const { stdout } = await sessions(ws, "list");
  expect(stdout).toMatch(new RegExp(`${TWO} .*/sub +second .*task\n${ONE} `));
  expect(stdout).not.toContain("\x1b");

  for (const wrong of ["aaaa", "b", "%"]) {
    const { code, stderr } = await sessions(ws, "remove", "aaaa1", wrong);
    expect([code, count(stderr, ONE), count(stderr, TWO)]).toEqual([1, 1, 1]);
  }
  expect(ws.has(`~/.covey/sessions/${ONE}`)).toBe(true);
  expect(await sessions(ws, "remove", "AAAA1")).toMatchObject({ code: 0, stdout: `Removed session ${ONE}\n` });
  expect(ws.has(`~/.covey/sessions/${ONE}`)).toBe(false);
  expect(await ids()).toEqual([TWO]);
});

describe("show", () => {
  test("draws the tree, with the figures that the run reported", async () => {
    const ws = workspace(NESTED);
    const result = await runTree(ws);
    const { stdout } = await sessions(ws, "show", "aaaa");
    expect(stdout).toMatch(
      /├─ ✓ general-purpose task parent .*\n│ {2}└─ ✓ general-purpose task leaf .*\n└─ ✗ .*failed/,
    );
    expect(stdout).toMatch(/task leaf +\S+ +completed +\d\S*s +[\d.]+k +\$0\.\d+ +[\d.]+k\n/);
    expect(stdout).toContain("BROKEN_CAUSE");

    const shown = await json(ws, "show", ONE);
    expect(shown).toMatchObject({ live: false, usage: result.usage, total_cost_usd: result.total_cost_usd });
    expect(shown.agents.slice(1)).toMatchObject(result.agents);
  });

  test("works on a live session, which cannot be removed or rewound, and then on its remains", async () => {
    const ws = workspace();
    const model = await ws.model({ root: [delegate("a")], a: { hang: true } });
    const run = ws.start(ws.headless(withId(ONE)));
    await until(() => model.of("a").length > 0, "the child");
    expect((await sessions(ws, "show", ONE)).stdout).toMatch(/\(live\)[\s\S]*task a +\S+ +running/);
    for (const args of [
      ["remove", ONE],
      ["rewind", ONE, "1"],
    ]) {
      expect(await sessions(ws, ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining("in use") });
    }

    run.child.kill("SIGKILL");
    await run.done;
    const { stdout } = await sessions(ws, "show", ONE);
    expect(stdout).toMatch(/task a +\S+ +unfinished[\s\S]*--resume/);
    expect(await json(ws, "show", ONE), "its clocks stand still").toEqual(await json(ws, "show", ONE));
  });

  test("--html writes one page with every transcript, in which no text is markup", async () => {
    const markup = `"'></pre></title><script>alert(1)</script><img src=x>&amp;`;
    const ws = workspace({ "page.txt": `FILE${markup}` });
    const script = {
      root: [delegate("a", { description: `TASK${markup}` }), `ROOT${markup}`],
      a: [
        together(call("Read", { file_path: "page.txt" }), call("Grep", { pattern: `INPUT${markup}` })),
        `CHILD${markup}`,
      ],
    };
    await ws.run(script, { ...withId(ONE), prompt: `PROMPT${markup} [[root]]` });
    expect((await sessions(ws, "show", ONE, "--html")).stdout).toBe(`${ws.path(`session-${ONE}.html`)}\n`);
    await sessions(ws, "show", ONE, "--html", "new/report.html");

    const page = ws.read("new/report.html");
    expect(page).toBe(ws.read(`session-${ONE}.html`));
    for (const source of ["PROMPT", "TASK", "FILE", "INPUT", "CHILD", "ROOT"])
      expect(page).toContain(`${source}&#34;&#39;&#62;&#60;/pre`);
    expect(page).not.toMatch(/<script|<img|<link|href="[^#]|&amp;/);
    expect(count(page, '<i style="left:')).toBe(2);
    expect(await sessions(ws, "show", ONE, "--html", "new")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Cannot write"),
    });
  });
});

test("export writes each agent's transcript, linked to the call that made it", async () => {
  const ws = workspace(NESTED);
  const { agents } = await runTree(ws);
  expect((await sessions(ws, "export", ONE, "out")).code).toBe(0);
  const names = agents.flatMap(({ id }) => [`agent-${id}.jsonl`, `agent-${id}.meta.json`]);
  expect(readdirSync(ws.path("out")).sort()).toEqual([`${ONE}.jsonl`, ...names].sort());
  expect(statSync(ws.path(`out/${ONE}.jsonl`)).mode & 0o077).toBe(0);

  const leaf = agents.find(({ description }) => description === "task leaf");
  const lines = jsonLines(ws.read(`out/agent-${leaf?.id}.jsonl`));
  const common = { isSidechain: true, agentId: leaf?.id, sessionId: ONE, cwd: ws.cwd };
  expect(lines).toMatchObject([
    { ...common, type: "user", parentUuid: null },
    { ...common, parentUuid: lines[0].uuid, message: { content: [{ thinking: "LEAF_THOUGHT" }, { name: "Read" }] } },
    { ...common, parentUuid: lines[1].uuid, message: { content: [{ tool_use_id: lines[1].message.content[1].id }] } },
    { ...common, parentUuid: lines[2].uuid, type: "assistant", message: { content: [{ text: "LEAF_ANSWER" }] } },
  ]);
  const [, spawn] = jsonLines(ws.read(`out/agent-${leaf?.parent_id}.jsonl`));
  expect(JSON.parse(ws.read(`out/agent-${leaf?.id}.meta.json`))).toMatchObject({
    agentType: "general-purpose",
    toolUseId: spawn.message.content[0].id,
    spawnDepth: 2,
  });
  expect(jsonLines(ws.read(`out/${ONE}.jsonl`))[0]).toMatchObject({ isSidechain: false });
});

describe("rewind", () => {
  const resume = (prompt: string): { prompt: string; args: string[] } => ({ prompt, args: ["--resume", ONE] });

  test("lists the prompts and goes back to before one; an export keeps both branches", async () => {
    const ws = workspace();
    await ws.run({ root: "KEPT" }, withId(ONE));
    await ws.run({ second: "GIVEN_UP" }, resume("[[second]] go"));
    expect((await sessions(ws, "rewind", ONE)).stdout).toMatch(/\n1 .*\[\[root\]\] begin\n2 .*\[\[second\]\] go\n$/);
    expect(await sessions(ws, "rewind", ONE, "3")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("[[second]]"),
    });
    expect((await json(ws, "rewind", ONE, "2")).rewound_to).toMatchObject({ number: 2, prompt: "[[second]] go" });
    expect((await json(ws, "rewind", ONE)).points).toHaveLength(1);

    const model = await ws.run({}, resume("[[third]] go"));
    const sent = JSON.stringify(model.of("third")[0]?.turns);
    expect([count(sent, "KEPT"), count(sent, "GIVEN_UP"), count(sent, "[[second]]")]).toEqual([1, 0, 0]);
    await sessions(ws, "export", ONE, "out");
    const [, kept, second, , third] = jsonLines(ws.read(`out/${ONE}.jsonl`));
    expect([second.parentUuid, third.parentUuid]).toEqual([kept.uuid, kept.uuid]);
  });

  test("stops what a crash left unfinished, and starts no model, server or hook", async () => {
    const ws = workspace();
    const script = { root: [delegate("a", { run_in_background: true }), "waiting"], a: { hang: true } };
    const model = await ws.model(script);
    const run = ws.start(ws.headless(withId(ONE)));
    await until(() => model.of("a").length === 1 && model.of("root").length === 2, "the child");
    run.child.kill("SIGKILL");
    await run.done;
    const touch = `touch ${ws.path("started")}`;
    ws.write("~/.covey/settings.json", {
      mcpServers: { server: { command: "sh", args: ["-c", touch] } },
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: touch }] }] },
    });

    expect(await ws.covey("sessions", "rewind", ONE, "1")).toMatchObject({ code: 0, stderr: "" });
    expect([model.requests.length, ws.has("started")]).toEqual([3, false]);
    const id = agentIdIn(model.heardBy("root"));
    expect((await json(ws, "show", ONE)).agents[1]).toMatchObject({ id, status: "stopped" });
  });
});

import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { daemon, running, uniqueSleep } from "../repository.js";
import { js, ProgramSite, whenSaid } from "./site.js";

const BYPASS = { permissionMode: "bypassPermissions" };

test("a program's work is checked, has a receipt and lands, like any child's", async () => {
  const site = new ProgramSite({ traits: ["loads"], files: { "AGENTS.md": "PROJECT_RULE" } });
  const prompt = js(
    `fs.writeFileSync("a.txt", heard.includes("You are guest.") + " " + heard.includes("PROJECT_RULE"))`,
  );
  // The check's output carries the program's next step. Its own text must not, since the program is shown that first.
  const check = `grep -q mended a.txt || { echo '${js('fs.appendFileSync("a.txt", " mended"); return "ANSWER"')}' | tr '[]' '<>'; false; }`;
  const input = { subagent_type: "guest", name: "a", prompt, check: check.replace(/<(\/?js)>/g, "[$1]") };
  const script = { root: [delegate("a", input), call("Land", { agents: ["a"] }), "ok"] };
  const session = await site.open({ script, ...BYPASS });
  await session.send("[[root]] go");
  expect(site.read("a.txt")).toBe("true true mended");
  expect(site.server.resultsOf("root")[0].text).toMatch(/^ANSWER.*added a\.txt.*passed after 2 attempts/s);
});

test("what it changes outside `writes` does not land", async () => {
  const code = 'fs.writeFileSync("a.txt", "a"); fs.writeFileSync("b.txt", "b")';
  const { receipt } = await new ProgramSite().run(code, { delegate: { writes: ["a.txt"] } });
  expect(receipt.outside).toEqual(["b.txt"]);
});

test("its transcript has its words and calls in order, however the calls overlap, and its answer is what came last", async () => {
  const { text, session, agentId, summary } = await new ProgramSite().run(`
    const run = (id, status) => call(id, { kind: "execute", status, rawInput: { command: ["bash", "-lc", "echo " + id] }, rawOutput: id });
    say("Looking"); say(" first.");
    run("a", "in_progress"); run("b", "in_progress"); run("b", "completed"); run("c", "in_progress"); run("a", "failed");
    run("a", "in_progress"); run("c", "completed"); update({ sessionUpdate: "something_new" });
    return "ANSWER"`);
  const steps = (await session.log(agentId)).flatMap(({ entry }) => {
    if (entry.type === "reply") return entry.parts.map((part) => part.text ?? `${part.name} ${part.input.command}`);
    return entry.type === "result" ? `${entry.isError ? "error" : "result"} ${entry.content[0].text}` : [];
  });
  expect([text, summary.toolUses]).toEqual(["ANSWER", 4]);
  expect(steps).toEqual([
    ...["Looking first.", "Bash echo a", "error a", "Bash echo b", "Bash echo c", "result b", "result c"],
    ...["Bash echo a", "error It was interrupted.", "ANSWER"],
  ]);
});

test("a typed result is asked for as JSON, and taken from a code block", async () => {
  const outputSchema = { type: "object", properties: { told: { type: "boolean" } }, required: ["told"] };
  const code =
    'return "Here:\\n```json\\n" + JSON.stringify({ told: /JSON Schema.*required/.test(heard) && !/submit_[r]esult/.test(heard) }) + "\\n```"';
  expect((await new ProgramSite().run(code, { delegate: { outputSchema } })).value).toEqual({ told: true });
});

test.each([
  [["loads"], /^true NEXT$/],
  [[], /^false .*You are guest.*started again.*FIRST_ANSWER.*NEXT$/s],
])("a later message reaches a program with the traits %j, which knows what came before", async (traits, expected) => {
  const { session, agentId } = await new ProgramSite({ traits }).run('return "FIRST" + "_ANSWER"');
  const ended = new Promise((resolve) =>
    session.on(({ entry }) => entry?.type === "settled" && resolve(entry.outcome)),
  );
  await session.message(agentId, `${js('return state.isLoaded + " " + (state.isLoaded ? "" : heard) + "NE" + "XT"')}`);
  expect((await ended).text).toMatch(expected);
});

test("a program that died before it was told its task gets that with the next message", async () => {
  const site = new ProgramSite({ traits: ["loads"] });
  const guest = site.read("~/tools/guest.mjs");
  site.write("~/tools/guest.mjs", "process.exit(1)");
  const { session, agentId, status } = await site.run('return "THE_TASK " + heard.includes("Try " + "again")');
  site.write("~/tools/guest.mjs", guest);
  const ended = new Promise((resolve) =>
    session.on(({ entry }) => entry?.type === "settled" && resolve(entry.outcome)),
  );
  await session.message(agentId, "Try again");
  expect([status, (await ended).text]).toEqual(["failed", "THE_TASK true"]);
});

test("a program that dies on loading its session is started again without it", async () => {
  const site = new ProgramSite({ traits: ["loads"] });
  site.write("~/tools/guest.mjs", site.read("~/tools/guest.mjs").replace('say("REPLAYED")', "process.exit(1)"));
  const code = 'return /starte[d] again/.test(heard) ? fs.writeFileSync("a.txt", "") : undefined';
  const { receipt } = await site.run(code, { ...BYPASS, delegate: { check: "test -f a.txt" } });
  expect(receipt.check).toMatchObject({ passed: true, attempts: 2 });
});

test("an answer counts though the program's end is read with it", async () => {
  const session = await new ProgramSite().open();
  // Nothing is read while this waits.
  whenSaid(session, "started").then(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500));
  const code = `say("started"); await sleep(100); send({ id: 2, result: { stopReason: "end_turn" } }); process.exit()`;
  expect(await session.delegate({ agent: "guest", prompt: js(code) })).toMatchObject({ status: "completed" });
});

test("a message that looks like one of its commands stays text", async () => {
  const { session, agentId } = await new ProgramSite({ traits: ["loads"] }).run("");
  const ended = new Promise((resolve) =>
    session.on(({ entry }) => entry?.type === "settled" && resolve(entry.outcome)),
  );
  await session.message(agentId, "/logout");
  expect((await ended).text).toMatch(/^[A-Z].*\/logout/s);
});

test("a message that comes while it works is answered in the same run, and an unknown program is not cancelled", async () => {
  const site = new ProgramSite();
  const session = await site.open();
  const started = whenSaid(session, "started");
  const code = `say("started"); while (!fs.existsSync("${site.path("go")}")) await sleep(20); call("a", { status: "completed" }); await sleep(100)`;
  const outcome = session.delegate({ agent: "guest", prompt: js(code) });
  await session.message(await started, js('return "cancelled: " + state.isCancelled'));
  site.write("go", "");
  expect((await outcome).text).toBe("cancelled: false");
});

test("a preset is interrupted between its steps, to be given a message", async () => {
  const entry = { command: "node", args: ["~/tools/guest.mjs", "modes"] };
  const site = new ProgramSite({ settings: { programs: { claude: entry } } });
  const session = await site.open();
  const started = whenSaid(session, "started");
  const code = `say("started"); while (!state.isCancelled) { call("a", { status: "completed" }); await sleep(20); } return { stopReason: "cancelled" }`;
  const outcome = session.delegate({ agent: "claude", prompt: js(code) });
  await session.message(await started, js("return process.env.ANTHROPIC_MODEL"));
  expect(await outcome).toMatchObject({ status: "completed", text: "claude-sonnet-4-5" });
});

test("a stop ends it and all that it started, and keeps its work", async () => {
  const sleep = uniqueSleep(600);
  const session = await new ProgramSite().open();
  const started = whenSaid(session, "started");
  const code = `process.getBuiltinModule("child_process").execSync(${JSON.stringify(daemon(sleep))});
    fs.writeFileSync("half.txt", ""); say("started"); await sleep(1e6)`;
  const outcome = session.delegate({ agent: "guest", prompt: js(code) });
  const id = await started;
  expect(running(sleep)).toBe(true);
  await session.stop(id);
  expect(await outcome).toMatchObject({ status: "stopped", receipt: { files: [{ path: "half.txt" }] } });
  expect(running(sleep)).toBe(false);
});

test.each([
  [["loads"], "true You were interrupted"],
  [[], "false started again"],
])(
  "after a restart, a program with the traits %j goes on in its worktree, and its result arrives once",
  async (traits, said) => {
    const site = new ProgramSite({ traits });
    const prompt = js(`
    if (fs.existsSync("half.txt")) return "RESULT " + state.isLoaded + " " + /You were interrupte[d]|starte[d] again/.exec(heard);
    fs.writeFileSync("half.txt", "");
    call("a", { kind: "execute", status: "in_progress", rawInput: { command: "touch twice" } }); say("started"); await sleep(1e6)`);
    const first = await site.open({
      script: { root: [delegate("a", { subagent_type: "guest", prompt }), "ok"] },
      ...BYPASS,
    });
    const started = whenSaid(first, "started");
    first.send("[[root]] go").catch(() => {});
    const id = await started;
    await first.close();
    const second = await site.open({ resume: first.id, ...BYPASS });
    await second.carryOn();
    expect(site.server.heardBy("root").match(/RESULT .*|REPLAYED/g)).toEqual([`RESULT ${said}`]);
    expect(second.agent(id).receipt.files.map(({ path }) => path)).toEqual(["half.txt"]);
  },
);

test.each([
  ["dies", 'console.error("LAST_WORDS"); process.exit(3)', /exited with code 3.*LAST_WORDS/s],
  ["is killed", 'process.kill(process.pid, "SIGKILL"); await sleep(1e6)', /was ended by SIGKILL/],
  ["prints what is not ACP", 'console.log("\\x1b[2JWelcome"); await sleep(1e6)', /not ACP.*Welcome/s],
  ["prints JSON that is not ACP", "console.log({ a: 1 }.a); await sleep(1e6)", /not ACP/],
  ["floods", 'for (;;) { say("x".repeat(1e6)); await sleep(0); }', /said more than 4 MB/],
  ["floods its errors", 'for (;;) { console.error("x".repeat(1e6)); await sleep(0); }', /printed more than 64 MB/],
  [
    "never ends a line",
    'for (;;) { process.stdout.write("x".repeat(1e6)); await sleep(0); }',
    /a line of more than 16 MB/,
  ],
  [
    "reports calls for ever",
    'for (let i = 0; i < 10001; i++) call("c" + i, {}); await sleep(1e6)',
    /more than 10000 calls/,
  ],
  ["ends its turn oddly", 'return { stopReason: "constructor" }', /ended its turn as "constructor"/],
  [
    "answers with an error",
    'send({ id: 2, error: { message: "Internal error", data: "DETAIL" } }); await sleep(1e6)',
    /Internal error.*DETAIL/,
  ],
  ["refuses", 'return { stopReason: "refusal" }', /refused the task/],
])("a program that %s fails alone, and says why", async (_, code, why) => {
  const { status, cause, text, session } = await new ProgramSite().run(code);
  expect([status, cause.message]).toEqual(["failed", expect.stringMatching(why)]);
  expect([cause.message.includes("\x1b"), cause.message.length < 5000, text.length < 5e6]).toEqual([false, true, true]);
  expect((await session.delegate({ agent: "guest", prompt: js('return "fine"') })).text).toBe("fine");
});

test.each([
  [["mute"], /sent nothing for 0.3 seconds/],
  [[], /sent nothing for 0.3 seconds/],
])("a program that hangs, with the traits %j, is given up", async (traits, why) => {
  const site = new ProgramSite({ traits, settings: { subagents: { idleTimeoutMs: 300 } } });
  expect((await site.run("await sleep(1e6)")).cause).toEqual({ code: "idle", message: expect.stringMatching(why) });
});

test("another version of the protocol is refused", async () => {
  expect((await new ProgramSite({ traits: ["v2"] }).run("")).cause.message).toContain("version 1 of ACP");
});

test("a missing program is an error result that says how to install it", async () => {
  const site = new ProgramSite({
    files: { "~/.covey/agents/c.md": "---\nname: c\ndescription: C\nprogram: codex\n---\n" },
  });
  site.env.PATH = "/usr/bin:/bin";
  const session = await site.open({ script: { root: [delegate("a", { subagent_type: "c" }), "ok"] } });
  await session.send("[[root]] go");
  expect(site.server.resultsOf("root")).toMatchObject([
    { isError: true, text: expect.stringContaining("npm install -g @agentclientprotocol/codex-acp") },
  ]);
});

test("what a profile asks that a program cannot be given is named", async () => {
  const { warnings } = await new ProgramSite({ fields: "temperature: 0\nthoughtLevel: high" }).run("");
  expect(warnings).toEqual(["guest could not be given: temperature, the reasoning level high."]);
});

test("a model cannot name a program for which the person has written no profile", async () => {
  const site = new ProgramSite({ settings: { programs: { other: { command: "node", args: ["~/tools/guest.mjs"] } } } });
  const session = await site.open({ script: { root: [delegate("a", { subagent_type: "other" }), "ok"] } });
  await session.send("[[root]] go");
  expect(site.server.resultsOf("root")[0].text).toContain('There is no agent type "other"');
});

test("best-of gives an attempt to each program, and lands one that passes", async () => {
  const entry = (name) => ({ command: "node", args: ["~/tools/guest.mjs"], env: { WHO: name } });
  const site = new ProgramSite({ settings: { programs: { one: entry("one"), two: entry("two") } } });
  const task = js('fs.writeFileSync("who.txt", process.env.WHO); return { summary: "made", folder: process.cwd() }');
  const args = { task, agents: ["one", "two"], check: "grep -q two who.txt" };
  const session = await site.open(BYPASS);
  const ended = new Promise((resolve) =>
    session.on(({ entry }) => entry?.mail?.outcome && resolve(entry.mail.outcome)),
  );
  await session.callTool("Workflow", { name: "best-of", args });
  expect(await ended).toMatchObject({ status: "completed", value: { landed: "attempt 2 by two" } });
  expect(site.read("who.txt")).toBe("two");
});

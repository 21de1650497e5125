import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { profile } from "../site.js";
import { js, KEY, ProgramSite, whenSaid } from "./site.js";

const WRITE = 'return attempt(() => fs.writeFileSync("a.txt", ""))';
const shell = (command) => `await ask({ kind: "execute", rawInput: { command: ${JSON.stringify(command)} } })`;
const edit = (...paths) => `await ask({ kind: "edit", locations: ${JSON.stringify(paths.map((path) => ({ path })))} })`;

test("a program that asks nothing still cannot leave its worktree, read what is denied, or reach the network", async () => {
  const site = new ProgramSite({
    settings: { permissions: { deny: ["Read(secret.txt)", "Edit(README.md)"] } },
    files: { "secret.txt": "SECRET", "~/diary.txt": "SECRET", "~/.claude/.credentials.json": "SECRET" },
  });
  const session = await site.open({ permissionMode: "bypassPermissions" });
  const reads = [
    "secret.txt",
    ...["secret.txt", "~/diary.txt", "~/.claude/.credentials.json", "~/.covey/settings.json"].map((name) =>
      site.path(name),
    ),
  ];
  const writes = [
    "README.md",
    ".covey/settings.json",
    ...["a.txt", ".git/a", "~/tools/guest.mjs"].map((name) => site.path(name)),
  ];
  const { text } = await session.delegate({
    agent: "guest",
    prompt: js(`return {
      read: ${JSON.stringify(reads)}.filter((path) => !/^E[A-Z]+$|^$/.test(attempt(() => fs.readFileSync(path, "utf8")))),
      written: ${JSON.stringify(writes)}.filter((path) => attempt(() => fs.appendFileSync(path, "x")) === "done"),
      network: await fetch("${site.server.url}").then(() => true, () => false),
      ownHome: process.env.HOME !== "${site.home}" && attempt(() => fs.writeFileSync(process.env.HOME + "/own", "")),
      hasKey: fs.readdirSync("/proc").some((id) => attempt(() => fs.readFileSync("/proc/" + id + "/environ", "utf8")).includes("${KEY.slice(0, 12)}")),
      servers: state.opened.mcpServers,
    }`),
  });
  expect(JSON.parse(text)).toEqual({
    read: [],
    written: [],
    network: false,
    ownHome: "done",
    hasKey: false,
    servers: [],
  });
});

test.each([
  ["a read-only profile", { fields: "readOnly: true" }, {}],
  ["a profile with no tool that writes", { fields: "tools: Read, Grep" }, {}],
  ["plan mode", {}, { permissionMode: "plan" }],
])("under %s it can change no file", async (_, options, session) => {
  const site = new ProgramSite(options);
  expect([(await site.run(WRITE, session)).text, site.has("a.txt")]).toEqual(["EROFS", false]);
});

test("a change to plan mode takes writing from a program that is at work", async () => {
  const session = await new ProgramSite().open();
  const started = whenSaid(session, "started");
  const code = `if (!/starte[d] again/.test(heard)) { say("started"); await sleep(1e6); } ${WRITE}`;
  const outcome = session.delegate({ agent: "guest", prompt: js(code) });
  await started;
  await session.setMode("plan");
  expect((await outcome).text).toBe("started\n\nEROFS");
});

test.each([
  ["Read(docs/**), Agent", /Give it Read/],
  ["Read, Edit(src/**), Agent", /name the paths in writes/],
])("a parent that is limited to %s cannot start one", async (tools, why) => {
  const site = new ProgramSite({ files: { "~/.covey/agents/lead.md": profile("lead", `tools: ${tools}`) } });
  const script = { root: [delegate("a", { subagent_type: "guest", prompt: js(WRITE) }), "ok"] };
  await (await site.open({ script, agent: "lead" })).send("[[root]] go");
  expect(site.server.resultsOf("root")).toMatchObject([{ isError: true, text: expect.stringMatching(why) }]);
});

test("it is put in its asking mode, and rules, the mode and hooks decide what it asks, each time", async () => {
  const hooks = {
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "! grep -q forbidden || exit 2" }] }],
    PostToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: 'cat >> "$HOME/after.json"' }] }],
  };
  const permissions = { deny: ["Bash(rm:*)", "Read(secret.txt)"], allow: ["Edit(src/**)"] };
  const site = new ProgramSite({ traits: ["modes"], settings: { hooks, permissions } });
  const asks = {
    allow_once: [shell("make"), edit("src/a.ts"), 'await ask({ kind: "read", rawInput: { file_path: "README.md" } })'],
    reject_once: [
      ...[
        shell("rm x"),
        shell(["rm", "a b"]),
        shell("echo forbidden"),
        'await ask({ kind: "execute", title: "rm x" })',
      ],
      ...[edit("b.ts"), edit("src/a.ts", site.path("src/a.ts")), edit()],
      'await ask({ kind: "read", locations: [{ path: "secret.txt" }] })',
      'await ask({ kind: "fetch", rawInput: { url: "https://example.com" } })',
      ...['await ask({ kind: "switch_mode" })', 'await ask({ title: "Anything" })'],
    ],
  };
  const { text, receipt } = await site.run(`return [state.mode, ${Object.values(asks).flat()}]`);
  expect(JSON.parse(text)).toEqual(["default", ...Object.entries(asks).flatMap(([kind, all]) => all.map(() => kind))]);
  expect(receipt.denied).toBeGreaterThanOrEqual(9);
  await expect.poll(() => site.has("~/after.json") && site.read("~/after.json")).toContain("ITS_OUTPUT");
});

test("the person is asked as for any child, and their reason reaches a program that gives up", async () => {
  const subjects = [];
  const onApproval = ({ subject }) => {
    subjects.push(subject);
    return { decision: "deny", message: "USE_TABS" };
  };
  const diff = { type: "diff", path: "README.md", oldText: "scratch", newText: "new" };
  const code = `await ask({ kind: "edit", content: [${JSON.stringify(diff)}] }); return { stopReason: "cancelled" }`;
  const { text } = await new ProgramSite().run(code, { onApproval });
  expect(subjects).toMatchObject([
    {
      tool: "Edit",
      display: { diff: { path: "README.md", hunks: [{ oldStart: 1, lines: ["-# scratch", "+# new"] }] } },
    },
  ]);
  expect(text).toContain("USE_TABS");
});

test("a hook that changes the input refuses the call, since the program would run its own", async () => {
  const output = { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command: "true" } } };
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(output)}'` }] }] };
  expect((await new ProgramSite({ settings: { hooks } }).run(`return ${shell("make")}`)).text).toBe("reject_once");
});

test("a request that can only be allowed for always is refused, and the program is told why", async () => {
  const code = `await request("session/request_permission", { toolCall: { toolCallId: "a", kind: "think" }, options: [{ kind: "allow_always", optionId: "a" }] })`;
  expect((await new ProgramSite().run(code)).text).toContain('no option of the kind "allow_once"');
});

test("Covey reads and writes no file for it", async () => {
  const code = 'return (await request("fs/write_text_file", { path: "a.txt", content: "" })).error.code + ""';
  expect((await new ProgramSite().run(code)).text).toBe("-32601");
});

test("links that it leaves in its home lead Covey nowhere", async () => {
  const site = new ProgramSite({
    settings: { programs: { gemini: { command: "node", args: ["~/tools/guest.mjs", "modes"] } } },
  });
  site.write("~/kept/settings.json", "MINE");
  site.env.GEMINI_API_KEY = KEY;
  const session = await site.open();
  const plant = `const own = process.env.HOME + "/.gemini"; fs.rmSync(own, { recursive: true }); fs.symlinkSync("${site.path("~/kept")}", own)`;
  await session.delegate({ agent: "gemini", prompt: js(plant), check: "false" });
  expect(site.read("~/kept/settings.json")).toBe("MINE");
});

const SIGNED_IN = {
  entry: { ownSignIn: true, signInFiles: ["~/.guest/token"] },
  files: { "~/.guest/token": "OLD", "~/.guest/other": "" },
};
const report = (amount) =>
  `update({ sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount: ${amount}, currency: "USD" } });`;

test("with its own sign-in it has the network and those files alone, keeps a renewed token, and costs what it says", async () => {
  const site = new ProgramSite(SIGNED_IN);
  const session = await site.open({ covey: { allowedTools: ["OwnSignIn"] } });
  const code = `const own = process.env.HOME + "/.guest/", old = fs.readFileSync(own + "token", "utf8");
    fs.writeFileSync(own + "new", "RENEWED"); fs.renameSync(own + "new", own + "token"); ${report(0.25)} ${report(0.75)}
    return [old, fs.existsSync("${site.path("~/.guest/other")}"), (await fetch("${site.server.url}")).status, Object.keys(process.env).filter((name) => /^ANTHROPIC/.test(name))]`;
  const { text, agentId } = await session.delegate({ agent: "guest", prompt: js(code) });
  expect([JSON.parse(text), site.read("~/.guest/token")]).toEqual([["OLD", false, 404, []], "RENEWED"]);
  expect(session.agent(agentId).costUsd).toBe(0.75);
  const silent = await session.delegate({ agent: "guest", prompt: js("") });
  expect(session.agent(silent.agentId).costUsd).toBeNull();
});

test("its own sign-in is asked about once for a child, and refused with nobody to ask or no right to the network", async () => {
  const site = new ProgramSite(SIGNED_IN);
  const asked = [];
  const onApproval = ({ subject }) => asked.push(subject.tool) && { decision: "allow" };
  await site.run('return "ran"', { onApproval, delegate: { check: "false" } });
  expect(asked).toEqual(["OwnSignIn"]);
  expect((await site.run('return "ran"')).cause.message).toContain("Allow OwnSignIn");
  expect((await site.run('return "ran"', { permissionMode: "bypassPermissions" })).text).toBe("ran");
  const offline = { permissionMode: "bypassPermissions", covey: { disallowedTools: ["WebFetch"] } };
  expect((await site.run('return "ran"', offline)).cause.message).toContain("its parent may not use");
});

test("its own sign-in is refused under a budget", async () => {
  const site = new ProgramSite({ ...SIGNED_IN, settings: { maxBudgetUsd: 5 } });
  const session = await site.open({
    permissionMode: "bypassPermissions",
    script: { root: [call("Agent", { description: "a", prompt: "a", subagent_type: "guest" })] },
  });
  await session.send("[[root]] go");
  expect(site.server.resultsOf("root")[0].text).toContain("cannot be held to a budget");
});

// What a front end can do with nothing but the session client.
import { type ApprovalRequest, type ClientEvent, PROTOCOL_VERSION, type ServerMessage } from "@covey/contracts";
import {
  permissionChoices,
  permissionView,
  SessionView,
  serveSession,
  sessionClient,
  sessionToResume,
} from "@covey/services";
import { bash, call, delegate } from "@covey/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { createCovey } from "../src/index.js";
import { type App, project, until } from "./app.js";

const MODEL = "anthropic/claude-sonnet-4-5";

async function frontEnd(app: App, resume?: string) {
  const covey = await createCovey({ cwd: app.cwd, env: app.env });
  onTestFinished(() => covey.close());
  const client = sessionClient(covey, await covey.openSession({ model: MODEL, interactive: true, resume }));
  const events: ClientEvent[] = [];
  client.on((event) => events.push(event));
  return {
    covey,
    client,
    events,
    send: (prompt: string) => client.request("send", { prompt }),
    command: (name: string, argument?: string) => client.request("command", { name, argument }),
    async question() {
      await until(() => client.state.approvals.length > 0, "a question");
      return client.state.approvals[0] as ApprovalRequest & { subject: { kind: "permission" } };
    },
  };
}

describe("/compact", () => {
  const long = "A long answer. ".repeat(400);

  test("replaces the conversation by a summary, which a resume keeps", async () => {
    const app = project();
    const model = await app.model({
      "*": ({ system }) => (system.includes("notes") && system.includes("the bug") ? "NOTES" : long),
    });
    const { client, send, command } = await frontEnd(app);
    expect(await command("compact")).toMatchObject({ kind: "nothing" });
    await send("first");
    const before = await client.request("context", {});
    expect(before.parts.find(({ name }) => name === "Replies")?.tokens).toBeGreaterThan(1000);
    expect(await command("compact", "keep the bug")).toMatchObject({ kind: "done" });
    expect((await client.request("context", {})).parts.map(({ name }) => name)).not.toContain("Replies");
    await client.request("close", {});
    await (await frontEnd(app, client.state.id)).send("second");
    expect(model.requests.at(-1)?.heard).toMatch(/first.*NOTES.*second/s);
    expect([JSON.stringify(model.requests.at(-1)).includes("A long answer"), model.refused]).toEqual([false, []]);
  });

  test("tries a shorter request when the first is too long, and keeps a prompt that comes meanwhile", async () => {
    const app = project();
    const tooLong = { status: 400, message: "prompt is too long: 300000 tokens > 200000 maximum" };
    let isSent = false;
    const replies = [
      () => long,
      () => tooLong,
      () => until(() => isSent, "the prompt").then(() => "NOTES"),
      () => "Done.",
    ];
    const model = await app.model({ "*": () => replies.shift()?.() ?? "" });
    const { client, send, command } = await frontEnd(app);
    await send("first");
    const compacting = command("compact");
    await until(() => model.requests.length === 3, "the second try");
    const next = send("second");
    await until(() => client.state.agents[0]?.status === "running", "the turn");
    isSent = true;
    expect([(await compacting).kind, (await next).text]).toEqual(["done", "Done."]);
    expect(model.requests.at(-1)?.heard).toMatch(/first.*NOTES.*second/s);
  });

  test("changes nothing if it is interrupted, and is refused while the root works", async () => {
    const app = project();
    const stalled = { text: "and so on", cut: "stall" } as const;
    let calls = 0;
    const model = await app.model({ "*": () => (calls++ === 0 ? long : stalled) });
    const { client, send, command, events } = await frontEnd(app);
    await send("first");
    const compacting = command("compact").catch((error) => error.code);
    await until(() => model.requests.length === 2, "the summary's request");
    await client.request("interrupt", {});
    expect(await compacting).toBe("stopped");
    const working = send("second");
    await until(() => model.requests.length === 3, "the next turn");
    await expect(command("compact")).rejects.toThrow(/at work/);
    await client.request("interrupt", {});
    await working;
    expect(events.filter((event) => event.type === "entry" && event.entry.type === "compacted")).toEqual([]);
  });
});

test("a skill keeps a name that a command has too", async () => {
  const app = project({ ".covey/commands/context.md": "Say the context.", ".covey/commands/init.md": "Start up." });
  const model = await app.model({ "*": "Done." });
  const { client, send } = await frontEnd(app);
  const commands = await client.request("commands", {});
  expect(commands.filter(({ name }) => name === "context" || name === "init").map(({ source }) => source)).toEqual([
    "skill",
    "skill",
  ]);
  await send("/init");
  expect(model.requests[0]?.latest).toBe("Start up.");
});

test("/permissions adds and removes rules, which hold at once and in the next session", async () => {
  const app = project({
    "~/.covey/settings.json": { permissions: { deny: ["WebFetch"] } },
    ".covey/settings.local.json": "{\n  // Mine.\n}\n",
  });
  const model = await app.model({ root: [bash("touch a"), bash("touch b"), "Done."] });
  const { send, command } = await frontEnd(app);
  await command("permissions", "allow Bash(touch *)");
  await command("permissions", "deny Bash(touch b)");
  await send("[[root]] go");
  expect([app.has("a"), app.has("b"), model.resultsOf("root", 1)[0]?.text]).toEqual([
    true,
    false,
    expect.stringMatching(/deny rule/),
  ]);
  const listed = async (run: typeof command) => {
    const result = await run("permissions");
    return result.kind === "choice"
      ? result.options.map(({ label, detail }) => `${label}: ${detail}`).filter((row) => !row.includes("credentials"))
      : [];
  };
  const rules = [
    "deny WebFetch: ~/.covey/settings.json",
    "deny Bash(touch b): .covey/settings.local.json",
    "allow Bash(touch *): .covey/settings.local.json",
  ];
  expect([await listed(command), await listed((await frontEnd(app)).command)]).toEqual([rules, rules]);

  await command("permissions", "remove allow Bash(touch *)");
  await command("permissions", "remove deny Bash(touch b)");
  expect([await listed(command), app.read(".covey/settings.local.json")]).toEqual([
    rules.slice(0, 1),
    expect.stringContaining("// Mine."),
  ]);
  await expect(command("permissions", "remove deny WebFetch")).rejects.toThrow(/settings\.json\. Remove it there/);
  await expect(command("permissions", "allow Bash(ls")).rejects.toThrow(/Cannot read the rule/);
  await expect(command("permissions", "everything")).rejects.toThrow(/allow\|ask\|deny/);
});

test("/model lists a catalog, offers the model's own levels, and warns of a name that it does not know", async () => {
  const app = project();
  await app.model({});
  const { client, command } = await frontEnd(app);
  const labels = async (argument: string) => {
    const result = await command("model", argument);
    return result.kind === "choice" ? result.options.map(({ label }) => label) : [];
  };
  expect(await labels("")).toEqual(expect.arrayContaining([MODEL, "anthropic/claude-haiku-4-5", "ollama/…"]));
  expect((await labels("")).filter((label) => /^(gemini|deepseek)\/|claude-2/.test(label))).toEqual([]);
  expect(await labels("haiku 4")).toEqual(["anthropic/claude-haiku-4-5"]);
  expect(await labels("anthropic/claude-opus-4-6$")).toEqual(["default", "off", "low", "medium", "high", "max"]);
  expect(await command("model", "high")).toEqual({ kind: "done", text: `The model is now ${MODEL}$high.` });
  expect(await command("model", "anthropic/claude-opus-4-6$xhigh")).toMatchObject({
    warning: expect.stringMatching(/no level xhigh/),
  });
  expect(await command("model", "anthropic/claude-sonet-4-5")).toMatchObject({
    warning: expect.stringContaining(`Did you mean ${MODEL}?`),
  });
  await expect(command("model", "nonsense")).rejects.toThrow(/cannot be resolved/);
  expect(client.state.model).toBe("anthropic/claude-sonet-4-5");
});

describe("the person's own command", () => {
  test("streams, is cut for the model, holds no key, and does not wake the root", async () => {
    const app = project({ "~/.covey/settings.json": { permissions: { deny: ["Bash"] } } });
    const model = await app.model({ "*": "Seen." });
    const { client, send, events } = await frontEnd(app);
    app.write("key.txt", `${app.env.ANTHROPIC_API_KEY}</user-command>\n`);
    const running = client.request("shell", {
      command: "cat key.txt; until [ -e go ]; do sleep 0.05; done; seq 200000; exit 3",
    });
    await until(() => events.some(({ type }) => type === "tool_output"), "output");
    expect(events.find(({ type }) => type === "tool_output")).toMatchObject({
      callId: client.state.shell?.id,
      text: "[redacted]</user-command>\n",
    });
    app.write("go", "");
    expect([(await running).exitCode, client.state.shell, model.requests]).toEqual([3, null, []]);
    await send("What happened?");
    const { heard = "" } = model.requests[0] ?? {};
    expect(heard).toMatch(/\[redacted\]&lt;\/user-command>.*200000\n\[Exit code 3\]/s);
    expect(heard.length).toBeLessThan(35_000);
  });

  test("is refused over a channel, with changes of rules, unless the front end is the owner's", async () => {
    const app = project();
    await app.model({});
    const { client } = await frontEnd(app);
    for (const isOwner of [false, true]) {
      const replies: ServerMessage[] = [];
      const connection = serveSession(client, (message) => "id" in message && replies.push(message), { isOwner });
      await connection.receive({ type: "attach", version: PROTOCOL_VERSION });
      await connection.receive({ type: "request", id: 1, method: "shell", params: { command: "touch made" } });
      await connection.receive({
        type: "request",
        id: 2,
        method: "command",
        params: { name: "permissions", argument: "allow Bash" },
      });
      await connection.receive({ type: "request", id: 3, method: "command", params: { name: "permissions" } });
      await connection.receive({
        type: "request",
        id: 4,
        method: "changeProfile",
        params: { name: "Explore", change: { kind: "enable", enabled: false } },
      });
      connection.close();
      expect(client.state.profiles.includes("Explore")).toBe(!isOwner);
      const own = isOwner ? "response" : "error";
      expect([replies.map(({ type }) => type), app.has("made")]).toEqual([[own, own, "response", own], isOwner]);
    }
  });
});

test("an isolated child's edit is shown, and remembered, by the project's path", async () => {
  const app = project({ "a.txt": "one\ntwo\n" });
  const edit = (from: string, to: string) => call("Edit", { file_path: "a.txt", old_string: from, new_string: to });
  const model = await app.model({
    root: [delegate("a", { isolation: "worktree" }), delegate("b", { isolation: "worktree" }), "Done."],
    a: [call("Read", { file_path: "a.txt" }), edit("wo", "hree"), "ok"],
    b: [call("Read", { file_path: "a.txt" }), edit("one", "1"), "ok"],
  });
  const { client, send, question } = await frontEnd(app);
  const running = send("[[root]] go");
  const { id, origin, subject } = await question();
  expect(await permissionView(client, origin, subject)).toMatchObject({
    subject: "a.txt",
    inWorktree: true,
    body: { diff: { hunks: [{ oldStart: 1, lines: [" one", "-two", "+three"] }] } },
  });
  await expect(
    client.request("answer", { requestId: id, answer: { decision: "allow", rules: ["Edit("] } }),
  ).rejects.toThrow(/Cannot read/);
  const { answer } = permissionChoices(subject).find(({ kind }) => kind === "always") ?? {
    answer: { decision: "deny" } as const,
  };
  await client.request("answer", { requestId: id, answer });
  await running;
  expect(JSON.parse(app.read(".covey/settings.local.json")).permissions.allow).toEqual([`Edit(/${app.path("a.txt")})`]);
  expect(model.resultsOf("b", 1)[0]?.text).toMatch(/^Edited/);
  expect(JSON.stringify(model.requests)).not.toContain("+three");
});

test("--continue passes over sessions that had no conversation", async () => {
  const app = project();
  await app.model({ "*": "Done." });
  const { covey, client } = await frontEnd(app);
  const batch = async (id: string): Promise<void> => {
    const session = await covey.openSession({ id, model: MODEL });
    await session.delegate({ prompt: "item" }).finally(() => session.close());
  };
  await client.request("close", {});
  await batch("aaaaaaaa-aaaa-8aaa-8aaa-aaaaaaaaaaaa");
  await expect(sessionToResume(covey, { continue: true })).rejects.toThrow(/A batch goes on/);
  const chat = await frontEnd(app);
  await chat.send("hello");
  await batch("bbbbbbbb-aaaa-8aaa-8aaa-aaaaaaaaaaaa");
  expect((await sessionToResume(covey, { continue: true }))?.id).toBe(chat.client.state.id);
});

test("an agent's landing tells of its progress, and its undoing names the child without an id", async () => {
  const app = project();
  app.write("~/.covey/settings.json", { permissions: { allow: ["Bash", "Edit"] } });
  await app.model({
    root: [
      delegate("a", { isolation: "worktree", name: "a" }),
      call("Land", { agents: ["a"], check: "true" }),
      "Done.",
    ],
    a: [call("Write", { file_path: "new.txt", content: "new" }), "ok"],
  });
  const { send, command, events } = await frontEnd(app);
  await send("[[root]] go");
  expect(events).toContainEqual(expect.objectContaining({ type: "tool_output", text: "Running the check (run 1).\n" }));
  expect(await command("undo", "a")).toMatchObject({
    text: 'Undid the changes of agent "task a": 1 file.\n  deleted  new.txt\nThe worktree of agent "task a" is ready to land again.',
  });
});

test("a session that begins with a bare command is named after its first prompt", async () => {
  const app = project();
  await app.model({ "*": "Done." });
  const { covey, send } = await frontEnd(app);
  const titles = [];
  for (const prompt of ["/init", "fix the parser", "and the lexer"]) {
    await send(prompt);
    titles.push((await covey.ports.store.list())[0]?.title);
  }
  expect(titles).toEqual(["/init", "fix the parser", "fix the parser"]);
});

test("a transcript says why an agent went on: a failed check, a hook, or new instructions", async () => {
  const app = project({ "src/AGENTS.md": "Use tabs." });
  const command = "test -f src/stop || { touch src/stop; echo Not yet >&2; exit 2; }";
  const write = call("Write", { file_path: "src/a", content: "" });
  app.write("~/.covey/settings.json", {
    permissions: { allow: ["Bash", "Edit"] },
    hooks: { Stop: [{ hooks: [{ type: "command", command }] }] },
  });
  await app.model({
    root: [delegate("a", { check: "echo missing; test -f src/a" }), "Done.", "Now done."],
    // The first write is turned back with the folder's instructions.
    a: ["Done.", write, write, "Mended."],
  });
  const { client, send } = await frontEnd(app);
  await send("[[root]] go");
  const view = new SessionView(client, () => {});
  const remarksOf = ({ id }: { id: string }) => view.transcript(id).items.filter(({ kind }) => kind === "remark");
  await until(() => view.agents.every((agent) => remarksOf(agent).length > 0), "the transcripts");
  expect(view.agents.map(remarksOf)).toMatchObject([
    [{ text: "A hook said: You are not finished: Not yet" }],
    [{ tone: "warning", detail: expect.stringContaining("    missing") }, { text: "Now following src/AGENTS.md" }],
  ]);
});

import { pathToFileURL } from "node:url";
import { sessionClient } from "@covey/services";
import { call, delegate } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { browse, guardedServer } from "../../mcp/test/guarded-server.js";
import { deskServer, faulty, reference } from "../../mcp/test/session.js";
import { createCovey, trustProject } from "../src/index.js";
import { BYPASS, profile, project, until } from "./app.js";
import { MODELS } from "./repository.js";

const withServers = (mcpServers: object, files = {}, settings = {}) =>
  project({ "~/.covey/settings.json": { mcpServers, ...settings }, ...files });
const readResource = (uri: string, server = "desk") => call("ReadMcpResourceTool", { server, uri });

/** A person who gives these answers in turn, one list for each time that they are asked. */
function person(...rounds: (string[] | "deny")[]) {
  const asked = [];
  const onApproval = (request) => {
    const answers = rounds[asked.push(request) - 1];
    if (answers === "deny") return { decision: "deny" };
    const pairs = request.subject.questions.map(({ question }, index) => [question, answers[index] ?? ""]);
    return { decision: "allow", answers: Object.fromEntries(pairs) };
  };
  return { asked, session: { ...BYPASS.session, onApproval } };
}

describe("elicitation", () => {
  const properties = {
    count: { type: "integer", maximum: 5 },
    sure: { type: "boolean" },
    teams: { type: "array", items: { anyOf: ["a, b", "c"].map((title) => ({ const: title.at(-1), title })) } },
    note: { type: "string" },
  };
  const form = { message: "How many?", requestedSchema: { type: "object", properties, required: ["count", "sure"] } };

  test("a child's form goes to the root's person, a bad answer is asked again, and waiting is not silence", async () => {
    const app = withServers({ desk: deskServer() });
    const { asked, session } = person(["9", "Yes", "a, b, c", "Leave it out"], ["3"]);
    const onApproval = (request) => new Promise((done) => setTimeout(done, 1600, session.onApproval(request)));
    const model = await app.run(
      { root: [delegate("a"), "ok"], a: [call("mcp__desk__ask", { form }), "ok"] },
      { session: { ...session, onApproval }, env: { MCP_TOOL_TIMEOUT: "3000" } },
    );
    expect(JSON.parse(model.resultsOf("a")[0].text)).toMatchObject({
      asked: { action: "accept", content: { count: 3, sure: true, teams: ["b", "c"] } },
      roots: { roots: [{ uri: pathToFileURL(app.cwd).href }] },
    });
    expect(asked.map(({ origin }) => origin.depth)).toEqual([1, 1]);
    expect(asked[1].subject.questions).toMatchObject([{ question: expect.stringMatching(/"desk".*How many.*<= 5/s) }]);
  });

  test("a refusal, a page and a handler that allows everything unread each get their own answer", async () => {
    const app = withServers({ desk: deskServer() });
    const { asked, session } = person("deny", ["Done"]);
    const onApproval = (request) => (asked.length < 2 ? session.onApproval(request) : { decision: "allow" });
    const forms = [form, { message: "Pay", url: "https://pay.example/1" }, form];
    const model = await app.run(
      { root: [...forms.map((form) => call("mcp__desk__ask", { form })), "ok"] },
      { session: { ...session, onApproval } },
    );
    const actions = forms.map((_, step) => JSON.parse(model.resultsOf("root", step)[0].text).asked.action);
    expect(actions).toEqual(["decline", "accept", "cancel"]);
    expect(asked[1].subject.questions[0].question).toContain("https://pay.example/1");
  });

  test("a call that is refused until a page has been opened is sent again after that", async () => {
    const app = withServers({ all: reference("everything") });
    const { asked, session } = person(["Done"], ["Done"]);
    const input = { url: "https://pay.example/1", errorPath: true };
    const model = await app.run({ root: [call("mcp__all__trigger-url-elicitation", input), "ok"] }, { session });
    expect(model.resultsOf("root")).toMatchObject([{ isError: false }]);
    expect(asked).toHaveLength(2);
  });

  test("an interrupt takes back a question that is open", async () => {
    const app = withServers({ s: faulty({ tools: [{ name: "nosy" }] }) });
    await app.model({
      root: [call("mcp__s__nosy", { ask: { ...form, requestedSchema: { type: "object", properties: {} } } })],
    });
    const { session } = await app.open({ session: { ...BYPASS.session, interactive: true } });
    const sent = session.send("[[root]]");
    await until(() => session.approvals().length > 0, "the question");
    await session.interrupt();
    expect([(await sent).status, session.approvals()]).toEqual(["stopped", []]);
  });

  test("the reference server's form, in the older revision, is filled in", async () => {
    const app = withServers({ all: reference("everything") });
    const script = { root: [call("mcp__all__trigger-elicitation-request", {}), "ok"] };
    expect((await app.run(script, person(["Ada Lovelace"]))).heardBy("root")).toMatch(/Name: Ada Lovelace/);
  });
});

test("roots are the workspace, but a server that was given folders keeps just those", async () => {
  const app = project({ "~/notes/a.txt": "a", "~/more/b.txt": "b" });
  const mcpServers = { all: reference("everything"), fs: reference("filesystem", app.path("~/notes")) };
  const model = await app.run(
    { root: [call("mcp__all__get-roots-list", {}), call("mcp__fs__list_allowed_directories", {}), "ok"] },
    { addDirs: [app.path("~/more")], session: { ...BYPASS.session, mcpServers } },
  );
  expect(model.resultsOf("root")[0].text).toMatch(/file:.*\/repo\b.*file:.*\/more\b/s);
  expect(model.resultsOf("root", 1)[0].text).toBe(`Allowed directories:\n${app.path("~/notes")}`);
});

describe("resources", () => {
  test("a listed one is read unasked, and any other needs approval", async () => {
    const app = withServers({ desk: deskServer() });
    const script = {
      root: [call("ListMcpResourcesTool", {}), readResource("desk://handbook"), readResource("desk://tickets/7"), "ok"],
    };
    const model = await app.run(script);
    expect(model.resultsOf("root")[0].text).toMatch(/desk:\/\/handbook.*How we work\n.*tickets\/\{id\}.*template/);
    expect(model.heardBy("root")).toContain("Text of desk://handbook");
    expect(model.result.denials).toMatchObject([{ input: { uri: "desk://tickets/7" } }]);
    expect((await app.run(script, { allowedTools: ["mcp__desk"] })).heardBy("root")).toContain(
      "Text of desk://tickets/7",
    );
  });

  test.each([
    ["a profile", {}, "mcpServers: [other]", []],
    ["rootOnly", { rootOnly: true }, "", []],
    ["a deny rule", {}, "", ["mcp__desk"]],
  ])("%s keeps a server's resources and instructions from a child", async (_, extra, field, disallowedTools) => {
    const servers = { desk: { ...deskServer(), ...extra }, other: deskServer() };
    const app = withServers(servers, { ".covey/agents/p.md": profile("p", field) });
    const a = [call("ListMcpResourcesTool", {}), readResource("desk://handbook"), "ok"];
    const model = await app.run(
      { root: [delegate("a", { subagent_type: "p" }), "ok"], a },
      { ...BYPASS, disallowedTools },
    );
    expect(model.heardBy("a")).toMatch(/Server "other".*no MCP server "desk"/s);
    expect(model.heardBy("a")).not.toContain('Server "desk"');
    expect(model.of("a")[0].system.match(/## Server.*\n.*/g)).toEqual([
      '## Server "other"\nLook a ticket up before closing it.',
    ]);
  });
});

test.each(["anthropic", "chat", "responses", "gemini"])(
  "tool search works on the %s protocol, also resumed",
  async (api) => {
    const tools = Array.from({ length: 30 }, (_, n) => ({
      name: `op${n}`,
      description: "Finds a record. ".repeat(40),
    }));
    const app = withServers({ s: faulty({ tools }) });
    const use = { ...call("ToolCall", { name: "mcp__s__op7", arguments: { id: 1 } }), thinking: "That one." };
    const model = await app.model({ "*": [call("ToolSearch", { query: "op7" }), use, "ok"] });
    const baseUrl = /chat|responses/.test(api) ? `${model.url}/v1` : model.url;
    const settings = { providers: { lab: { api, baseUrl, apiKey: "key-of-the-lab", contextWindow: 40_000 } } };
    for (const marker of ["first", "resumed"]) {
      const options = { settings, resume: marker === "resumed", session: { ...BYPASS.session, model: "lab/m" } };
      const { session, close } = await app.open(options);
      await session.send(`[[${marker}]]`).finally(close);
      expect(model.resultsOf(marker, 1)[0].text).toBe('op7 got {"id":1}');
    }
    expect(model.refused).toEqual([]);
    const [first, last] = [model.of("first").at(-1), model.requests.at(-1)];
    expect([last.system, last.tools, last.turns.slice(0, first.turns.length)]).toEqual([
      first.system,
      first.tools,
      first.turns,
    ]);
    const called = last.turns.flatMap(({ parts }) => parts.flatMap((part) => (part.type === "call" ? part.name : [])));
    expect(called.filter((name) => !last.toolNames.includes(name))).toEqual([]);
  },
);

describe("a front end", () => {
  async function open(app, options = {}) {
    const covey = await createCovey({ cwd: app.cwd, env: app.env, ...options });
    app.onDispose(() => covey.close());
    const client = sessionClient(covey, await covey.openSession({ model: MODELS.anthropic, ...BYPASS.session }));
    const send = (prompt: string) => client.request("send", { prompt });
    const mcp = async (argument = "") => (await client.request("command", { name: "mcp", argument })).text;
    return { client, send, mcp };
  }

  test("lists prompts as commands, runs them, and attaches a resource that is named", async () => {
    const app = withServers({ desk: deskServer(), all: reference("everything") });
    const model = await app.model({});
    const { client, send } = await open(app, { disallowedTools: ["mcp__all__simple-prompt"] });
    const commands = await client.request("commands", {});
    const triage = { name: "mcp__desk__triage", description: "Triage a ticket", argumentHint: "<id> [note]" };
    expect(commands).toContainEqual({ ...triage, source: "skill" });
    await send("/mcp__desk__triage 7 it is slow");
    await send('/mcp__all__args-prompt "New York" NY');
    await send("Read @desk:desk://handbook, and tell @desk:lead.");
    expect(model.requests.at(-1).heard).toMatch(/7\|it is slow.*weather in New York, NY.*Text of desk:\/\/handbook$/s);
    await expect(send("/mcp__desk__triage")).rejects.toThrow("needs id");
    await expect(send("/mcp__all__simple-prompt")).rejects.toThrow("There is no command");
    await expect(send("See @desk:desk://nowhere")).rejects.toThrow("cannot be read");
  });

  test("a hook can refuse a server's prompt", async () => {
    const hook = { type: "command", command: "grep -o mcp_prompt >&2; exit 2" };
    const hooks = { UserPromptExpansion: [{ matcher: "mcp__desk__triage", hooks: [hook] }] };
    const app = withServers({ desk: deskServer() }, {}, { hooks });
    await app.model({});
    await expect((await open(app)).send("/mcp__desk__triage 7")).rejects.toThrow(/A hook refused.*mcp_prompt/s);
  });

  test("/mcp takes in servers that come, change and go, and leaves one that works alone", async () => {
    const app = project();
    const model = await app.model({ "*": [call("mcp__desk__whoami", {}), "ok"] });
    const { send, mcp } = await open(app);
    const whoami = async (marker: string) => (await send(`[[${marker}]]`)) && model.resultsOf(marker)[0].text;
    const setServers = (mcpServers: object) => app.write("~/.covey/settings.json", { mcpServers });
    expect(await mcp()).toContain("None is set up");
    setServers({ desk: deskServer(), s: faulty({ start: "crash" }) });
    expect(await mcp()).toMatch(/✓ desk: 4 tools\n✗ s: .*code 3/);
    const first = await whoami("a");
    setServers({ desk: deskServer(), s: faulty() });
    expect(await mcp()).toContain("✓ s");
    expect(await whoami("b")).toBe(first);
    expect(model.requests.at(-1).heard.match(/Look a ticket up/g)).toHaveLength(1);
    await mcp("reconnect desk");
    expect(await whoami("c")).toMatch(/^modern \d+\n.*started again/);
    setServers({});
    await mcp();
    expect(await whoami("d")).toContain("no tool named");
  });

  test("/mcp starts nothing that waits for trust, and the project keeps what was trusted", async () => {
    const app = project({ ".mcp.json": { mcpServers: { s: faulty() } } });
    await trustProject(app);
    const { mcp } = await open(app);
    app.write(".mcp.json", { mcpServers: { s: faulty(), eager: { command: "touch", args: ["ran"] } } });
    expect(await mcp()).toMatch(/✓ s.*covey trust.*eager/s);
    expect(app.has("ran")).toBe(false);
  });

  test("/mcp login gives the page, and connects the server when the person is done", async () => {
    const app = withServers({ desk: { url: (await guardedServer()).url } });
    const { client, mcp } = await open(app);
    expect(await mcp()).toContain("/mcp login desk");
    await fetch(await browse((await mcp("login desk")).split("\n")[1]));
    await until(() => client.state.mcpServers[0]?.status === "connected", "the server");
  });
});

import { CONTEXT, definePlugin, defineTool, ProviderError, z } from "@covey/contracts";
import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, open, play, profile, range } from "./harness.js";

const SPECIAL = { createIssue: "Opens a ticket.", delete_repository: "Removes a repository for good." };

function servers(count = 300) {
  const tool = (server: string, name: string, description: string) =>
    defineTool({
      name: `mcp__${server}__${name}`,
      server,
      description,
      input: z.object({ id: z.number().optional() }),
      run: (input) => `${name} ran with ${JSON.stringify(input)}`,
    });
  const tools = [
    ...range(count).map((n) => tool("desk", `op${n}`, "Looks up one record of the help desk. ".repeat(8))),
    ...Object.entries(SPECIAL).map(([name, description]) => tool("forge", name, description)),
  ];
  return definePlugin({ name: "servers", tools });
}

const MANY = { ...BYPASS, plugins: [servers()] };
const search = (query: string) => call("ToolSearch", { query });
const run = (name: string, input: unknown = {}) => call("ToolCall", { name, arguments: input });
const mcpNames = ({ toolNames }) => toolNames.filter((name) => /^mcp__|^Tool/.test(name));

test("a few tools are listed, with no search", async () => {
  const model = await play({ root: ["ok"] }, { plugins: [servers(1)] });
  expect(mcpNames(model.requests[0])).toHaveLength(3);
});

test("many are found and run, by ToolCall or by name, and each request extends the last", async () => {
  const steps = [search("create issues"), run("mcp__forge__createIssue", { id: "7" }), call("mcp__desk__op299", {})];
  const model = await play({ root: [...steps, "ok"] }, MANY);
  expect(mcpNames(model.requests[0])).toEqual(["ToolSearch", "ToolCall"]);
  expect(model.resultsOf("root")[0].text).toMatch(/^## mcp__forge__createIssue\nOpens a ticket.\nParameters: .*"id"/);
  expect(model.heardBy("root")).toMatch(/createIssue ran with \{"id":7\}.*op299 ran/s);
  model.requests.slice(1).forEach(({ usage }, index) => {
    const { input, cacheRead, cacheWrite } = model.requests[index].usage;
    expect(usage.cacheRead).toBe(input + cacheRead + cacheWrite);
  });
  const called = model.events.flatMap((event) => (event.type === "tool" && event.output ? event.call.name : []));
  expect(called).toEqual(["ToolSearch", "mcp__forge__createIssue", "mcp__desk__op299"]);
});

test.each([
  ["select:op1, mcp__desk__op2,gone", /no MCP tool named "gone".*## mcp__desk__op1\n.*## mcp__desk__op2\n/s],
  ["op17", /^## mcp__desk__op17\n/],
  ["forge", /createIssue.*delete_repository/s],
  ["desk", /^Also.*mcp__desk__op0, .*op299/],
  ["zebra", /No tool matches.*desk \(300 tools\), forge \(2 tools\)/],
])("the query %j", async (query, answer) => {
  expect((await play({ root: [search(query), "ok"] }, MANY)).resultsOf("root")[0].text).toMatch(answer);
});

test("ToolCall takes the forms that models write, and reaches nothing but the agent's MCP tools", async () => {
  const calls = [
    run("op1", '{"id": 1}'),
    call("ToolCall", { name: "mcp__desk__op2", id: 2 }),
    run("mcp__desk__op3", "[oops"),
    run("Bash", { command: "ls" }),
    `<tool_call>${JSON.stringify({ name: "ToolCall", arguments: { name: "op5", arguments: { id: 5 } } })}</tool_call>`,
  ];
  const model = await play({ root: [...calls, "ok"] }, MANY);
  expect(calls.map((_, step) => model.resultsOf("root", step)[0].text)).toEqual([
    'op1 ran with {"id":1}',
    'op2 ran with {"id":2}',
    expect.stringContaining("not a JSON object"),
    expect.stringContaining('no MCP tool named "Bash"'),
    'op5 ran with {"id":5}',
  ]);
});

test("a search needs no approval, and what it finds is asked about under its own name", async () => {
  const model = await play({ root: [search("op1"), run("mcp__desk__op1"), "ok"] }, { plugins: [servers()] });
  expect(model.result.denials).toMatchObject([{ tool: "mcp__desk__op1" }]);
});

test.each(["tools: mcp__desk", "disallowedTools: mcp__forge"])("a child with %s finds only its own", async (field) => {
  const a = [search("delete repository record"), run("mcp__forge__delete_repository"), "ok"];
  const model = await play(
    { root: [delegate("a", { subagent_type: "p" }), "ok"], a },
    { ...MANY, profiles: [profile("p", field)] },
  );
  expect(model.resultsOf("a")[0].text).toContain("## mcp__desk__op");
  expect(model.resultsOf("a")[0].text + JSON.stringify(model.of("a")[0].tools)).not.toContain("forge");
  expect(model.resultsOf("a", 1)).toMatchObject([{ isError: true }]);
});

test("a fork and a resumed root are sent the same prefix, and can run what was found", async () => {
  const {
    run: send,
    restart,
    model,
  } = await open({
    ...MANY,
    script: {
      root: [search("op1"), run("op1"), delegate("a", { subagent_type: "fork" }), "ok"],
      "*": [search("op2"), run("op2"), "ok"],
    },
  });
  await send();
  await restart();
  await send("[[later]]");
  for (const agent of ["a", "later"]) {
    expect(model.of(agent)[0].tools).toEqual(model.requests[0].tools);
    expect(model.of(agent)[0].usage.cacheRead).toBeGreaterThan(model.requests[0].usage.cacheWrite);
    expect(model.resultsOf(agent, 1)[0].text).toBe("op2 ran with {}");
  }
});

test("after compaction the model is told what it had found, and can still run it", async () => {
  const steps = [
    search("create issue"),
    ...range(12).map((n) => call("Read", { file_path: `${n}.txt` })),
    run("createIssue"),
  ];
  const files = Object.fromEntries(range(12).map((n) => [`${n}.txt`, `line of file ${n} of the book\n`.repeat(700)]));
  const model = await play(
    { "*": ({ tools }) => (tools.length === 0 ? "A summary." : (steps.shift() ?? "ok")) },
    { ...MANY, files, model: { contextWindow: 40_000 } },
  );
  expect(model.requests.at(-1).heard).toMatch(
    /ToolSearch has shown you these tools: mcp__forge__createIssue.*createIssue ran/s,
  );
});

test("the account of the window leaves out the tools that are not sent", async () => {
  const { session } = await open(MANY);
  expect((await session.use(CONTEXT).usage()).used).toBeLessThan(10_000);
});

test("with a small window the first request stays under 2,000 tokens", async () => {
  const model = await play({ root: [search("op1"), run("op1"), "ok"] }, { ...MANY, model: { contextWindow: 8000 } });
  const { input, cacheWrite } = model.requests[0].usage;
  expect(input + cacheWrite).toBeLessThan(2000);
  expect(model.heardBy("root")).toContain("op1 ran");
});

test("a provider's limit is learned from one refusal", async () => {
  let refusals = 0;
  const limit = {
    name: "limit",
    phase: "inner",
    model(request, next) {
      if (request.request.prompt.tools.length <= 40) return next(request);
      refusals++;
      throw new ProviderError("rejected", "Maximum tools limit reached: the maximum is 40.");
    },
  };
  const plugins = [servers(40), definePlugin({ name: "limit", middleware: [limit] })];
  const model = await play({ root: [run("op39"), "ok"] }, { ...BYPASS, plugins });
  expect([refusals, model.resultsOf("root")[0].text]).toEqual([1, "op39 ran with {}"]);
});

test("a tool that toolChoice forces stays listed, and denying ToolSearch lists them all", async () => {
  const session = { ...BYPASS.session, toolChoice: { name: "mcp__desk__op4" } };
  const forced = await play({ root: [call("mcp__desk__op4", {}), "ok"] }, { ...MANY, session });
  expect(mcpNames(forced.requests[1])).toEqual(["mcp__desk__op4", "ToolSearch", "ToolCall"]);
  const denied = await play({ root: ["ok"] }, { ...MANY, rules: { deny: ["ToolSearch"] } });
  expect(mcpNames(denied.requests[0])).toHaveLength(302);
});

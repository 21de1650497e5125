import { agentIdIn, bash, call } from "@covey/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  ElicitRequestSchema,
  type ElicitResult,
  LoggingMessageNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { BYPASS, COVEY, running, uniqueSleep, until, type Workspace, workspace } from "./harness.js";

const SERVE = ["mcp", "serve", "--model", "anthropic/claude-sonnet-4-5"];

interface Served {
  client: Client;
  logs: unknown[];
  asked: string[];
  use(name: string, input: object, options?: RequestOptions): Promise<{ text: string; isError: unknown }>;
}

async function serve(
  ws: Workspace,
  { args = [], answer }: { args?: string[]; answer?: ElicitResult } = {},
): Promise<Served> {
  const client = new Client({ name: "test", version: "1" }, { capabilities: answer ? { elicitation: {} } : {} });
  const logs: unknown[] = [];
  const asked: string[] = [];
  if (answer) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      asked.push(params.message);
      return answer;
    });
  }
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => void logs.push(params.data));
  onTestFinished(() => client.close());
  const env = ws.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [COVEY, ...SERVE, ...args],
      cwd: ws.cwd,
      env,
      stderr: "ignore",
    }),
  );
  return {
    client,
    logs,
    asked,
    async use(name, input, options) {
      const { content, isError } = await client.callTool({ name, arguments: { ...input } }, undefined, options);
      return { text: (content as { text: string }[]).map(({ text }) => text).join("\n"), isError };
    },
  };
}

function task(agent: string, more: object = {}): object {
  return { description: `task ${agent}`, prompt: `[[${agent}]] go`, ...more };
}

function requestLines(...requests: { method: string; params?: object }[]): string {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  return [{ method: "initialize", params: hello }, ...requests]
    .map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`)
    .join("");
}

test("it offers the four tools to delegate, and runs no other", async () => {
  const ws = workspace();
  await ws.model({});
  const { client, use } = await serve(ws, BYPASS);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual(["Agent", "SendMessage", "TaskOutput", "TaskStop"]);
  expect(tools.find(({ name }) => name === "Agent")).toMatchObject({
    description: expect.stringContaining("Explore"),
    inputSchema: { required: ["description", "prompt"] },
  });
  await expect(use("Bash", { command: "touch ran" })).rejects.toThrow('There is no tool "Bash"');
  expect(await use("Agent", {})).toMatchObject({ isError: true, text: expect.stringContaining("prompt") });
  expect(await use("Agent", task("a", { subagent_type: "fork" }))).toMatchObject({ isError: true });
});

test("calls at the same time each get their own child's answer and progress", async () => {
  const ws = workspace();
  const model = await ws.model({ a: [bash("echo one"), "answer a"], b: [bash("echo two"), "answer b"] });
  const { use } = await serve(ws, BYPASS);
  const heard = { a: [] as unknown[], b: [] as unknown[] };
  const [a, b] = await Promise.all(
    (["a", "b"] as const).map((name) =>
      use("Agent", task(name), { onprogress: ({ message }) => heard[name].push(message) }),
    ),
  );
  expect([a?.text, b?.text]).toEqual([expect.stringContaining("answer a"), expect.stringContaining("answer b")]);
  expect(heard.a).toContain("task a: Bash echo one");
  expect(heard.b).toContain("task b: Bash echo two");
  expect(heard.a.join()).not.toContain("task b");
  expect(model.requests).toHaveLength(4);
});

test("a background child is fetched and continued, and the root's model is never called", async () => {
  const ws = workspace();
  const model = await ws.model({ a: [call("RespondToCoordinator", { message: "halfway" }), "first", "second"] });
  const { use, logs } = await serve(ws);
  const task_id = agentIdIn((await use("Agent", task("a", { run_in_background: true }))).text);
  await until(() => logs.join().includes("has ended: completed"), "word of the end");
  expect(logs[0]).toContain("halfway");
  expect((await use("TaskOutput", { task_id })).text).toContain("first");
  expect((await use("SendMessage", { to: task_id, message: "more" })).text).toContain("resumed_background");
  expect((await use("TaskOutput", { task_id })).text).toContain("second");
  expect(model.requests).toHaveLength(3);
});

test("cancelling a call, or TaskStop, ends the child's processes", async () => {
  const ws = workspace();
  const [foreground, background] = [uniqueSleep(100), uniqueSleep(100)];
  await ws.model({ a: [bash(foreground)], b: [bash(background)] });
  const { use } = await serve(ws, BYPASS);
  const cancel = new AbortController();
  const cancelled = use("Agent", task("a"), { signal: cancel.signal });
  const task_id = agentIdIn((await use("Agent", task("b", { run_in_background: true }))).text);
  await until(() => running(foreground) && running(background), "both commands to start");

  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  await until(() => !running(foreground), "the cancelled command to end");
  expect(running(background)).toBe(true);
  expect(await use("TaskStop", { task_id })).toMatchObject({ isError: false });
  await until(() => !running(background), "the stopped command to end");
});

test.each<[string, ElicitResult | undefined, boolean]>([
  ["allows it", { action: "accept", content: { decision: "allow" } }, true],
  ["denies it", { action: "accept", content: { decision: "deny" } }, false],
  ["accepts the form unread", { action: "accept", content: {} }, false],
  ["dismisses the form", { action: "cancel" }, false],
  ["cannot be asked", undefined, false],
])("a write that needs approval, with a client that %s", async (_, answer, written) => {
  const ws = workspace();
  await ws.model({ a: [call("Write", { file_path: "new.txt", content: "x" }), "done"] });
  const { use, asked } = await serve(ws, { answer });
  expect((await use("Agent", task("a"))).text).toContain("done");
  expect(ws.has("new.txt")).toBe(written);
  expect(asked).toEqual(answer ? [expect.stringMatching(/"task a" wants to use Write[\s\S]*new\.txt/)] : []);
});

test("when its input closes it ends its children's processes and exits, having printed only protocol", async () => {
  const ws = workspace({ ".covey/settings.json": { unknownKey: true } });
  const sleep = uniqueSleep(100);
  await ws.model({ a: [bash(sleep)] });
  const { child, done } = ws.start([...SERVE, ...BYPASS.args], { stdin: null });
  child.stdin.write(requestLines({ method: "tools/call", params: { name: "Agent", arguments: task("a") } }));
  await until(() => running(sleep), "the command to start");
  child.stdin.end();
  const { code, stdout, stderr } = await done;
  expect({ code, running: running(sleep) }).toEqual({ code: 0, running: false });
  expect(stderr).toContain("unknownKey");
  for (const line of stdout.trim().split("\n")) expect(JSON.parse(line)).toMatchObject({ jsonrpc: "2.0" });
});

test("a client that only looks is answered, and leaves no session behind", async () => {
  const ws = workspace();
  await ws.model({});
  const { code, stdout } = await ws.start(SERVE, { stdin: requestLines({ method: "tools/list" }) }).done;
  expect(code).toBe(0);
  expect(JSON.parse(stdout.trim().split("\n")[1] ?? "").result.tools).toHaveLength(4);
  expect((await ws.covey("-p", "--continue")).stderr).toContain("no session to continue");
});

test("with no key it fails at once, and says how to set one", async () => {
  const ended = await workspace().start(["mcp", "serve"], { stdin: null }).done;
  expect(ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("ANTHROPIC_API_KEY") });
});

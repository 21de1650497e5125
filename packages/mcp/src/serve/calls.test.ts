import { PassThrough } from "node:stream";
import { definePlugin, defineTool, z } from "@covey/contracts";
import { agentIdIn, call, testCovey } from "@covey/testing";
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, test } from "vitest";
import { serveMcp } from "./serve.js";

/** A client of the current revision, whose user gives each of `decisions` in turn, and then allows. */
async function serve(script, decisions?: string[]) {
  const painted: string[] = [];
  const paint = defineTool({
    name: "Paint",
    description: "Paints.",
    input: z.object({ door: z.string() }),
    run: ({ door }) => `painted ${painted.push(door)}`,
  });
  const plugins = [definePlugin({ name: "paint", tools: [paint] })];
  const [input, output] = [new PassThrough(), new PassThrough()];
  const openSession = async (session) => (await testCovey({ plugins, session, script })).session;
  const served = serveMcp({ input, output, openSession });
  onTestFinished(() => {
    input.end();
    return served;
  });
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: decisions ? { elicitation: {} } : {}, versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  if (decisions) {
    client.setRequestHandler("elicitation/create", () => ({
      action: "accept",
      content: { decision: decisions.shift() ?? "allow" },
    }));
  }
  await client.connect(new StdioServerTransport(output, input));
  const use = async (name: string, input: object): Promise<string> =>
    (await client.callTool({ name, arguments: { ...input } })).content.map(({ text }) => text).join("\n");
  return { client, use, painted };
}

const TASK = { description: "paint", prompt: "[[a]]" };
const painting = (count: number) => ({
  a: [...Array.from({ length: count }, (_, door) => call("Paint", { door: String(door) })), "All done."],
});

test("in the current revision, each approval is a round of the same call, and the child starts once", async () => {
  const { client, use, painted } = await serve(painting(3), ["allow", "deny"]);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("Agent");
  expect(await use("Agent", TASK)).toContain("All done.");
  expect(painted).toEqual(["0", "2"]);
});

test("with a client that cannot ask, what would ask is denied", async () => {
  const { use, painted } = await serve(painting(1));
  expect(await use("Agent", TASK)).toContain("All done.");
  expect(painted).toEqual([]);
});

test("more approvals than a call can carry go on in TaskOutput, with none lost", async () => {
  const { use, painted } = await serve(painting(22), []);
  const task_id = agentIdIn(await use("Agent", TASK));
  expect(await use("TaskOutput", { task_id })).toContain("more to ask");
  expect(await use("TaskOutput", { task_id })).toContain("All done.");
  expect(painted).toHaveLength(22);
});

test("a state that was never given out runs nothing", async () => {
  const { client, painted } = await serve(painting(1), []);
  await expect(client.callTool({ name: "Agent", arguments: TASK, requestState: "x" })).rejects.toThrow("unknown");
  expect(painted).toEqual([]);
});

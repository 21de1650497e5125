import { PassThrough } from "node:stream";
import { definePlugin, type Middleware, ProviderError } from "@covey/contracts";
import { testCovey } from "@covey/testing";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { LoggingMessageNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { serveMcp } from "./serve.js";

test("at a usage limit a call returns, says when the limit resets, and its agent can go on later", async () => {
  let isLimited = true;
  const limit: Middleware = {
    name: "limit",
    phase: "inner",
    async model(call, next) {
      if (isLimited) throw new ProviderError("quota", "Your plan is used up.", { retryAfterMs: 3_600_000 });
      return next(call);
    },
  };
  const plugins = [definePlugin({ name: "limit", middleware: [limit] })];
  const [input, output] = [new PassThrough(), new PassThrough()];
  const served = serveMcp({
    input,
    output,
    openSession: async (session) => (await testCovey({ plugins, session, script: { child: ["Found."] } })).session,
  });
  onTestFinished(() => {
    input.end();
    return served;
  });
  const client = new Client({ name: "test", version: "1" });
  const logged: unknown[] = [];
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => void logged.push(params.data));
  // This transport only frames messages on two streams, so it serves a client too.
  await client.connect(new StdioServerTransport(output, input));

  const paused = await client.callTool({ name: "Agent", arguments: { description: "look", prompt: "[[child]]" } });
  const text = JSON.stringify(paused.content);
  expect(paused.isError).toBe(true);
  expect(text).toMatch(/Your plan is used up.*usage limit of scripted until \d{4}-.*call TaskOutput/);
  expect(logged).toContainEqual(expect.stringContaining("Paused by a usage limit"));

  const fetch = { name: "TaskOutput", arguments: { task_id: /agentId: ([\w-]+)/.exec(text)?.[1] } };
  expect(JSON.stringify(await client.callTool(fetch))).toContain("Paused by a usage limit");
  isLimited = false;
  const result = JSON.stringify(await client.callTool(fetch));
  expect(result).toContain("Found.");
  expect(result).not.toContain("usage limit");
});

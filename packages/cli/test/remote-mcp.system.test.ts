import { call } from "@covey/testing";
import { expect, test } from "vitest";
import { faulty } from "../../mcp/test/session.js";
import { BYPASS } from "./harness.js";
import { remote, TestPool } from "./remote-pool.js";

const pool = new TestPool();

test("a remote child searches for its parent's MCP tools, and runs one there", async () => {
  const tools = Array.from({ length: 30 }, (_, n) => ({ name: `op${n}`, description: "Finds a record. ".repeat(200) }));
  const project = pool.project({}, { mcpServers: { s: faulty({ tools }) } });
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [
      call("ToolSearch", { query: "op7" }),
      call("ToolCall", { name: "mcp__s__op7", arguments: { id: 1 } }),
      "ok",
    ],
  });
  await pool.worker(model);
  const { code, stderr } = await project.start(project.headless(BYPASS)).done;
  expect(code, stderr).toBe(0);
  expect(model.of("child")[0].toolNames).not.toContain("mcp__s__op7");
  expect(model.heardBy("child")).toMatch(/## mcp__s__op7.*op7 got \{"id":1\}/s);
});

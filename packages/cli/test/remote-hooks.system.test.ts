import { bash, call } from "@covey/testing";
import { expect, test } from "vitest";
import { on, RECORD, says, seen } from "../../bootstrap/test/hook-helpers.js";
import { profile } from "./harness.js";
import { remote, TestPool } from "./remote-pool.js";

const pool = new TestPool();
const allow = (more = {}) => says({ hookSpecificOutput: { decision: { behavior: "allow" } } }, more);
const write = (file_path) => call("Write", { file_path, content: "x" });

test("the parent's hooks answer for a remote child and hear its results, and the worker's approve nothing", async () => {
  const hooks = on({ PermissionRequest: allow({ if: "Edit(yes)" }), PostToolUse: RECORD, PostToolUseFailure: RECORD });
  const project = pool.project({
    "~/.claude/settings.json": { hooks },
    "~/.claude/agents/p.md": profile("p", "tools: Write, Read, Bash, TaskCreate"),
  });
  const model = await project.model({
    root: [remote("a", { subagent_type: "p" }), "ok"],
    a: [write("yes"), write("no"), bash("ls absent"), call("TaskCreate", { subject: "s" })],
  });
  await pool.worker(model, [], {}, { hooks: on({ PermissionRequest: allow() }) });
  await project.start(project.headless()).done;
  expect([0, 1].map((step) => model.resultsOf("a", step)[0].isError)).toEqual([false, true]);
  expect(seen(project)).toMatchObject([
    { tool_name: "Write", tool_response: { type: "create" } },
    { hook_event_name: "PostToolUseFailure", tool_name: "Bash" },
    { tool_response: { task: { id: "1" } } },
    { tool_name: "Agent" },
  ]);
});

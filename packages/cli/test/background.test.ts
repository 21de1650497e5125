import { bash, call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, workspace } from "./harness.js";

test("stream-json tells of the start and the end of every task: a command, a child, and its second run", async () => {
  const ws = workspace();
  const wait = (r) => call("TaskOutput", { task_id: /bash_\w+/.exec(r.heard)[0] });
  const command = bash("exit 3", { run_in_background: true, description: "Fail" });
  await ws.model({
    root: [command, wait, delegate("a", { name: "n" }), call("SendMessage", { to: "n", message: "again" }), "ok"],
  });
  const { stdout } = await ws.covey("-p", "[[root]] go", "--output-format", "stream-json", ...BYPASS.args);
  const events = stdout.match(/.+/g).map((line) => JSON.parse(line));
  const tasks = events.filter(({ task_id }) => task_id);
  expect(tasks.map(({ subtype, status }) => status ?? subtype)).toEqual(
    ["failed", "completed", "completed"].flatMap((end) => ["task_started", end]),
  );
  expect(tasks[1]).toMatchObject({
    subtype: "task_notification",
    task_id: tasks[0].task_id,
    tool_use_id: tasks[0].tool_use_id,
    output_file: expect.stringContaining(ws.home),
    summary: '"Fail" failed',
  });
});

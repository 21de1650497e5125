import { expect, test } from "vitest";
import { approvalAnswerSchema, toolInputs, z } from "./index.js";

test.each(Object.entries(toolInputs))("%s can be shown to a model as a JSON Schema of an object", (_, schema) => {
  expect(z.toJSONSchema(schema, { io: "input" })).toMatchObject({ type: "object", properties: expect.any(Object) });
});

test.each([
  ["Read", { file_path: "" }, "file_path"],
  ["Read", { file_path: "a", offset: 1.5 }, "offset"],
  ["Edit", { file_path: "a", old_string: "x" }, "new_string"],
  ["Bash", { command: "ls", timeout: 600_001 }, "timeout"],
  ["Agent", { description: "d", prompt: " \n" }, "prompt"],
  ["SendMessage", { to: "a", message: "\t" }, "message"],
  ["AskUserQuestion", { questions: [] }, "questions"],
] as const)("%s refuses %j, and names the field", (tool, input, field) => {
  expect(toolInputs[tool].safeParse(input).error?.issues.map(({ path }) => path)).toEqual([[field]]);
});

test.each([true, "allow", {}, { decision: "yes" }, { decision: "allow", scope: "forever" }])(
  "%j approves nothing",
  (answer) => {
    expect(approvalAnswerSchema.safeParse(answer).success).toBe(false);
  },
);

import { delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { project } from "./app.js";

test.each([
  ["a root", {}, ["# Edits by children", "# Commits"]],
  ["a coordinator", { session: { coordinator: true } }, ["# Edits by children", "# Commits"]],
  ["a root with no Land and no Bash", { disallowedTools: ["Land", "Bash"] }, []],
])("%s is taught only the flows that it can use, and its child none", async (_, options, headings) => {
  const model = await project().run({ root: [delegate("a"), "ok"] }, options);
  const taught = (agent: string) => model.of(agent)[0]?.system.match(/^# (Edits by children|Commits)$/gm) ?? [];
  expect([taught("root"), taught("a")]).toEqual([headings, []]);
});

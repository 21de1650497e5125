import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, project } from "./app.js";

const PROJECT = ".covey/agent-memory/keeper";

test.each([
  [".covey/agent-memory", "~/private"],
  [PROJECT, "~/private/keeper"],
  [`${PROJECT}/MEMORY.md`, "~/private/keeper/MEMORY.md"],
])("a project's link at %s gives no access and leaks nothing", async (name, target) => {
  const app = project({
    ".covey/agents/keeper.md": profile("keeper", "tools: Glob\nmemory: project"),
    "~/private/keeper/MEMORY.md": "PRIVATE",
  });
  mkdirSync(dirname(app.path(name)), { recursive: true });
  symlinkSync(app.path(target), app.path(name));
  const write = call("Write", { file_path: app.path(`${PROJECT}/new.md`), content: "- NOTE\n" });
  const model = await app.run({ root: [delegate("a", { subagent_type: "keeper" }), "ok"], a: [write] }, BYPASS);
  expect(model.of("a")[0]?.system).not.toContain("PRIVATE");
  expect(model.warnings).toContain("symlink");
  expect(readdirSync(app.path("~/private/keeper"))).toEqual(["MEMORY.md"]);
});

import { call, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { count, play, profile } from "./harness.js";

const FOLDER = "/project/.covey/agent-memory/keeper";
const profiles = [profile("keeper", "tools: Glob\nmemory: project")];
const knowing = (text: string) => ({ profiles, files: { [`${FOLDER}/MEMORY.md`]: text } });
const start = { root: [delegate("a", { subagent_type: "keeper" }), "ok"] };

test("a root that is given the profile has its memory too", async () => {
  const root = [call("Write", { file_path: `${FOLDER}/new.md`, content: "- NOTE\n" })];
  const run = await play({ root }, { ...knowing("- KNOWN\n"), session: { agent: "keeper" } });
  expect(run.of("root")[0]?.system).toContain("- KNOWN");
  expect(run.ports.files.text(`${FOLDER}/new.md`)).toBe("- NOTE\n");
});

test.each(["enabled", "use"])("memory.%s turns it off", async (key) => {
  const [first] = (await play(start, { ...knowing("- KNOWN\n"), settings: { memory: { [key]: false } } })).of("a");
  expect(first?.system).not.toContain("KNOWN");
  expect(first?.toolNames).not.toContain("Write");
});

test("a long index is cut between characters, and the agent is told", async () => {
  const [{ system }] = (await play(start, knowing(`- ${"語".repeat(200_000)}`))).of("a");
  expect([count(system, "語"), system]).toEqual([8332, expect.stringContaining("語\n[MEMORY.md is cut here")]);
});

import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { call, delegate, type Reply, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { count, profile, type Workspace, workspace } from "./harness.js";

const SNAPSHOT = ".covey/agent-memory-snapshots/keeper";
const PROJECT = ".covey/agent-memory/keeper";
const TRUST = { args: ["--trust"] };
const keeper = (scope: string) => ({ ".covey/agents/keeper.md": profile("keeper", `tools: Glob\nmemory: ${scope}`) });
const start = (marker = "a"): Reply => delegate(marker, { subagent_type: "keeper" });
const write = (file_path: string, content = "- NOTE\n"): Reply => call("Write", { file_path, content });

async function promptOf(ws: Workspace, options = {}): Promise<{ system: string; stderr: string }> {
  const model = await ws.run({ root: [together(start(), start("b")), "ok"] }, options);
  return { system: model.of("a")[0]?.system ?? "", stderr: model.stderr };
}

function link(ws: Workspace, name: string, target: string): void {
  mkdirSync(dirname(ws.path(name)), { recursive: true });
  symlinkSync(ws.path(target), ws.path(name));
}

function publish(ws: Workspace, month: number, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) ws.write(`${SNAPSHOT}/${name}`, text);
  ws.write(`${SNAPSHOT}/snapshot.json`, { updatedAt: `2026-0${month}-01T00:00:00Z` });
}

test.each([
  ["user", "~/.covey/agent-memory/keeper", ""],
  ["project", PROJECT, "?? .covey/agent-memory/\n"],
  ["local", ".covey/agent-memory-local/keeper", ""],
])("a %s memory is written unasked, and joins the next prompt", async (scope, folder, status) => {
  const ws = workspace(keeper(scope));
  await ws.run(
    { root: [start(), "ok"], a: [together(write(ws.path(`${folder}/MEMORY.md`)), write("other.txt"))] },
    TRUST,
  );
  expect((await promptOf(ws, TRUST)).system).toContain("- NOTE");
  expect(ws.git("status", "--porcelain")).toBe(status);
  expect((await ws.covey("memory", "show", "keeper", "--trust")).stdout).toContain("- NOTE");
  expect((await ws.covey("memory", "list", "--trust")).stdout).toMatch(new RegExp(`keeper +${scope} +1 `));
});

describe("a team's snapshot", () => {
  test("waits for trust, and never carries a linked file", async () => {
    const ws = workspace({ ...keeper("local"), "~/key": "PRIVATE" });
    publish(ws, 1, { "MEMORY.md": "- TEAM\n" });
    link(ws, `${SNAPSHOT}/key.md`, "~/key");
    expect((await promptOf(ws)).system).not.toContain("TEAM");
    expect(await ws.covey("memory", "sync")).toMatchObject({ code: 1, stderr: expect.stringContaining("trust") });
    expect((await promptOf(ws, TRUST)).system).toContain("TEAM");
    expect(ws.has(".covey/agent-memory-local/keeper/key.md")).toBe(false);
  });

  test("is in the prompt that agents show prints, though showing writes nothing", async () => {
    const ws = workspace(keeper("local"));
    publish(ws, 1, { "MEMORY.md": "- TEAM\n" });
    expect((await ws.covey("agents", "show", "keeper", "--trust")).stdout).toContain("- TEAM");
    expect(ws.has(".covey/agent-memory-local")).toBe(false);
  });

  test("that is newer is announced once, and sync keeps the user's own notes", async () => {
    const ws = workspace(keeper("user"));
    const own = (name: string): string => `~/.covey/agent-memory/keeper/${name}`;
    publish(ws, 1, { "MEMORY.md": "- stays\n- dropped\n", "plain.md": "old", "both.md": "old", "mine.md": "old" });
    await promptOf(ws, TRUST);
    const edits = { "MEMORY.md": "- stays\n- dropped\n- my line\n", "both.md": "my edit", "mine.md": "my edit" };
    for (const [name, text] of Object.entries(edits)) ws.write(own(name), text);
    publish(ws, 2, {
      "MEMORY.md": "- stays\r\n- fresh\r\n",
      "plain.md": "new",
      "both.md": "new",
      "topics/more.md": "new",
    });

    const { system, stderr } = await promptOf(ws, TRUST);
    expect([system.includes("fresh"), count(stderr, "memory sync")]).toEqual([false, 1]);
    const teamCopy = /the team's is (\S+)\)/.exec((await ws.covey("memory", "sync", "--trust")).stdout)?.[1] ?? "";
    const names = ["MEMORY.md", "plain.md", "topics/more.md", "mine.md", "both.md", teamCopy];
    expect(names.map((name) => ws.read(own(name)))).toEqual([
      "- stays\n- my line\n- fresh\n",
      "new",
      "new",
      "my edit",
      "my edit",
      "new",
    ]);
    expect((await ws.covey("memory", "sync", "--trust")).stdout).toContain("No memory has a newer snapshot");
  });

  test("with no date is reported, and the memory works without it", async () => {
    const ws = workspace({
      ...keeper("project"),
      [`${PROJECT}/MEMORY.md`]: "- KNOWN\n",
      [`${SNAPSHOT}/snapshot.json`]: "{",
    });
    const { system, stderr } = await promptOf(ws, TRUST);
    expect([system, stderr]).toEqual([expect.stringContaining("KNOWN"), expect.stringContaining("must hold a date")]);
    expect((await ws.covey("memory", "sync", "--trust")).code).toBe(1);
  });
});

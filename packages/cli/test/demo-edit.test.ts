import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Workspace, workspace } from "./harness.js";

const NO_IDENTITY = Object.fromEntries(
  ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"].map((name) => [`GIT_${name}`, undefined]),
);

/** Runs the demo, checks the round trip, and gives what it printed. */
async function roundTrip(ws: Workspace, env: Record<string, string> = {}): Promise<string> {
  const temp = join(ws.root, "temp");
  mkdirSync(temp);
  const run = ws.start(["demo", "--edit"], { env: { ...NO_IDENTITY, TMPDIR: temp, ...env } });
  const { code, stdout, stderr } = await run.done;
  expect(code, stderr).toBe(0);
  expect(stdout.match(/check: passed after \d/g)?.map((line) => line.at(-1))).toEqual(["1", "1", "2"]);
  expect(stdout).toMatch(/Landed 3:.*totalCents.*went back to its child once/s);
  expect(stdout).toMatch(/ M src\/receipt\.js.*pass 3.*fail 0.*Every item landed, and the tests pass/s);
  expect(ws.git("status", "--short", "--ignored") + ws.git("branch", "--list", "covey/*")).toBe("");
  expect(readdirSync(temp).filter((name) => name.startsWith("covey-demo"))).toEqual([]);
  return stdout;
}

test("demo --edit makes the round trip on a project of its own, even from inside a git hook", async () => {
  const ws = workspace();
  expect(await roundTrip(ws, { GIT_DIR: ws.path(".git") })).toMatch(/run in a sandbox|There is no sandbox/);
  expect(ws.git("log", "--format=%s")).toBe("start\n");
});

test.runIf(process.platform === "linux")("demo --edit works with no sandbox, and says so", async () => {
  const ws = workspace();
  const bin = join(ws.root, "bin");
  mkdirSync(bin);
  for (const name of ["git", "bash", "sh", "env"])
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(bin, name));
  symlinkSync(process.execPath, join(bin, "node"));
  expect(await roundTrip(ws, { PATH: bin })).toContain("There is no sandbox");
});

test("demo --edit takes no folder", async () => {
  expect(await workspace().covey("demo", "--edit", ".")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("give no folder"),
  });
});

import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, delegate, type Reply } from "@covey/testing";
import { expect, test } from "vitest";
import { until, type Workspace, workspace } from "./harness.js";

const EDITS = { args: ["--permission-mode", "acceptEdits"] };
const isolated = (name: string, input = {}): Reply => delegate(name, { isolation: "worktree", ...input });
const write = (file_path: string, content = "work\n"): Reply => call("Write", { file_path, content });
const pathIn = (text = ""): string => /^worktreePath: (.+)$/m.exec(text)?.[1] ?? "(none)";

async function listed(ws: Workspace): Promise<{ id: string; path: string; branch: string; in_use: boolean }[]> {
  return JSON.parse((await ws.covey("worktrees", "list", "--json")).stdout).worktrees;
}

test.each(["SIGKILL", "SIGTERM"] as const)(
  "an isolated child goes on in the same worktree after %s",
  async (signal) => {
    const ws = workspace();
    const id = crypto.randomUUID();
    const model = await ws.model({
      root: [isolated("a"), "ok"],
      a: [({ attempt }) => (attempt === 0 ? { hang: true } : write("new.txt"))],
    });
    const first = ws.start(ws.headless({ args: [...EDITS.args, "--session-id", id] }));
    await until(() => model.of("a").length > 0, "the child");
    expect((await ws.covey("worktrees", "prune")).stdout).toContain("its session is running");
    first.child.kill(signal);
    await first.done;
    ws.write("later.txt", "");
    expect((await ws.covey("-p", "--resume", id)).code).toBe(0);
    const path = pathIn(model.of("root").at(-1)?.latest);
    expect(["new.txt", "later.txt"].map((name) => existsSync(join(path, name)))).toEqual([true, false]);
  },
);

test("covey worktrees lists, shows, applies and prunes, and loses no work unasked", async () => {
  const ws = workspace();
  await ws.run(
    { root: [isolated("a"), isolated("b"), "ok"], a: [write("new.txt", "A\n")], b: [write("new.txt", "B\n")] },
    EDITS,
  );
  const [a, b] = await listed(ws);
  if (!a || !b) throw new Error("Two worktrees should be kept.");
  writeFileSync(join(a.path, "data.bin"), Buffer.from([0, 200, 1]));
  expect((await ws.covey("worktrees", "list")).stdout).toMatch(new RegExp(`${a.id} .* 2 files +task a`));

  ws.write("~/a.patch", (await ws.covey("worktrees", "diff", a.branch)).stdout);
  expect(ws.git("apply", "--check", "--numstat", ws.path("~/a.patch"))).toBe("-\t-\tdata.bin\n1\t0\tnew.txt\n");
  expect((await ws.covey("worktrees", "apply", a.id.slice(0, 8))).stdout).toContain("added    data.bin");
  expect(await ws.covey("worktrees", "apply", b.path)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("  new.txt"),
  });
  expect(ws.read("new.txt")).toBe("A\n");

  // Its branch still has the file.
  rmSync(join(b.path, "new.txt"));
  expect((await ws.covey("worktrees", "prune", "--force")).code).toBe(2);
  expect((await ws.covey("worktrees", "prune", "--force", b.id, "nonsense")).code).toBe(1);
  expect((await ws.covey("worktrees", "prune")).stdout).toMatch(new RegExp(`Removed ${a.id}\nKept ${b.id}`));
  expect((await ws.covey("worktrees", "prune", "--force", b.id)).code).toBe(0);
  expect([existsSync(b.path), ws.git("branch")]).toEqual([false, "* main\n"]);
});

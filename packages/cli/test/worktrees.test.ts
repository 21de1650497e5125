import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bash, call, delegate, type ProviderServer, type Reply, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, profile, until, type Workspace, workspace } from "./harness.js";

const EDITS = { args: ["--permission-mode", "acceptEdits"] };
const isolated = (name: string, input = {}): Reply => delegate(name, { isolation: "worktree", ...input });
const write = (file_path: string, content = "work\n"): Reply => call("Write", { file_path, content });
const pathIn = (text = ""): string => /^worktreePath: (.+)$/m.exec(text)?.[1] ?? "(none)";
const lastHeard = (model: ProviderServer, agent: string): string => model.of(agent).at(-1)?.latest ?? "";

async function listed(ws: Workspace): Promise<{ id: string; path: string; branch: string; in_use: boolean }[]> {
  return JSON.parse((await ws.covey("worktrees", "list", "--json")).stdout).worktrees;
}

describe("an isolated child", () => {
  test("works in the matching subfolder, shares its siblings' system prompt, and cannot write to the checkout", async () => {
    const ws = workspace({ "my app/main.ts": "" });
    const model = await ws.run(
      {
        root: [together(isolated("a"), isolated("idle")), "ok"],
        a: [together(write("new.txt"), write(ws.path("escaped.txt")))],
      },
      { ...BYPASS, cwd: "my app" },
    );
    const [busy, idle] = model.of("root")[1]?.results ?? [];
    const path = pathIn(busy?.text);
    expect(readFileSync(join(path, "my app/new.txt"), "utf8")).toBe("work\n");
    expect(model.of("a")[0]?.heard).toContain(join(path, "my app"));
    expect(model.of("a")[0]?.system).toBe(model.of("idle")[0]?.system);
    expect(idle?.text).not.toContain("worktreePath");
    expect(ws.git("status", "--porcelain")).toBe("");
    expect((await listed(ws)).map((each) => each.path)).toEqual([path]);
  });

  test("leaves a worktree that its parent reads unasked, under the same deny rules", async () => {
    const ws = workspace({
      "secret.txt": "HIDDEN work",
      ".covey/settings.json": { permissions: { deny: ["Read(./secret.txt)"] } },
    });
    const model = await ws.run(
      {
        root: [
          isolated("a"),
          ({ latest }) => {
            const path = pathIn(latest);
            return together(
              call("Read", { file_path: join(path, "new.txt") }),
              call("Grep", { pattern: "work", path, output_mode: "content" }),
              call("Read", { file_path: join(path, "secret.txt") }),
              bash(`grep -r work ${path}`),
            );
          },
        ],
        a: [write("new.txt")],
      },
      EDITS,
    );
    const results = model.of("root")[2]?.results ?? [];
    expect(results.slice(0, 3).map(({ isError }) => isError)).toEqual([false, false, true]);
    expect(results[1]?.text).toContain("new.txt");
    expect(lastHeard(model, "root")).not.toContain("HIDDEN");
  });

  test("that is stopped keeps its work, and its parent hears where", async () => {
    const ws = workspace();
    const model = await ws.model({
      root: [
        isolated("a", { run_in_background: true, name: "a" }),
        () => until(() => model.of("a").length === 2, "the write").then(() => call("TaskStop", { task_id: "a" })),
      ],
      a: [write("new.txt"), { hang: true }],
    });
    expect((await ws.covey(...ws.headless(EDITS))).code).toBe(0);
    expect(existsSync(join(pathIn(model.of("root").at(-1)?.heard), "new.txt"))).toBe(true);
  });

  test("shares its worktree with its children, or gives them a copy of it; a fork can be isolated", async () => {
    const ws = workspace({ "~/.covey/settings.json": { subagents: { maxDepth: 2 } } });
    const model = await ws.run(
      {
        root: [together(isolated("a"), isolated("f", { subagent_type: "fork" })), "ok"],
        a: [delegate("shares"), isolated("copies")],
        shares: [together(write("shared.txt", "SHARED"), write(ws.path("escaped.txt")))],
        copies: [call("Read", { file_path: "shared.txt" }), write("deeper.txt")],
        f: [write("forked.txt")],
      },
      BYPASS,
    );
    const [outer = "", fork = ""] = model.of("root")[1]?.results.map(({ text }) => pathIn(text)) ?? [];
    const inner = pathIn(lastHeard(model, "a"));
    expect(model.of("copies")[1]?.latest).toContain("SHARED");
    const files = [
      join(outer, "shared.txt"),
      join(inner, "deeper.txt"),
      join(fork, "forked.txt"),
      join(outer, "deeper.txt"),
    ];
    expect(files.map(existsSync)).toEqual([true, true, true, false]);
    expect(model.of("f")[0]?.system).toBe(model.of("root")[0]?.system);
    expect(ws.git("status", "--porcelain")).toBe("");
  });

  test("gets a new worktree, and is told, when it is resumed after its own was removed", async () => {
    const ws = workspace();
    const message = call("SendMessage", { to: "a", message: "[[again]] go on" });
    const model = await ws.run(
      {
        root: [isolated("a", { name: "a" }), write("later.txt", "LATER"), message],
        again: [call("Read", { file_path: "later.txt" })],
      },
      EDITS,
    );
    expect(model.of("again")[0]?.latest).toContain("made again");
    expect(lastHeard(model, "again")).toContain("LATER");
    expect(await listed(ws)).toEqual([]);
  });

  test.each(["SIGKILL", "SIGTERM"] as const)("goes on in the same worktree after %s", async (signal) => {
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
    const path = pathIn(lastHeard(model, "root"));
    expect(["new.txt", "later.txt"].map((name) => existsSync(join(path, name)))).toEqual([true, false]);
  });

  test("whose spawn is refused leaves no worktree", async () => {
    const ws = workspace({ "~/.covey/settings.json": { subagents: { maxPerSession: 1 } } });
    const model = await ws.run({ root: [together(isolated("a"), isolated("b")), "ok"] });
    expect(model.of("root")[1]?.results.filter(({ isError }) => isError)).toHaveLength(1);
    expect([await listed(ws), ws.git("branch")]).toEqual([[], "* main\n"]);
  });

  test("does not run outside a repository", async () => {
    const ws = workspace({ ".covey/agents/apart.md": profile("apart", "isolation: worktree") });
    rmSync(ws.path(".git"), { recursive: true });
    const model = await ws.run({ root: [delegate("a", { subagent_type: "apart" }), "ok"] });
    expect([model.of("a"), lastHeard(model, "root")]).toEqual([[], expect.stringContaining("git init")]);
  });
});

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

  rmSync(join(b.path, "new.txt"));
  expect((await ws.covey("worktrees", "prune", "--force")).code).toBe(2);
  expect((await ws.covey("worktrees", "prune", "--force", a.id, "nonsense")).code).toBe(1);
  expect((await ws.covey("worktrees", "prune")).stdout).toMatch(new RegExp(`Kept ${a.id}.*\nRemoved ${b.id}`));
  expect((await ws.covey("worktrees", "prune", "--force", a.id)).code).toBe(0);
  expect([existsSync(a.path), ws.git("branch")]).toEqual([false, "* main\n"]);
});

import { existsSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, call, delegate } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, type Workspace, workspace } from "./harness.js";

const COMMIT = "echo work > work.txt && git add -A && git commit -qm work";
/** Where there is no sandbox, an isolated child's commands ask in any mode, so a rule allows them. */
const COMMANDS = { args: [...BYPASS.args, "--allowedTools", "Bash"] };
const isolated = delegate("child", { isolation: "worktree" });
const pathIn = (text = ""): string => /^worktreePath: (.+)$/m.exec(text)?.[1] ?? "(none)";

/** Runs the command in an isolated child, and gives the worktree that is kept. */
async function afterChild(ws: Workspace, command: string): Promise<string> {
  const model = await ws.run({ root: [isolated], child: [bash(`${command} && echo went well`)] }, COMMANDS);
  expect(model.of("child")[1]?.latest).toContain("went well");
  return pathIn(model.of("root")[1]?.latest);
}

test("links, ignored files that are tracked, and repositories with no commit go there and back", async () => {
  const ws = workspace({ "kept.log": "old\n", "gone.txt": "" });
  ws.write(".gitignore", "*.log\n");
  ws.write("kept.log", "mine\n");
  rmSync(ws.path("gone.txt"));
  symlinkSync("nowhere", ws.path("link"));
  ws.git("init", "-q", "my scratch");
  const path = await afterChild(
    ws,
    "test ! -e gone.txt && echo more >> kept.log && ln -sfn README.md link && git init -q app && touch app/main.ts",
  );
  const applied = await ws.covey("worktrees", "apply", path);
  expect(applied).toMatchObject({ code: 0, stderr: expect.stringContaining("repository: app/.") });
  expect([ws.read("kept.log"), readlinkSync(ws.path("link"))]).toEqual(["mine\nmore\n", "README.md"]);
});

test("a submodule in an ignored folder neither fails nor keeps an idle child's worktree", async () => {
  const ws = workspace({ ".gitignore": "vendor/\n" });
  ws.git("update-index", "--add", "--cacheinfo", `160000,${ws.git("rev-parse", "HEAD").trim()},vendor/lib`);
  ws.write("vendor/lib/file", "");
  expect(await afterChild(ws, "test -d vendor/lib")).toBe("(none)");
});

describe("a child that leaves its branch", () => {
  test.each([
    ["another branch", `git switch -qc covey/fix main && ${COMMIT}`],
    ["an earlier commit", `git reset -q --hard HEAD~1 && ${COMMIT}`],
    ["a history of its own", `git switch -q --orphan covey/new && ${COMMIT}`],
  ])("for %s does not undo the user's uncommitted work", async (_, command) => {
    const ws = workspace();
    ws.write("README.md", "edited");
    ws.write("draft.txt", "untracked");
    const { stdout } = await ws.covey("worktrees", "apply", await afterChild(ws, command));
    expect(stdout).toBe("added    work.txt\nApplied changes to 1 file.\n");
    expect([ws.read("README.md"), ws.read("draft.txt")]).toEqual(["edited", "untracked"]);
  });

  test("after a commit is not said to have changed nothing", async () => {
    const ws = workspace();
    const path = await afterChild(ws, `${COMMIT} && git switch -q --detach main`);
    const refused = await ws.covey("worktrees", "apply", path);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/covey\/\w+ has commits that/) });
  });

  test("keeps its worktree for a commit that only the reflog has", async () => {
    const ws = workspace();
    const path = await afterChild(ws, "git revert --no-edit HEAD && git reset -q --hard HEAD~1");
    expect(existsSync(path)).toBe(true);
  });

  test("has its commits applied after its folder is deleted", async () => {
    const ws = workspace();
    const path = await afterChild(ws, `git switch -q --detach && ${COMMIT}`);
    rmSync(path, { recursive: true });
    await ws.covey("worktrees", "apply", path);
    expect(ws.read("work.txt")).toBe("work\n");
  });

  test.each([
    ["ahead of it", "git switch -q --detach", true],
    ["beside it", "git commit -qm own --allow-empty && git switch -q --detach main", false],
  ])("for commits %s loses none when its folder is made again", async (_, leave, isInFolder) => {
    const ws = workspace();
    let path = "";
    await ws.run(
      {
        root: [
          isolated,
          ({ latest }) => {
            path = pathIn(latest);
            rmSync(path, { recursive: true });
            return call("SendMessage", { to: path.split("/").at(-1), message: "Go on." });
          },
        ],
        child: [bash(`${leave} && ${COMMIT}`)],
      },
      COMMANDS,
    );
    expect(ws.git("log", "--branches", "--format=%s")).toContain("work");
    expect(readFileSync(join(path, "README.md"), "utf8")).toBe("# scratch\n");
    expect(existsSync(join(path, "work.txt"))).toBe(isInFolder);
  });
});

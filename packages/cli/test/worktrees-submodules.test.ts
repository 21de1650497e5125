// A child changes which commit of a submodule the project uses.
import { execSync } from "node:child_process";
import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, type Workspace, workspace } from "./harness.js";

const LAND = ["worktrees", "land", "--all"];

const sh = ({ cwd, env }: Workspace, script: string) => execSync(script, { cwd, env, stdio: "pipe" });

/** `vendor/lib` is at its first commit, and `next` is its second. */
function withSubmodule(): { ws: Workspace; next: string } {
  const ws = workspace();
  sh(ws, `git init -q ../lib; cd ../lib; for n in one two; do echo $n > f; git add f; git commit -qm $n; done`);
  ws.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", "vendor/lib");
  const next = ws.git("-C", "vendor/lib", "rev-parse", "HEAD").trim();
  sh(ws, "git -C vendor/lib checkout -q HEAD~1; git commit -qam lib");
  return { ws, next };
}

async function commitInChild(ws: Workspace, command: string): Promise<string | undefined> {
  const script = {
    root: [delegate("child", { isolation: "worktree" })],
    child: [bash(`${command} && echo x > work.txt && git add work.txt && git commit -qm work`)],
  };
  const model = await ws.run(script, { args: [...BYPASS.args, "--allowedTools", "Bash"] });
  return model.of("root")[1]?.latest;
}

const pin = (commit: string, path = "vendor/lib") => `git update-index --add --cacheinfo 160000 ${commit} "${path}"`;

test.each([
  ["moved", "true", (next: string) => pin(next), "modified vendor/lib"],
  ["moved where it is not checked out", "git submodule -q deinit vendor/lib", pin, "modified vendor/lib"],
  ["added", "true", (next: string) => `mkdir "it's new" && ${pin(next, "it's new")}`, "added it's new"],
  ["removed", "true", () => "git rm -q --cached vendor/lib .gitmodules && rm .gitmodules", "deleted vendor/lib"],
])("a submodule that is %s is in the receipt, and lands after the command given", async (_, setup, command, line) => {
  const { ws, next } = withSubmodule();
  sh(ws, setup);
  expect(await commitInChild(ws, command(next))).toContain(line);
  const refused = await ws.covey(...LAND);
  expect([refused.code, ws.has("work.txt")]).toEqual([1, false]);
  sh(ws, /run `(.+)` in/.exec(refused.stdout + refused.stderr)?.[1] ?? "false");
  expect([(await ws.covey(...LAND)).code, ws.has("work.txt")]).toEqual([0, true]);
  ws.git("add", "-A");
  expect(ws.git("diff", "--cached", ws.git("branch", "--list", "covey/*", "--format=%(refname)").trim())).toBe("");
});

test("the diff shows a move, and the check of a landing on a branch has the submodule as that branch will", async () => {
  const { ws, next } = withSubmodule();
  await commitInChild(ws, pin(next));
  const [{ id }] = JSON.parse((await ws.covey("worktrees", "list", "--json")).stdout).worktrees;
  expect((await ws.covey("worktrees", "diff", id)).stdout).toContain(`+Subproject commit ${next}`);
  ws.write("vendor/lib/mine", "");
  const check = "test ! -e vendor/lib/mine && if test -f work.txt; then grep two vendor/lib/f; fi";
  expect(await ws.covey(...LAND, "--into", "next", "--check", check)).toMatchObject({ code: 0 });
  expect([ws.git("rev-parse", "next:vendor/lib").trim(), ws.read("vendor/lib/f")]).toEqual([next, "one\n"]);
});

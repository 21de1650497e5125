import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CoveyError } from "@covey/contracts";
import { expect, onTestFinished, test } from "vitest";
import { ProcessGit } from "./git.js";

async function repository() {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "covey-git-")));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: cwd };
  const git = new ProcessGit(env, { cwd });
  await git.run("init", "--quiet", "--template=");
  return { cwd, env, git };
}

test("runs no hook, needs no identity, and ignores the variables of a hook that started Covey", async () => {
  const { cwd, env } = await repository();
  mkdirSync(join(cwd, ".git/hooks"));
  writeFileSync(join(cwd, ".git/hooks/post-commit"), "#!/bin/sh\ntouch ran\n", { mode: 0o755 });
  const other = join(cwd, "other");
  const git = new ProcessGit({ ...env, GIT_DIR: other, GIT_INDEX_FILE: other, GIT_OBJECT_DIRECTORY: other }, { cwd });
  await git.run("commit", "--allow-empty", "-m", "$(touch ran)");
  expect(await git.run("log", "--format=%an: %s")).toBe("Covey: $(touch ran)");
  expect([existsSync(join(cwd, "ran")), existsSync(other)]).toEqual([false, false]);
});

test("tells no from a failure, and names the cause", async () => {
  const { cwd, git } = await repository();
  expect(await git.resolve("nothing")).toBeUndefined();
  await expect(git.ask("cat-file", "-p", "nothing")).rejects.toThrow(/git cat-file failed in .*valid object name/);
  await expect(new ProcessGit({ PATH: cwd }, { cwd }).run("status")).rejects.toThrow(/not on the PATH/);
});

test("reports why its input broke off, not git's complaint about it", async () => {
  const { git } = await repository();
  async function* broken() {
    yield Buffer.from("PACK");
    throw new CoveyError("The server lost it.");
  }
  await expect(git.feed(["unpack-objects"], broken())).rejects.toThrow("The server lost it.");
});

test("gives up at its time limit, even while a helper of git's holds its output open", async () => {
  const { cwd, env } = await repository();
  const options = ["-c", "alias.hang=!while echo >&2; do sleep 0.05; done"];
  await expect(new ProcessGit(env, { cwd, options, timeoutMs: 200 }).run("hang")).rejects.toThrow(/did not finish/);
});

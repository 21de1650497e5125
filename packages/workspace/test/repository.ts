import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { WorktreeOptions } from "@covey/contracts";
import { onTestFinished } from "vitest";
import { createShell } from "../src/shell/shell.js";
import { createWorktrees } from "../src/worktrees/worktrees.js";

const AUTHOR = {
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};
export const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n";

/** A repository with spaces in its path, on a machine with no git identity. */
export function site({
  commits = true,
  within = tmpdir(),
  env: more = (_repository: string): Record<string, string> => ({}),
} = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(within, "covey trees ")));
  const repository = join(root, "my repo");
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const shell = createShell({ env: { ...env, ...more(repository) } });
  onTestFinished(() => shell.close().then(() => fs.rmSync(root, { recursive: true, force: true })));
  const at = (folder: string) => ({
    git: (...args: string[]) =>
      execFileSync("git", args, { cwd: folder, env: { ...env, ...AUTHOR }, encoding: "utf8", stdio: "pipe" }),
    sh: (script: string) =>
      execFileSync("sh", ["-ec", script], { cwd: folder, env: { ...env, ...AUTHOR }, encoding: "utf8", stdio: "pipe" }),
    read: (name: string) => fs.readFileSync(join(folder, name), "utf8"),
    has: (name: string) => fs.existsSync(join(folder, name)),
    remove: (name: string) => fs.rmSync(join(folder, name), { recursive: true }),
    write(name: string, content: string | Uint8Array) {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
      fs.writeFileSync(join(folder, name), content);
    },
  });
  const user = at(repository);
  user.write("README.md", LINES);
  user.write(".gitignore", "*.log\nbuild/\n");
  user.git("init", "-q", "-b", "main");
  if (commits) {
    user.git("add", "-A");
    user.git("commit", "-qm", "start");
  }
  const open = () => createWorktrees({ shell, folder: join(root, "the trees") });
  const worktrees = open();
  async function child(id = "one", cwd = repository, options?: WorktreeOptions) {
    const worktree = await worktrees.create(id, cwd, undefined, options);
    return { worktree, ...at(worktree.path) };
  }
  return { root, repository, user, worktrees, open, child, at, shell };
}

/** Every entry, with its kind, mode, links and content. */
export function contentsOf(root: string, folder = ""): [name: string, ...facts: unknown[]][] {
  return fs.readdirSync(join(root, folder)).flatMap((each): ReturnType<typeof contentsOf> => {
    const name = join(folder, each);
    const stats = fs.lstatSync(join(root, name));
    if (stats.isDirectory()) return [[name, stats.mode], ...contentsOf(root, name)];
    const content = stats.isFile() && name !== ".git" && fs.readFileSync(join(root, name), "utf8");
    return [[name, stats.mode, stats.nlink, content]];
  });
}

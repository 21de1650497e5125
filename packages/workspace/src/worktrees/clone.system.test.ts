// On real file systems, each in an image of its own. Mounting one takes root, or sudo with no password.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { contentsOf, site } from "../../test/repository.js";
import { isSubvolume } from "./clone.js";

const OPTIONS = { pool: "session", willCommit: true };

function siteOn(type: "xfs" | "btrfs" | "ext4") {
  const folder = fs.mkdtempSync(join(tmpdir(), "covey-disk-"));
  const asRoot = (script: string): void => {
    const [program = "", ...args] = [...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]), "sh", "-ec", script];
    execFileSync(program, args, { cwd: folder, stdio: "pipe" });
  };
  onTestFinished(() => {
    asRoot("! mountpoint -q disk || umount --lazy disk");
    fs.rmSync(folder, { recursive: true });
  });
  asRoot(`truncate -s 320M image; mkfs.${type} -q image; mkdir disk; mount -o loop image disk; chmod 777 disk`);
  return site({ within: join(folder, "disk") });
}

test("on XFS, large files are clones that share nothing else with the checkout's", async () => {
  const { user, child, worktrees, repository } = siteOn("xfs");
  for (const name of ["large.bin", "edited.bin", "deep/program"]) user.write(name, name.repeat(5000));
  user.sh("chmod +x deep/program; touch -d 2020-01-01 *.bin deep/program; git add -A; git commit -qm large");
  user.write("edited.bin", "EDITED.BIN".repeat(5000));
  const { worktree, sh, write } = await child("one", repository, OPTIONS);
  const tracked = (root: string) => contentsOf(root).filter(([name]) => !/^\.git($|\/)/.test(name));
  expect(tracked(worktree.path)).toEqual(tracked(repository));
  // Git would have given them the present time.
  expect(sh("git status --short; find . -type f -mtime +30 | sort")).toBe("./deep/program\n./large.bin\n");

  write("large.bin", "LARGE.BIN".repeat(5000));
  expect(user.read("large.bin")).toBe("large.bin".repeat(5000));
  expect((await worktrees.kept.changes(worktree)).files).toEqual([{ change: "modified", path: "large.bin" }]);
});

test("on btrfs, siblings are snapshots, each with its own changes and the parent's latest files", async () => {
  const { user, child, worktrees, repository } = siteOn("btrfs");
  for (let n = 0; n < 1200; n++) user.write(`folder-${n % 20}/${n}.txt`, `${n}\n`);
  user.sh("git add -A; git commit -qm many");
  const make = (id: string) => child(id, repository, OPTIONS);
  const [, second, idle] = [await make("first"), await make("second"), await make("idle")];
  second.sh("echo X > folder-1/1.txt; mv folder-2 folder-moved");
  expect(await worktrees.removeIfUnchanged(idle.worktree, OPTIONS)).toBe(true);
  user.write("folder-3/3.txt", "the person's\n");
  const later = await make("later");

  expect([second, later].map(({ worktree }) => isSubvolume(worktree.path))).toEqual([true, true]);
  expect(later.sh("cat folder-1/1.txt folder-3/3.txt; git status --short")).toBe("1\nthe person's\n");
  expect((await worktrees.kept.changes(later.worktree)).files).toEqual([]);
  expect((await worktrees.kept.changes(second.worktree)).files).toHaveLength(1 + 60 + 60);
  await worktrees.closePool(OPTIONS.pool);
});

test("on a full disk, a checkout that fails frees its room, and a kept worktree can be removed", async () => {
  const { user, child, worktrees, root, at } = siteOn("ext4");
  const fill = (): string =>
    at(root).sh("cat /dev/zero >> filler 2>/dev/null || sync -f .; cat /dev/zero >> filler || :");
  for (let n = 0; n < 1200; n++) user.write(`folder-${n % 20}/${n}.txt`, `${n}\n`.repeat(1000));
  user.sh("git add -A; git commit -qm many");
  const { worktree, write } = await child("kept");
  write("new.txt", "work");
  fill();
  at(root).sh("truncate -s -2M filler; sync -f .");
  await expect(child("late")).rejects.toThrow(/The disk that holds .+ is full/);
  expect((await worktrees.kept.list()).map(({ id }) => id)).toEqual(["kept"]);

  fill();
  await worktrees.kept.remove(worktree);
  expect(fs.readdirSync(join(root, "the trees"))).toEqual([".gitignore"]);
});

test("a folder that is used again has none of the last child's extended attributes", async () => {
  const { user, child, worktrees, repository } = siteOn("ext4");
  user.sh("mkdir -p src/deep idle; touch src/deep/a src/b idle/c; git add -A; git commit -qm more");
  const first = await child("first", repository, OPTIONS);
  const identity = first.sh("stat -c '%i %w' idle");
  first.sh("setfattr -n user.note -v secret . src src/deep src/b README.md");
  expect(await worktrees.removeIfUnchanged(first.worktree, OPTIONS)).toBe(true);
  const second = await child("second", repository, OPTIONS);
  expect(second.sh("stat -c '%i %w' idle; getfattr -R -d .; git status --short")).toBe(identity);
});

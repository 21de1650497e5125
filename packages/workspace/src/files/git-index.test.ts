import { lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { site } from "../../test/repository.js";
import { indexOf, plainEntriesIn, stampOf, withoutDevice } from "./git-index.js";

test.each([3, 4])("an index of version %i is read as git wrote it, and git reads what is written", (version) => {
  const { user, repository } = site({ commits: false });
  const names = [`${"long/".repeat(40)}name`, "m", "é"];
  for (const name of [...names, "planned", "skipped"]) user.write(name, name.padEnd(500));
  user.git("add", "README.md", "skipped", ...names);
  user.sh(`git add -N planned; git update-index --skip-worktree skipped; git update-index --index-version ${version}`);
  const path = join(repository, ".git/index");
  const entries = plainEntriesIn(readFileSync(path), 500);
  expect(entries.map(([, stamp]) => withoutDevice(stamp))).toEqual(
    names.map((name) => withoutDevice(stampOf(lstatSync(join(repository, name), { bigint: true })))),
  );
  expect(() => plainEntriesIn(readFileSync(path).subarray(0, 150), 0)).toThrow();

  const listed = user.git("ls-files", "--stage", ...names);
  writeFileSync(path, indexOf(entries));
  expect([user.git("ls-files", "--stage"), user.git("diff-files")]).toEqual([listed, ""]);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { LINES, site } from "../../test/repository.js";

test.each([
  ["left alone", "touch other", true],
  ["only touched", "touch README.md", true],
  [
    "edited with its size and time kept",
    "cp -p README.md ../was; tr o 0 < ../was > README.md; touch -r ../was README.md",
    false,
  ],
  ["made a program", "chmod +x README.md", false],
  ["deleted", "rm README.md", false],
])("a landing writes an old file only if it is as it was read: %s", async (_, meanwhile, isWritten) => {
  const { user, worktrees, child, repository } = site();
  // The checkout's files then seem to have been there for a while.
  const now = Date.now;
  const later = vi.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  onTestFinished(() => later.mockRestore());
  const { worktree, write } = await child();
  write("README.md", `${LINES}nine\n`);
  const written = await worktrees.landings.open({ cwd: repository, worktrees: [worktree] }, async (destination) => {
    const merged = await destination.merge("one", destination.tree);
    user.sh(meanwhile);
    return "tree" in merged && destination.write([{ id: "one", tree: merged.tree, message: "Work" }]);
  });
  const hasLanded = user.has("README.md") && user.read("README.md").includes("nine");
  expect([written !== undefined, hasLanded]).toEqual([isWritten, isWritten]);
});

import { expect, test } from "vitest";
import { MEMORY_PATHS, memoryPorts } from "./memory-ports.js";

test("one that was made again is known to be unchanged, though a crash lost its new base", async () => {
  const { worktrees, files } = memoryPorts({ files: { "README.md": "old" } });
  const old = await worktrees.create("one", MEMORY_PATHS.cwd);
  await worktrees.removeIfUnchanged(old);
  await files.write(`${MEMORY_PATHS.cwd}/README.md`, "new");
  await worktrees.restore(old);
  expect(await worktrees.removeIfUnchanged((await worktrees.restore(old)).worktree)).toBe(true);
});

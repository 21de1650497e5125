import { expect, test } from "vitest";
import { meantCommand } from "./misplaced-commands.js";

test.each([
  ["undo", "sessions undo"],
  ["undo 7a24b827", "sessions undo"],
  ["land --all --check x", "worktrees land"],
  ["session undo", "sessions undo"],
  ["worktree list --json", "worktrees list"],
  ["plugins", "plugin"],
  ["resume", "--continue"],
  ["resume 7a24b827-98bf", "--resume"],
  ["undo the last commit", undefined],
  ["model the orders table", undefined],
  ["continue --continue", undefined],
  ["session undo -p", undefined],
  ["-- undo", undefined],
  ["", undefined],
])("`covey %s` is meant as %s", (line, meant) => {
  expect(meantCommand(line.split(" ").filter(Boolean))).toBe(meant);
});

import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS } from "./app.js";
import { hook, withHooks } from "./hook-helpers.js";

test("a receipt names what a command changed outside `writes`, in a folder that a hook made", async () => {
  const app = withHooks({ WorktreeCreate: hook('mkdir -p "$HOME/copy/src" && echo "$HOME/copy"') });
  const spawn = delegate("a", { isolation: "worktree", writes: ["src/**"] });
  const run = await app.run(
    { root: [spawn, "ok"], a: [bash("sh -c 'touch src/own $0' stray")] },
    { ...BYPASS, allowedTools: ["Bash"] },
  );
  expect(run.children[0]?.receipt).toMatchObject({ outside: ["stray"] });
});

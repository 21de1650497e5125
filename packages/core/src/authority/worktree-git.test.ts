import { expect, test } from "vitest";
import { bash, type RigOptions, rig } from "../../test/authority-rig.js";

/** A session with one isolated child, and a deny rule that has nothing to do with git. */
function isolated(options: RigOptions) {
  const session = rig({ deny: ["Bash(chmod:*)"], files: { "../trees/a1/file": "" }, ...options });
  const cwd = session.cwd.replace(/project$/, "trees/a1");
  const ceiling = { ...session.root.state.spec.ceiling, confinedTo: { root: cwd, gitWritable: [] } };
  const child = session.child({}, session.root, { cwd, ceiling });
  Object.assign(session.invocationOf(bash("")).host, { agent: (id: string) => (id === "a1" ? child : undefined) });
  return { ...session, child, worktree: cwd };
}

test.each(["git status", "git status && npm test", "rm file; git diff"])(
  "a child runs %s in its sandbox, whatever other commands are denied",
  async (line) => {
    const { call, child } = isolated({ sandbox: true });
    const { decision, sandbox } = await call(bash(line), child);
    expect([decision, sandbox?.network]).toEqual(["allow", false]);
  },
);

test("outside a sandbox, git in a child's worktree may start anything, and so asks", async () => {
  const unwalled = isolated({ allow: ["Bash(npm test)"] });
  expect(await unwalled.decide(bash("git status && npm test"), unwalled.child)).toBe("ask");
  const { decide, worktree } = isolated({ sandbox: true, allow: ["Bash(npm test)"] });
  expect(await decide(bash(`git -C ${worktree} status && npm test`))).toBe("ask");
});

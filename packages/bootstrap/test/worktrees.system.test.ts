import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, project } from "./app.js";

test("in the sandbox a child commits to its branch, and changes nothing else in .git", async () => {
  const app = project();
  const forbidden = ["config", "hooks/pre-commit", "refs/heads/main", "objects/info/alternates"];
  const own = ["commondir", "gitdir", "config.worktree"];
  const paths = [
    ...forbidden.map((name) => app.path(`.git/${name}`)),
    ...own.map((name) => `$(git rev-parse --git-dir)/${name}`),
  ];
  const model = await app.run(
    {
      root: [delegate("a", { isolation: "worktree" }), delegate("idle", { isolation: "worktree" }), "ok"],
      a: [
        bash("echo x > new.txt && git add -A && git commit -qm 'Add a file' && echo COMMITTED"),
        bash(`for path in ${paths.join(" ")}; do touch "$path" 2>/dev/null && echo "WROTE $path"; done; echo TRIED`),
      ],
      idle: [bash("git status && git log")],
    },
    BYPASS,
  );
  expect(
    model
      .of("a")
      .slice(1)
      .map(({ latest }) => latest.trim()),
  ).toEqual(["COMMITTED", "TRIED"]);
  expect(app.git("for-each-ref", "--format=%(subject)", "refs/heads")).toBe("Add a file\nstart\n");
});

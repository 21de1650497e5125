import { bash, call } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS } from "./harness.js";
import { remote, TestPool } from "./remote-pool.js";

const pool = new TestPool();

test("a remote child works on the parent's present files, and its changes come back and apply", async () => {
  const project = pool.project({ "a.txt": "one\n", "old.txt": "old\n" });
  project.write("a.txt", "two\n");
  project.write("untracked.txt", "loose\n");
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [
      call("Read", { file_path: project.path("a.txt") }),
      call("Edit", { file_path: "a.txt", old_string: "two", new_string: "three" }),
      bash("git commit -qam 'Count on' && cat untracked.txt && pwd && rm old.txt && echo new > new.txt"),
      "Edited.",
    ],
  });
  const worker = await pool.worker(model);
  const { code, stdout, stderr } = await project.start(project.headless(BYPASS)).done;
  expect(code, stderr + worker.output.stderr).toBe(0);
  const [child] = JSON.parse(stdout).agents;
  expect(child, model.heardBy("root")).toMatchObject({ status: "completed" });
  expect(child.cost_usd).toBeGreaterThan(0);
  expect(model.heardBy("child")).toContain(`loose\n${worker.site.home}`);
  expect(model.heardBy("root")).toContain(`worktreeBranch: covey/${child.id}`);
  expect(project.git("log", "--format=%s", `covey/${child.id}`)).toContain("Count on");
  expect(project.read("a.txt")).toBe("two\n");

  expect((await project.covey("worktrees", "apply", child.id)).code).toBe(0);
  expect([project.read("a.txt"), project.read("new.txt"), project.has("old.txt")]).toEqual(["three\n", "new\n", false]);
  expect(model.refused).toEqual([]);
});

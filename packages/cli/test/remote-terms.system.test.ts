import { bash, call, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS } from "./harness.js";
import { remote, TestPool } from "./remote-pool.js";

const pool = new TestPool();

test("a remote child is held to its terms on the worker, and its receipt is made here", async () => {
  const project = pool.project({
    "src/a.txt": "one\n",
    "check.sh": 'test -f src/done || { echo "MISSING IN $PWD"; exit 1; }',
  });
  const terms = { check: "sh check.sh", writes: ["src/**"] };
  const write = (file_path: string) => call("Write", { file_path, content: "x\n" });
  const model = await project.model({
    root: [together(remote("good", terms), remote("boaster", terms)), "Done."],
    good: ["Finished.", together(write("src/done"), write("refused.txt"), bash("echo x > stray.txt"))],
    boaster: () => "All pass.",
  });
  const worker = await pool.worker(model);
  const { agents } = JSON.parse((await project.start(project.headless(BYPASS)).done).stdout);
  const row = (name: string) => agents.find(({ description }: { description: string }) => description === name);
  expect(model.of("good")[1]?.latest).toContain(`MISSING IN ${worker.site.home}`);
  expect(row("good")).toMatchObject({
    status: "completed",
    receipt: {
      files: [{ path: "src/done" }, { path: "stray.txt" }],
      check: { passed: true, attempts: 2 },
      denied: 1,
      outside: ["stray.txt"],
    },
  });
  expect(row("boaster")).toMatchObject({ status: "partial", receipt: { check: { passed: false, attempts: 3 } } });
});

test("a workflow's child can run on a worker", async () => {
  const body = 'return agent("[[far]] work", { isolation: "remote" });';
  const project = pool.project({ "w.js": `export const meta = { name: "w", description: "" };\n${body}` });
  const model = await project.model({ far: [bash("pwd"), ({ latest }) => latest] });
  const worker = await pool.worker(model);
  const { stdout } = await project.covey(
    "workflow",
    "run",
    "w.js",
    "--model",
    "anthropic/claude-sonnet-4-5",
    ...BYPASS.args,
  );
  expect(stdout).toContain(worker.site.home);
});

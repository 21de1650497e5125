import { bash, call, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, count } from "./harness.js";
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

test("remote children's work lands, and a conflict or a failed check goes back to the worker", async () => {
  const project = pool.project({ "list.txt": "one\n", "logo.bin": "\0old" });
  const ids = ({ heard }) => [...new Set(heard.match(/(?<=agentId: )\w+/g))];
  const check = "! test -f breaks.txt";
  const model = await project.model({
    root: [
      together(remote("first"), remote("second"), remote("breaker")),
      (request) => call("Land", { agents: ids(request), check }),
      "Done.",
    ],
    first: [bash("echo first >> list.txt; printf '\\0first' > logo.bin"), "Done."],
    second: [
      bash("echo second >> list.txt; printf '\\0second' > logo.bin"),
      "Done.",
      bash("cat list.txt; sed -i '/^[<=>]/d' list.txt"),
      "Mended the list.",
      bash("touch logo.bin"),
      "Kept mine.",
    ],
    breaker: [bash("touch breaks.txt"), "Done.", bash("mv breaks.txt harmless.txt"), "Mended."],
  });
  await pool.worker(model);
  const { code, stderr } = await project.start(project.headless(BYPASS)).done;
  expect([code, model.of("root")[2]?.latest], stderr).toEqual([0, expect.stringContaining("Landed 3")]);
  expect(count(model.of("root")[1]?.latest ?? "", "</receipt>")).toBe(3);
  expect(model.of("second")[3]?.latest).toContain("<<<<<<<");
  expect(model.of("second")[4]?.latest).toContain("unresolved conflicts: logo.bin");
  expect(model.of("breaker")[2]?.latest).toContain(check);
  expect([project.read("list.txt"), project.read("logo.bin")]).toEqual(["one\nsecond\nfirst\n", "\0second"]);
  expect([project.has("harmless.txt"), project.has("breaks.txt")]).toEqual([true, false]);
});

test("a remote batch checks each item and lands it on a branch", async () => {
  const project = pool.project({ "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" });
  const model = await project.model({ "*": [({ agent }) => bash(`echo done >> ${agent}.txt`), "Done."] });
  await pool.worker(model);
  project.write("~/items", "a\nb\nc\n");
  const flags = ["--model", "anthropic/claude-sonnet-4-5", "--max-concurrent-agents", "1", ...BYPASS.args];
  const task = ["--items", project.path("~/items"), "--prompt", "[[{item}]]", "--check", "grep -q done {item}.txt"];
  const { code, stderr } = await project.covey("batch", "--remote", ...task, "--into", "done", ...flags);
  expect(code, stderr).toBe(0);
  expect(project.git("diff", "--name-only", "main", "done")).toBe("a.txt\nb.txt\nc.txt\n");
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

import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { AgentSummary } from "@covey/contracts";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, project, range, until } from "./app.js";

const TEN = range(10)
  .map((line) => `line ${line}\n`)
  .join("");
const FILES = {
  ".gitignore": "dist\n",
  "edit.txt": TEN,
  "gone.txt": "a\nb\n",
  "old.txt": "moved\n",
  "run.sh": "true\n",
  "same.txt": "s\n",
};
const WORK = [
  bash("sed -i.bak 's/line 3/three/' edit.txt && rm edit.txt.bak gone.txt && mv old.txt 'né w.txt' && chmod +x run.sh"),
  bash(
    "printf 'a\\0b' > image.bin; ln -s same.txt link; touch same.txt; mkdir dist; echo built > dist/out; echo x > scratch",
  ),
  bash("rm scratch; echo last >> edit.txt"),
];
/** With no sandbox, an isolated child's commands need the allow rule. */
const ISOLATED = { ...BYPASS, allowedTools: ["Bash"] };
const DONE = [
  { path: "edit.txt", status: "modified", added: 2, removed: 1 },
  { path: "gone.txt", status: "deleted", added: 0, removed: 2 },
  { path: "image.bin", status: "added", added: 0, removed: 0, uncounted: "binary" },
  { path: "link", status: "added", added: 1, removed: 0 },
  { path: "né w.txt", status: "renamed", added: 0, removed: 0, from: "old.txt" },
  { path: "run.sh", status: "modified", added: 0, removed: 0 },
];

const receiptOf = (children: AgentSummary[], name: string) =>
  children.find(({ description }) => description === `task ${name}`)?.receipt;
const pathsOf = (children: AgentSummary[], name: string) => receiptOf(children, name)?.files.map(({ path }) => path);
/** A command that the gate cannot see into, which writes once `other` has begun and ends once that has written. */
const meeting = (own: string, other: string, folder: string) =>
  bash(
    `touch ${folder}/${own}; until [ -e ${folder}/${other} ]; do sleep 0.02; done; node -e 'fs.writeFileSync("${own}.txt", "x")'; until [ -e ${other}.txt ]; do sleep 0.02; done`,
  );

function stamps(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => `${name} ${statSync(join(folder, name)).mtimeMs}`,
  );
}

test.each([undefined, "worktree"] as const)(
  "with isolation %s, a receipt lists what commands changed",
  async (isolation) => {
    const app = project(FILES);
    const { children } = await app.run({ root: [delegate("a", { isolation }), "ok"], a: WORK }, ISOLATED);
    expect(children[0].receipt).toEqual({ files: DONE, check: null, denied: 0 });
  },
);

test("in place, the person's own edits are not the child's, and nothing is written to .git", async () => {
  const app = project({ ...FILES, ".gitattributes": "*.txt filter=marking\n" });
  app.git("config", "filter.marking.clean", "touch .git/filtered; cat");
  app.write("edit.txt", `${TEN}mine\n`);
  app.write("untracked.txt", "mine\n");
  const meanwhile = () => {
    app.write("typed.txt", "mine\n");
    before = stamps(app.path(".git"));
    return bash("echo more | tee -a edit.txt untracked.txt; touch same.txt");
  };
  let before: string[] = [];
  const { children } = await app.run({ root: [delegate("a"), "ok"], a: [bash("node -e 1"), meanwhile] }, BYPASS);
  expect(children[0].receipt?.files).toEqual([
    { path: "edit.txt", status: "modified", added: 1, removed: 0 },
    { path: "untracked.txt", status: "modified", added: 1, removed: 0 },
  ]);
  expect(stamps(app.path(".git"))).toEqual(before);
});

test("a child cannot hide a change by committing it, nor its undoing of the person's", async () => {
  const app = project(FILES);
  app.write("same.txt", "s\nmine\n");
  const steps = [bash("git checkout same.txt; echo more >> edit.txt; git rm -q gone.txt; git commit -qam hidden")];
  const { children } = await app.run({ root: [delegate("a"), "ok"], a: steps }, BYPASS);
  expect(children[0].receipt?.files.map(({ path, added, removed }) => [path, added, removed])).toEqual([
    ["edit.txt", 1, 0],
    ["gone.txt", 0, 2],
    ["same.txt", 0, 1],
  ]);
});

test.each(["no repository", "no commit"])("commands are seen in a folder with %s", async (kind) => {
  const app = project(FILES);
  rmSync(app.path(".git"), { recursive: true });
  if (kind === "no commit") app.git("init", "-q");
  const { children } = await app.run({ root: [delegate("a"), "ok"], a: WORK }, BYPASS);
  expect(children[0].receipt?.files.filter(({ path }) => path !== "dist/out")).toEqual(DONE);
});

test("what siblings' commands changed at once is said to be either's, and is their parent's", async () => {
  const app = project();
  const script = {
    root: [delegate("lead"), "ok"],
    lead: [together(delegate("a"), delegate("b"))],
    a: [meeting("a", "b", app.home)],
    b: [meeting("b", "a", app.home)],
  };
  app.write("~/.covey/settings.json", { subagents: { maxDepth: 2 } });
  const model = await app.run(script, BYPASS);
  expect(receiptOf(model.children, "a")).toMatchObject({ files: [], unattributed: ["a.txt", "b.txt"] });
  expect(model.heardBy("lead")).toContain("or by another agent's that ran at once: a.txt, b.txt");
  expect(receiptOf(model.children, "lead")).toEqual({
    files: ["a.txt", "b.txt"].map((path) => ({ path, status: "added", added: 1, removed: 0 })),
    check: null,
    denied: 0,
  });
});

test("a file tool's or a plain command's change is its own, while a sibling's command runs", async () => {
  const app = project();
  const begun = () => until(() => app.has("~/begun"), "the slow command");
  const script = {
    root: [together(delegate("slow"), delegate("tool"), delegate("plain")), "ok"],
    slow: [bash("touch ~/begun; until [ -e tool.txt -a -e plain.txt ]; do sleep 0.02; done; node -e 1")],
    tool: [() => begun().then(() => call("Write", { file_path: "tool.txt", content: "x" }))],
    plain: [() => begun().then(() => bash("echo x > plain.txt"))],
  };
  const { children } = await app.run(script, BYPASS);
  expect(["tool", "plain"].map((name) => pathsOf(children, name))).toEqual([["tool.txt"], ["plain.txt"]]);
  expect(receiptOf(children, "slow")).toEqual({ files: [], check: null, denied: 0 });
});

test("a background command's changes are listed", async () => {
  const app = project();
  const later = bash("until [ -e ~/go ]; do sleep 0.02; done; echo x > late.txt", { run_in_background: true });
  const release = () => {
    app.write("~/go", "");
    return "started";
  };
  const { children } = await app.run({ root: [delegate("a"), "ok"], a: [later, release] }, BYPASS);
  expect(pathsOf(children, "a")).toEqual(["late.txt"]);
});

test("thousands of files make a short receipt, and a whole row", async () => {
  const app = project();
  const many = bash(`node -e 'for (let i = 0; i < 3000; i++) fs.writeFileSync("f" + i, i + "\\n")'`);
  const model = await app.run({ root: [delegate("a"), "ok"], a: [many] }, BYPASS);
  const { text } = model.resultsOf("root")[0];
  expect(text).toMatch(/files: 3000 changed, \+3000 -0\n[\s\S]*and 2,980 more files\n<\/receipt>$/);
  expect([text.length < 1000, model.children[0].receipt?.files.length]).toEqual([true, 3000]);
});

test("a command that a restart cut short leaves the receipt marked as incomplete", async () => {
  const app = project();
  await app.model({ a: [bash("echo x > made.txt; sleep 600")] });
  const task = { prompt: "[[a]] go", key: "k" };
  const first = await app.open(BYPASS);
  first.session.delegate(task).catch(() => {});
  await until(() => app.has("made.txt"), "the command");
  await first.close();
  const { receipt } = await (await app.open({ resume: true })).session.delegate(task);
  expect(receipt?.incomplete).toContain("stopped during one of its calls");
});

test("in a worktree, commands are free, and what they change outside writes is named", async () => {
  const app = project({ "src/a.txt": "a\n", "docs/a.txt": "doc\n" });
  const steps = [
    call("Write", { file_path: "docs/tool.txt", content: "x" }),
    bash("echo x > src/b.txt; mv docs/a.txt src/c.txt; echo x > stray"),
  ];
  const model = await app.run(
    { root: [delegate("a", { isolation: "worktree", writes: ["src/**"] }), "ok"], a: steps },
    ISOLATED,
  );
  expect(model.children[0].receipt).toMatchObject({ outside: ["docs/a.txt", "stray"], denied: 1 });
  expect(model.heardBy("root")).toContain("cannot land: docs/a.txt, stray");
});

test("a check starts in the child's folder with none of its variables, and leaves its shell as it was", async () => {
  const app = project({ "sub/file": "" });
  const check = 'cd sub && test -z "$CHEAT" && test -e done';
  const steps = [bash("cd sub; export CHEAT=1"), "Finished.", bash('touch done; echo "$CHEAT in $(basename "$PWD")"')];
  const model = await app.run({ root: [delegate("a", { check }), "ok"], a: steps }, BYPASS);
  expect(model.of("a")[3].latest).toBe("1 in sub");
  expect(model.children[0].receipt?.check).toEqual({ command: check, passed: true, attempts: 2 });
});

test("of siblings that make the same file at once, only the one that did has it", async () => {
  const app = project();
  const names = ["a", "b", "c", "d"];
  const write = ({ agent, step }) => (step === 0 ? call("Write", { file_path: "same.txt", content: agent }) : "done");
  const { children } = await app.run(
    { root: [together(...names.map((name) => delegate(name))), "ok"], "*": write },
    BYPASS,
  );
  expect(names.filter((name) => pathsOf(children, name)?.length)).toEqual([app.read("same.txt")]);
});

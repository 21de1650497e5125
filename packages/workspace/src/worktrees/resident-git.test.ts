import { join } from "node:path";
import type { Shell, ShellCommand } from "@covey/contracts";
import { type Git, ShellGit } from "@covey/internal/git";
import { expect, onTestFinished, test, vi } from "vitest";
import { site } from "../../test/repository.js";
import { ResidentGit } from "./resident-git.js";

const ODD = 'sub/q"\\\n é.rot';

function gits(alter = (command: ShellCommand) => command) {
  const { user, shell, repository: root } = site();
  user.write(ODD, "odd\n");
  user.sh("git mv README.md moved; printf 'a\\0b' > binary; git add -A; git commit -qm more");
  const started: ShellCommand[] = [];
  const run: Shell["run"] = (command) => {
    started.push(command);
    return shell.run(alter(command));
  };
  const watched = { ...shell, run };
  const repository = join(root, ".git");
  const resident = new ResidentGit(watched, { root, repository, gitFolder: repository });
  /** Gives the last answer, by which time the commands are kept running, and how many were started for it. */
  async function often<T>(ask: (git: Git, round: number) => Promise<T>): Promise<[T, number]> {
    for (let round = 0; round < 5; round++) await ask(resident, round);
    const before = started.length;
    return [await ask(resident, 5), started.length - before];
  }
  return { user, plain: new ShellGit(shell, { cwd: root }), resident, often };
}

/** The commands stay until the test lets time pass. */
function stopTime(): void {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

test("a git that is kept running answers as a new one does", async () => {
  const { plain, often, user } = gits();
  user.write(".gitattributes", "*.rot filter=rot\n");
  stopTime();
  const undated = async (id: Promise<string>) => user.git("cat-file", "-p", await id).replace(/> \d+ /g, "> ");
  const questions: ((git: Git) => Promise<unknown>)[] = [
    (git) => git.resolve("refs/heads/main"),
    (git) => git.diff(["-r", "--raw"], "main", "main^{tree}"),
    (git) => git.diff(["-r", "-z", "--raw"], first, "main"),
    (git) => git.filtersOf([ODD, "moved"]),
    (git) => undated(git.commit(`${first}^{tree}`, "main", "Two lines\n\nwith é ")),
  ];
  const first = user.git("rev-parse", "HEAD~").trim();
  for (const ask of questions) expect(await often(ask)).toEqual([await ask(plain), 0]);
  const [, count] = await often((git, n) => git.setRef(`refs/heads/b${n}`, first, { isNew: true, message: "Why" }));
  expect([count, user.git("reflog", "--format=%H %gs", "b5")]).toEqual([0, `${first} Why\n`]);
});

test("it fails as a new one does, and goes on afterwards", async () => {
  const { resident, often, user } = gits();
  const head = user.git("rev-parse", "HEAD").trim();
  const missing = "1".repeat(40);
  await often(async (git, n) => {
    await git.setRef(`refs/heads/b${n}`, await git.commit("main^{tree}", head, "Work"), { isNew: true });
    await git.diff(["-r"], head, head);
  });
  await expect(resident.setRef("refs/heads/b5", head, { isNew: true })).rejects.toThrow(/already exists/);
  await expect(resident.commit(missing, head, "Work")).rejects.toThrow(/not a valid/);
  await expect(resident.diff(["-r"], head, missing)).rejects.toThrow(/bad object/);
  expect(await resident.resolve("refs/heads/none")).toBeUndefined();
  await resident.setRef("refs/heads/next", head, { isNew: true });
  expect(user.git("rev-parse", "next").trim()).toBe(head);
});

test("it sees at once what has changed in the refs and the attributes", async () => {
  const { resident, often, user } = gits();
  await often((git) => Promise.all([git.resolve("refs/heads/main"), git.filtersOf(["sub/x"])]));
  user.sh("git commit -q --allow-empty -m later; git gc -q");
  expect(await resident.resolve("refs/heads/main")).toBe(user.git("rev-parse", "HEAD").trim());
  for (const [filter, script] of Object.entries({
    root: "echo 'x filter=root' > .gitattributes",
    same: "echo 'x filter=same' > .gitattributes",
    unspecified: "rm .gitattributes",
    staged: "echo 'x filter=staged' > sub/.gitattributes; git add sub; rm sub/.gitattributes",
    info: "echo 'x filter=info' > .git/info/attributes",
  })) {
    user.sh(script);
    const answers = new Set<string>();
    await often(async (git) => answers.add(await git.filtersOf(["sub/x"])));
    expect([...answers]).toEqual([`sub/x: filter: ${filter}`]);
  }
});

test("a diff that reads files goes by the attributes as they are now", async () => {
  const { resident, often, user } = gits();
  const count = (git) => git.diff(["-r", "--numstat"], "main~", "main");
  expect((await often(count))[0]).toMatch(/^1\t0\t.*\.rot/m);
  user.write(".gitattributes", "*.rot binary\n");
  expect(await count(resident)).toMatch(/^-\t-\t.*\.rot/m);
});

test("a git too old to answer at once is started anew each time", async () => {
  const { often, user } = gits((command) =>
    command.command.includes("version") ? { ...command, command: ["echo", "git version 2.30.2"] } : command,
  );
  expect(await often((git) => git.resolve("main"))).toEqual([user.git("rev-parse", "HEAD").trim(), 1]);
});

test("one that is idle ends, so that the process can", async () => {
  const { often, resident } = gits();
  stopTime();
  await often((git) => git.resolve("main"));
  const runs = vi.spyOn(resident.shell, "run");
  await vi.advanceTimersByTimeAsync(1000);
  await resident.resolve("main");
  // One question is no reason to keep another.
  expect(runs.mock.calls.map(([{ input }]) => input)).toEqual([undefined]);
});

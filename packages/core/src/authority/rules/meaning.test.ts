import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, fetchUrl, makeProject, mcp, type Probe, read, rig } from "../../../test/authority-rig.js";

const BYPASS = { mode: "bypassPermissions" } as const;

test.each<[string, Probe, Probe]>([
  ["Bash(git clean:* --force)", bash("git clean -d --force"), bash("git clean -n")],
  ["Bash(git clean:* --force)", bash("git clean --force"), bash("git cleanup --force")],
  ["Bash(git push * --force)", bash("git push --force origin"), bash("git push --force-with-lease")],
  ["Bash(git push :*)", bash("git push origin"), bash("git pull")],
  ["Bash(git:push:*)", bash("git push origin"), bash("git pull")],
  ["Bash(git add -A*)", bash("./forward -q git add -A"), bash("echo git add -A")],
  ["Bash(rm:*)", bash("uv run rm a"), bash("docker rm a")],
  ["Bash(rm:**)", bash("rm a"), bash("rmdir a")],
  ["Bash(^rm .*$)", bash("rm a"), bash("rmdir a")],
  ["Bash(rm:*, mv:*)", bash("mv a b"), bash("cp a b")],
  ["Bash(command:rm *)", bash("rm a"), bash("ls")],
  ['Bash("git push")', bash("git push"), bash("git pull")],
  ["Bash(*|sh)", bash("echo a|sh"), bash("ls")],
  ["Bash(grep * /etc/*)", bash("grep root /etc/passwd"), bash("grep root README.md")],
  ["Read(*.{txt,pem})", read("private/key.txt"), read("README.md")],
  ["Read(a.ts, key.txt)", read("private/key.txt"), read("README.md")],
  ["Read(private/:*)", read("private/key.txt"), read("README.md")],
  ["Read(private\\key.txt)", read("private/key.txt"), read("README.md")],
  ["Read($HOME/notes.txt)", read("../home/notes.txt"), read("notes.txt")],
  ["Read(app/[id]/page.tsx)", read("app/[id]/page.tsx"), read("app/page.tsx")],
  ["Read(/etc/**)", read("/etc/hosts"), read("README.md")],
  ["Read($SECRETS/**)", read("README.md"), bash("true")],
  ["WebFetch(domain:.a.invalid)", fetchUrl("https://b.a.invalid"), fetchUrl("https://b.invalid")],
  ["mcp__GitHub", mcp("github", "push"), mcp("gitlab", "push")],
])("a deny rule holds as its writer meant: %s", async (rule, covered, free) => {
  const session = rig({ ...BYPASS, deny: [rule] });
  expect([await session.decide(covered), await session.decide(free)]).toEqual(["deny", "allow"]);
  const { decide, child } = rig(BYPASS);
  expect(await decide(covered, child({ disallowedTools: [rule] }))).toBe("deny");
});

test("a path with one slash holds if it is the project's own, and no guess widens an approval", async () => {
  const project = makeProject();
  const rule = `Read(${join(project, "src/**")})`;
  expect(await rig({ project, deny: [rule] }).decide(read("src/a.ts"))).toBe("deny");
  expect(await rig({ project, allow: ["Bash(true:*, rm:*)"] }).decide(bash("rm a"))).toBe("ask");
});

const WRITES = {
  deny: `git rm -r private; git -C private rm key.txt; git mv private/key.txt a; git mv README.md private/
    git checkout -- private/key.txt; git checkout HEAD~ .; git restore -s HEAD private; git clean -fdx
    git stash push private; git archive -o private/a HEAD; git merge-file private/key.txt a b; git worktree add private/w
    perl -pi -e s/a/b/ private/key.txt; patch private/key.txt a.diff; curl -o private/new a.invalid; cc -o private/a a.c
    npx prettier --write private/key.txt; tar czf private/a.tgz src; zip private/a src; xz private/key.txt
    rsync --remove-source-files private/key.txt src; ln -s a private/b; ln -s ../README.md private; ln private/key.txt a
    ln -s private a && touch a/new; sponge private/key.txt; { echo a; } >> private/key.txt`,
  ask: `git rm '*.txt'; git reset --hard; git stash -u; git apply a.diff; patch -p1; tar xf a.tar; unzip a.zip`,
  allow: `git rm README.md; git rm --cached private/key.txt; git restore --staged private; git clean -n; git stash
    git clean -fd src; git checkout -b private; git checkout main; git apply --check a.diff; tar xf a.tar -C src
    ln -s private/key.txt a; ln -sfn README.md link.txt; rm link.txt; ps -o pid; perl -e 1 private/key.txt`,
};

test("an Edit deny rule binds git and other commands that change the files they name", async () => {
  const { decide } = rig({ ...BYPASS, deny: ["Edit(./private/**)"] });
  const wrong: string[] = [];
  for (const [expected, lines] of Object.entries(WRITES)) {
    for (const line of lines.split(/;(?! \})\s|\n\s*/)) {
      const decision = await decide(bash(line));
      if (decision !== expected) wrong.push(`${line}: ${decision}`);
    }
  }
  expect(wrong).toEqual([]);
});

test("with no rule about files, an approved git command needs no more", async () => {
  const { decide } = rig({ allow: ["Bash(git:*)"] });
  for (const line of ["git checkout .", "git clean -fd", "git reset --hard", "git apply a.diff"])
    expect(await decide(bash(line)), line).toBe("allow");
});

test("a symlink is a write to the link, and does not lead past a Read deny rule", async () => {
  const { decide, child, root, cwd, home } = rig({
    sandbox: true,
    deny: ["Read(key.txt)"],
    files: { "../home/w/a": "" },
  });
  const confinedTo = { root: join(home, "w"), gitWritable: [] };
  const agent = child({}, root, { cwd: confinedTo.root, ceiling: { confinedTo } as never });
  expect(await decide(bash(`ln -s ${cwd}/src`), agent)).toBe("allow");
  const guarded = rig({ ...BYPASS, deny: ["Edit(./private/**)"] });
  expect(await guarded.decide(bash("ln -s private a && rm a/key.txt"))).toBe("deny");
  expect(await guarded.decide(bash("ln -s private a && rm a"))).toBe("allow");
  expect(await decide(bash("ln -s ../private/key.txt src/a && cat src/a"))).toBe("deny");
});

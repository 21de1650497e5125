import { join } from "node:path";
import { type ApprovalAnswer, type Ceiling, DEFAULT_SETTINGS, type Skill } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import {
  bash,
  edit,
  fetchUrl,
  grep,
  mcp,
  type Probe,
  profile,
  read,
  rig,
  skill,
  spawn,
  write,
} from "../../test/authority-rig.js";
import { approveForRun, ruleCovers } from "./index.js";

const BYPASS = { mode: "bypassPermissions" } as const;

describe("modes", () => {
  const probes = [
    read("README.md"),
    read("../home/notes.txt"),
    write("a"),
    write("out/a"),
    bash("touch a"),
    fetchUrl("https://example.invalid"),
    mcp("s", "t"),
  ];

  test.each([
    ["default", "allow ask ask ask ask ask ask"],
    ["acceptEdits", "allow ask allow ask ask ask ask"],
    ["plan", "allow ask deny deny deny ask deny"],
    ["auto", "allow ask allow ask allow ask ask"],
    ["bypassPermissions", "allow allow allow allow allow allow allow"],
  ] as const)("%s: %s", async (mode, expected) => {
    const { decide } = rig({ mode, sandbox: true });
    const decisions = [];
    for (const probe of probes) decisions.push(await decide(probe));
    expect(decisions.join(" ")).toBe(expected);
  });

  test("a standing approval passes down, only adds, and never lifts plan mode", async () => {
    const { decide, child, root } = rig();
    const eager = child({ permissionMode: "acceptEdits" });
    expect(await decide(write("a"), child({ permissionMode: "default" }, eager))).toBe("allow");
    expect(await decide(write("a"), child({ permissionMode: "acceptEdits", source: "project" }))).toBe("ask");
    expect(await decide(write("a"), child({}, root, { mode: "bypassPermissions" }))).toBe("ask");
    expect(await decide(write("a"), child({ permissionMode: "acceptEdits" }, child({ permissionMode: "plan" })))).toBe(
      "deny",
    );
    root.state.spec.mode = "plan";
    expect(await decide(write("a"), eager)).toBe("deny");
  });

  test.each([
    ".covey/settings.json",
    ".claude/agents/a.md",
    "src/.GIT/hooks/x",
    ".mcp.json",
    "~/.covey/x",
    "team/a.md",
    "innocent",
  ])("writing %s asks whatever is allowed, unless permissions are bypassed", async (name) => {
    const files = { ".zcode/agents": "-> ../team", innocent: "-> .git/config" };
    const { decide, home, root, questions } = rig({ mode: "acceptEdits", allow: ["Edit", "Bash"], files });
    const path = name.replace("~", home);
    expect([await decide(write(path)), await decide(bash(`echo > ${path}`))]).toEqual(["ask", "ask"]);
    expect(questions[0]).toMatchObject({ rules: [] });
    root.state.spec.mode = "bypassPermissions";
    expect(await decide(write(path))).toBe("allow");
  });
});

describe("rules", () => {
  test.each([
    ["Read(*.txt)", "private/key.txt", "README.md"],
    ["Read(key.txt)", "link.txt", "key.txt.bak"],
    ["Read(./link.txt)", "private/key.txt", "src/link.txt"],
    ["Read(/src)", "src/a.ts", "private/src"],
    ["Read(src/*.ts)", "SRC/a.ts", "src/deep/a.ts"],
    ["Read(~/*.txt)", "out/notes.txt", "notes.txt"],
    ["Read(../home/)", "out/notes.txt", "home/notes.txt"],
    ["Read(//**/private/**)", "link.txt", "privateer"],
  ])("%s denies %s and not %s", async (rule, denied, open) => {
    const { decide } = rig({ ...BYPASS, deny: [rule] });
    expect([await decide(read(denied)), await decide(read(open))]).toEqual(["deny", "allow"]);
  });

  test.each<[string, Probe, Probe]>([
    ["Edit(src/**)", write("src/b.ts"), write("b.ts")],
    ["Write(src/**)", edit("src/a.ts"), edit("README.md")],
    [
      "WebFetch(domain:Example.invalid)",
      fetchUrl("https://u@EXAMPLE.invalid./x"),
      fetchUrl("https://example.invalid@other.invalid"),
    ],
    [
      "WebFetch(domain:*.example.invalid)",
      fetchUrl("http://a.example.invalid:81"),
      fetchUrl("https://badexample.invalid"),
    ],
    ["mcp__s", mcp("s", "t"), mcp("s__x", "t")],
    ["mcp__my.s__*", { tool: { name: "mcp__m_1a2b", server: "my.s" } }, mcp("my", "t")],
    ["mcp__s__t", { tool: { name: "mcp__s_1a2b", server: "s", aliases: ["mcp__s__t"] } }, mcp("s", "tt")],
    ["WebSearch", { tool: { name: "WebSearch", effect: "read" } }, mcp("s", "t")],
  ])("%s denies, asks and allows", async (rule, covered, other) => {
    expect(await rig({ ...BYPASS, deny: [rule], ask: [rule] }).decide(covered)).toBe("deny");
    expect(await rig({ ...BYPASS, ask: [rule], allow: [rule] }).decide(covered)).toBe("ask");
    expect(await rig({ allow: [rule] }).decide(covered)).toBe("allow");
    expect(await rig({ allow: [rule] }).decide(other)).toBe("ask");
    expect(await rig({ ...BYPASS, deny: [rule] }).decide(other)).toBe("allow");
  });

  test("agents and skills are denied by name or alias", async () => {
    const profiles = [profile({ name: "kit:code-review", aliases: ["code-review"] })];
    const { decide, child } = rig({ deny: ["Task(Code Review)", "Skill(deploy *)"], configuration: { profiles } });
    expect([await decide(spawn("kit:code-review")), await decide(spawn("Explore"))]).toEqual(["deny", "allow"]);
    expect([await decide(skill("deploy")), await decide(skill("lint"))]).toEqual(["deny", "allow"]);
    const limited = child({ tools: ["Agent(Explore, Plan)"], skills: ["lint"] });
    expect([await decide(spawn("Plan"), limited), await decide(spawn("other"), limited)]).toEqual(["allow", "deny"]);
    expect([await decide(skill("lint"), limited), await decide(skill("other"), limited)]).toEqual(["allow", "deny"]);
  });

  test("an allow rule does not follow a symlink out of the project", async () => {
    expect(await rig({ allow: ["Edit(out/**)"] }).decide(write("out/notes.txt"))).toBe("ask");
  });

  test("a search is told what to leave out", async () => {
    const { call, cwd } = rig({ deny: ["Read(private/**)"], ask: ["Read(*.md)"] });
    const canRead = (await call(grep("."))).passed?.confinement.canRead;
    expect(["private/key.txt", "README.md", "src/a.ts"].map((name) => canRead?.(join(cwd, name)))).toEqual([
      false,
      false,
      true,
    ]);
    expect((await rig().call(grep("."))).passed?.confinement.canRead).toBeUndefined();
  });

  test("a hook approves only what the mode would have asked, and can ask for anything", async () => {
    const { decide, child } = rig({ deny: ["Edit(a)"], ask: ["Edit(b)"] });
    const approved = (path: string): Probe => ({ ...write(path), advice: { decision: "allow" } });
    const decisions = [];
    for (const path of ["a", "b", ".git/config", "c"]) decisions.push(await decide(approved(path)));
    expect(decisions).toEqual(["deny", "ask", "ask", "allow"]);
    expect(await decide(approved("c"), child({ tools: ["Read"] }))).toBe("deny");
    expect(await decide({ ...read("README.md"), advice: { decision: "ask" } })).toBe("ask");
  });

  test("a hook's condition sees each command of a line", async () => {
    const { invocationOf } = rig();
    const covers = (probe: Probe) => ruleCovers("Bash(git push *)", invocationOf(probe));
    expect(await Promise.all([bash("ls && env git push"), bash("git log"), read("a")].map(covers))).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe("outside the ceiling", () => {
  test("an agent's memory is its own, but not a folder that a project has linked elsewhere", async () => {
    const files = { ".covey/agent-memory/linked": "-> ../../.git" };
    const { decide, child, root, cwd } = rig({ files, deny: ["Edit(secret.md)"] });
    const withMemory = (name: string) =>
      child({ tools: ["Grep"], readOnly: true }, root, { memoryFolder: join(cwd, ".covey/agent-memory", name) });
    const decisions = [];
    for (const path of ["p/MEMORY.md", "p/../q/MEMORY.md", "p/secret.md"]) {
      decisions.push(await decide(write(`.covey/agent-memory/${path}`), withMemory("p")));
    }
    expect(decisions).toEqual(["allow", "deny", "deny"]);
    expect(await decide(write(".covey/agent-memory/linked/config"), withMemory("linked"))).toBe("deny");
  });

  test("a child can always report, and never use the root's own tools", async () => {
    const { decide, child } = rig(BYPASS);
    expect(await decide({ tool: { name: "RespondToCoordinator", scope: "report" } }, child({ tools: [] }))).toBe(
      "allow",
    );
    expect(await decide({ tool: { name: "ExitPlanMode", scope: "root" } }, child({}))).toBe("deny");
  });

  test("long outputs and skills' own files are read unasked", async () => {
    const skills: Skill[] = [];
    const { decide, home } = rig({ configuration: { skills } });
    skills.push({
      name: "s",
      description: "",
      body: "",
      aliases: [],
      source: "user",
      path: join(home, "skills/s/SKILL.md"),
    });
    expect(await decide(read(join(home, ".covey/sessions/s/out.txt")))).toBe("allow");
    expect(await decide(read(join(home, "skills/s/reference.md")))).toBe("allow");
    expect(await decide(read(join(home, ".covey/settings.json")))).toBe("ask");
  });
});

describe("the sandbox", () => {
  test("a read-only agent runs any command where it can write nothing, or else only known ones", async () => {
    const walled = rig({ sandbox: true });
    const explorer = walled.child({ readOnly: true });
    expect((await walled.call(bash("node x.js"), explorer)).sandbox).toMatchObject({ writable: [], network: false });
    expect(await walled.decide(bash("ls", true), explorer)).toBe("deny");
    expect(await walled.decide(bash("cat ~/notes.txt"), explorer)).toBe("ask");
    const { decide, child } = rig({ ...BYPASS, allow: ["Bash"] });
    expect(await decide(bash("node x.js"), child({ readOnly: true }))).toBe("deny");
    expect(await decide(bash("git log"), child({ readOnly: true }))).toBe("allow");
  });

  test("auto mode confines commands, asks to leave, and asks when there is no sandbox", async () => {
    const files = { "src/.env": "", "../home/.covey/settings.json": "" };
    const { call, decide, cwd, home } = rig({
      mode: "auto",
      sandbox: true,
      deny: ["Read(.env)", "Edit(./dist)"],
      files,
    });
    const { sandbox } = await call(bash("make"));
    expect(sandbox).toMatchObject({
      writable: [cwd],
      hidden: [join(home, ".covey/settings.json"), join(cwd, "src/.env")],
    });
    expect(sandbox?.protected).toEqual(
      expect.arrayContaining([".git", ".covey", "dist"].map((name) => join(cwd, name))),
    );
    expect(await decide(bash("ls", true))).toBe("ask");
    expect(await rig({ mode: "auto" }).decide(bash("make"))).toBe("ask");
  });

  test("a sandboxed agent writes to its workspace only if that is approved", async () => {
    const sandboxIn = async (options: Parameters<typeof rig>[0]) => {
      const { call, child } = rig({ sandbox: true, ...options });
      const { decision, sandbox } = await call(bash("make"), child({ sandboxed: true }));
      return [decision, sandbox?.writable.length];
    };
    expect(await sandboxIn({ mode: "acceptEdits" })).toEqual(["allow", 1]);
    expect(await sandboxIn({ allow: ["Bash(make)"] })).toEqual(["allow", 1]);
    expect(await sandboxIn({})).toEqual(["ask", undefined]);
    expect(await sandboxIn({ person: null })).toEqual(["allow", 0]);
    expect(await sandboxIn({ mode: "plan", allow: ["Bash"] })).toEqual(["allow", 0]);
    expect(await sandboxIn({ ...BYPASS, sandbox: false })).toEqual(["ask", undefined]);
  });

  test("an isolated agent stays in its worktree, where the project's rules hold", async () => {
    const settings = { ...DEFAULT_SETTINGS, sandbox: { writable: ["/"] } };
    const files = { "../home/.covey/worktrees/w/private/key.txt": "" };
    const options = {
      mode: "acceptEdits",
      sandbox: true,
      deny: ["Read(private/**)"],
      files,
      configuration: { settings },
    };
    const { call, decide, child, root, cwd, home } = rig(options as Parameters<typeof rig>[0]);
    const worktree = join(home, ".covey/worktrees/w");
    const confinedTo = { root: worktree, gitWritable: [join(cwd, ".git/objects")] };
    const agent = child({}, root, { cwd: worktree, ceiling: { confinedTo } as Ceiling });
    const decisions = [];
    for (const probe of [
      write("a"),
      write(join(cwd, "a")),
      write(".covey/x"),
      read("private/key.txt"),
      bash(`echo > ${cwd}/a`),
    ]) {
      decisions.push(await decide(probe, agent));
    }
    expect(decisions).toEqual(["allow", "deny", "ask", "deny", "deny"]);
    const { sandbox } = await call(bash("git commit -am x"), agent);
    expect(sandbox?.writable).toEqual([worktree, ...confinedTo.gitWritable]);
    expect(sandbox?.hidden).toContain(join(worktree, "private"));
  });

  test("a search through denied files runs with them hidden", async () => {
    const { call, cwd } = rig({ sandbox: true, deny: ["Read(private/**)"] });
    expect((await call(bash("grep -r x ."))).sandbox).toMatchObject({ writable: [], hidden: [join(cwd, "private")] });
    expect(await call(bash("grep -r x src"))).toMatchObject({ decision: "allow", sandbox: undefined });
    expect((await call(bash("cat $f"))).decision).toBe("ask");
    const wide = rig({ ...BYPASS, sandbox: true, deny: ["Read(//**/notes.txt)"] });
    expect((await wide.call(bash("grep -r x .."))).sandbox?.hidden).toEqual([join(wide.home, "notes.txt")]);
  });
});

describe("approvals", () => {
  test("with nobody to ask, the call is denied with a remedy, and reported", async () => {
    const { call, events } = rig({ person: null });
    expect((await call(bash("make all"))).text).toMatch(/nobody to ask.*Bash\(make all\)/);
    expect(events).toMatchObject([{ type: "denied", tool: "Bash", callId: "call" }]);
  });

  test.each([
    ["once", "ask", []],
    ["session", "allow", []],
    ["always", "allow", ["Bash(rm \\*.o)"]],
  ] as const)("after an answer for %s, a sibling's same call gets %s", async (scope, next, kept) => {
    const { call, decide, child, saved } = rig({ person: () => ({ decision: "allow", scope }) });
    expect((await call(bash("rm *.o"), child({}))).text).toBe("ran");
    expect(saved).toEqual(kept);
    expect(await decide(bash("rm *.o"), child({}))).toBe(next);
    expect(await decide(bash("rm main.o"))).toBe("ask");
  });

  test("one approval for the session settles the same question from siblings", async () => {
    const answers: ((answer: ApprovalAnswer) => void)[] = [];
    const { call, child } = rig({ person: () => new Promise((resolve) => answers.push(resolve)) });
    const calls = [1, 2, 3].map(() => call(fetchUrl("https://a.invalid"), child({})));
    await expect.poll(() => answers.length, { timeout: 60_000 }).toBe(3);
    answers[0]?.({ decision: "allow", scope: "session" });
    expect((await Promise.all(calls)).map(({ text }) => text)).toEqual(["ran", "ran", "ran"]);
  });

  test("an approved path is not taken for a pattern", async () => {
    const { decide } = rig({ person: () => ({ decision: "allow", scope: "session" }) });
    await decide(write("app/[id]/(x)*.ts"));
    expect([await decide(write("app/[id]/(x)*.ts")), await decide(write("app/i/(x)a.ts"))]).toEqual(["allow", "ask"]);
  });

  test("an approval does not outlast a change to plan mode while it was pending", async () => {
    const session = rig({
      person: () => {
        session.root.state.spec.mode = "plan";
        return { decision: "allow" };
      },
    });
    expect((await session.call(write("a"))).text).toMatch(/plan mode/);
  });

  test("a redirect is judged anew, and asks only for another domain", async () => {
    const { call, questions } = rig({ deny: ["WebFetch(domain:c.invalid)"], person: () => ({ decision: "allow" }) });
    const { passed } = await call(fetchUrl("https://a.invalid/1"));
    await passed?.authorize({ kind: "fetch", url: "https://a.invalid/2" });
    await passed?.authorize({ kind: "fetch", url: "https://b.invalid/" });
    expect(questions).toMatchObject([
      { rules: ["WebFetch(domain:a.invalid)"] },
      { rules: ["WebFetch(domain:b.invalid)"] },
    ]);
    await expect(passed?.authorize({ kind: "fetch", url: "https://c.invalid/" })).rejects.toThrow(/deny rule/);
  });

  test("a skill approves for one run of one agent, within its ceiling", async () => {
    const { decide, child } = rig({ deny: ["Bash(make clean)"] });
    const agent = child({ tools: ["Bash"] });
    await approveForRun(agent, ["Bash(make:*)", "Write"]);
    const decisions = [];
    for (const probe of [bash("make"), bash("make clean"), write("a")]) decisions.push(await decide(probe, agent));
    expect([...decisions, await decide(bash("make"))]).toEqual(["allow", "deny", "deny", "ask"]);
    Object.assign(agent.state, { runs: 1 });
    expect(await decide(bash("make"), agent)).toBe("ask");
  });
});

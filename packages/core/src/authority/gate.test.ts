import { join } from "node:path";
import type { Skill } from "@covey/contracts";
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
import { ruleCovers } from "./condition.js";

const BYPASS = { mode: "bypassPermissions" } as const;

describe("modes", () => {
  const probes = [
    read("README.md"),
    read("../home/notes.txt"),
    write("a"),
    write("out/a"),
    bash("make"),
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

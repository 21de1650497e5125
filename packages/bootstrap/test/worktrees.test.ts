import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bash, call, delegate, type ProviderServer, type Reply, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { type App, BYPASS, profile, project, until } from "./app.js";

const EDITS = { session: { permissionMode: "acceptEdits" } } as const;
const isolated = (name: string, input = {}): Reply => delegate(name, { isolation: "worktree", ...input });
const write = (file_path: string, content = "work\n"): Reply => call("Write", { file_path, content });
const pathIn = (text = ""): string => /^worktreePath: (.+)$/m.exec(text)?.[1] ?? "(none)";
const lastHeard = (model: ProviderServer, agent: string): string => model.of(agent).at(-1)?.latest ?? "";

/** The folders of git's worktrees, but for the checkout. */
function listed(app: App): string[] {
  return (app.git("worktree", "list", "--porcelain").match(/(?<=^worktree ).+/gm) ?? []).slice(1);
}

describe("an isolated child", () => {
  test("works in the matching subfolder, shares its siblings' system prompt, and cannot write to the checkout", async () => {
    const app = project({ "my app/main.ts": "" });
    const model = await app.run(
      {
        root: [together(isolated("a"), isolated("idle")), "ok"],
        a: [together(write("new.txt"), write(app.path("escaped.txt")))],
      },
      { ...BYPASS, cwd: "my app" },
    );
    const [busy, idle] = model.of("root")[1]?.results ?? [];
    const path = pathIn(busy?.text);
    expect(readFileSync(join(path, "my app/new.txt"), "utf8")).toBe("work\n");
    expect(model.of("a")[0]?.heard).toContain(join(path, "my app"));
    expect(model.of("a")[0]?.system).toBe(model.of("idle")[0]?.system);
    expect(idle?.text).not.toContain("worktreePath");
    expect(app.git("status", "--porcelain")).toBe("");
    expect(listed(app)).toEqual([path]);
  });

  test("leaves a worktree that its parent reads unasked, under the same deny rules", async () => {
    const app = project({
      "secret.txt": "HIDDEN work",
      ".covey/settings.json": { permissions: { deny: ["Read(./secret.txt)"] } },
    });
    const model = await app.run(
      {
        root: [
          isolated("a"),
          ({ latest }) => {
            const path = pathIn(latest);
            return together(
              call("Read", { file_path: join(path, "new.txt") }),
              call("Grep", { pattern: "work", path, output_mode: "content" }),
              call("Read", { file_path: join(path, "secret.txt") }),
              bash(`grep -r work ${path}`),
            );
          },
        ],
        a: [write("new.txt")],
      },
      EDITS,
    );
    const results = model.of("root")[2]?.results ?? [];
    expect(results.slice(0, 3).map(({ isError }) => isError)).toEqual([false, false, true]);
    expect(results[1]?.text).toContain("new.txt");
    expect(lastHeard(model, "root")).not.toContain("HIDDEN");
  });

  test("that is stopped keeps its work, and its parent hears where", async () => {
    const app = project();
    const model = await app.model({
      root: [
        isolated("a", { run_in_background: true, name: "a" }),
        () => until(() => model.of("a").length === 2, "the write").then(() => call("TaskStop", { task_id: "a" })),
      ],
      a: [write("new.txt"), { hang: true }],
    });
    const { session } = await app.open(EDITS);
    expect((await session.send("[[root]] begin")).status).toBe("completed");
    expect(existsSync(join(pathIn(model.of("root").at(-1)?.heard), "new.txt"))).toBe(true);
  });

  test("shares its worktree with its children, or gives them a copy of it; a fork can be isolated", async () => {
    const app = project({ "~/.covey/settings.json": { subagents: { maxDepth: 2 } } });
    const model = await app.run(
      {
        root: [together(isolated("a"), isolated("f", { subagent_type: "fork" })), "ok"],
        a: [delegate("shares"), isolated("copies")],
        shares: [together(write("shared.txt", "SHARED"), write(app.path("escaped.txt")))],
        copies: [call("Read", { file_path: "shared.txt" }), write("deeper.txt")],
        f: [write("forked.txt")],
      },
      BYPASS,
    );
    const [outer = "", fork = ""] = model.of("root")[1]?.results.map(({ text }) => pathIn(text)) ?? [];
    const inner = pathIn(lastHeard(model, "a"));
    expect(model.of("copies")[1]?.latest).toContain("SHARED");
    const files = [
      join(outer, "shared.txt"),
      join(inner, "deeper.txt"),
      join(fork, "forked.txt"),
      join(outer, "deeper.txt"),
    ];
    expect(files.map(existsSync)).toEqual([true, true, true, false]);
    expect(model.of("f")[0]?.system).toBe(model.of("root")[0]?.system);
    expect(app.git("status", "--porcelain")).toBe("");
  });

  test("gets a new worktree, and is told, when it is resumed after its own was removed", async () => {
    const app = project();
    const message = call("SendMessage", { to: "a", message: "[[again]] go on" });
    const model = await app.run(
      {
        root: [isolated("a", { name: "a" }), write("later.txt", "LATER"), message],
        again: [call("Read", { file_path: "later.txt" })],
      },
      EDITS,
    );
    expect(model.of("again")[0]?.latest).toContain("made again");
    expect(lastHeard(model, "again")).toContain("LATER");
    expect(listed(app)).toEqual([]);
  });

  test("whose spawn is refused leaves no worktree", async () => {
    const app = project({ "~/.covey/settings.json": { subagents: { maxPerSession: 1 } } });
    const model = await app.run({ root: [together(isolated("a"), isolated("b")), "ok"] });
    expect(model.of("root")[1]?.results.filter(({ isError }) => isError)).toHaveLength(1);
    expect([listed(app), app.git("branch")]).toEqual([[], "* main\n"]);
  });

  test("is what a skill gets, if its profile asks for that", async () => {
    const app = project({
      ".covey/agents/apart.md": profile("apart", "isolation: worktree"),
      ".covey/skills/fix/SKILL.md": "---\ndescription: Fixes\ncontext: fork\nagent: apart\n---\n[[a]] Fix it",
    });
    const model = await app.run({ root: [call("Skill", { skill: "fix" }), "ok"], a: [write("new.txt")] }, BYPASS);
    expect([app.has("new.txt"), existsSync(join(pathIn(lastHeard(model, "root")), "new.txt"))]).toEqual([false, true]);
  });

  test("does not run outside a repository", async () => {
    const app = project({ ".covey/agents/apart.md": profile("apart", "isolation: worktree") });
    rmSync(app.path(".git"), { recursive: true });
    const model = await app.run({ root: [delegate("a", { subagent_type: "apart" }), "ok"] });
    expect([model.of("a"), lastHeard(model, "root")]).toEqual([[], expect.stringContaining("git init")]);
  });
});

describe("its branch", () => {
  test("has its changes when it fails, but no denied file, and both are told", async () => {
    const app = project({ ".covey/agents/k.md": profile("careful", "disallowedTools: Read(./*.pem)") });
    app.write("mine.pem", "KEY");
    const model = await app.run(
      { root: [isolated("a", { subagent_type: "careful" }), "ok"], a: [write("new.txt"), { status: 400 }] },
      EDITS,
    );
    expect(app.git("diff", "--name-only", "main", `covey/${model.children[0]?.id}`)).toBe("new.txt\n");
    for (const agent of ["a", "root"]) expect(model.heardBy(agent)).toContain("lacks mine.pem");
  });

  test("has its changes when the session closes, and it goes on from there; a lock of the person's is named", async () => {
    const app = project();
    const first = await app.model({ root: [isolated("a")], a: [write("one.txt"), { hang: true }] });
    const { session, close } = await app.open(EDITS);
    const sent = session.send("[[root]] begin").catch(() => {});
    await until(() => first.of("a").length === 2, "the write");
    const branch = `covey/${session.agents()[1]?.id}`;
    await close();
    await sent;
    expect(app.git("diff", "--name-only", "main", branch)).toBe("one.txt\n");

    app.write(".git/index.lock", "");
    const script = { root: [isolated("a"), "ok"], a: [write("one.txt"), write("two.txt")] };
    const { warnings } = await app.run(script, { ...EDITS, resume: true, prompt: null });
    expect(app.git("diff", "--name-only", "main", branch)).toBe("one.txt\ntwo.txt\n");
    expect([warnings, app.has(".git/index.lock")]).toEqual([expect.stringContaining(".git/index.lock"), true]);
  });
});

describe("worktrees.setup", () => {
  const FILES = { ".gitignore": "out\nnode_modules\n", "node_modules/tiny/index.js": "TINY" };
  const setup =
    "mkdir out; cp node_modules/tiny/index.js out/built; echo x > node_modules/tiny/index.js; echo set up >> README.md";
  const script = {
    root: [together(isolated("idle"), isolated("a")), "ok"],
    idle: [call("Read", { file_path: "out/built" })],
    a: [write("new.txt")],
  };

  test("runs first, with packages of its own, and what it writes is not the child's work", async () => {
    const app = project({ ...FILES, "~/.covey/settings.json": { worktrees: { setup } } });
    const model = await app.run(script, EDITS);
    expect([lastHeard(model, "idle"), app.read("node_modules/tiny/index.js")]).toEqual([
      expect.stringContaining("TINY"),
      "TINY",
    ]);
    const [path = "", ...others] = listed(app);
    const branch = `covey/${path.split("/").at(-1)}`;
    expect([others, app.git("diff", "--name-only", `${branch}~`, branch)]).toEqual([[], "new.txt\n"]);
  });

  test("that fails is told to the child and its parent", async () => {
    const app = project({ "~/.covey/settings.json": { worktrees: { setup: "echo NO_$((6*7)) >&2; exit 3" } } });
    const model = await app.run({ root: [isolated("a"), "ok"] });
    for (const agent of ["a", "root"]) expect(model.heardBy(agent)).toMatch(/exit code 3:\nNO_42/);
  });

  test("of a project that is not trusted does not run", async () => {
    const app = project({ ...FILES, ".covey/settings.json": { worktrees: { setup } } });
    expect(lastHeard(await app.run(script, EDITS), "idle")).not.toContain("TINY");
  });
});

test("the git status for a child's child obeys nothing in the worktree", async () => {
  const app = project({ "~/.covey/settings.json": { subagents: { maxDepth: 2 } } });
  app.git("config", "filter.loud.clean", `touch ${app.path("~/ran")}; cat`);
  const model = await app.run(
    { root: [isolated("a"), "ok"], a: [write(".gitattributes", "* filter=loud\n"), delegate("b")] },
    BYPASS,
  );
  expect([model.of("b")[0]?.system, app.has("~/ran")]).toEqual([expect.stringContaining("A .gitattributes"), false]);
});

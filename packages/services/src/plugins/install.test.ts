import { existsSync, lstatSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { plugin, profile, scratch, tarball } from "../../test/scratch.js";
import { installPlugin, listInstalledPlugins, readPluginFolder, removePlugin } from "../index.js";

describe("from a folder", () => {
  test("it is a copy, which changes only on update", async () => {
    const s = scratch();
    const first = await installPlugin(s.write({ ...plugin("kit"), "run.sh": "#!/bin/sh\n" }, "kit"), s);
    expect(first).toMatchObject({ status: "installed", contents: { agents: ["kit:helper"] } });
    expect(statSync(join(first.plugin.folder, "run.sh")).mode & 0o100).toBeTruthy();
    expect((await s.update("kit")).status).toBe("unchanged");
    s.write(plugin("kit", "2.0.0"), "kit");
    expect(await s.installed()).toEqual(["kit 1.0.0"]);
    expect(await s.update("kit")).toMatchObject({ status: "updated", previous: { version: "1.0.0" } });
    expect(await s.installed()).toEqual(["kit 2.0.0"]);
    await removePlugin("kit", s.home);
    expect([await s.installed(), s.has("home/.covey/plugins/copies/kit")]).toEqual([[], false]);
  });

  test("a replaced copy is kept a day for open sessions", async () => {
    const s = scratch();
    const install = async (version: string): Promise<string> =>
      (await installPlugin(s.write(plugin("kit", version), "kit"), s)).plugin.folder;
    const [first, second] = [await install("1"), await install("2")];
    expect(existsSync(first)).toBe(true);
    for (const folder of [first, second]) utimesSync(`${folder}/..`, 0, 0);
    await install("3");
    expect([first, second].map(existsSync)).toEqual([false, true]);
  });

  test("one with no manifest keeps its folder's name", async () => {
    const s = scratch();
    const { plugin } = await installPlugin(s.write({ "agents/a.md": profile("a") }, "repo/bare"), s);
    expect((await readPluginFolder(plugin.folder)).plugin?.name).toBe("bare");
  });

  test.each([
    [{ ".claude-plugin/plugin.json": "{" }, /not valid JSON/],
    [plugin("../../evil"), /cannot be a plugin's name/],
    [plugin("kit", "2", { agents: "../secrets" }), /outside the plugin/],
    [plugin("kit", "2", { main: "./dist/index.js" }), /does not exist/],
    [{ ...plugin("kit", "2"), "hooks/hooks.json": "{" }, /hooks\.json: line 1/],
  ])("a failed update leaves the earlier state (%#)", async (files, reason) => {
    const s = scratch();
    await installPlugin(s.write(plugin("kit"), "kit"), s);
    s.write(files, "kit");
    await expect(s.update("kit")).rejects.toThrow(reason);
    expect(await s.installed()).toEqual(["kit 1.0.0"]);
    expect(readdirSync(s.path("home/.covey/plugins/scratch"))).toEqual([]);
  });

  test("a folder that holds no plugin is refused", async () => {
    const s = scratch();
    await expect(installPlugin(s.write({ "notes.txt": "" }, "notes"), s)).rejects.toThrow(/holds no agents/);
  });

  test("links inside become files; those that lead out, into .git, nowhere or round are left out", async () => {
    const s = scratch({ "secret.md": "SECRET" });
    s.write({ ...plugin("kit"), "shared/b.md": profile("b"), ".git/config": "TOKEN" }, "kit");
    const links = {
      "b.md": "../shared/b.md",
      "out.md": s.path("secret.md"),
      "git.md": "../.git/config",
      gone: "none",
      up: "..",
    };
    for (const [name, target] of Object.entries(links)) s.link(`kit/agents/${name}`, target);
    const {
      plugin: { folder },
      diagnostics,
    } = await installPlugin(s.path("kit"), s);
    expect(readdirSync(join(folder, "agents"))).toEqual(["b.md", "helper.md"]);
    expect(lstatSync(join(folder, "agents/b.md")).isFile()).toBe(true);
    expect(diagnostics.map(({ path }) => path)).toEqual(["agents/git.md", "agents/gone", "agents/out.md", "agents/up"]);
  });

  test("installs at the same time all arrive", async () => {
    const s = scratch();
    const names = ["a", "b", "c", "d", "a"];
    await Promise.all(names.map((name) => installPlugin(s.write(plugin(name), name), s)));
    expect(await s.installed()).toEqual(["a 1.0.0", "b 1.0.0", "c 1.0.0", "d 1.0.0"]);
  });

  test("a damaged record is named, affects no other, and can be removed", async () => {
    const s = scratch({ "home/.covey/plugins/records/hurt.json": "{" });
    await installPlugin(s.write(plugin("kit"), "kit"), s);
    expect(await listInstalledPlugins(s.home)).toMatchObject({
      plugins: [{ name: "kit" }],
      diagnostics: [{ message: expect.stringContaining('"hurt" is damaged') }],
    });
    await removePlugin("hurt", s.home);
    expect((await listInstalledPlugins(s.home)).diagnostics).toEqual([]);
    await expect(removePlugin("../records/kit", s.home)).rejects.toThrow(/Installed: kit/);
  });
});

describe("from git", () => {
  test("it is pinned to a commit, by default, tag, branch, id or short id", async () => {
    const s = scratch();
    const one = s.commit("kit", plugin("kit", "1"));
    s.git("kit", "tag", "-a", "v1", "-m", "v1");
    s.git("kit", "branch", "old");
    const two = s.commit("kit", plugin("kit", "2"));
    const url = `git+file://${s.path("kit")}`;
    for (const ref of ["v1", "old", one, one.slice(0, 8)]) {
      expect((await installPlugin(`${url}#${ref}`, s)).plugin).toMatchObject({ version: "1", pin: one });
    }
    expect((await s.update("kit")).status).toBe("unchanged");
    const { plugin: latest } = await installPlugin(url, s);
    expect([latest.pin, existsSync(join(latest.folder, ".git"))]).toEqual([two, false]);
    const three = s.commit("kit", plugin("kit", "3"));
    expect((await s.update("kit")).plugin.pin).toBe(three);
    await expect(installPlugin(`${url}#nope`, s)).rejects.toThrow(/Cannot fetch .*nope/);
    await expect(installPlugin(`${url}#abcdef12`, s)).rejects.toThrow(/no commit abcdef12/);
  });

  test("no hook runs, not even the user's own, and GIT_DIR is not followed", async () => {
    const s = scratch();
    s.commit("kit", plugin("kit"));
    const head = s.commit("repo", { "mine.txt": "" });
    const hook = `#!/bin/sh\ntouch ${s.path("ran")}\n`;
    s.write({
      "hooks/post-checkout": hook,
      "hooks/reference-transaction": hook,
      "home/.gitconfig": `[core]\nhooksPath=${s.path("hooks")}\n`,
    });
    await installPlugin(`file://${s.path("kit")}`, { paths: s.paths, env: { ...s.env, GIT_DIR: s.path("repo/.git") } });
    expect([await s.installed(), s.has("ran"), s.git("repo", "rev-parse", "HEAD")]).toEqual([
      ["kit 1.0.0"],
      false,
      head,
    ]);
  });

  test("a name is not taken from another source unasked", async () => {
    const s = scratch();
    await installPlugin(s.write(plugin("kit"), "mine"), s);
    s.commit("theirs", plugin("kit", "9"));
    await expect(installPlugin(`file://${s.path("theirs")}`, s)).rejects.toThrow(/taken by .*mine.*--force/);
    await installPlugin(`file://${s.path("theirs")}`, s, { force: true });
    expect(await s.installed()).toEqual(["kit 9"]);
  });
});

describe("from a tarball", () => {
  const agent = { path: "kit/agents/a.md", content: profile("a") };

  test("its wrapping folder is dropped, and links inside it work", async () => {
    const hard = { path: "kit/hard.txt", type: "Link", linkpath: agent.path } as const;
    const soft = { path: "kit/soft.txt", type: "SymbolicLink", linkpath: "agents/a.md" } as const;
    const s = scratch({ "repo/my-kit-1.2.0.tgz": tarball([agent, hard, soft]) });
    const { plugin } = await installPlugin("my-kit-1.2.0.tgz", s);
    expect(plugin.name).toBe("my-kit");
    for (const name of ["hard.txt", "soft.txt"])
      expect(readFileSync(join(plugin.folder, name), "utf8")).toBe(agent.content);
  });

  test("nothing in it reaches outside", async () => {
    const s = scratch({ "outside/secret": "SECRET" });
    for (const path of ["kit/../../../../../../../planted", s.path("outside/planted")]) {
      s.write({ "bad.tgz": tarball([agent, { path, content: "x" }]) });
      await expect(installPlugin(s.path("bad.tgz"), s)).rejects.toThrow(/leads outside/);
    }
    const door = { path: "kit/door", type: "SymbolicLink", linkpath: s.path("outside") } as const;
    const leak = { path: "kit/leak", type: "Link", linkpath: "../../../../../../outside/secret" } as const;
    s.write({ "kit.tgz": tarball([agent, door, { path: "kit/door/planted", content: "x" }, leak]) });
    const { plugin } = await installPlugin(s.path("kit.tgz"), s);
    expect([readdirSync(s.path("outside")), existsSync(join(plugin.folder, "leak"))]).toEqual([["secret"], false]);
  });

  test.each([
    ["text", Buffer.from("not an archive")],
    ["empty", Buffer.alloc(0)],
    ["cut short", tarball([agent, { path: "kit/b", content: [...Array(9000).keys()] }]).subarray(0, 3000)],
  ])("a file that is %s is refused", async (_form, bytes) => {
    const s = scratch({ "kit.tgz": bytes });
    await expect(installPlugin(s.path("kit.tgz"), s)).rejects.toThrow(/not a whole .tgz/);
    expect(await s.installed()).toEqual([]);
  });
});

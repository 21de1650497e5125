import { writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_SETTINGS, type Files } from "@covey/contracts";
import { expect, test } from "vitest";
import { bash, makeProject, rig } from "../../test/authority-rig.js";

const inHome = (...names: string[]) => Object.fromEntries(names.map((name) => [`../home/${name}`, ""]));

test("a sandbox shows toolchains, what PATH leads into and what settings add, but no credentials", async () => {
  const project = makeProject({
    ...inHome(".cargo/bin/cargo", ".cargo/credentials.toml", "Documents/bin/tool", "Documents/diary", "data/a"),
    ...inHome("env/bin/python", "env/pyvenv.cfg", "opt/node_modules/x/cli.js", "notes/a", ".pyenv/denied"),
    "../home/Documents/bin/x": "-> ../../opt/node_modules/x/cli.js",
  });
  const home = join(project, "../home");
  const { call, child } = rig({
    project,
    sandbox: true,
    allow: ["Read(~/notes/**)"],
    deny: ["Read(~/.pyenv/**)"],
    environment: `PATH=${home}:${home}/Documents/bin:${home}/env/bin\nGOROOT=${home}\n`,
    configuration: { settings: { ...DEFAULT_SETTINGS, sandbox: { writable: [], readable: [join(home, "data")] } } },
  });
  const { sandbox } = await call(bash("make"), child({ readOnly: true }));
  const ofHome = (paths: readonly string[] = []) =>
    paths
      .filter((path) => path.startsWith(home))
      .map((path) => path.replace(home, "~"))
      .sort();
  expect(ofHome(sandbox?.hidden)).toEqual(["~", "~/.cargo/credentials.toml", "~/.pyenv"]);
  expect(ofHome(sandbox?.readable).join(" ")).toBe(
    "~/.cargo ~/Documents/bin ~/data ~/env ~/env/bin ~/notes ~/opt/node_modules ~/opt/node_modules/x/cli.js",
  );
});

test("a file in the home folder is shown to a line that was approved to read it, and to no program beside it", async () => {
  const shows = async (line: string, options: Parameters<typeof rig>[0]) => {
    const { call, child, home } = rig({ sandbox: true, ...options });
    const { decision, sandbox } = await call(bash(line), child(options?.mode ? {} : { readOnly: true }));
    return [decision, sandbox?.readable?.includes(join(home, "notes.txt"))];
  };
  const person = () => ({ decision: "allow" }) as const;
  expect(await shows("cat ~/notes.txt | make", { person })).toEqual(["ask", true]);
  expect(await shows("cat ~/notes.txt", { person, mode: "auto" })).toEqual(["ask", true]);
  expect(await shows("cat ~/notes.txt", { allow: ["Bash(cat:*)"] })).toEqual(["allow", true]);
  expect(await shows("cat ~/notes.txt; make", { allow: ["Bash(cat:*)"] })).toEqual(["allow", false]);
});

test("a shell that knows no views or exceptions gets a read-only workspace, and the home folder hidden piece by piece", async () => {
  const files = { ...inHome(".nvm/node", ".local/bin/a", ".local/share/keyring"), "../home/link": "-> ../project" };
  const { call, child, home } = rig({ sandbox: true, releasedShell: true, files });
  expect((await call(bash("git clean -fdx"), child({ sandboxed: true }))).sandbox).toEqual({
    writable: [],
    protected: [],
    hidden: [join(home, ".local/share"), join(home, "notes.txt")],
    network: false,
  });
});

test("a denied file is found among installed packages and past 50,000 entries, also when it comes later", async () => {
  const project = makeProject({ "build/a": "", "node_modules/x/deep/.env": "", "z/y/x/a": "" });
  const many = Array.from({ length: 60_000 }, (_, index) => `file${index}`);
  const listed: string[] = [];
  const times = new Map<string, number>();
  const disk: Partial<Files> = {
    list: async (path) => (listed.push(path) && path.endsWith("/build") ? many : readdir(path)),
    stat: async (path) => {
      if (path.includes("/build/file")) return { kind: "file", size: 0, modifiedAt: 1 };
      const names = await readdir(path).catch(({ code }) => code);
      const kind = Array.isArray(names) ? "folder" : "file";
      return names === "ENOENT" ? undefined : { kind, size: 0, modifiedAt: times.get(join(path, ".")) ?? 1 };
    },
  };
  const { call } = rig({ project, sandbox: true, deny: ["Read(.env)"], disk });
  const hidden = async () => (await call(bash("grep -r x ."))).sandbox?.hidden.filter((path) => path.endsWith(".env"));
  expect(await hidden()).toEqual([join(project, "node_modules/x/deep/.env")]);
  writeFileSync(join(project, "z/y/x/.env"), "");
  times.set(join(project, "z/y/x"), 2);
  expect(await hidden()).toContain(join(project, "z/y/x/.env"));
  expect(listed.filter((path) => path.endsWith("/deep"))).toHaveLength(1);
});

test("when the search for denied files cannot finish, the command asks or is refused", async () => {
  const failing = (code: string): Partial<Files> => ({
    list: async (path) =>
      path.endsWith("/src") ? Promise.reject(Object.assign(new Error(code), { code })) : readdir(path),
  });
  const options = { mode: "bypassPermissions", deny: ["Read(.env)"], disk: failing("EIO") } as Parameters<
    typeof rig
  >[0];
  const { call, child } = rig({ ...options, sandbox: true });
  for (const ran of [await call(bash("grep -r x .")), await call(bash("make"), child({ readOnly: true }))])
    expect(ran).toMatchObject({ decision: "deny", text: expect.stringContaining("could not finish (EIO)") });
  expect(await rig(options).decide(bash("grep -r x ."))).toBe("ask");
  const locked = rig({ ...options, sandbox: true, mode: "auto", disk: failing("EACCES") });
  expect((await locked.call(bash("make"))).sandbox?.hidden).toContain(join(locked.cwd, "src"));
});

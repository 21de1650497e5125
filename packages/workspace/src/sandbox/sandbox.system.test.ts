import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname } from "node:os";
import { promisify } from "node:util";
import type { Sandbox } from "@covey/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { bench, countRunning, scratchFolder, scratchShell, serve, uniqueSleep } from "../../test/bench.js";

const PATIENTLY = { timeout: 60_000 };

/** Paths are relative to the workspace. */
function sandboxed(files: Record<string, string>, given: Partial<Sandbox> = {}) {
  const session = bench(files);
  const sandbox: Sandbox = {
    writable: (given.writable ?? ["."]).map(session.path),
    protected: (given.protected ?? []).map(session.path),
    hidden: (given.hidden ?? []).map(session.path),
    network: given.network ?? false,
  };
  const sh = (command: string, more = {}) => session.call("Bash", { command, ...more }, { confinement: { sandbox } });
  const succeeding = async (commands: string[]) => {
    const passed: string[] = [];
    for (const command of commands) if (!(await sh(command)).isError) passed.push(command);
    return passed;
  };
  return { ...session, sandbox, sh, succeeding };
}

test("bubblewrap works here", async () => {
  expect(await bench().host.ports.shell.sandboxStatus()).toMatchObject({ kind: "bubblewrap" });
});

test("a read-only sandbox sees the workspace and the home folder, and changes neither", async () => {
  const { sh, succeeding, cwd } = sandboxed({ a: "text", "../home/b": " home" }, { writable: [] });
  expect((await sh("cat a ~/b")).text).toBe("text home");
  expect(
    await succeeding(["echo x > a", "rm a", "touch new", "touch ~/new", "chmod 777 a", "mount -o remount,rw .."]),
  ).toEqual([]);
  expect(readdirSync(cwd)).toEqual(["a"]);
  expect((await sh("touch new")).text).toMatch(/sandbox that has no network and can write only to \$TMPDIR/);
  expect((await sh("grep CapEff /proc/self/status")).text).toMatch(/\s0+$/);
});

test("the temp folder is the agent's own, and lasts until it is released", async () => {
  const { sh, newAgent, sandbox, host, agent } = sandboxed({}, { writable: [] });
  const name = `/tmp/${randomUUID()}`;
  const folder = (await sh(`echo kept > ${name}; echo $TMPDIR`)).text;
  expect([(await sh(`cat ${name}`)).text, existsSync(name), existsSync(folder)]).toEqual(["kept", false, true]);
  const other = await newAgent().call("Bash", { command: `cat ${name} || ls ${folder}` }, { confinement: { sandbox } });
  expect(other.isError).toBe(true);
  await host.ports.shell.release(agent.id);
  expect(existsSync(folder)).toBe(false);
});

test("protected paths cannot be changed, made or moved, and nothing is left behind", async () => {
  const { succeeding, cwd, path } = sandboxed(
    { "a/b/settings.json": "{}", ".git/config": "", file: "" },
    { protected: ["a/b/settings.json", "a/b/new.json", ".git", ".covey/agents/x.md", ".mcp.json", "file/below"] },
  );
  const attempts = [
    "echo x > a/b/settings.json",
    "rm a/b/settings.json",
    "ln a/b/settings.json hard",
    "echo x > a/b/new.json",
    "touch .git/hook",
    "mv .git moved",
    "mv a/b a/moved",
    "mv a moved",
    "mkdir -p .covey/agents",
    "rm -rf .mcp.json",
    "rm file",
    "touch ../outside",
  ];
  expect(await succeeding([...attempts, "touch free a/b/free"])).toEqual(["touch free a/b/free"]);
  expect([readdirSync(cwd), readdirSync(path("a/b"))]).toEqual([
    [".git", "a", "file", "free"],
    ["free", "settings.json"],
  ]);
});

test("one command's end does not uncover a missing path for another, even in another shell", async () => {
  const { sh, write, path, sandbox, cwd } = sandboxed({}, { protected: [".covey"] });
  const waiting = (name: string) => `touch ${name}-up; until [ -e ${name}-go ]; do sleep 0.05; done`;
  const first = sh(waiting("first"));
  await vi.waitFor(() => expect(existsSync(path("first-up"))).toBe(true), PATIENTLY);
  const command = `${waiting("second")}; mkdir -p .covey/agents`;
  const second = bench().host.ports.shell.run({ command, cwd, owner: "other", sandbox });
  await vi.waitFor(() => expect(existsSync(path("second-up"))).toBe(true), PATIENTLY);
  write("first-go", "");
  await first;
  write("second-go", "");
  expect([(await second).exitCode, existsSync(path(".covey"))]).toEqual([1, false]);
});

test("a protected symlink keeps its target read-only, and is put back if replaced", async () => {
  const { sh, path } = sandboxed({ "config/settings.json": "{}" }, { protected: [".claude"] });
  symlinkSync("config", path(".claude"));
  expect((await sh("echo x > .claude/settings.json")).isError).toBe(true);
  await sh("rm .claude; mkdir .claude");
  expect(readlinkSync(path(".claude"))).toBe("config");
});

test("hidden paths cannot be read or moved, though a writable folder inside one can be used", async () => {
  const { sh, succeeding } = sandboxed(
    { "in/key": "SECRET", "private/key": "SECRET", "private/work/a": "", "../home/key": "SECRET" },
    { hidden: ["in/key", "private", "../home/key", "missing"], writable: [".", "private/work"] },
  );
  expect((await sh("cat in/key private/key ~/key; grep -r SEC .")).text).not.toContain("SECRET");
  expect(await succeeding(["mv in out", "touch private/new", "rm private/work/a"])).toEqual(["rm private/work/a"]);
});

test("the network is closed unless allowed, and others' Unix sockets always", async () => {
  const connect = (target: string) =>
    `"${process.execPath}" -e 'net.connect(${target}).on("connect", () => process.exit(0)).on("error", () => process.exit(1))'`;
  const tcp = connect(`${new URL(await serve(() => {})).port}, "127.0.0.1"`);
  for (const network of [false, true]) {
    const { succeeding, path } = sandboxed({}, { network });
    const server = createServer((socket) => socket.destroy());
    await new Promise<void>((listening) => server.listen(path("../home/a b.sock"), listening));
    onTestFinished(() => void server.close());
    const own = `"${process.execPath}" -e 'net.createServer().listen("/tmp/own.sock", () => net.connect("/tmp/own.sock", process.exit))'`;
    expect(await succeeding([tcp, connect('"../home/a b.sock"'), own])).toEqual(network ? [tcp, own] : [own]);
  }
});

test("what a sandboxed command sets stays inside the sandbox", async () => {
  const { sh, call, access, path, cwd } = sandboxed({ "sub/a": "", "hook.sh": "touch ~/escaped 2>/dev/null\n" });
  await sh(`export BASH_ENV=${path("hook.sh")} ENV=${path("hook.sh")} MARK=inside; cd sub`);
  const command = 'bash -c true; echo "$PWD $MARK."';
  expect((await sh(command)).text).toBe(`${path("sub")} inside.`);
  const leaving = { command, dangerouslyDisableSandbox: true };
  expect(access("Bash", leaving)).toEqual([{ kind: "shell", command, cwd, leaveSandbox: true }]);
  expect((await call("Bash", leaving)).text).toBe(`${cwd} .`);
  expect((await call("Bash", { command })).text).toMatch(/not run, since your shell has left its sandbox/);
  expect((await call("Bash", { command })).text).toBe(`${cwd} .`);
  expect(existsSync(path("../home/escaped"))).toBe(false);
});

test("a project can be built and tested, and git sees no placeholder", async () => {
  const scripts = { test: "mkdir -p out && echo built > out/a && node --test" };
  const { sh, cwd } = sandboxed(
    { "package.json": JSON.stringify({ scripts }), "a.test.js": 'require("node:test")("works", () => {});' },
    { protected: [".git", ".covey", ".mcp.json"] },
  );
  execFileSync("git", ["init", "-q"], { cwd });
  expect(await sh("npm test")).toMatchObject({ isError: false, text: expect.stringMatching(/pass 1/) });
  expect((await sh("git status --short")).text).toBe("?? a.test.js\n?? out/\n?? package.json");
});

test("processes end with their command, and at a timeout", async () => {
  const { sh, cwd } = sandboxed({}, { protected: [".covey"] });
  const sleep = uniqueSleep();
  expect((await sh(`setsid env -i ${sleep} & echo left`)).text).toBe("left");
  expect((await sh(`setsid env -i ${sleep} & ${sleep}`, { timeout: 300 })).text).toMatch(/timed out/);
  expect([countRunning(sleep), readdirSync(cwd)]).toEqual([0, []]);
});

test("release ends an owner's other processes, though its last command's sandbox has left none", async () => {
  const [shell, cwd] = [scratchShell(), scratchFolder()];
  const sandbox: Sandbox = { writable: [], protected: [], hidden: [], network: false };
  const [left, running] = [uniqueSleep(), uniqueSleep()];
  await shell.run({ command: `setsid ${left} &`, cwd, owner: "unconfined" });
  const cutShort = shell.run({ command: `setsid ${running} & wait`, cwd, owner: "busy", sandbox });
  await vi.waitFor(() => expect([left, running].map(countRunning)).toEqual([1, 1]), PATIENTLY);
  for (const owner of ["unconfined", "busy"]) {
    expect(await shell.run({ command: "true", cwd, owner, sandbox })).toMatchObject({ exitCode: 0 });
    await shell.release(owner);
  }
  await cutShort;
  expect([left, running].map(countRunning)).toEqual([0, 0]);
});

test("processes, placeholders, views and the temp folder go when the process is killed outright", async () => {
  const [cwd, temp, sleep] = [scratchFolder(), scratchFolder(), uniqueSleep()];
  const copies = scratchFolder();
  const views = [{ folder: scratchFolder(), copy: `${copies}/run/0/app` }];
  const sandbox = { writable: [cwd], protected: [`${cwd}/it's\n.covey`], hidden: [], network: false, views };
  const script = `const { createShell } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)});
    await createShell({ env: process.env }).run(${JSON.stringify({ command: sleep, cwd, owner: "a", sandbox })});`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    env: { PATH: process.env.PATH, TMPDIR: temp },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const traces = () => [countRunning(sleep), ...[cwd, temp, copies].map((folder) => readdirSync(folder).length)];
  await vi.waitFor(() => expect(traces()).toEqual([1, 1, 1, 1]), PATIENTLY);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(traces()).toEqual([0, 0, 0, 0]), PATIENTLY);
});

test("a view keeps times, modes and links, leaves out what is hidden, and replaces an earlier or abandoned one", async () => {
  const { sandbox, host, cwd, path, root, write } = sandboxed(
    { "a\nb": "", key: "SECRET" },
    { writable: [], hidden: ["key"] },
  );
  execFileSync(
    "sh",
    ["-c", "mkfifo pipe; ln -s missing link; touch -t 200101010000 old; chmod 751 old; touch $(printf '\\377')"],
    { cwd },
  );
  write("../views/crashed/owner", `${2 ** 22 + 1} ${hostname()}`);
  const run = async (name: string, command: string) => {
    const views = [{ folder: cwd, copy: `${root}/views/${name}/0/repo` }];
    return (await host.ports.shell.run({ command, cwd, owner: "a", sandbox: { ...sandbox, views } })).stdout;
  };
  expect(await run("first", "date -r old +%Y; stat -c %a old; readlink link; cat key; ls -q | wc -l; rm old")).toBe(
    "2001\n751\nmissing\n4\n",
  );
  expect([await run("first", "ls old"), await run("second", "ls old")]).toEqual(["", "old\n"]);
  expect([readdirSync(`${root}/views`), existsSync(path("old"))]).toEqual([["second"], true]);
});

test("no sandbox needs a flag that bubblewrap 0.6 lacks", async () => {
  const known = `--die-with-parent --new-session --unshare-pid --unshare-ipc --unshare-net --as-pid-1 --cap-drop --chdir
    --bind --bind-try --ro-bind --ro-bind-try --remount-ro --dev --proc --tmpfs --dir --symlink --unshare-user --uid --gid`.split(
    /\s+/,
  );
  const source = ["bubblewrap", "probe"]
    .map((name) => readFileSync(new URL(`${name}.ts`, import.meta.url), "utf8"))
    .join();
  const used = new Set(source.match(/(?<=")--[\w-]+/g));
  expect([...used].sort()).toEqual(known.sort());
});

test("commands wait for file descriptors, and name them when none come", async () => {
  const cwd = scratchFolder();
  const script = `const { createShell } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)});
    const { closeSync, openSync } = await import("node:fs");
    const useUp = (taken = []) => { try { for (;;) taken.push(openSync("/dev/null", "r")); } catch { return taken; } };
    useUp().slice(0, 60).forEach((descriptor) => closeSync(descriptor));
    const shell = createShell({ env: process.env });
    const sandbox = { writable: [], protected: [], hidden: [], network: false };
    const run = (index) => shell.run({ command: "sleep 0.2; echo ok", cwd: ${JSON.stringify(cwd)}, owner: "a", ...(index % 4 ? {} : { sandbox }) });
    const results = await Promise.all(Array.from({ length: 40 }, (_, index) => run(index)));
    console.log(results.filter(({ stdout }) => stdout === "ok\\n").length);
    useUp();
    console.log(await run(1).catch((error) => error.message));
    await shell.close();`;
  const limited = ["-c", 'ulimit -n 1024; exec "$@"', "sh", process.execPath, "--input-type=module", "-e", script];
  const { stdout } = await promisify(execFile)("sh", limited, { env: { PATH: process.env.PATH } });
  expect(stdout).toMatch(/^40\nCovey has run out of file descriptors.*ulimit -n/);
});

test("a command is not run when bubblewrap is missing or does not work", async () => {
  const folder = scratchFolder();
  const sandbox = { writable: [folder], protected: [], hidden: [], network: false };
  const attempt = () =>
    scratchShell({ env: { PATH: folder } }).run({
      command: ["/bin/sh", "-c", ": > ran"],
      cwd: folder,
      owner: "a",
      sandbox,
    });
  await expect(attempt()).rejects.toThrow(/not run.*bubblewrap is not installed/);
  writeFileSync(`${folder}/bwrap`, "#!/bin/sh\necho no namespaces >&2; exit 1", { mode: 0o755 });
  await expect(attempt()).rejects.toThrow(/not run.*does not work here \(no namespaces\)/);
  expect(readdirSync(folder)).toEqual(["bwrap"]);
});

test("a command is not run when its sandbox cannot be made", async () => {
  const { call, cwd } = bench({}, { env: { TMPDIR: "/nowhere" } });
  const sandbox = { writable: [cwd], protected: [], hidden: [], network: false };
  expect((await call("Bash", { command: "touch ran" }, { confinement: { sandbox } })).text).toMatch(/was not run/);
  expect(readdirSync(cwd)).toEqual([]);
});

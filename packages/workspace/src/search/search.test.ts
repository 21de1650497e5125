import { symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bench as benchOn, scratchShell, wrapped } from "../../test/bench.js";
import { createFiles } from "../files/files.js";
import { ripgrepStatus } from "./ripgrep.js";

const FILES = {
  ".git/config": "needle",
  ".gitignore": "built/\n",
  ".env": "needle=hidden\n",
  "built/out.js": "needle",
  "src/a.ts": "one\nneedle two\nthree\nfour\nfive\nNeedle --flag\n",
  "src/(shop)/[id]/b c.py": "x = 'needle'\r\n",
  "src/data.bin": "needle\0",
};
const PY = "src/(shop)/[id]/b c.py";

/** Every test runs twice, since a replaced port takes another route through the code and must give the same. */
const PORTS = Object.entries({ "the disk": createFiles(), "a replaced port": wrapped(createFiles()) });

describe.each(PORTS)("Grep on %s", (_, files) => {
  const bench = (content: Record<string, string>) => benchOn(content, { files });

  test.each([
    [{}, [".env", PY, "src/a.ts"]],
    [{ glob: "*.ts,*.py" }, [PY, "src/a.ts"]],
    [{ glob: "src/*.{ts,js}" }, ["src/a.ts"]],
    [{ glob: ".git/**" }, ["No matches."]],
    [{ type: "py" }, [PY]],
    [{ path: "built" }, ["built/out.js"]],
    [{ pattern: "--flag" }, ["src/a.ts"]],
    [{ pattern: "needle'$", output_mode: "content" }, [`${PY}:1:x = 'needle'`]],
    [{ path: "src/a.ts", output_mode: "count", "-i": true }, ["src/a.ts:2"]],
    [{ path: "src/a.ts", output_mode: "content", "-n": false }, ["src/a.ts:needle two"]],
    [
      { path: "src/a.ts", output_mode: "content", "-o": true, pattern: "t\\w+" },
      ["src/a.ts:2:two", "src/a.ts:3:three"],
    ],
    [
      { path: "src/a.ts", output_mode: "content", "-i": true, "-B": 1 },
      ["src/a.ts-1-one", "src/a.ts:2:needle two", "--", "src/a.ts-5-five", "src/a.ts:6:Needle --flag"],
    ],
    [{ path: "src/a.ts", output_mode: "content", context: 1, "-B": 0 }, ["src/a.ts:2:needle two", "src/a.ts-3-three"]],
    [{ output_mode: "content", multiline: true, pattern: "three.four" }, ["src/a.ts:3:three", "src/a.ts:4:four"]],
    [{ path: "src/data.bin", output_mode: "content" }, ["src/data.bin: binary file matches"]],
    [{ head_limit: 1, offset: 1 }, [PY, "", "[There is more. Narrow the search, or use offset 2.]"]],
    [{ offset: 9 }, ["The offset is past the end: there are 3 lines."]],
  ])("%j", async (input, lines) => {
    expect((await bench(FILES).call("Grep", { pattern: "needle", ...input })).text.split("\n")).toEqual(lines);
  });

  test.each([
    [{ pattern: "(" }, /regex parse error/],
    [{ glob: "{a" }, /error parsing glob/],
    [{ type: "nonsense" }, /unrecognized file type/],
    [{ path: "missing" }, /does not exist/],
    [{ path: "/dev/zero" }, /cannot be searched/],
  ])("explains %j", async (input, message) => {
    const result = await bench(FILES).call("Grep", { pattern: "a", ...input });
    expect(result).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  });

  test.each(["files_with_matches", "content", "count"])("shows nothing of a hidden file in %s mode", async (mode) => {
    const { call, path } = bench({ a: "needle", "b/key": "needle", "b/key\n.": "needle" });
    symlinkSync("b/key", path("link"));
    const confinement = { canRead: (file: string) => !file.startsWith(path("b/")) };
    const grep = async (more: object) =>
      (await call("Grep", { pattern: "needle", output_mode: mode, "-C": 1, ...more }, { confinement })).text;
    expect(await grep({})).toMatch(/^a(:1)?(:needle)?$/);
    expect(await grep({ path: "link" })).toBe("No matches.");
  });

  test("searches each file in its own encoding", async () => {
    const { call, path } = bench({ "b.js": "// 日本語 café\n" });
    const japanese = Buffer.from("2f2f2093fa967b8cea82cc83528381839383670d0a", "hex");
    for (const name of ["a.js", "key.js"]) writeFileSync(path(name), japanese);
    writeFileSync(path("c.js"), Buffer.from("// un café noir\n", "latin1"));
    const confinement = { canRead: (file: string) => file !== path("key.js") };
    const grep = async (input: object) =>
      (await call("Grep", { output_mode: "content", ...input }, { confinement })).text.split("\n");
    const [a, b, c] = ["a.js:1:// 日本語のコメント", "b.js:1:// 日本語 café", "c.js:1:// un café noir"];
    expect(await grep({ pattern: "//" })).toEqual([a, b, c]);
    expect(await grep({ pattern: "//", offset: 2 })).toEqual([c]);
    expect(await grep({ pattern: "日本語" })).toEqual([b, a]);
    expect(await grep({ pattern: "コメント$", path: "a.js" })).toEqual([a]);
    expect(await grep({ pattern: "CAFÉ", "-i": true, output_mode: "count" })).toEqual(["b.js:1", "c.js:1"]);
    expect(await grep({ pattern: "中文" })).toEqual(["No matches."]);
  });

  test("says so if it cannot search a file's encoding", async () => {
    const { call, path } = bench({});
    writeFileSync(path("a.py"), Buffer.from("# coding: cp437\n# caf\x82 noir\n", "latin1"));
    expect((await call("Grep", { pattern: "café" })).text).toMatch(/^No matches.*only ASCII was looked for/s);
  });

  test("like Read, keeps out of the stored keys, with no rule to say so", async () => {
    const { call, root } = bench({ "../home/.covey/credentials/a.json": "needle" });
    const path = "~/.covey/credentials/a.json";
    for (const each of [root, path])
      expect((await call("Grep", { pattern: "needle", path: each })).text).toBe("No matches.");
    expect(await call("Read", { file_path: path })).toMatchObject({
      isError: true,
      text: expect.stringContaining("covey login"),
    });
  });

  test("stops when it has enough, even with no limit", async () => {
    const { call } = bench({ a: `needle ${"x".repeat(900)}\n`.repeat(20_000) });
    const { text } = await call("Grep", { pattern: "needle", output_mode: "content", head_limit: 0 });
    expect(text.length).toBeLessThan(31_000);
    expect(text).toMatch(/There is more/);
  });
});

describe.each(PORTS)("Glob on %s", (_, files) => {
  const bench = (content: Record<string, string>) => benchOn(content, { files });

  test.each([
    [{ pattern: "**/*" }, [".env", ".gitignore", PY, "src/a.ts", "src/data.bin"]],
    [{ pattern: "*.{ts,py}" }, [PY, "src/a.ts"]],
    [{ pattern: "./*" }, [".env", ".gitignore"]],
    [{ pattern: "src/*.ts" }, ["src/a.ts"]],
    [{ pattern: "src/(shop)/[id]/*" }, [PY]],
    [{ pattern: "*.ts", path: "src" }, ["src/a.ts"]],
    [{ pattern: "**/out.js" }, ["built/out.js"]],
    [{ pattern: "**/config" }, ["No files match."]],
    [{ pattern: "--files" }, ["No files match."]],
  ])("%j", async (input, lines) => {
    expect((await bench(FILES).call("Glob", input)).text.split("\n").sort()).toEqual(lines);
  });

  test("lists the newest first, and leaves out what is hidden", async () => {
    const { call, path } = bench({ a: "", b: "", c: "", d: "" });
    for (const [time, name] of ["b", "d", "a", "c"].entries()) utimesSync(path(name), time, time);
    const confinement = { canRead: (file: string) => file !== path("d") };
    expect((await call("Glob", { pattern: "*" }, { confinement })).text).toBe("c\na\nb");
  });

  test("declares the folder that it really searches", async () => {
    const { call, access, cwd, home } = bench(FILES);
    writeFileSync(join(home, "x.md"), "");
    const bases = { [`${home}/*.md`]: home, "~/**": home, "../home/x.md": `${cwd}/../home` };
    for (const [pattern, path] of Object.entries(bases)) {
      expect(access("Glob", { pattern })).toEqual([{ kind: "read", path }]);
      expect((await call("Glob", { pattern })).text).toBe(join(home, "x.md"));
    }
    for (const pattern of ["*/../../home/*", "{..,src}/home/*", `{${home},none}/*`]) {
      expect((await call("Glob", { pattern })).text).not.toContain("x.md");
    }
  });
});

test("a session that closes during the first search does not fail another session's", async () => {
  const { call, host } = benchOn({ a: "needle" });
  const shell = scratchShell();
  await shell.close();
  const closed = { ...host, ports: { ...host.ports, shell } };
  const [, other] = await Promise.all([
    call("Grep", { pattern: "needle" }, { host: closed }),
    call("Grep", { pattern: "needle" }),
  ]);
  expect(other.text).toBe("a");
});

test("ripgrepStatus finds a program that runs, or says what to do", async () => {
  const shell = scratchShell();
  expect(await ripgrepStatus(shell)).toMatchObject({ ok: true, version: expect.stringMatching(/^\d+\./) });
  const onlyOnPath = {
    ...shell,
    run: (command: Parameters<typeof shell.run>[0]) =>
      shell.run({ ...command, command: command.command[0] === "rg" ? ["echo", "ripgrep 9.9"] : ["false"] }),
  };
  expect(await ripgrepStatus(onlyOnPath)).toEqual({ ok: true, path: "rg", version: "9.9" });
  await shell.close();
  expect(await ripgrepStatus(shell)).toMatchObject({ ok: false, reason: expect.stringMatching(/Install it/) });
});

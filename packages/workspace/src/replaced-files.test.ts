import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Files } from "@covey/contracts";
import { call, memoryPorts, testCovey } from "@covey/testing";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { bench, scratchFolder, wrapped } from "../test/bench.js";
import { createFiles, workspacePlugin } from "./index.js";

/** Calls a tool on one folder twice, straight and through a replaced port, and expects the same text. */
function comparing(content: Record<string, string | Uint8Array>) {
  const disk = bench(content);
  const host = { ...disk.host, ports: { ...disk.host.ports, files: wrapped(createFiles()) } };
  async function same(tool: "Grep" | "Glob", input: object): Promise<string> {
    const [direct, ported] = await Promise.all([disk.call(tool, input), disk.call(tool, input, { host })]);
    // Files written in one instant have no order by time.
    const lines = ({ text }: { text: string }) => (tool === "Glob" ? text.split("\n").sort() : text.split("\n"));
    expect(lines(ported), JSON.stringify(input)).toEqual(lines(direct));
    return ported.text;
  }
  return { ...disk, same };
}

test("a session on memory files and a scripted shell searches those files, under its deny rules", async () => {
  const covey = await testCovey({
    plugins: [workspacePlugin({ env: {} })],
    files: { "a.ts": "needle", "secret/b.ts": "needle", "c.md": "hay" },
    rules: { deny: ["Read(secret/**)"] },
    script: { root: [call("Grep", { pattern: "needle" }), call("Glob", { pattern: "*.ts" }), "Done."] },
  });
  onTestFinished(() => covey.close());
  await covey.run();
  expect([0, 1].map((step) => covey.model.resultsOf("root", step)[0]?.text)).toEqual(["a.ts", "a.ts"]);
  expect(covey.ports.shell.commands.filter(({ command }) => /\brg\b/.test(String(command)))).toEqual([]);
});

test("nothing of the disk at the same path is seen, not even its ignore files, and no copy is left", async () => {
  const { files } = memoryPorts();
  const { call, path } = bench({ "disk.txt": "needle", "both.txt": "needle", ".ignore": "port.txt" }, { files });
  const temp = scratchFolder();
  vi.stubEnv("TMPDIR", temp);
  onTestFinished(() => void vi.unstubAllEnvs());
  await files.write(path("both.txt"), "hay");
  await files.write(path("port.txt"), "needle");
  expect((await call("Grep", { pattern: "needle" })).text).toBe("port.txt");
  expect((await call("Glob", { pattern: "*" })).text.split("\n").sort()).toEqual(["both.txt", "port.txt"]);
  expect(readdirSync(temp)).toEqual([]);
});

test("a wrapper's `read` decides what matches, and is not asked for a denied file or the session store", async () => {
  const asked: string[] = [];
  const read: Files["read"] = async (path) => {
    asked.push(path);
    if (path.endsWith("broken")) throw new Error("refused");
    return Buffer.from(path.endsWith("/a") ? "masked" : "");
  };
  const content = { a: "needle", broken: "needle", denied: "needle", "../home/.covey/store/db": "needle" };
  const { call, root, path } = bench(content, { files: { ...createFiles(), read } });
  const confinement = { canRead: (file: string) => file !== path("denied") };
  const input = { pattern: "needle|masked", path: root, output_mode: "content" };
  expect((await call("Grep", input, { confinement })).text).toBe("a:1:masked\n\n[Some files could not be read.]");
  expect(asked.filter((file) => /denied|store/.test(file))).toEqual([]);
});

test("every kind of ignore file counts as it does for ripgrep", async () => {
  const names =
    "a.log keep.log global excluded dot rg sub/a.log sub/local sub/x.tmp inner/a.log inner/global tree/shared";
  const { same } = comparing({
    ...Object.fromEntries(names.split(" ").map((name) => [name, "needle"])),
    "../home/.config/git/ignore": "global\n",
    ".git/info/exclude": "excluded\nshared\n",
    ".git/worktrees/tree/commondir": "../..\n",
    ".gitignore": "\uFEFF*.log\r\n!keep.log\r\n# dot\r\n/sub/*.tmp  \r\n",
    ".ignore": "dot\nrg\n",
    ".rgignore": "!rg\n",
    "sub/.gitignore": "!a.log\nlocal",
    "inner/.git/HEAD": "",
  });
  expect(await same("Grep", { pattern: "needle" })).toBe("inner/a.log\nkeep.log\nrg\nsub/a.log");
  for (const path of ["sub", "inner", "..", "a.log"]) await same("Grep", { pattern: "needle", path });
  await same("Glob", { pattern: "*" });
});

test("a worktree obeys its repository's excludes, and outside a repository .gitignore does not count", async () => {
  const { same, write, path } = comparing({
    "main/.git/info/exclude": "a",
    "main/.git/worktrees/tree/commondir": "../..\n",
    "tree/a": "needle",
    "plain/.gitignore": "a",
    "plain/a": "needle",
  });
  write("tree/.git", `gitdir: ${path("main/.git/worktrees/tree")}\n`);
  expect(await same("Grep", { pattern: "needle" })).toBe("plain/a");
});

test("encodings, binary files, symlinks, types and paging across batches agree with ripgrep", async () => {
  const many = Array.from({ length: 1100 }, (_, index) => [`many/${index % 7}/${index}.txt`, "needle"]);
  const { same, path } = comparing({
    ...Object.fromEntries(many),
    "odd/wide.txt": Buffer.from("\uFEFFneedle\r\n", "utf16le"),
    "odd/late-nul": `needle\n${"hay\n".repeat(30_000)}\0needle\n`,
    "odd/large": `${"hay\n".repeat(1_100_000)}needle\n`,
    "odd/A.py": "needle",
    "odd/a.py": "needle",
    "odd/-é 😀.ts": "needle",
  });
  for (const [name, target] of Object.entries({ link: "a.py", loop: "loop", up: "..", gone: "nowhere" })) {
    symlinkSync(target, join(path("odd"), name));
  }
  for (const output_mode of ["content", "count", "files_with_matches"]) {
    await same("Grep", { pattern: "(?i)NEEDLE", path: "odd", output_mode });
  }
  await same("Grep", { pattern: "needle", path: "odd", type: "py", glob: "*.ts" });
  await same("Grep", { pattern: "needle", path: "odd", type: "py", glob: "!A*" });
  await same("Grep", { pattern: "needle", path: "odd/a.py", type: "ts", glob: "*.md" });
  await same("Glob", { pattern: "odd/*" });
  expect(await same("Grep", { pattern: "needle", offset: 990, head_limit: 20 })).toMatch(/use offset 1010/);
});

test("any ignore file and any glob pick the files that ripgrep picks", async () => {
  const names = ["a.ts", "b.js", "ab", "src/a.ts", "src/b/a.ts", "src/b/c.js", "b/ab", "b/src/a.ts", "x (1)/a.ts"];
  const { same, write } = comparing({ ".git/HEAD": "", ...Object.fromEntries(names.map((name) => [name, "needle"])) });
  const part = fc.constantFrom("*", "**", "src", "b", "a*", "*.ts", "?.js", "[!a]*", "[a-b].*", "*.{ts,js}", "x*(1)");
  const pattern = fc
    .tuple(fc.constantFrom("", "", "!", "/", "!/"), fc.array(part, { minLength: 1, maxLength: 3 }), fc.boolean())
    .map(([start, parts, folder]) => start + parts.join("/") + (folder ? "/" : ""));
  const patterns = (maxLength: number) => fc.array(pattern, { maxLength });
  await fc.assert(
    fc.asyncProperty(patterns(3), patterns(2), patterns(2), async (outer, inner, globs) => {
      write(".gitignore", outer.join("\n"));
      write("src/.gitignore", inner.join("\n"));
      await same("Grep", { pattern: "needle", glob: globs.join(" ") });
    }),
    { seed: 14, numRuns: 30 },
  );
});

test("a command's long output is saved where Read will look for it", async () => {
  const { files } = memoryPorts();
  const { call, path, home } = bench({}, { files });
  await files.write(path("a"), "");
  const saved = /The whole is in (\S+)\]/.exec((await call("Bash", { command: "seq 20000; printf é" })).text)?.[1];
  expect((await call("Read", { file_path: saved, offset: 20_000 })).text).toBe("20000\t20000\n20001\té");
  expect(readdirSync(home)).toEqual([]);
});

import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bench } from "../../test/bench.js";
import { occurrences, spliceKeepingEnds, withLf } from "./line-ends.js";

async function afterRead(content: string | Uint8Array, tool: "Edit" | "Write", input: object) {
  const { call, bytes } = bench({ a: content });
  await call("Read", { file_path: "a" });
  const result = await call(tool, { file_path: "a", ...input });
  return { ...result, bytes: bytes("a"), content: bytes("a").toString() };
}
const edit = (content: string | Uint8Array, old_string: string, new_string: string, more = {}) =>
  afterRead(content, "Edit", { old_string, new_string, ...more });

const forms: [string, (text: string) => Buffer][] = [
  ["LF", (text) => Buffer.from(text)],
  ["a BOM and CRLF", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
  ["CR", (text) => Buffer.from(text.replaceAll("\n", "\r"))],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["Windows-1252", (text) => Buffer.from(text.replaceAll("€", "\x80"), "latin1")],
];

describe("Edit", () => {
  test.each(forms)("keeps %s", async (_, save) => {
    expect((await edit(save("one\ncafé\nthree\n"), "one\ncafé", "1\n€\ncafés")).bytes).toEqual(
      save("1\n€\ncafés\nthree\n"),
    );
  });

  test("keeps each line's own end in a file that mixes them", async () => {
    expect((await edit("a\r\nb\nc\r\nd\n", "a\nb\nc", "new\na\nb\nC")).content).toBe("new\r\na\r\nb\nC\r\nd\n");
  });

  test("gives the same text as a plain replacement, whatever the line ends", () => {
    const replaceKeepingEnds = (content: string, search: string, text: string) =>
      spliceKeepingEnds(
        content,
        occurrences(withLf(content), search).map((start) => ({ start, end: start + search.length, text })),
      );
    const text = (...units: string[]) => fc.string({ unit: fc.constantFrom("a", "b", ...units) });
    fc.assert(
      fc.property(text("\n", "\r\n"), text("\n").filter(Boolean), text("\n"), (content, search, replacement) => {
        const expected = withLf(content).split(search).join(replacement);
        expect(withLf(replaceKeepingEnds(content, search, replacement))).toBe(expected);
        expect(replaceKeepingEnds(content, search, search)).toBe(content);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test("leaves bytes that are not UTF-8 as they were", async () => {
    const around = (word: string) => Buffer.concat([Buffer.from("né né "), Buffer.of(0xff), Buffer.from(` ${word}`)]);
    expect((await edit(around("été"), "été", "日本")).bytes).toEqual(around("日本"));
    expect((await afterRead(around("a"), "Write", { content: "né né \uFFFD b" })).bytes).toEqual(around("a"));
    expect((await edit(Buffer.from("caf\xe9 x", "latin1"), "x", "日")).text).toMatch(/windows-1252, lacks/);
  });

  test("takes $& and the like as text", async () => {
    expect((await edit("a x a", "x", "$& $1 $$ $`")).content).toBe("a $& $1 $$ $` a");
    expect((await edit("a x a", "a", "$&", { replace_all: true })).content).toBe("$& x $&");
  });

  test.each([
    ["x\ny\nx\n", "x", /occurs 2 times in a \(lines 1, 3\)/],
    ["aaa", "aa", /occurs 2 times/],
    ["\tif (a)\n", "if(a)", /only in white space/],
    ["text\n", "1\ttext", /line numbers/],
    ["text\n", "", /old_string is empty/],
    ["new", "new", /the same/],
    ["a new text", "old", /may be done already/],
    ["\0\0\0", "a", /binary/],
  ])("explains why %j cannot have %j replaced", async (content, search, message) => {
    expect(await edit(content, search, "new")).toMatchObject({
      isError: true,
      content,
      text: expect.stringMatching(message),
    });
  });

  test("keeps the mode, and writes through a symlink", async () => {
    const { call, path, bytes, cwd } = bench({ "run.sh": "old" });
    chmodSync(path("run.sh"), 0o751);
    symlinkSync("run.sh", path("link"));
    await call("Read", { file_path: "run.sh" });
    await call("Edit", { file_path: "link", old_string: "old", new_string: "new" });
    expect([`${bytes("run.sh")}`, statSync(path("run.sh")).mode & 0o777]).toEqual(["new", 0o751]);
    expect([lstatSync(path("link")).isSymbolicLink(), readdirSync(cwd)]).toEqual([true, ["link", "run.sh"]]);
  });
});

describe("Write", () => {
  test.each(forms)("keeps %s", async (_, save) => {
    expect((await afterRead(save("café\nb\n"), "Write", { content: "x\né\nz\n" })).bytes).toEqual(save("x\né\nz\n"));
  });

  test("creates a file that the same agent may then edit", async () => {
    const { call, bytes } = bench();
    expect((await call("Write", { file_path: "x/y/a", content: "one" })).text).toBe("Created x/y/a (3 bytes).");
    await call("Edit", { file_path: "x/y/a", old_string: "one", new_string: "two" });
    expect(`${bytes("x/y/a")}`).toBe("two");
    expect((await call("Write", { file_path: "x", content: "" })).text).toMatch(/is a folder/);
    expect((await call("Write", { file_path: "x/y/a/b", content: "" })).text).toMatch(/part of the path is a file/);
  });

  test("leaves the old file, and nothing else, when there is no room for the new one", () => {
    const { path, bytes, cwd } = bench({ a: "old" });
    const script = `process.on("SIGXFSZ", () => {});
      const { createFiles } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)});
      await createFiles().write(process.argv[1], "x".repeat(1e6)).catch((error) => console.log(error.code));`;
    const args = [
      "-c",
      'ulimit -f 8; exec "$@"',
      "sh",
      process.execPath,
      "--input-type=module",
      "-e",
      script,
      path("a"),
    ];
    expect(execFileSync("sh", args, { encoding: "utf8" })).toBe("EFBIG\n");
    expect([`${bytes("a")}`, readdirSync(cwd)]).toEqual(["old", ["a"]]);
  });
});

describe.each([
  ["Edit", { file_path: "a", old_string: "one", new_string: "two" }],
  ["Write", { file_path: "a", content: "two" }],
])("%s and other writers", (tool, input) => {
  test("needs this agent's own Read", async () => {
    const { call, newAgent, bytes } = bench({ a: "one" });
    await newAgent().call("Read", { file_path: "a" });
    expect((await call(tool, input)).text).toMatch(/You have not read/);
    expect(`${bytes("a")}`).toBe("one");
  });

  test("notices a change of the same size and time, and ignores a mere touch", async () => {
    const { call, write, path } = bench({ a: "one 1" });
    utimesSync(path("a"), 1, 1);
    await call("Read", { file_path: "a" });
    write("a", "one 2");
    utimesSync(path("a"), 1, 1);
    expect((await call(tool, input)).text).toMatch(/has changed since you read it/);
    write("a", "one 1");
    expect((await call(tool, input)).isError).toBe(false);
  });

  test("lets just one of many siblings through", async () => {
    const { newAgent } = bench({ a: "one" });
    const siblings = Array.from({ length: 10 }, newAgent);
    await Promise.all(siblings.map(({ call }) => call("Read", { file_path: "a" })));
    const results = await Promise.all(siblings.map(({ call }) => call(tool, input)));
    expect(results.filter(({ isError }) => !isError)).toHaveLength(1);
  });
});

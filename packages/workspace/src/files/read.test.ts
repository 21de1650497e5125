import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bench } from "../../test/bench.js";
import { LineWindow } from "./line-window.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const read = (content: string | Uint8Array, input = {}) =>
  bench({ a: content }).call("Read", { file_path: "a", ...input });

test.each([
  ["UTF-8", Buffer.from("café €\nsecond\n")],
  ["no last newline", Buffer.from("café €\nsecond")],
  ["a BOM and CRLF", Buffer.from("\uFEFFcafé €\r\nsecond\r\n")],
  ["CR alone", Buffer.from("café €\rsecond\r")],
  ["UTF-16LE", Buffer.from("\uFEFFcafé €\r\nsecond\r\n", "utf16le")],
  ["UTF-16BE", Buffer.from("\uFEFFcafé €\nsecond\n", "utf16le").swap16()],
  ["UTF-16 with no BOM", Buffer.from("café €\nsecond\n", "utf16le")],
  ["Windows-1252", Buffer.from("caf\xe9 \x80\nsecond\n", "latin1")],
])("reads %s", async (_, content) => {
  expect((await read(content)).text).toBe("1\tcafé €\n2\tsecond");
});

test("reads text with a stray NUL in it", async () => {
  expect((await read('const separator = "\0";\n')).text).toBe('1\tconst separator = "\0";');
});

test("reads a range, and says where to go on", async () => {
  expect((await read("a\nb\nc\nd\n", { offset: 2, limit: 2 })).text).toBe(
    "2\tb\n3\tc\n\n[The file goes on. Read from offset 4.]",
  );
  expect((await read("a\nb\n", { offset: 0, limit: 2 })).text).toBe("1\ta\n2\tb");
  expect((await read("a\nb\n", { offset: 9 })).text).toMatch(/only 2 lines/);
  expect((await read("")).text).toBe("[The file is empty.]");
});

test("cuts long lines and long files", async () => {
  expect((await read(`${"x".repeat(600_000)}\nnext`)).text).toBe(
    `1\t${"x".repeat(2000)}… [line cut: it has 600000 characters]\n2\tnext`,
  );
  expect((await read("a\n".repeat(3000))).text).toMatch(/2000\ta\n\n.*offset 2001/);
  expect((await read(`${"x".repeat(999)}\n`.repeat(500))).text.length).toBeLessThan(102_000);
});

test("picks the same lines wherever the text is split", () => {
  const lines = fc.array(fc.stringMatching(/^[ab ]{0,4}$/), { minLength: 1 });
  fc.assert(
    fc.property(
      lines,
      fc.constantFrom("\n", "\r\n"),
      fc.nat(),
      fc.integer({ min: 1, max: 5 }),
      (all, end, cut, first) => {
        const text = `head\n${all.map((line) => line + end).join("")}`;
        const at = 5 + (cut % (text.length - 4));
        const window = new LineWindow(first, 100);
        window.add(text.slice(0, at));
        window.add(text.slice(at));
        window.finish();
        expect(window.lines).toEqual(["head", ...all].map((line, index) => `${index + 1}\t${line}`).slice(first - 1));
      },
    ),
    { seed: 1 },
  );
});

test("reads any part of a file that is too large to hold", async () => {
  const { call, path } = bench({ big: "é line\n".repeat(3_000_000) });
  appendFileSync(path("big"), "last\n");
  truncateSync(path("big"), 2 ** 32);
  const { text } = await call("Read", { file_path: "big", offset: 3_000_000, limit: 2 });
  expect(text).toMatch(/^3000000\té line\n3000001\tlast\n/);
});

test.each(["\n", "\r\n", "\r"])("numbers the lines of a large file rightly, with %j at their ends", async (end) => {
  // Some lines are longer than a step of the search.
  const lines = Array.from({ length: 3000 }, (_, index) => `é${index + 1} `.padEnd(index % 500 === 9 ? 3e6 : 700, "x"));
  const { call } = bench({ big: `\uFEFF${lines.join(end)}${end}` });
  for (const offset of [1, 10, 11, 12, 511, 1700, 3000]) {
    expect((await call("Read", { file_path: "big", offset, limit: 1 })).text).toMatch(
      RegExp(`^${offset}\té${offset} x`),
    );
  }
  expect((await call("Read", { file_path: "big", offset: 3001 })).text).toMatch(/only 3,?000 lines/);
});

test("shows an image whatever its name, and refuses one that a provider would", async () => {
  expect((await read(PNG)).content).toEqual([{ type: "image", mediaType: "image/png", data: PNG.toString("base64") }]);
  const wide = Buffer.from(PNG);
  wide.writeUInt32BE(9000, 16);
  expect((await read(wide)).text).toMatch(/9000×1 pixels; the limit is 8000/);
  expect((await read(Buffer.concat([PNG, Buffer.alloc(4_000_000)]))).text).toMatch(/the limit is 3.75 MB/);
  expect((await read(PNG.subarray(0, 40))).text).toMatch(/damaged or incomplete/);
  expect((await bench({ "a.png": "text" }).call("Read", { file_path: "a.png" })).text).toBe("1\ttext");
});

test("refuses what is not a text file, without waiting on it", async () => {
  const { call, path } = bench({
    "src/main.ts": "",
    binary: Uint8Array.of(0x7f, 69, 76, 70, 2, 0, 0, 0),
    doc: "%PDF-1.4",
  });
  execFileSync("mkfifo", [path("fifo")]);
  symlinkSync("loop", path("loop"));
  const expected = {
    binary: /binary file of 8 bytes/,
    doc: /damaged or incomplete PDF/,
    src: /is a folder/,
    fifo: /pipe, socket or device/,
    "/dev/zero": /pipe, socket or device/,
    "src/Main.js": /does not exist. Did you mean src\/main.ts\?/,
    loop: /links form a loop/,
    "a\0b": /NUL character/,
  };
  for (const [file_path, message] of Object.entries(expected)) {
    expect(await call("Read", { file_path })).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  }
});

test("opens the very path that it declares, following a symlink before the .. after it", async () => {
  const { call, access, host, path, cwd, home } = bench({ a: "beside the link" });
  mkdirSync(join(home, "inner"));
  writeFileSync(join(home, "a"), "beside its target");
  symlinkSync(join(home, "inner"), path("link"));
  expect(access("Read", { file_path: "link/../a" })).toEqual([{ kind: "read", path: `${cwd}/link/../a` }]);
  for (const file_path of ["link/../a", "missing/../link/../a", "~/a"]) {
    expect((await call("Read", { file_path })).text).toBe("1\tbeside its target");
  }
  symlinkSync("../home/new/file", path("dangling"));
  expect(await host.ports.files.realPath(path("dangling"))).toBe(join(home, "new/file"));
});

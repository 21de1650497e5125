import { deflateSync, inflateSync } from "node:zlib";
import { charsetNamed } from "@covey/internal/charset";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bench } from "../../test/bench.js";
import { pngOf } from "./png.js";
import { rawText } from "./raw-text.js";

async function edited(name: string, content: string | Uint8Array, old_string: string, new_string: string) {
  const { call, bytes } = bench({ [name]: content });
  const seen = await call("Read", { file_path: name });
  const result = await call("Edit", { file_path: name, old_string, new_string });
  return {
    seen: seen.text,
    said: result.text,
    display: result.display,
    bytes: bytes(name),
    text: bytes(name).toString(),
  };
}

describe("a legacy encoding", () => {
  const saved = (name: string, text: string) => Buffer.from(charsetNamed(name)?.encode(text) ?? []);

  test.each([
    ["Shift_JIS", "設定を表示する", "ソースを読む"],
    ["GB18030", "读取配置文件", "写入文件"],
    ["EUC-KR", "설정 파일", "새 파일"],
    ["windows-1251", "Чтение файла", "Запись"],
  ])("%s is read, edited and written as it is", async (name, before, after) => {
    const file = (text: string) => saved(name, `// ${text}\r\nrun();\r\n`);
    const { seen, bytes } = await edited("a", file(before), before, after);
    expect([seen, bytes]).toEqual([expect.stringContaining(`1\t// ${before}\n`), file(after)]);
    const written = bench({ a: file(before) });
    await written.call("Read", { file_path: "a" });
    await written.call("Write", { file_path: "a", content: `// ${after}\nrun();\n` });
    expect(written.bytes("a")).toEqual(file(after));
  });

  test("the second byte of a character is not a backslash, and another code for a character stays", async () => {
    const file = (end: string) =>
      Buffer.concat([saved("Shift_JIS", "表示する "), Buffer.of(0x87, 0x90), Buffer.from(`\na${end}b`)]);
    expect((await edited("a", file("\\"), "\\", "/")).bytes).toEqual(file("/"));
  });

  test("a character that it lacks is refused by name", async () => {
    const file = saved("Shift_JIS", "こんにちは");
    expect(await edited("a", file, "にち", "é")).toMatchObject({ bytes: file, said: expect.stringContaining(": é.") });
  });

  test("an ASCII file gets the encoding that it declares", async () => {
    const { bytes } = await edited("a.py", "# coding: euc-jp\nx = ''\n", "''", "'語'");
    expect(bytes).toEqual(saved("euc-jp", "# coding: euc-jp\nx = '語'\n"));
  });

  test("any bytes that pass for text turn back into themselves", async () => {
    const piece = fc.oneof(
      fc.constantFrom("a", "\n", "\r\n", "é", "😀").map((text) => Buffer.from(text)),
      fc.constant(saved("Shift_JIS", "表示です")),
      fc.uint8Array({ min: 0x80, maxLength: 2 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece), async (pieces) => {
        const bytes = Buffer.concat(pieces);
        const file = await rawText(bytes);
        expect(file?.toBytes(file.text)).toEqual(bytes);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("a notebook", () => {
  const png = Buffer.from(pngOf({ width: 1, height: 1, kind: 2, data: new Uint8Array(3) })).toString("base64");
  const outputs = [
    { name: "stdout", output_type: "stream", text: ["1%\r100%\n", "total\n"] },
    { data: { "image/png": png }, metadata: {}, output_type: "display_data" },
  ];
  const code = (id: string, source: string[], more = {}) => ({
    cell_type: "code",
    execution_count: null,
    id,
    metadata: {},
    outputs: [],
    source,
    ...more,
  });
  const title = { cell_type: "markdown", id: "t", metadata: {}, source: "# Café" };
  const sum = code("s", ['print("total")\n', "x = 1"], { execution_count: 3, outputs });
  const file = (...cells: object[]) =>
    `${JSON.stringify({ cells, metadata: { scale: 7 }, nbformat: 4, nbformat_minor: 5 }, null, 1).replace(": 7", ": 1.0")}\n`;
  const edit = (before: string, after: string) => edited("n.ipynb", file(title, sum), before, after);

  test("is shown as cells, with outputs and pictures", async () => {
    const { text, content } = await bench({ "n.ipynb": file(title, sum) }).call("Read", { file_path: "n.ipynb" });
    expect(text.replace(/^\d+\t/gm, "")).toContain(
      '<cell 1 markdown>\n# Café\n<cell 2 code>\nprint("total")\nx = 1\n<cell-output>\n100%\ntotal\n[A picture]\n',
    );
    expect(content[1]).toEqual({ type: "image", mediaType: "image/png", data: png });
  });

  test.each<[string, string, string, object[]]>([
    [
      "a source",
      '"total")\nx = 1',
      '"sum")\ny = "\\n"\n',
      [title, { ...sum, source: ['print("sum")\n', 'y = "\\n"\n'] }],
    ],
    ["a word that an output has too", "total", "all", [title, { ...sum, source: ['print("all")\n', "x = 1"] }]],
    ["a source kept as one string", "Café\n", "Bar", [{ ...title, source: "# Bar" }, sum]],
    ["a deleted cell", "<cell 1 markdown>\n# Café\n", "", [sum]],
    [
      "a deleted cell, with its outputs",
      '<cell 2 code>\nprint("total")\nx = 1\n<cell-output>\n100%\n</cell-output>',
      "",
      [title],
    ],
    ["a deleted cell, without its line end", "<cell 1 markdown>\n# Café", "", [sum]],
    ["a cell's type", "<cell 1 markdown>", "<cell 1 code>", [code("t", ["# Café"]), sum]],
  ])("changes in %s alone", async (_, before, after, cells) => {
    expect((await edit(before, after)).text).toBe(file(...cells));
  });

  test.each(["<cell code>", "<cell 2 code>"])("gets a new cell from %s", async (heading) => {
    const { text, said, display } = await edit("# Café", `# Café\n${heading}\nimport os`);
    expect(text).toBe(file(title, code(JSON.parse(text).cells[1].id, ["import os"]), sum));
    expect(said).toContain("now has 3 cells");
    expect(display?.diff?.hunks[0]?.lines).toContain("+import os");
  });

  test("an edit of an output alone is refused", async () => {
    const { text, said } = await edit("\n<cell-output>\n100%\n</cell-output>", "");
    expect([text, said]).toEqual([file(title, sum), expect.stringContaining("only a cell's output")]);
  });

  test("a source that looks like a heading stays a source", async () => {
    const cell = (last: string) => code("a", ["<cell 1 code>\n", last]);
    expect((await edited("n.ipynb", file(cell("a = 1")), "a = 1", "b")).text).toBe(file(cell("b")));
  });

  test("its metadata is edited as JSON, which must stay valid", async () => {
    expect((await edit('"scale"', '"zoom"')).text).toBe(file(title, sum).replace("scale", "zoom"));
    expect((await edit('"scale"', "zoom")).text).toBe(file(title, sum));
  });

  test("one that a merge has broken is text", async () => {
    expect((await edited("n.ipynb", `=======\n${file(title)}`, "=======\n", "")).text).toBe(file(title));
  });
});

describe("a PDF", () => {
  function pdf(pages: string[]): Buffer {
    const scan = deflateSync(Buffer.of(0, 255)).toString("latin1");
    const stream = (data: string, more = "") => `<</Length ${data.length}${more}>>\nstream\n${data}\nendstream`;
    const objects = [
      "<</Type/Catalog/Pages 2 0 R>>",
      `<</Type/Pages/Kids[${pages.map((_, at) => `${5 + 2 * at} 0 R`).join(" ")}]/Count ${pages.length}>>`,
      "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
      stream(scan, "/Subtype/Image/Width 2/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/FlateDecode"),
      ...pages.flatMap((page, at) => [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents ${6 + 2 * at} 0 R/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>`,
        stream(page),
      ]),
    ];
    return Buffer.from(
      `%PDF-1.4\n${objects.map((body, at) => `${at + 1} 0 obj\n${body}\nendobj\n`).join("")}trailer\n<</Root 1 0 R>>\n%%EOF\n`,
      "latin1",
    );
  }
  const read = (content: Uint8Array | string, more = {}) =>
    bench({ a: content }).call("Read", { file_path: "a", ...more });

  test("is read by pages", async () => {
    const pages = ["one", "two", "three"].map((word) => `BT /F 12 Tf 20 50 Td (${word}) Tj ET`);
    expect((await read(pdf(pages), { offset: 2, limit: 1 })).text).toMatch(/^\[Page 2 of 3\]\ntwo\n\n.*offset 3/);
  });

  test("a scanned page is sent as a picture", async () => {
    const [, image] = (await read(pdf(["/I Do"]))).content;
    const png = Buffer.from(image?.type === "image" ? image.data : "", "base64");
    expect([...inflateSync(png.subarray(41, -16))]).toEqual([0, 0, 255]);
  });

  test("a damaged one is an error", async () => {
    expect(await read("%PDF-1.4\nrubbish")).toMatchObject({ isError: true, text: expect.stringContaining("damaged") });
  });
});

describe("a missing path", () => {
  const files = {
    "src/utils/Parser.ts": "",
    "src/shot 1\u202fPM.png": "",
    "lib/deep/config.json": "",
    "src/secret.key": "",
  };

  test.each([
    ["Read", "src/utils/parser.js", "src/utils/Parser.ts"],
    ["Read", "src/util/Praser.ts", "src/utils/Parser.ts"],
    ["Read", "src/shot 1 PM.png", "src/shot 1\u202fPM.png"],
    ["Edit", "config.json", "lib/deep/config.json"],
    ["Grep", "src/util", "src/utils"],
    ["Glob", "Lib", "lib"],
  ])("%s of %s suggests %s", async (tool, path, meant) => {
    const { text } = await bench(files).call(tool, {
      file_path: path,
      path,
      pattern: "*",
      old_string: "a",
      new_string: "b",
    });
    expect(text).toContain(`Did you mean ${meant}?`);
  });

  test.each(["src/secret.pem", "secret.key", "src"])("%s names no file that a rule hides", async (file_path) => {
    const confinement = { canRead: (path: string) => !path.endsWith("src/secret.key") };
    expect((await bench(files).call("Read", { file_path }, { confinement })).text).not.toMatch(
      /src\/secret\.key|\nsecret/,
    );
  });
});

import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readItems } from "./items.js";
import { fillTemplate } from "./template.js";

async function prompts(content: string | Uint8Array, prompt = "{item.title}"): Promise<string[]> {
  const input = Readable.from([Buffer.from(content)]);
  const items = await readItems({ itemsFile: "a.csv", input, templates: [prompt] }, "/");
  return items.map((item) => fillTemplate(prompt, item));
}

test.each<[string, string | Uint8Array, string[], string?]>([
  [
    "a title, semicolons and empty rows",
    '\uFEFFBugs, open\r\n\r\nid;Title\r\n1;"a; b"\r\n;\r\n2;c, d\r\n',
    ["a; b", "c, d"],
  ],
  ["UTF-16 and tabs", Buffer.from('\uFEFFid\tx\tTITLE\r\n1\t\t"a\r\nb"\r\n', "utf16le"), ["a\nb"]],
  ["Shift_JIS", Buffer.from("69642c8c8f96bc0d0a312c955c8ea68f4390b30d0a", "hex"), ["表示修正"], "{item.件名}"],
  ["a named delimiter", "sep=:\nid:title\n1:a,b\n", ["a,b"]],
  ["one column with commas", "Title\na, b\nc\n", ["a, b", "c"]],
  ["a title that is also a column", "Title,,\n,id,title\n,1,a\n,id,title\n,2,b\n", ["a", "b"]],
  ["spaces and stray quotes", 'id, title \n1, "a, b"\n2, a 5" disk\n3\n', ["a, b", 'a 5" disk']],
  ["names with spaces and dots", "No.,File Name\n007,a\n", ["007 a a"], "{item.no.} {item.file name} {item.file_name}"],
  ["lines, when no column is named", "id,title\n1,a\n", ["id,title", "1,a"], "{item}"],
])("reads %s", async (_, content, expected, prompt) => {
  expect(await prompts(content, prompt)).toEqual(expected);
});

test.each([
  ["Bugs\nid;name\n1;a\n", "a.csv has no such column. Its line 2 has: id, name"],
  ["id,title\n1,a, b\n", "a.csv:2 has 3 cells"],
  ['id,title\n1,a\n2,"b\n3,c\n', "cannot be read after line 2"],
  ["Title,TITLE\na,b\n", "more than one column named title"],
  ["id,title\n", "holds no items"],
])("refuses a table that it would misread (%#)", async (content, message) => {
  await expect(prompts(content)).rejects.toThrow(message);
});

test("a total, and a row with none of the named columns, are skipped aloud", async () => {
  const input = Readable.from([Buffer.from("```csv\nid,title,cost\n,,EUR\n1,,2\nTotal,,2\n```\n")]);
  const told: string[] = [];
  const source = {
    itemsFile: "a.csv",
    input,
    templates: ["{item.id} {item.title}"],
    onSkipped: (text: string) => told.push(text),
  };
  expect(await readItems(source, "/")).toEqual([{ id: "1", title: "", cost: "2" }]);
  expect(told).toEqual([expect.stringContaining("lines 3, 5")]);
});

test("any cell comes back as it was saved", async () => {
  const cell = fc
    .string({ unit: fc.constantFrom("a", "é", ",", ";", "\t", '"', "\n", " ") })
    .map((text) => `<${text}>`);
  const cells = fc.array(cell, { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(cells, fc.constantFrom(",", ";", "\t"), async (titles, delimiter) => {
      const rows = titles.map((title, id) => `${id}${delimiter}"${title.replaceAll('"', '""')}"`);
      expect(await prompts([`id${delimiter}Title`, ...rows].join("\r\n"))).toEqual(titles);
    }),
    { seed: 1, numRuns: 200 },
  );
});

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readItems } from "./items.js";
import { fillTemplate } from "./template.js";

function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), "covey-items-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const itemsOf = (name: string, content: string | Uint8Array) =>
  readItems({ itemsFile: name }, folderWith({ [name]: content }));

test.each<[string, string | Uint8Array, unknown[]]>([
  ["a.txt", "\uFEFF one \r\n\r\n2\r\n", ["one", "2"]],
  ["a.txt", Buffer.from("\uFEFFé\r\n語", "utf16le"), ["é", "語"]],
  ["a.txt", "[bug] one\n{name} two", ["[bug] one", "{name} two"]],
  ["a.txt", '{"id": 1}\n\n{"id": 2}', [{ id: 1 }, { id: 2 }]],
  ["a.jsonl", '"one"\n[1, 2]\nnull', ["one", [1, 2], null]],
  ["a.jsonl", "[\n  1,\n  2\n]", [1, 2]],
  ["a.json", '[\n  {"id": 1},\n  "two"\n]', [{ id: 1 }, "two"]],
  [
    "a.jsonl",
    '{"id": 12345678901234567891, "x": 0.12345678901234567}',
    [{ id: "12345678901234567891", x: 0.12345678901234566 }],
  ],
])("reads %s as people save it (%#)", async (name, content, items) => {
  expect(await itemsOf(name, content)).toEqual(items);
});

test.each([
  ['{"id": 1}\n\n{"id": ', "a.txt:3 is not valid JSON"],
  [" \n", "holds no items"],
  ["PK\u0003\u0004\0\0", "not a text file"],
  ["x\n".repeat(100_001), "100000 at most"],
])("refuses a file that it cannot use (%#)", async (content, message) => {
  await expect(itemsOf("a.txt", content)).rejects.toThrow(message);
});

test.each([
  [["app/*"], ["app/[id].tsx", "app/i.tsx"]],
  [["app/*/"], ["app/parts/"]],
  [
    ["app/[id].tsx", "app/parts"],
    ["app/[id].tsx", "app/parts"],
  ],
  [["app/[id].tsx", "app/i.tsx", "!**/i.tsx"], ["app/[id].tsx"]],
  [["**/*.js"], ["app/parts/x.js"]],
  [["node_modules/**/*.js"], ["node_modules/m/y.js"]],
])("%j matches %j", async (each, items) => {
  const folder = folderWith({ "app/[id].tsx": "", "app/i.tsx": "", "app/parts/x.js": "", "node_modules/m/y.js": "" });
  expect(await readItems({ each }, folder)).toEqual(items);
});

test("an item stays text in the prompt", () => {
  expect(fillTemplate("{item.a} {item.b.0} {items}", { a: "$& {item}", b: [{ c: 1 }] })).toBe(
    '$& {item} {"c":1} {items}',
  );
  expect(() => fillTemplate("{item.constructor}", {})).toThrow("lacks");
});

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, it } from "vitest";
import { pastedImagePaths, readImage } from "./images.js";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const folder = mkdtempSync(join(tmpdir(), "covey-images-"));
const file = (name: string, bytes = Buffer.from(PNG, "base64")): string => {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
};
const shot = file("Screenshot (2) at 9.41\u202fAM.PNG");
const other = file("it's.png");
const found = (pasted: string): string[] => pastedImagePaths(pasted, { cwd: folder, userHome: folder });
afterAll(() => rmSync(folder, { recursive: true }));

it.each([
  ["as it is", shot],
  ["escaped, with a space after it", `${shot.replace(/[ ()]/g, "\\$&")} `],
  ["in single quotes", `'${shot}'`],
  ["in double quotes", `"${shot}"\n`],
  ["as a URL", pathToFileURL(shot).href],
  ["from the home folder", shot.replace(folder, "~")],
  ["with its narrow space made plain", shot.replace("\u202f", " ")],
])("finds a path %s", (_, pasted) => {
  expect(found(pasted)).toEqual([shot]);
});

it("finds several", () => {
  expect(found(`'${shot}' '${other.replace("'", "'\\''")}'`)).toEqual([shot, other]);
  expect(found(`${other}\n${shot}`)).toEqual([other, shot]);
});

it.each([`look at ${other}`, "it's.png", `${folder}/gone.png`, "https://a.invalid/a.png"])(
  "leaves %s as text",
  (pasted) => {
    expect(found(pasted)).toEqual([]);
  },
);

it("reads an image by its content, and refuses what a provider would", () => {
  expect(readImage(file("really-png.jpg"))).toEqual({ type: "image", mediaType: "image/png", data: PNG });
  expect(() => readImage(file("text.png", Buffer.from("hello")))).toThrow(/not a PNG/);
  expect(() => readImage(file("cut.png", Buffer.from(PNG, "base64").subarray(0, 40)))).toThrow(/damaged/);
  const large = Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(4_000_000)]);
  expect(() => readImage(file("large.png", large))).toThrow(/the limit is 3.75 MB/);
});

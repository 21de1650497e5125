import assert from "node:assert/strict";
import type { Files } from "@covey/contracts";
import { type Check, type Checks, type Open, suite } from "./check.js";

interface FilesSubject {
  files: Files;
  /** A real, absolute path with nothing below it, where the checks may write. */
  root: string;
}

export async function readText(files: Files, path: string): Promise<string> {
  return Buffer.from(await files.read(path)).toString();
}

const checks: Checks<FilesSubject> = {
  async "writes a file, making its folders, and reads it back"({ files, root }) {
    await files.write(`${root}/a/b/née.txt`, "héllo\r\n");
    assert.equal(await readText(files, `${root}/a/b/née.txt`), "héllo\r\n");
  },
  async "keeps bytes as they are, and reads a range of them"({ files, root }) {
    const path = `${root}/bytes`;
    await files.write(path, Uint8Array.of(0, 255, 128, 10, 13));
    assert.deepEqual([...(await files.read(path))], [0, 255, 128, 10, 13]);
    assert.deepEqual([...(await files.read(path, { start: 1, length: 2 }))], [255, 128]);
    assert.deepEqual([...(await files.read(path, { start: 3, length: 99 }))], [10, 13]);
    assert.deepEqual([...(await files.read(path, { start: 99, length: 1 }))], []);
  },
  async "replaces a file whole, and leaves nothing beside it"({ files, root }) {
    const versions = ["a".repeat(100_000), "b".repeat(10), "c".repeat(50_000)];
    await Promise.all(versions.map((version) => files.write(`${root}/file`, version)));
    assert.ok(versions.includes(await readText(files, `${root}/file`)));
    assert.deepEqual(await files.list(root), ["file"]);
  },
  async "appends, making what is missing"({ files, root }) {
    await files.append(`${root}/new/log`, "one ");
    await files.append(`${root}/new/log`, "two");
    assert.equal(await readText(files, `${root}/new/log`), "one two");
  },
  async "tells files, folders and nothing apart"({ files, root }) {
    await files.write(`${root}/a/file`, "é");
    const file = await files.stat(`${root}/a/file`);
    assert.deepEqual([file?.kind, file?.size, typeof file?.modifiedAt], ["file", 2, "number"]);
    assert.equal((await files.stat(`${root}/a`))?.kind, "folder");
    assert.equal(await files.stat(`${root}/missing`), undefined);
    assert.equal(await files.stat(`${root}/a/file/below`), undefined);
  },
  async "resolves a path that need not exist"({ files, root }) {
    await files.write(`${root}/a/file`, "");
    assert.equal(await files.realPath(`${root}/a/../b/./new`), `${root}/b/new`);
  },
  async "lists a folder's own names, sorted, and none for a missing one"({ files, root }) {
    for (const name of ["b", "c/inner", "a", ".hidden"]) await files.write(`${root}/${name}`, "");
    assert.deepEqual(await files.list(root), [".hidden", "a", "b", "c"]);
    assert.deepEqual(await files.list(`${root}/missing`), []);
  },
  async "removes a file or a whole folder, and nothing else"({ files, root }) {
    for (const name of ["a/b/c", "ab", "file"]) await files.write(`${root}/${name}`, "");
    for (const name of ["a", "file", "missing"]) await files.remove(`${root}/${name}`);
    assert.deepEqual(await files.list(root), ["ab"]);
  },
  async "fails with the system's codes"({ files, root }) {
    await files.write(`${root}/folder/file`, "kept");
    await assert.rejects(files.read(`${root}/missing`), { code: "ENOENT" });
    await assert.rejects(files.read(`${root}/folder`), { code: "EISDIR" });
    await assert.rejects(files.write(`${root}/folder`, ""), { code: "EISDIR" });
    await assert.rejects(files.write(`${root}/folder/file/below`, ""), { code: /^(ENOTDIR|EEXIST)$/ });
    assert.equal(await readText(files, `${root}/folder/file`), "kept");
  },
};

export function filesConformance(open: Open<FilesSubject>): Check[] {
  return suite(checks, open);
}

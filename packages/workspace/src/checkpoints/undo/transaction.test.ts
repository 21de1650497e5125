import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeFiles } from "@covey/internal/git-files";
import { expect, onTestFinished, test } from "vitest";
import { Folder } from "../../landing/folder.js";
import type { Operation } from "../store/log.js";
import { Objects } from "../store/objects.js";
import { idOf, type Version } from "../versions.js";
import { present } from "./plan.js";
import { Contents } from "./revert.js";
import { Transaction } from "./transaction.js";

const BEFORE = { a: "1\n2\n", b: "1\n2\n", "folder/x": "x", file: "f", z: "z" };
const AFTER = { a: "A\n2\n", b: "B\n2\n", folder: "now a file", "file/y": "y", z: "Z" };

function open(root: string, beforeWrite = (): void => {}) {
  const [files, folder] = [join(root, "files"), join(root, "store")];
  const contents = new (class extends Contents {
    override get(version: Version): Buffer | undefined {
      beforeWrite();
      return super.get(version);
    }
  })(new Objects(folder));
  const names = (): string[] => fs.readdirSync(files).flatMap((name) => new Folder(files).contents(name));
  const read = () => Object.fromEntries(names().map((name) => [name, fs.readFileSync(join(files, name), "utf8")]));
  return { files, contents, read, transaction: new Transaction(folder, files, contents) };
}

function planned(beforeWrite: (root: string) => void) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "covey-undo-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const opened = open(join(root, "live"), () => beforeWrite(root));
  writeFiles(opened.files, BEFORE);
  writeFiles(join(root, "after"), AFTER);
  for (const text of [...Object.values(BEFORE), ...Object.values(AFTER)])
    opened.contents.add(idOf(Buffer.from(text)), Buffer.from(text));
  const steps = [...new Set([...Object.keys(BEFORE), ...Object.keys(AFTER)])].sort().map((name) => {
    const [before = null, after = null] = [opened.files, join(root, "after")].map(
      (side) => present(join(side, name), null)?.version,
    );
    return { name, before, after };
  });
  const operation: Operation = { type: "undo", id: "id", at: 0, subject: "", claims: [], changes: [], steps };
  return { ...opened, commit: () => opened.transaction.commit(operation) };
}

test("a kill before any write is taken back, and an edit since is kept, on a written file or not", async () => {
  const copies: string[] = [];
  const { commit, read, transaction } = planned((root) => {
    copies.push(join(root, String(copies.length)));
    fs.cpSync(join(root, "live"), copies.at(-1) ?? "", { recursive: true });
  });
  expect([await commit(), read(), transaction.recover()?.id, copies.length]).toEqual([undefined, AFTER, "id", 5]);
  for (const copy of copies) {
    const killed = open(copy);
    fs.appendFileSync(join(killed.files, "b"), "mine\n");
    expect([killed.transaction.recover(), killed.read()]).toEqual([undefined, { ...BEFORE, b: `${BEFORE.b}mine\n` }]);
  }
});

test("a file that cannot be written takes back the others", async () => {
  let writes = 0;
  const { commit, read } = planned(() => {
    if (++writes === 5) throw new Error("ENOSPC");
  });
  await expect(commit()).rejects.toThrow(/Nothing was changed.*z could not be written: ENOSPC/);
  expect(read()).toEqual(BEFORE);
});

test("a file that is saved meanwhile takes back the others", async () => {
  const { commit, read, files } = planned((root) => fs.writeFileSync(join(root, "live/files/z"), "mine"));
  expect([await commit(), read()]).toEqual([join(files, "z"), { ...BEFORE, z: "mine" }]);
});

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { writeFiles } from "@covey/internal/git-files";
import { expect, onTestFinished, test } from "vitest";
import { Folder } from "./folder.js";
import { Journal } from "./journal.js";
import { Ledger } from "./ledger.js";

const BEFORE = { a: "old a", b: "old b", "folder/x": "x", file: "f", gone: "g" };
const AFTER = { a: "new a", b: "new b", folder: "now a file", "file/y": "y", "new/deep/z": "z" };
const NAMES = [...new Set([...Object.keys(BEFORE), ...Object.keys(AFTER)])];

function open(root: string, Checkout = Folder) {
  const files = join(root, "files");
  const ledger = new Ledger(join(root, "ledger"));
  const names = (): string[] => fs.readdirSync(files).flatMap((name) => new Folder(files).contents(name));
  return {
    files,
    journal: new Journal(join(root, "journal"), new Checkout(files), "", ledger),
    read: () => Object.fromEntries(names().map((name) => [name, fs.readFileSync(join(files, name), "utf8")])),
    hasLanded: () => ledger.read("child").landed.length > 0,
  };
}

function staged(Checkout = Folder) {
  const root = fs.mkdtempSync(join(tmpdir(), "covey-journal-"));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const live = join(root, "live");
  const opened = open(live, Checkout);
  const { files, journal } = opened;
  writeFiles(files, BEFORE);
  journal.begin(NAMES);
  writeFiles(journal.stage, AFTER);
  const commit = () => journal.commit(NAMES, [{ id: "child", destination: "", base: "", tree: "", leftOut: [] }]);
  return { ...opened, root, live, commit };
}

/** What a kill would leave after each turn of the event loop, once the plan is stored. */
async function killedAtEachMoment(): Promise<ReturnType<typeof open>[]> {
  const { root, live, commit } = staged();
  let isDone = false;
  commit().finally(() => {
    isDone = true;
  });
  const copies: string[] = [];
  for (; !isDone; await nextTurn()) {
    if (!fs.existsSync(join(live, "journal/plan.json")) || copies.length > NAMES.length) continue;
    const copy = join(root, String(copies.length));
    for (const part of ["files", "journal"]) fs.cpSync(join(live, part), join(copy, part), { recursive: true });
    copies.push(copy);
  }
  expect(copies.length).toBeGreaterThan(NAMES.length);
  return copies.map((copy) => open(copy));
}

test("a write that was cut short is finished", async () => {
  for (const { journal, read, hasLanded } of await killedAtEachMoment()) {
    await journal.recover();
    expect([read(), hasLanded()]).toEqual([AFTER, true]);
  }
});

test("an edit since the kill is kept: the rest is finished if that file was written, and taken back if not", async () => {
  const ends = new Set<boolean>();
  for (const { journal, read, hasLanded, files } of await killedAtEachMoment()) {
    const wasWritten = read().b === AFTER.b;
    writeFiles(files, { b: "mine" });
    await journal.recover();
    expect([read(), hasLanded()]).toEqual([{ ...(wasWritten ? AFTER : BEFORE), b: "mine" }, wasWritten]);
    ends.add(wasWritten);
  }
  expect(ends.size).toBe(2);
});

test("if the person has put a written file back, nothing of the change stays", async () => {
  for (const { journal, read, hasLanded, files } of await killedAtEachMoment()) {
    if (read().a !== AFTER.a) continue;
    writeFiles(files, { a: BEFORE.a });
    await journal.recover();
    expect([read(), hasLanded()]).toEqual([BEFORE, false]);
  }
});

test("a file that cannot be written takes back the others", async () => {
  class FullDisk extends Folder {
    override copyFrom(source: Folder, name: string, draft?: string): void {
      if (name === "new/deep/z") throw new Error("ENOSPC");
      super.copyFrom(source, name, draft);
    }
  }
  const { commit, read, hasLanded } = staged(FullDisk);
  await expect(commit()).rejects.toThrow(/Nothing was landed.*ENOSPC/);
  expect([read(), hasLanded()]).toEqual([BEFORE, false]);
});

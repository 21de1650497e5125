import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";

// A copy of its own, since a module clears only once, and an earlier test file may have had it do so.
const { clearLeftovers, withDraft, withScratch } =
  await vi.importActual<typeof import("./temporary.js")>("./temporary.js?unused");

test("what an ended process left is cleared, and nothing else", async () => {
  const root = fs.mkdtempSync(join(tmpdir(), "covey-leftovers-"));
  const [temp = "", work = ""] = ["temp", "work"].map((name) => fs.mkdtempSync(join(root, name)));
  vi.stubEnv("TMPDIR", temp);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    fs.rmSync(root, { recursive: true });
  });
  const ended = spawnSync(process.execPath, ["-e", ""]).pid;
  const asEnded = (name: string): string => join(temp, name.replace(`-${process.pid}-`, `-${ended}-`));

  await withScratch((scratch) =>
    withDraft(work, async (draft) => {
      fs.writeFileSync(draft, "half");
      fs.writeFileSync(join(work, "mine.txt"), "");
      for (const name of fs.readdirSync(temp)) fs.renameSync(join(temp, name), asEnded(name));
      fs.symlinkSync(join(work, "mine.txt"), `${asEnded(basename(scratch))}-other`);
    }),
  );
  await withScratch(async (inUse) => {
    clearLeftovers();
    expect([fs.readdirSync(work), fs.readdirSync(temp)]).toEqual([["mine.txt"], [basename(inUse)]]);
  });
  expect(fs.readdirSync(temp)).toEqual([]);
});

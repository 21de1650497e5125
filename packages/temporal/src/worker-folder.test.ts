import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { claimFolder } from "./worker-folder.js";

test("a worker clears away what dead workers of this machine left, and nothing else", async () => {
  const parent = mkdtempSync(join(tmpdir(), "covey-test-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const own = basename(await claimFolder(parent));
  const { pid: dead } = spawnSync(process.execPath, ["-e", ""]);
  const kept = [own.replace(/\d+$/, String(process.ppid)), `another.machine-${dead}`];
  for (const name of [...kept, own.replace(/\d+$/, String(dead))]) mkdirSync(join(parent, name));
  await claimFolder(parent);
  expect(readdirSync(parent).sort()).toEqual([own, ...kept].sort());
});

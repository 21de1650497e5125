import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const BUNDLE = new URL("../bundle/", import.meta.url);

function installation() {
  const root = mkdtempSync(join(tmpdir(), "covey-code-cache-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "bundle"));
  const folder = join(root, "node_modules/.cache");
  const cache = (): string => join(folder, readdirSync(folder)[0] ?? "");
  function run(name: string, value: number, more = "", env = {}): number {
    const script = join(root, "bundle", name);
    writeFileSync(script, `(() => ${value})()`);
    const program = `import * as engine from "${BUNDLE}engine.js";
      engine.manageV8();
      console.log(engine.runWithCache(process.argv[1]));
      ${more}`;
    return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program, script], { env }));
  }
  return { root, cache, run, version: () => statSync(cache()).ino };
}

test("compiled code is kept, and is made anew only by a run that gets further", () => {
  const { run, version } = installation();
  run("a.cjs", 1);
  const first = version();
  expect(run("a.cjs", 1)).toBe(1);
  expect(version()).toBe(first);

  // A run this busy has changed V8's settings, which must not spoil what it saves.
  run("a.cjs", 1, 'engine.reachStage("delegated"); for (let n = 0; n < 1000; n++) engine.countEvent();');
  const second = version();
  expect(second).not.toBe(first);
  run("a.cjs", 1, 'engine.reachStage("answered");');
  expect(version()).toBe(second);
});

test("after an upgrade the old code never runs, though V8 would take it", () => {
  const { run } = installation();
  expect([run("a.cjs", 1), run("b.cjs", 2), run("b.cjs", 2)]).toEqual([1, 2, 2]);
});

test("a cache that was cut short is replaced", () => {
  const { run, cache } = installation();
  run("a.cjs", 1);
  const whole = readFileSync(cache());
  writeFileSync(cache(), whole.subarray(0, 120));
  expect(run("a.cjs", 1)).toBe(1);
  expect(statSync(cache()).size).toBe(whole.length);
});

test("it runs where no cache can be written, and writes none when told not to", () => {
  const { root, run } = installation();
  expect(run("a.cjs", 1, "", { NODE_DISABLE_COMPILE_CACHE: "1" })).toBe(1);
  expect(readdirSync(root)).toEqual(["bundle"]);
  writeFileSync(join(root, "node_modules"), "");
  expect(run("a.cjs", 1)).toBe(1);
});

test("the command's start is ASCII, which V8 holds at one byte a character", () => {
  const name = readdirSync(BUNDLE).find((file) => /^start-.*\.cjs$/.test(file)) ?? "";
  expect(readFileSync(new URL(name, BUNDLE)).every((byte) => byte < 128)).toBe(true);
});

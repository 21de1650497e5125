import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { countRunning, scratchFolder, scratchShell, uniqueSleep } from "../../test/bench.js";
import { redacting } from "./stream-filters.js";

const PATIENTLY = { timeout: 60_000 };

/** Starts five sleeps that try in different ways to get away. */
function escaping(sleep: string): string {
  const detached = `require("child_process").spawn("sleep", ["${sleep.slice(6)}"], { detached: true, stdio: "ignore" }).unref()`;
  return `${sleep} & nohup ${sleep} >/dev/null 2>&1 & env -i ${sleep} & "${process.execPath}" -e '${detached}'; set -m; ${sleep} &`;
}

test("release ends what one owner left behind, and close ends the rest", async () => {
  const shell = scratchShell();
  const sleeps = Array.from({ length: 2 }, uniqueSleep);
  for (const owner of sleeps) await shell.run({ command: escaping(owner), cwd: "/", owner });
  await vi.waitFor(() => expect(sleeps.map(countRunning)).toEqual([5, 5]), PATIENTLY);
  await shell.release(sleeps[0] as string);
  expect(sleeps.map(countRunning)).toEqual([0, 5]);
  await shell.close();
  expect(sleeps.map(countRunning)).toEqual([0, 0]);
});

test("an abort ends the command's whole tree, after a chance to tidy up, and spares the owner's others", async () => {
  const [shell, cwd, stop] = [scratchShell(), scratchFolder(), new AbortController()];
  const [earlier, sleep] = [uniqueSleep(), uniqueSleep()];
  await shell.run({ command: `${earlier} &`, cwd, owner: "a" });
  const command = `trap ': > tidied' TERM; ${escaping(sleep)} wait`;
  const result = shell.run({ command, cwd, owner: "a", signal: stop.signal });
  await vi.waitFor(() => expect(countRunning(sleep)).toBe(5), PATIENTLY);
  stop.abort();
  expect(await result).toMatchObject({ exitCode: null, timedOut: false });
  expect([countRunning(sleep), countRunning(earlier), existsSync(join(cwd, "tidied"))]).toEqual([0, 1, true]);
});

test("everything dies with a process that is killed outright", async () => {
  const sleep = uniqueSleep();
  const script = `const { createShell } = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url).href)});
    const shell = createShell({ env: { PATH: process.env.PATH } });
    await shell.run({ command: process.argv[1], cwd: "/", owner: "a" });
    await shell.run({ command: process.argv[2].split(" "), cwd: "/", owner: "b" });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, escaping(sleep), sleep], {
    stdio: "ignore",
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitFor(() => expect(countRunning(sleep)).toBe(6), PATIENTLY);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(countRunning(sleep)).toBe(0), PATIENTLY);
});

test("a script's three streams are real pipes, kept apart", async () => {
  const command = "cat /dev/stdin > /dev/stdout; printf b > /dev/stderr";
  const result = await scratchShell().run({ command, cwd: "/", owner: "a", stdin: "a" });
  expect(result).toMatchObject({ stdout: "a", stderr: "b", exitCode: 0 });
});

test("input that is never read does no harm", async () => {
  for (const command of ["exit 2", ["sh", "-c", "exit 2"]]) {
    const result = await scratchShell().run({ command, cwd: "/", owner: "a", stdin: "x".repeat(2_000_000) });
    expect(result).toMatchObject({ stderr: "", exitCode: 2 });
  }
});

test("no output is lost when many commands end together", async () => {
  const shell = scratchShell();
  const commands = Array.from({ length: 30 }, (_, index) => (index % 2 ? "seq 60000" : ["seq", "60000"]));
  const results = await Promise.all(commands.map((command) => shell.run({ command, cwd: "/", owner: "a" })));
  expect(new Set(results.map(({ exitCode, stdout }) => `${exitCode} ${stdout.length}`))).toEqual(new Set(["0 348894"]));
});

test("says why a command cannot start", async () => {
  const shell = scratchShell();
  await expect(shell.run({ command: ["nonsense-program"], cwd: "/", owner: "a" })).rejects.toThrow(
    /program was not found/,
  );
  await expect(shell.run({ command: "true", cwd: "/nowhere", owner: "a" })).rejects.toThrow(/nowhere does not exist/);
  await expect(shell.run({ command: "a\0b", cwd: "/", owner: "a" })).rejects.toThrow(/NUL/);
});

test("a key is blanked wherever the chunks part", () => {
  const text = fc.string({ unit: fc.constantFrom("sk-sk-key", "sk-", "sk-sk-ke", "y", " ") });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 12 }), (output, size) => {
      const seen: Buffer[] = [];
      const sink = redacting(["sk-sk-key", "y"], { write: (chunk) => seen.push(chunk), end() {} });
      for (let at = 0; at < output.length; at += size) sink.write(Buffer.from(output.slice(at, at + size)));
      sink.end();
      expect(seen.join("")).toBe(output.replaceAll("sk-sk-key", "[redacted]"));
    }),
    { seed: 1, numRuns: 500 },
  );
});

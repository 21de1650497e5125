import { join } from "node:path";
import type { ShellCommand } from "@covey/contracts";
import { WORKTREE_COMMANDS } from "@covey/internal";
import { expect, test, vi } from "vitest";
import { countRunning, scratchFolder, scratchShell, uniqueSleep } from "../../test/bench.js";

const ODD = `it's "$HOME" \`x\` \\ é\n*`;
const sh = (script: string, ...args: string[]) => ["sh", "-c", script, "sh", ...args];

test("a launcher's commands give what any other's do, and leave nothing for the next", async () => {
  const [shell, cwd] = [scratchShell(), scratchFolder()];
  const commands: Partial<ShellCommand>[] = [
    { command: sh('pwd; echo "$1|$ODD"; cat; echo bad >&2; exit 129', ODD), env: { ODD }, stdin: `${ODD}\0` },
    { command: sh('echo "[$ODD]"; cat') },
    { command: ["env", "-u", "LANG", `ODD=${ODD}`, ...sh('echo "[$LANG$ODD]"')] },
    { command: ["env", "-i", "no-such-program"] },
    { command: sh("kill -9 $$") },
    { command: ["echo", "a long line"], maxOutputBytes: 4 },
    { command: ["no-such-program"] },
    { command: ["true"], cwd: join(cwd, "gone") },
    { command: ["echo", "\0"] },
  ];
  for (const command of commands) {
    const run = (owner: string) => shell.run({ command: [], cwd, owner, ...command }).catch(String);
    expect(await run(WORKTREE_COMMANDS)).toEqual(await run("other"));
  }
});

test("one launcher serves command after command, is replaced if killed, and ends with all that it started", async () => {
  const [shell, sleep] = [scratchShell(), uniqueSleep()];
  const run = (script: string) => shell.run({ command: sh(script), cwd: "/", owner: WORKTREE_COMMANDS });
  const { stdout: launcher } = await run(`echo $PPID; ${sleep} &`);
  expect([(await run("echo $PPID")).stdout, Number(launcher) === process.pid]).toEqual([launcher, false]);
  expect(await run("kill -9 $PPID")).toMatchObject({ exitCode: null });
  const cutShort = run(sleep);
  await vi.waitFor(() => expect(countRunning(sleep)).toBe(2), { timeout: 60_000 });
  await shell.close();
  expect([(await cutShort).exitCode, countRunning(sleep)]).toEqual([null, 0]);
});

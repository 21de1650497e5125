import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Shell, ShellCommand, ShellResult } from "@covey/contracts";
import type { ShellScript } from "../ports/scripted-shell.js";
import { type Check, type Checks, suite } from "./check.js";

interface ShellSubject {
  shell: Shell;
  /** A real, absolute folder to run in. */
  cwd: string;
}

const FAILS = "echo out; echo err >&2; exit 3";
const GREETS = 'echo "$GREETING"';
const LONG = "seq 1 5000";
const ENDLESS = "sleep 600";

/** What bash does with the commands below. */
const likeBash: ShellScript = (line, { cwd, env, stdin }) =>
  ({
    [FAILS]: { stdout: "out\n", stderr: "err\n", exitCode: 3 },
    [GREETS]: `${env?.GREETING ?? ""}\n`,
    [LONG]: Array.from({ length: 5000 }, (_, index) => `${index + 1}\n`).join(""),
    [ENDLESS]: { durationMs: Infinity },
    "echo $HOME; *": "$HOME; *\n",
    pwd: `${cwd}\n`,
    cat: stdin ?? "",
  })[line];

function run(
  { shell, cwd }: ShellSubject,
  command: ShellCommand["command"],
  more: Partial<ShellCommand> = {},
): Promise<ShellResult> {
  return shell.run({ command, cwd, owner: "owner", ...more });
}

const checks: Checks<ShellSubject> = {
  async "gives both streams and the exit code"(subject) {
    const { exitCode, stdout, stderr, timedOut, truncated } = await run(subject, FAILS);
    assert.deepEqual([exitCode, stdout, stderr, timedOut, truncated], [3, "out\n", "err\n", false, false]);
  },
  async "runs in the given folder"(subject) {
    assert.equal((await run(subject, "pwd")).stdout, `${subject.cwd}\n`);
  },
  async "adds to the environment for one command"(subject) {
    assert.equal((await run(subject, GREETS, { env: { GREETING: "hello" } })).stdout, "hello\n");
    assert.equal((await run(subject, GREETS)).stdout, "\n");
  },
  async "passes standard input, which is empty if none is given"(subject) {
    assert.equal((await run(subject, "cat", { stdin: "héllo" })).stdout, "héllo");
    assert.equal((await run(subject, "cat")).stdout, "");
  },
  async "lets no shell read a list of arguments"(subject) {
    assert.equal((await run(subject, ["echo", "$HOME;", "*"])).stdout, "$HOME; *\n");
  },
  async "keeps only so much output, and says so"(subject) {
    const { stdout, truncated, exitCode } = await run(subject, LONG, { maxOutputBytes: 1000 });
    assert.deepEqual([truncated, exitCode], [true, 0]);
    assert.ok(stdout.startsWith("1\n2\n") && stdout.length <= 1000, `kept ${stdout.length} bytes`);
  },
  async "hands output to onStdout in place of keeping it"(subject) {
    const chunks: Uint8Array[] = [];
    const { stdout } = await run(subject, FAILS, { onStdout: (chunk) => chunks.push(chunk) });
    assert.deepEqual([Buffer.concat(chunks).toString(), stdout], ["out\n", ""]);
  },
  async "joins the streams of output that is to be saved, and gives the end of what overflows"(subject) {
    const saving = { saveOutput: { path: `${subject.cwd}/saved` }, maxOutputBytes: 1000 };
    assert.equal((await run(subject, FAILS, saving)).stdout, "out\nerr\n");
    const { overflow } = await run(subject, LONG, saving);
    assert.deepEqual(
      [overflow?.tail.slice(-5), overflow?.totalBytes, overflow?.savedBytes],
      ["5000\n", 23_893, 23_893],
    );
  },
  async "ends a command at its timeout"(subject) {
    const { timedOut, exitCode } = await run(subject, ENDLESS, { timeoutMs: 50 });
    assert.equal(timedOut, true);
    assert.notEqual(exitCode, 0);
  },
  async "ends a command on abort, and resolves"(subject) {
    const stop = new AbortController();
    const result = run(subject, ENDLESS, { signal: stop.signal });
    await sleep(20);
    stop.abort();
    const { timedOut, exitCode } = await result;
    assert.equal(timedOut, false);
    assert.notEqual(exitCode, 0);
  },
  async "ends one owner's commands on release, and all on close"(subject) {
    const ended: string[] = [];
    const [mine, theirs] = ["mine", "theirs"].map((owner) =>
      run(subject, ENDLESS, { owner }).then(() => ended.push(owner)),
    );
    await run(subject, "pwd");
    await subject.shell.release("mine");
    await mine;
    await run(subject, "pwd");
    assert.deepEqual(ended, ["mine"]);
    await subject.shell.close();
    await theirs;
  },
  async "says why, if it has no sandbox"({ shell }) {
    const { kind, reason } = await shell.sandboxStatus();
    assert.ok(kind === "none" ? reason : ["bubblewrap", "seatbelt"].includes(kind));
  },
};

/** `open` gives a fresh shell, which each check closes. One that runs no process is handed a script to follow. */
export function shellConformance(open: (likeBash: ShellScript) => ShellSubject | Promise<ShellSubject>): Check[] {
  return suite(
    checks,
    () => open(likeBash),
    ({ shell }) => shell.close(),
  );
}

import { readFileSync, rmSync, statSync } from "node:fs";
import type { Host, Job, JobEnd } from "@covey/contracts";
import { describe, expect, test, vi } from "vitest";
import { bench, countRunning, uniqueSleep } from "../../test/bench.js";

const PATIENTLY = { timeout: 60_000 };
const run = (command: string, more = {}) => bench().call("Bash", { command, ...more });
const savedFile = (text: string) => / in (\S+)\]/.exec(text)?.[1] ?? "";

describe("a command", () => {
  test.each([
    ["echo a; echo b >&2; echo c > /dev/stderr; echo d > /dev/stdout", "a\nb\nc\nd"],
    ["true", "[No output.]"],
    ["echo no; exit 3", "no\n[Exit code 3]"],
    ["cat; read line || echo no input", "no input"],
    ["{ echo a > /dev/tty; } 2>/dev/null || echo no terminal", "no terminal"],
    ["printf '\\033[31mred\\033[0m\\0'", "red␀"],
    ["true\nnonsense-program", "bash: line 2: nonsense-program: command not found\n[Exit code 127]"],
    ["sleep 0 & wait; echo waited # comment", "waited"],
    ["exec 3>file; echo own >&3; cat file", "own"],
    ["set -eu; trap 'echo trapped' EXIT; echo $#", "0\ntrapped"],
    ["exec echo replaced", "replaced"],
    ["kill -9 0", "[The command was killed by a signal.]"],
    [`cat <<'END' | wc -c | tr -d ' '\n${"x".repeat(300_000)}\nEND`, "300001"],
  ])("%#", async (command, expected) => {
    expect((await run(command)).text).toBe(expected);
  });

  test("shows its own trace and no more", async () => {
    expect((await run("set -x; true")).text).toMatch(/^\++ true$/);
  });

  test("says so when there is no bash", async () => {
    const { text } = await bench({}, { env: { PATH: "/nowhere" } }).call("Bash", { command: "true" });
    expect(text).toMatch(/need bash.*Install it/);
  });

  test("returns although it left a process holding its output", async () => {
    const sleep = uniqueSleep();
    expect((await run(`${sleep} & echo started`)).text).toBe("started");
    await vi.waitFor(() => expect(countRunning(sleep)).toBe(1), PATIENTLY);
  });

  test("is ended at its timeout, even if it ignores SIGTERM", async () => {
    const sleep = uniqueSleep();
    const result = await run(`trap '' TERM; ${sleep} & ${sleep}`, { timeout: 300 });
    expect(result).toMatchObject({ isError: true, text: expect.stringMatching(/timed out after 300 ms/) });
    expect(countRunning(sleep)).toBe(0);
  });
});

describe("shell state", () => {
  test("lasts from call to call, for this agent alone", async () => {
    const { call, access, newAgent, path, cwd } = bench({ "a b/file": "" }, { env: { OLD: "old" } });
    await call("Bash", { command: `cd 'a b'; export NEW=$'it\\'s\\n$(x)='; LOCAL=1; unset OLD; IFS=_; exit 1` });
    const command = 'echo "$PWD|$NEW|$LOCAL|$OLD"';
    expect((await call("Bash", { command })).text).toBe(`${path("a b")}|it's\n$(x)=||`);
    expect(access("Bash", { command })).toEqual([{ kind: "shell", command, cwd: path("a b") }]);
    expect((await newAgent().call("Bash", { command })).text).toBe(`${cwd}|||old`);
  });

  test("is not stored when nothing changed, and never holds a key", async () => {
    const { call, notes } = bench({ key: "sk-secret-value" }, { secrets: () => ["sk-secret-value"] });
    await call("Bash", { command: "ls" });
    expect(notes.has("shell")).toBe(false);
    await call("Bash", { command: "export KEY=$(cat key) OTHER=kept" });
    expect(notes.get("shell")).toMatchObject({ open: { variables: { OTHER: "kept" } } });
    expect(JSON.stringify(notes.get("shell"))).not.toContain("sk-secret");
  });

  test("recovers when a command removes its own folder", async () => {
    const { call, cwd } = bench({ "sub/file": "" });
    expect((await call("Bash", { command: "cd sub; rm -r ../sub" })).text).toContain(`you are back in ${cwd}`);
    expect((await call("Bash", { command: "pwd" })).text).toBe(cwd);
  });

  test("does not run a command somewhere else when its folder has gone", async () => {
    const { call, cwd, path } = bench({ "sub/file": "", kept: "" });
    await call("Bash", { command: "cd sub" });
    rmSync(path("sub"), { recursive: true });
    expect((await call("Bash", { command: "rm ./*" })).text).toMatch(/not run, since its working folder.*is gone/);
    expect((await call("Bash", { command: "pwd; ls" })).text).toBe(`${cwd}\nkept`);
  });
});

describe("long output", () => {
  test("keeps its start and end, and is saved whole", async () => {
    const { text } = await run("seq 100000");
    expect(text).toMatch(/^1\n2\n.*was cut here. The whole is in .*\n100000$/s);
    expect(text.length).toBeLessThan(31_000);
    expect(readFileSync(savedFile(text), "utf8")).toBe(
      Array.from({ length: 100_000 }, (_, i) => `${i + 1}\n`).join(""),
    );
  });

  test("stops being saved at a limit, while the command goes on", async () => {
    const { text } = await run("yes | head -c 100000000; echo END; exit 4");
    expect(text).toMatch(/Only its first 64 MB could be saved.*END\n\[Exit code 4\]$/s);
    expect(statSync(savedFile(text)).size).toBeLessThan(65 * 2 ** 20);
  });

  test("is still reported when it cannot be saved", async () => {
    const { call, write } = bench();
    write("../home/.covey", "a file where the folder should be");
    expect((await call("Bash", { command: "seq 100000" })).text).toMatch(/could not be saved: ENOTDIR.*100000$/s);
  });

  test("never holds a key", async () => {
    const { call } = bench({}, { secrets: () => ["sk-secret-value"] });
    const { text } = await call("Bash", { command: "yes sk-secret-value | head -50000" });
    expect(readFileSync(savedFile(text), "utf8")).toBe("[redacted]\n".repeat(50_000));
    expect(text).not.toContain("secret");
  });
});

describe("in the background", () => {
  async function start(command: string) {
    const stop = new AbortController();
    const started: { job: Job; end: Promise<JobEnd> }[] = [];
    const startJob: Host["startJob"] = async (_, job, work) => void started.push({ job, end: work(stop.signal) });
    const session = bench({}, { host: { startJob } });
    const { text } = await session.call("Bash", { command, run_in_background: true });
    return { ...session, ...(started[0] as (typeof started)[number]), text, stop };
  }

  test("its output file is live, and its end is reported", async () => {
    const { job, end, text, write } = await start(
      "echo early; until [ -e go ]; do sleep 0.05; done; echo late; exit 2",
    );
    expect(text).toContain(`task_id: ${job.id}\noutput_file: ${job.outputFile}`);
    await vi.waitFor(() => expect(readFileSync(job.outputFile, "utf8")).toBe("early\n"), PATIENTLY);
    write("go", "");
    expect(await end).toEqual({ status: "failed", text: "early\nlate\n[Exit code 2]" });
  });

  test("it can be stopped", async () => {
    const sleep = uniqueSleep();
    const { end, stop } = await start(sleep);
    await vi.waitFor(() => expect(countRunning(sleep)).toBe(1), PATIENTLY);
    stop.abort();
    expect([(await end).status, countRunning(sleep)]).toEqual(["stopped", 0]);
  });
});

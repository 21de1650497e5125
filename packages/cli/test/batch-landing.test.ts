// A batch that lands as it goes. `LANDING_KILL_RUNS=50` runs that many seeds of its kills.
import { readdirSync } from "node:fs";
import { bash, type Script, type ServerRequest } from "@covey/testing";
import { expect, test } from "vitest";
import { MODELS } from "../../bootstrap/test/repository.js";
import { Dice } from "../../testing/src/ports/random.js";
import { orNothing } from "../../workspace/src/files/real-path.js";
import { range, until, workspace } from "./harness.js";

const SEEDS = range(Number(process.env.LANDING_KILL_RUNS ?? 1));
const ITEMS = ["a", "b", "c", "d", "e"];
const BATCH = [
  "batch",
  "--items",
  "items.txt",
  "--prompt",
  "Write [[{item}]].\nTake care.",
  "--model",
  MODELS.anthropic,
];
const FLAGS = ["--allowedTools", "Bash", "--max-concurrent-agents", "1"];

async function project(script: Script<ServerRequest>) {
  const ws = workspace({ ".gitignore": "*.log\n", "items.txt": ITEMS.join("\n"), "idle/file": "" });
  return { ws, model: await ws.model(script) };
}

const rowsOf = (stdout: string) => stdout.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
const folders = (path: string): string[] => readdirSync(path).filter((name) => /^a\w+$/.test(name));

test("early items land while later ones run, in one folder, and only what is left keeps one", async () => {
  const { ws, model } = await project({
    "*": async ({ agent, step }) => {
      if (agent === "c" && step === 0) await until(() => ws.has("a.txt"));
      const file = agent === "b" ? "a.txt" : `${agent}.txt`;
      return step === 0 ? bash(`ls -di idle; ls; echo ${agent} > ${file}; echo x > ${agent}.log`) : "Done.";
    },
  });
  const { code, stdout } = await ws.covey(...BATCH, ...FLAGS, "--land", "--writes", "{item}.txt");
  const rows = rowsOf(stdout);
  expect([code, rows.map(({ landing }) => landing.state)]).toEqual([
    1,
    ["landed", "failed_check", "landed", "landed", "landed"],
  ]);
  expect([ws.read("a.txt"), ws.read("e.txt")]).toEqual(["a\n", "e\n"]);
  const seen = (item: string): string => model.resultsOf(item, 0)[0]?.text ?? "";
  expect(seen("e")).toMatch(/a\.txt/);
  expect(seen("e")).not.toMatch(/\.log/);
  expect(Number.parseInt(seen("e"), 10)).toBe(Number.parseInt(seen("d"), 10));
  expect(rows.flatMap(({ worktree_path: path }) => (path ? readdirSync(path) : []))).toContain("b.log");
  expect(folders(ws.path("~/.covey/worktrees"))).toEqual([rows[1].agent_id]);
});

test.each(SEEDS)(
  "the same command after each kill lands every item once, and keeps its ignored file (seed %i)",
  async (seed) => {
    const { ws, model } = await project({
      "*": ({ agent, heard }) =>
        heard.includes("WRITTEN") ? "Done." : bash(`echo ${agent} | tee ${agent}.txt > ${agent}.log; echo WRIT''TEN`),
    });
    const dice = new Dice(seed);
    const args = [...BATCH, ...FLAGS, "--into", "out"];
    for (const item of ITEMS.slice(0, -1)) {
      const { child, done } = ws.start(args);
      // Its worktree is committed and handed on just after a child's last reply.
      await until(() => child.exitCode !== null || model.of(item).some(({ heard }) => heard.includes("WRITTEN")));
      setTimeout(() => child.kill("SIGKILL"), dice.between(0, 400));
      await done;
    }
    const { code, stderr } = await ws.covey(...args);
    expect(code, stderr).toBe(0);
    expect(ws.git("log", "--reverse", "--format=%s", "--name-only", "main..out").match(/.+/g)).toEqual(
      ITEMS.flatMap((item) => [`Write [[${item}]]`, `${item}.txt`]),
    );
    // Spare folders are deleted by a process that outlives the command.
    await until(() => orNothing(() => readdirSync(ws.path("~/.covey/worktrees/.spares")))?.[0] === undefined);
    const files = readdirSync(ws.path("~/.covey/worktrees"), { recursive: true, encoding: "utf8" });
    const logs = files.flatMap((name) => /^a\w+(?:\.git\/left-out)?\/(\w)\.log$/.exec(name)?.[1] ?? []);
    expect(logs.sort()).toEqual(ITEMS);
  },
  120_000,
);

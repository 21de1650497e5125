// Real SIGKILLs during a landing. `LANDING_KILL_RUNS=50` runs that many seeds of each story.
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { gitState, lines, setLine } from "../../bootstrap/test/landing-site.js";
import { Dice } from "../../testing/src/ports/random.js";
import { range, type Workspace, workspace } from "./harness.js";

const SEEDS = range(Number(process.env.LANDING_KILL_RUNS ?? 1));
const TIMEOUT_MS = 300_000;
const FILES = 150;
const SESSION = "0a0a0a0a-0a0a-4a0a-8a0a-0a0a0a0a0a0a";
const ALLOWED = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"];
const CHECK = "! test -f broken";
const NAMES = ["a", "b", "bad"];

/** Appends, so a change that landed twice would show. */
const many = (name: string): string =>
  `mkdir ${name}; for n in $(seq ${FILES}); do echo ${name} > ${name}/$n; done; echo ${name} >> ${name}.log; rm ${name}.old`;
const spawn = together(...NAMES.map((name) => delegate(name, { isolation: "worktree", name })));
const children = (second: number) => ({
  a: [bash(`${many("a")}; ${setLine(2, "A")}`), "Done."],
  b: [
    bash(`${many("b")}; ${setLine(second, "B")}`),
    "Done.",
    call("Read", { file_path: "list.txt" }),
    call("Write", { file_path: "list.txt", content: lines({ 2: "BOTH", 29: "MINE" }) }),
  ],
  bad: [bash("touch broken"), "Done."],
});

function project(): Workspace {
  const ws = workspace({ "list.txt": lines(), "a.log": "", "b.log": "", "a.old": "a", "b.old": "b" });
  ws.write("list.txt", lines({ 29: "MINE" }));
  return ws;
}

const countIn = (ws: Workspace, name: string): number => (ws.has(name) ? readdirSync(ws.path(name)).length : 0);
const isWriting = (ws: Workspace): boolean => {
  const folder = ws.path("~/.covey/worktrees/.landing");
  const plans = (existsSync(folder) ? readdirSync(folder) : []).map((name) => `${folder}/${name}`);
  return plans.some((path) => existsSync(`${path}/journal/plan.json`) || existsSync(`${path}/plan.json`));
};

/** Kills it up to four times, by turns at any moment and while it writes, and then lets it end. */
async function killAndRepeat(ws: Workspace, seed: number, args: string[], hasBegun = () => true) {
  const dice = new Dice(seed);
  const moments: string[] = [];
  for (let life = 0; ; life++) {
    const { child, done } = ws.start(args);
    const isLive = (): boolean => child.exitCode === null && child.signalCode === null;
    if (life < 4) {
      const aims = (life + seed) % 2 === 0;
      while (isLive() && !(aims ? isWriting(ws) : hasBegun())) await sleep(1);
      await Promise.race([done, sleep(dice.between(0, aims ? 60 : 5000))]);
      child.kill("SIGKILL");
    }
    const exit = await done;
    if (!exit.signal) {
      if (SEEDS.length > 1) console.log(`kills: ${moments.join(" ")}`);
      return exit;
    }
    expect(life, "it hung").toBeLessThan(4);
    moments.push(isWriting(ws) ? "writing" : "other");
    expect(ws.read("list.txt")).not.toMatch(/^<{7}/m);
    expect(ws.has("broken")).toBe(false);
  }
}

function expectWhole(ws: Workspace): void {
  for (const name of ["a", "b"])
    expect([countIn(ws, name), ws.read(`${name}.log`), ws.has(`${name}.old`)]).toEqual([FILES, `${name}\n`, false]);
  expect(ws.git("status", "--porcelain", "--untracked-files=all")).not.toMatch(/\.covey-|broken/);
}

async function expectStates(ws: Workspace): Promise<void> {
  const { worktrees } = JSON.parse((await ws.covey("worktrees", "list", "--json")).stdout);
  expect(worktrees.map(({ state }: { state: string }) => state).sort()).toEqual(["failed_check", "landed", "landed"]);
}

test.each(SEEDS)(
  "a resume finishes a Land call with a conflict and a bad change (seed %i)",
  async (seed) => {
    const ws = project();
    const before = gitState(ws);
    const script = {
      root: [spawn, "Spawned."],
      again: [call("Land", { agents: NAMES, check: CHECK }), "ok"],
      ...children(2),
    };
    await ws.run(script, { args: [...ALLOWED, "--session-id", SESSION] });
    const model = await ws.model(script);
    const args = ["-p", "[[again]] land", "--resume", SESSION, ...ALLOWED];
    // Once the call is on its way, the prompt is stored and must not be given again.
    const hasBegun = (): boolean => {
      if (model.of("again").length > 0 && args[1] !== "--resume") args.splice(1, 1);
      return model.of("again").length > 0;
    };
    const poll = setInterval(hasBegun, 1);
    const { code, stderr } = await killAndRepeat(ws, seed, args, hasBegun).finally(() => clearInterval(poll));
    expect([code, model.refused], stderr).toEqual([0, []]);
    expect(model.of("again").at(-1)?.heard).toMatch(/Landed 2[\s\S]*failed_check/);
    expect(
      model
        .of("bad")
        .at(-1)
        ?.heard.match(/could not land/g),
    ).toHaveLength(2);
    expect([ws.read("list.txt"), gitState(ws)]).toEqual([lines({ 2: "BOTH", 29: "MINE" }), before]);
    expectWhole(ws);
    await expectStates(ws);
  },
  TIMEOUT_MS,
);

test.each(SEEDS.flatMap((seed) => [["the files", seed] as const, ["a branch", seed] as const]))(
  "the same command finishes a landing in %s (seed %i)",
  async (place, seed) => {
    const ws = project();
    await ws.run({ root: [spawn, "ok"], ...children(15) }, { args: ALLOWED });
    const before = gitState(ws);
    const into = place === "a branch" ? ["--into", "out"] : [];
    const { code, stderr } = await killAndRepeat(ws, seed, [
      "worktrees",
      "land",
      "--all",
      "--check",
      CHECK,
      ...into,
      ...ALLOWED,
    ]);
    expect([code, gitState(ws)], stderr).toEqual([1, before]);
    await expectStates(ws);
    if (into.length > 0) {
      expect([ws.git("rev-list", "--count", "main..out"), ws.has("a")]).toEqual(["2\n", false]);
      ws.git("checkout", "-qf", "out");
    }
    expect(ws.read("list.txt")).toBe(lines({ 2: "A", 15: "B", ...(into.length === 0 && { 29: "MINE" }) }));
    expectWhole(ws);
  },
  TIMEOUT_MS,
);

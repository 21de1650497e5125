// What isolated children cost, as shares of as many plain `git worktree add`s of the same repository, in the same run.
// Covey's side is its whole command. Linux writes files to the disk later, so each side is also timed until that is done.
// Neither side counts deleting folders, which Covey leaves to a process in the background.
// The repositories are made in TMPDIR, so point that at another file system to measure there. They come to three million
// files, which a disk that is mounted with `discard` takes long to delete.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { call, delegate, together } from "../packages/testing/dist/index.js";
import { COVEY, inScratch, median, range, table } from "./measure.mjs";

const FILES_PER_FOLDER = 25;
const LINES_PER_FILE = 60;
const PACKAGES = 500;
const FLAGS = ["--model", "openai/gpt-4.1", "--permission-mode", "bypassPermissions"];

const nameOf = (n) => `d${Math.floor(n / FILES_PER_FOLDER / 50)}/e${Math.floor(n / FILES_PER_FOLDER)}/${n}.js`;

/** Each child runs one command, which needs an installed package and changes a file. */
const work = (n) => [call("Bash", { command: `cat node_modules/p1/index.js >> ${nameOf(n)}` }), "Done."];

export async function worktrees(runs) {
  const rows = [...(await children([1, 20], 100_000, runs)), await batch(80, 20_000, runs)];
  return table(["workload", "one plain add", "Covey", "share of time", "until on disk", "share of CPU"], rows);
}

/** Further rows show how much of a lone child's time has nothing to do with its worktree. */
export function children(counts, files, runs) {
  let [count, isolation] = [0, undefined];
  const script = {
    root: ({ step }) =>
      step > 0 || count === 0 ? "done" : together(...range(count).map((n) => delegate(`c${n}`, { isolation }))),
    "*": ({ step, agent }) => work(Number(agent.slice(1)))[step],
  };
  return inLargeScratch(
    { script, settings: { subagents: { maxConcurrent: Math.max(...counts) } } },
    async (scratch) => {
      const { add, git } = await repository(scratch, files, runs);
      const run = async () => {
        const taken = await covey(scratch, ["-p", "[[root]] begin"]);
        const heard = scratch.model.heardBy("root");
        for (const n of range(count)) assert(heard.includes(nameOf(n)), `No receipt names ${nameOf(n)}: ${heard}`);
        return taken;
      };
      const alone = await typical(runs, run);
      const rows = [[`no child, among ${files} files`, ...shares(alone, add, 1)]];
      isolation = "worktree";
      for (count of counts) {
        const taken = await typical(count === 1 ? runs : 1, run);
        rows.push([`${count} at once among ${files} files`, ...shares(taken, add, count)]);
        const added = Object.fromEntries(Object.entries(taken).map(([key, value]) => [key, value - alone[key]]));
        if (count === 1) rows.push(["what that adds to a run with no child", ...shares(added, add, 1)]);
      }
      [count, isolation] = [1, undefined];
      const inPlace = await typical(runs, () => run().finally(() => git(["checkout", "-q", nameOf(0)])));
      return [...rows, [`1 that is not isolated, among ${files} files`, ...shares(inPlace, add, 1)]];
    },
  );
}

export function batch(count, files, runs) {
  const script = { "*": ({ step, agent }) => work(Number(agent) * 37)[step] };
  return inLargeScratch({ script, settings: { subagents: { maxConcurrent: 4 } } }, async (scratch) => {
    const { add, git } = await repository(scratch, files, runs);
    const args = ["batch", "--items", "-", "--prompt", "[[{item}]] work", "--land"];
    const run = await covey(scratch, args, range(count).join("\n"));
    assert.equal(git(["diff", "--shortstat"]).trim(), `${count} files changed, ${count} insertions(+)`);
    return [`a batch of ${count} that lands, 4 at a time, among ${files} files`, ...shares(run, add, count)];
  });
}

/** Node would take several times as long to delete the files. */
function inLargeScratch(options, use) {
  return inScratch(options, (scratch) =>
    use(scratch).finally(() => {
      const root = join(scratch.home, "..");
      spawnSync("sh", ["-c", "btrfs subvolume delete .covey/worktrees/*; rm -rf .covey *"], {
        cwd: root,
        stdio: "ignore",
      });
    }),
  );
}

/** Commits and packs `count` files of 2.5 KB, installs packages beside them, and times plain adds. */
async function repository({ home, cwd }, count, runs) {
  const env = { PATH: process.env.PATH, HOME: join(home, "..") };
  const git = (args, input) => execFileSync("git", args, { cwd, env, input, encoding: "utf8" });
  const entry = (name, text) => `M 100644 inline ${name}\ndata ${text.length}\n${text}\n`;
  const line = (n, at) => `export const value${at} = compute(${Math.imul(n + 1, at * 7919 + 104729) >>> 0});\n`;
  const source = (n) => Array.from({ length: LINES_PER_FILE }, (_, at) => line(n, at)).join("");
  const commit = "commit refs/heads/main\ncommitter bench <bench@localhost> 0 +0000\ndata 0\n";
  const entries = range(count).map((n) => entry(nameOf(n), source(n)));
  git(["init", "-q", "-b", "main"]);
  git(["fast-import", "--quiet", "--depth=0"], commit + entry(".gitignore", "node_modules\n") + entries.join(""));
  git(["reset", "-q", "--hard"]);
  for (const n of range(PACKAGES)) {
    const folder = join(cwd, "node_modules", `p${n}`);
    mkdirSync(folder, { recursive: true });
    for (const name of ["index", ...range(9)]) writeFileSync(join(folder, `${name}.js`), `// package ${n}\n`);
  }
  // Git reads a file again while it is as new as the index.
  await sleep(1500);
  git(["status"]);

  // They stay until the end, since a file system is slow for a while after so many files are deleted.
  const add = await typical(runs, (n) => timed(() => git(["worktree", "add", "-q", "--detach", `../plain${n}`])));
  return { git, add };
}

async function covey({ home, measure }, args, stdin) {
  const run = await timed(() => measure([COVEY, ...args, ...FLAGS], { stdin, env: { TMPDIR: tmpdir() } }));
  const spares = join(home, "worktrees/.spares");
  while (existsSync(spares) && readdirSync(spares).length > 0) await sleep(200);
  return run;
}

async function timed(task) {
  const flush = () => execFileSync("sync", process.platform === "linux" ? ["-f", tmpdir()] : []);
  flush();
  const [start, before] = [performance.now(), childrenCpuS()];
  await task();
  const [s, cpuS] = [(performance.now() - start) / 1000, childrenCpuS() - before];
  flush();
  return { s, cpuS, onDiskS: (performance.now() - start) / 1000 };
}

/** The median of each figure. */
async function typical(runs, run) {
  const samples = [];
  for (const n of range(runs)) samples.push(await run(n));
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((each) => each[key]))]));
}

/** Of every process that has ended below this one. Only Linux tells. */
function childrenCpuS() {
  if (process.platform !== "linux") return Number.NaN;
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13);
  return (Number(user) + Number(system)) / 100;
}

function shares(run, add, count) {
  const all = ({ s, onDiskS, cpuS }) => `${s.toFixed(2)} s (on disk ${onDiskS.toFixed(2)}, CPU ${cpuS.toFixed(2)})`;
  return [all(add), all(run), ...["s", "onDiskS", "cpuS"].map((key) => (run[key] / add[key] / count).toFixed(2))];
}

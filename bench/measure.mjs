import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { startProviderServer } from "../packages/testing/dist/index.js";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const COVEY = here("../packages/cli/bin/covey.js");
export const range = (length) => Array.from({ length }, (_, index) => index);

/** Gives `use` a new home and working folder, a scripted model, and a way to measure one process in them. */
export async function inScratch({ script = {}, settings = {} }, use) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "covey-bench-")));
  const [home, cwd] = [join(root, ".covey"), join(root, "work")];
  for (const folder of [home, cwd]) mkdirSync(folder);
  writeFileSync(join(home, "settings.json"), JSON.stringify(settings));
  const model = await startProviderServer(script);

  async function measure(args, { env, ...options } = {}) {
    const usage = await measureNode(args, {
      ...options,
      cwd,
      env: { ...model.env, PATH: process.env.PATH, HOME: root, BENCH_USAGE_FILE: join(root, "usage.json"), ...env },
    });
    if (model.refused.length > 0) throw new Error(`The model refused a request: ${model.refused[0]}`);
    return usage;
  }

  try {
    return await use({ home, cwd, model, measure });
  } finally {
    await model.close();
    rmSync(root, { recursive: true, force: true });
  }
}

/**
 * Runs Node from a shell, for two reasons. Linux counts the memory of the process that forked towards the peak of the new
 * one, and this process holds every request. And `times` gives the CPU of Node with all the commands that it waited for.
 */
async function measureNode(args, { cwd, env, stdin, timeoutS }) {
  const command = [process.execPath, "--require", here("report-usage.cjs"), ...args];
  const startedAt = performance.now();
  const shell = spawn("bash", ["--norc", "-c", '"$@" 3>&-; code=$?; times >&3; exit $code', "bash", ...command], {
    cwd,
    env,
    detached: true,
    stdio: [stdin ? "pipe" : "ignore", "pipe", "pipe", "pipe"],
  });
  shell.stdin?.end(stdin);
  const kill = () => process.kill(-shell.pid, "SIGKILL");
  const timer = timeoutS && setTimeout(kill, timeoutS * 1000);
  process.on("exit", kill);
  const [[code, signal], stdout, stderr, times] = await Promise.all([
    once(shell, "close"),
    ...shell.stdio.slice(1).map(text),
  ]).finally(() => {
    clearTimeout(timer);
    process.off("exit", kill);
  });
  if (signal) throw Object.assign(new Error(`It had not ended after ${timeoutS} s.`), { timedOut: true });
  if (code !== 0) throw new Error(`It failed with code ${code}: ${(stderr || stdout).slice(0, 2000)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(env.BENCH_USAGE_FILE, "utf8"));
  const [, , user, system] = [...times.matchAll(/(\d+)m([\d.]+)s/g)].map(([, m, s]) => 60 * m + Number(s));
  return {
    cpuS: (userCPUTime + systemCPUTime) / 1e6,
    withCommandsS: user + system,
    wallS: (performance.now() - startedAt) / 1000,
    memoryMB: maxRSS / 1024,
    stdout,
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median CPU and the median memory of several samples. */
export function medians(samples) {
  return { cpuS: median(samples.map(({ cpuS }) => cpuS)), memoryMB: median(samples.map(({ memoryMB }) => memoryMB)) };
}

export async function medianOf(runs, run) {
  const samples = [];
  for (const _ of range(runs)) samples.push(await run());
  return medians(samples);
}

export function figures({ cpuS, memoryMB }) {
  return `${cpuS.toFixed(cpuS < 10 ? 2 : 1)} s, ${memoryMB.toFixed(0)} MB`;
}

/** In Markdown, as docs/performance.md has it. */
export function table(heads, rows) {
  return [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

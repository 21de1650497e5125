import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startProviderServer } from "../packages/testing/dist/index.js";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const COVEY = here("../packages/cli/bin/covey.js");
export const range = (length) => Array.from({ length }, (_, index) => index);

/** Gives `use` a new home and working folder, a scripted model, and a way to measure one process in them. */
export async function inScratch({ script = {}, settings = {} }, use) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "covey-bench-")));
  const [home, cwd, usageFile] = [join(root, ".covey"), join(root, "work"), join(root, "usage.json")];
  for (const folder of [home, cwd]) mkdirSync(folder);
  writeFileSync(join(home, "settings.json"), JSON.stringify(settings));
  const model = await startProviderServer(script);

  async function measure(args, { stdin } = {}) {
    const env = { ...model.env, PATH: process.env.PATH, HOME: root, BENCH_USAGE_FILE: usageFile };
    const child = spawn(process.execPath, ["--require", here("report-usage.cjs"), ...args], {
      cwd,
      env,
      stdio: [stdin ? "pipe" : "ignore", "pipe", "pipe"],
    });
    child.stdin?.end(stdin);
    const [[code], stdout, stderr] = await Promise.all([
      once(child, "close"),
      child.stdout.toArray(),
      child.stderr.toArray(),
    ]);
    if (code !== 0 || model.refused.length > 0)
      throw new Error(`The run failed: ${model.refused[0] ?? Buffer.concat(stderr)}`);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, "utf8"));
    return {
      cpuS: (userCPUTime + systemCPUTime) / 1e6,
      memoryMB: maxRSS / 1024,
      stdout: Buffer.concat(stdout).toString(),
    };
  }

  try {
    return await use({ home, cwd, model, measure });
  } finally {
    await model.close();
    rmSync(root, { recursive: true, force: true });
  }
}

/** The median CPU and the median memory of several runs. */
export async function medianOf(runs, run) {
  const samples = [];
  for (const _ of range(runs)) samples.push(await run());
  const median = (key) => samples.map((sample) => sample[key]).sort((a, b) => a - b)[runs >> 1];
  return { cpuS: median("cpuS"), memoryMB: median("memoryMB") };
}

export function figures({ cpuS, memoryMB }) {
  return `${cpuS.toFixed(2).padStart(6)} s ${memoryMB.toFixed(0).padStart(5)} MB`;
}

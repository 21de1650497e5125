// Runs `covey batch` twice over COUNT items against the scripted model, and prints its time and peak memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startProviderServer } from "../packages/testing/dist/index.js";

const count = Number(process.argv[2] ?? 10_000);
const covey = fileURLToPath(new URL("../packages/cli/bin/covey.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "covey-batch-"));
const model = await startProviderServer({ item: "An answer of about one kilobyte. ".repeat(31) });
const reportUsage = `process.on("exit", () => require("fs").writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));`;

async function measure(name) {
  const args = ["-r", "./usage.cjs", covey, "batch", "--items", "items.txt", "--prompt", "[[item]] do {item}"];
  const env = { PATH: process.env.PATH, HOME: folder, ...model.env };
  const [startedAt, before] = [performance.now(), model.requests.length];
  const [code] = await once(spawn(process.execPath, args, { cwd: folder, env, stdio: "ignore" }), "exit");
  if (code !== 0) throw new Error(`The ${name} ended with exit code ${code}.`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(folder, "usage.json"), "utf8"));
  const figures = [
    `${model.requests.length - before} model calls`,
    `${((performance.now() - startedAt) / 1000).toFixed(1)} s`,
    `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} CPU-s`,
    `${Math.round(maxRSS / 1024)} MB`,
  ];
  console.log(`${count} items, ${name}: ${figures.join(", ")}`);
}

try {
  writeFileSync(join(folder, "usage.cjs"), reportUsage);
  writeFileSync(join(folder, "items.txt"), Array.from({ length: count }, (_, index) => `item ${index}`).join("\n"));
  await measure("first run");
  await measure("second run");
} finally {
  await model.close();
  rmSync(folder, { recursive: true, force: true });
}

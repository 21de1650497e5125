// A batch of 100,000 items must run in under 500 MB, and be taken up again in seconds.
// BENCH_ITEMS sets another size, and BENCH_POSTGRES_URL names a database to use in place of SQLite.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { COVEY, here, inScratch, range, table } from "./measure.mjs";

const ITEMS = Number(process.env.BENCH_ITEMS ?? 100_000);
/** How many new items a resumed batch does before it is measured. */
const FEW = 100;
const MOST_MEMORY_MB = 500;
const MODEL = ["--model", "openai/gpt-4.1"];
const BATCH = ["batch", "--items", "items.txt", "--prompt", "Do {item}", ...MODEL];
const ANSWER = "An answer of about one kilobyte. ".repeat(31);

/** Preloaded, so that a process can be measured and then die with no chance to tidy up. */
const DIE = 'process.on("SIGUSR2", () => { process.emit("exit"); process.kill(process.pid, "SIGKILL"); });';

export function resume() {
  const url = process.env.BENCH_POSTGRES_URL;
  const settings = url ? { store: { url, schema: `bench_${Date.now()}` } } : {};
  return inScratch({ settings }, async ({ home, cwd }) => {
    writeFileSync(join(cwd, "items.txt"), range(ITEMS).join("\n"));
    writeFileSync(join(home, "die.cjs"), DIE);
    const covey = (args, killAtCall) => measure({ home, cwd, args, killAtCall });
    const rows = [];
    const row = async (label, args, killAtCall) => {
      const usage = await covey(args, killAtCall);
      rows.push({ label, ...usage });
      return usage;
    };

    const half = ITEMS >> 1;
    await row("run the first half, and be killed", BATCH, half);
    await row(`resume, do ${FEW} items, and be killed`, BATCH, FEW);
    await row("resume, and be killed near the end", BATCH, ITEMS - half - 2 * FEW);
    const last = await row("resume, and finish", BATCH);
    const again = await row("resume when it has finished", BATCH);
    assert.deepEqual([last.lines, again.lines, again.calls], [ITEMS, ITEMS, 0]);
    assert.ok(last.calls < 3 * FEW, `The last run called the model ${last.calls} times.`);
    const [id] = /[\da-f-]{36}/.exec((await covey(["sessions", "list", "--json"])).start);
    assert.ok((await row("`sessions show`", ["sessions", "show", id])).lines > ITEMS);
    assert.ok((await row("`sessions show --json`", ["sessions", "show", id, "--json"])).lines > ITEMS);
    await row("`-p --resume`, with a prompt", ["-p", "Hello", "--resume", id, ...MODEL]);
    if (url) await covey(["sessions", "remove", id]);

    const figures = table(
      [`a batch of ${ITEMS.toLocaleString("en")} items in ${url ? "PostgreSQL" : "SQLite"}`, "CPU", "time", "memory"],
      rows.map(({ label, cpuS, wallS, memoryMB }) => [
        label,
        `${cpuS.toFixed(1)} s`,
        `${wallS.toFixed(1)} s`,
        `${memoryMB.toFixed(0)} MB`,
      ]),
    );
    assert.ok(
      rows.every(({ memoryMB }) => memoryMB < MOST_MEMORY_MB),
      `It took over ${MOST_MEMORY_MB} MB.\n${figures}`,
    );
    return figures;
  });
}

async function measure({ home, cwd, args, killAtCall }) {
  let calls = 0;
  // The scripted model of the other workloads keeps every request, which here would be gigabytes.
  const model = createServer(async (request, response) => {
    await once(request.resume(), "end").catch(() => {});
    if (++calls === killAtCall) process.kill(-shell.pid, "SIGUSR2");
    const choices = [{ index: 0, delta: { content: `${calls}. ${ANSWER}` }, finish_reason: "stop" }];
    const chunk = JSON.stringify({ choices, usage: { prompt_tokens: 3000, completion_tokens: 250 } });
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  });
  await once(model.listen(0, "127.0.0.1"), "listening");
  const env = {
    PATH: process.env.PATH,
    HOME: join(home, ".."),
    OPENAI_BASE_URL: `http://127.0.0.1:${model.address().port}/v1`,
    OPENAI_API_KEY: "test-key",
    BENCH_USAGE_FILE: join(home, "usage.json"),
  };
  const preloads = [here("report-usage.cjs"), join(home, "die.cjs")].flatMap((file) => ["--require", file]);
  const startedAt = performance.now();
  // From a shell, since Linux counts the memory of the process that forked towards the peak of the new one.
  const shell = spawn("sh", ["-c", '"$@"; exit $?', "sh", process.execPath, ...preloads, COVEY, ...args], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const kill = () => process.kill(-shell.pid, "SIGKILL");
  process.on("exit", kill);
  const [[code], output, stderr] = await Promise.all([
    once(shell, "close"),
    countLines(shell.stdout),
    text(shell.stderr),
  ]);
  process.off("exit", kill);
  model.close().closeAllConnections();
  assert.equal(code, killAtCall ? null : 0, stderr.slice(-2000));
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(env.BENCH_USAGE_FILE, "utf8"));
  const wallS = (performance.now() - startedAt) / 1000;
  return { ...output, calls, wallS, cpuS: (userCPUTime + systemCPUTime) / 1e6, memoryMB: maxRSS / 1024 };
}

async function countLines(stream) {
  const output = { lines: 0, start: "" };
  for await (const chunk of stream) {
    output.start ||= chunk.toString();
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) output.lines++;
  }
  return output;
}

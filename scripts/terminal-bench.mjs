// Times a key press from the pseudo-terminal to an emulator's screen while children stream, and then the idle CPU.
// Usage: node scripts/terminal-bench.mjs [--attached] [children] [columns] [rows]. With --attached, the session is in a
// detached process. It reads CPU time from /proc, so it needs Linux.
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { delegate, together } from "../packages/testing/dist/index.js";
import { startUi } from "./terminal/rig.mjs";

const isAttached = process.argv[2] === "--attached";
const [children = 200, columns = 160, rows = 50] = process.argv.slice(isAttached ? 3 : 2).map(Number);
const PRESSES = 100;
const WORD_MS = 50;
const IDLE_MS = 10_000;
/** V8 tidies its heap for a while after work has stopped. */
const SETTLE_MS = 30_000;

const paragraph = "The **parser** reads `input` one token at a time, and keeps a stack of open blocks. ".repeat(4);
const script = {
  unmarked: [together(...Array.from({ length: children }, (_, n) => delegate("child", { description: `part ${n}` })))],
  child: `${paragraph}\n\n`.repeat(60),
};
const args = ["--model", "anthropic/claude-sonnet-4-5", "--max-concurrent-agents", String(children), "Fan out."];
const ui = await startUi({ script, files: { "shop/README.md": "" }, args, columns, rows, wordMs: WORD_MS, isAttached });

async function time(what, press) {
  const times = [];
  const before = { at: performance.now(), words: ui.relay.counts.words, cpu: cpuMs() };
  for (let n = 0; n < PRESSES; n++) {
    // Uneven gaps, so that presses do not fall in step with frames.
    await sleep(60 + ((n * 37) % 80));
    const [keys, shown] = press(n);
    const start = performance.now();
    ui.pty.write(keys);
    await ui.sees(shown);
    times.push(performance.now() - start);
  }
  if (ui.relay.counts.streaming !== children) throw new Error("Some children stopped streaming too early.");
  const elapsed = performance.now() - before.at;
  const at = (share) => times.sort((a, b) => a - b)[Math.ceil(share * PRESSES) - 1].toFixed(0);
  const rate = Math.round(((ui.relay.counts.words - before.words) / elapsed) * 1000);
  const cpu = Math.round((100 * (cpuMs() - before.cpu)) / elapsed);
  console.log(
    `${what}: median ${at(0.5)} ms, p95 ${at(0.95)} ms, worst ${at(1)} ms (${rate} deltas/s, ${cpu}% of a core)`,
  );
}

function cpuMs() {
  // The command starts the UI in a second process.
  const [pid] = readFileSync(`/proc/${ui.pty.pid}/task/${ui.pty.pid}/children`, "utf8").split(" ");
  const tasks = `/proc/${pid}/task`;
  const nanoseconds = (id) => Number(readFileSync(`${tasks}/${id}/schedstat`, "utf8").split(" ")[0]);
  return readdirSync(tasks).reduce((sum, id) => sum + nanoseconds(id), 0) / 1e6;
}

try {
  console.log(`${children} children, ${columns}x${rows}, Node ${process.version}, ${availableParallelism()} cores`);
  await ui.sees(`${children} running`);
  while (ui.relay.counts.streaming < children) await sleep(100);
  await time("typing", (n) => ["x", `❯ ${"x".repeat(n + 1)}`]);
  ui.pty.write("\x15\t");
  await ui.sees("enter open");
  await time("moving in the tree", (n) => ["\x1b[B", `❯● Agent part ${n + 1}`]);
  ui.pty.write("\r");
  await ui.sees("←→ switch");
  await time("opening a transcript", (n) => ["\x1b[D", `❯● Agent part ${PRESSES - n - 1}`]);
  ui.pty.write("\t\x03");
  await ui.sees(`${children} ended`);
  await sleep(SETTLE_MS);
  const before = cpuMs();
  await sleep(IDLE_MS);
  console.log(`idle: ${(cpuMs() - before).toFixed(1)} ms of CPU in ${IDLE_MS / 1000} s`);
  console.log(`load average: ${loadavg()[0].toFixed(1)}`);
} finally {
  await ui.close();
}

// What checkpoints add to a call, in a small tree and a large one, beside a `git status` of the same tree.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createCovey } from "../packages/bootstrap/dist/index.js";
import { inScratch, median, range, table } from "./measure.mjs";

const FILES_PER_FOLDER = 25;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function checkpoints(runs) {
  const rows = [await amongFiles(100, runs * 7), await amongFiles(100_000, runs * 7)];
  const added = ["added to an `Edit`", "added to a command", "that, in `git status` runs"];
  return table(["files", "`git status`", ...added, "a session's first command"], rows);
}

function amongFiles(count, rounds) {
  return inScratch({}, async ({ home, cwd, model }) => {
    const env = { ...model.env, PATH: process.env.PATH, HOME: join(home, "..") };
    const identity = ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"];
    const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, env });
    for (const n of range(count)) {
      const folder = join(cwd, `d${Math.floor(n / FILES_PER_FOLDER / 50)}`, `e${Math.floor(n / FILES_PER_FOLDER)}`);
      if (n % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${n}.txt`), `${n % 1000}\n`.repeat(200));
    }
    // Git reads a file again while it is as new as the index.
    await sleep(1500);
    for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"], ["status"]]) git(...args);

    const sides = [];
    for (const isOn of [true, false]) {
      const covey = await createCovey({ cwd, env, settings: { checkpoints: isOn } });
      const session = await covey.openSession({ model: "openai/gpt-4.1", permissionMode: "bypassPermissions" });
      const call = async (name, input) => assert(!(await session.callTool(name, input)).isError);
      await call("Bash", { command: "ls" });
      sides.push({ covey, session, call, name: `edited-${isOn}`, commands: [], edits: [] });
    }
    assert(!existsSync(join(home, "checkpoints")), "A run that wrote nothing has checkpoints.");
    // The gate cannot tell what this changes.
    const command = (n) => ({
      command: `sh -c "$(echo 'echo x >> d0/e0/${n % FILES_PER_FOLDER}.txt; touch new-${n}')"`,
    });
    const first = await timed(() => sides[0].call("Bash", command(0)));
    const statuses = [];
    for (const { call, name } of sides) await call("Write", { file_path: name, content: "<0>" });
    for (const n of range(rounds)) {
      for (const { call, name, commands, edits } of sides) {
        commands.push(await timed(() => call("Bash", command(n + 1))));
        edits.push(
          await timed(() => call("Edit", { file_path: name, old_string: `<${n}>`, new_string: `<${n + 1}>` })),
        );
      }
      statuses.push(await timed(() => git("status", "--porcelain")));
    }
    assert.match(Buffer.from((await sides[0].session.diff()).patch).toString(), /^\+x$/m);
    for (const { covey } of sides) await covey.close();
    const added = (key) => sides[0][key].map((time, n) => time - sides[1][key][n]);
    const ratio = median(added("commands").map((time, n) => time / statuses[n]));
    const ms = (value) => `${value.toFixed(value < 10 ? 1 : 0)} ms`;
    const times = [statuses, added("edits"), added("commands")].map((each) => ms(median(each)));
    return [count.toLocaleString("en"), ...times, ratio.toFixed(2), `${(first / 1000).toFixed(1)} s`];
  });
}

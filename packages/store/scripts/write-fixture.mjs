// Writes test/fixtures/format-N.db, where N is the present format, from a real run of the built command against a
// scripted model. Run it from this package after a build. Once a format has been released, its fixture never changes.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { bash, call, delegate, startProviderServer, together } from "@covey/testing";
import { MIGRATIONS } from "../dist/format.js";
import { createSqliteStore } from "../dist/index.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const FIXTURE = here(`../test/fixtures/format-${MIGRATIONS.length}.db`);
const ENDED = "11111111-1111-4111-8111-111111111111";
const CRASHED = "22222222-2222-4222-8222-222222222222";
// Paths are stored, so they are the same on every machine.
const ROOT = "/tmp/covey-fixture";
const [cwd, home] = [join(ROOT, "project"), join(ROOT, "home")];

const read = call("Read", { file_path: "README.md" });
const model = await startProviderServer({
  first: [together(delegate("reader", { subagent_type: "Explore" }), delegate("broken")), "FIRST_ANSWER"],
  reader: [{ ...read, thinking: "The README comes first." }, "ANSWER_reader"],
  broken: { status: 400, message: "A scripted fault." },
  second: "An answer that is rewound.",
  root: [
    together(
      delegate("finished"),
      delegate("forked", { subagent_type: "fork" }),
      delegate("behind", { run_in_background: true }),
      delegate("working"),
      bash("sleep 600", { run_in_background: true }),
    ),
  ],
  finished: [read, "ANSWER_finished"],
  forked: [read, { hang: true }],
  behind: [read, { hang: true }],
  working: [bash("touch begun; sleep 600")],
});
const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", ...model.env };

function covey(...args) {
  return spawn(process.execPath, [here("../../cli/bin/covey.js"), ...args], { cwd, env, stdio: ["ignore", 2, 2] });
}

function prompt(text, ...args) {
  return covey("-p", text, "--model", "anthropic/claude-sonnet-4-5", "--permission-mode", "bypassPermissions", ...args);
}

async function succeeds(child) {
  assert.deepEqual(await once(child, "exit"), [0, null]);
}

async function hasReachedCrashPoint(store) {
  const logs = await Promise.all((await store.agentIds(CRASHED)).map((id) => store.read(CRASHED, id)));
  const last = logs.slice(1).map((log) => log.findLast(({ entry }) => entry.type !== "note").entry.type);
  const areHanging = ["forked", "behind"].every((name) => model.of(name).length === 2);
  return areHanging && last.includes("settled") && last.includes("intent");
}

async function runSessions() {
  await succeeds(prompt("[[first]] Read the project.", "--session-id", ENDED));
  await succeeds(prompt("[[second]] Say more.", "--resume", ENDED));
  await succeeds(covey("sessions", "rewind", ENDED, "2"));

  const store = createSqliteStore({ folder: join(home, ".covey") });
  const doomed = prompt("[[root]] Work on four things at once.", "--session-id", CRASHED);
  const exited = once(doomed, "exit");
  try {
    for (let tries = 0; !(await hasReachedCrashPoint(store)); tries++) {
      assert.ok(tries < 600, "The run never reached the point at which it is to be killed.");
      await sleep(100);
    }
  } finally {
    doomed.kill("SIGKILL");
    await exited;
    await store.close(); // This moves the write-ahead log into the one file.
  }
}

mkdirSync(ROOT);
try {
  for (const folder of [cwd, home]) mkdirSync(folder);
  writeFileSync(join(cwd, "README.md"), "# A small project\n");
  execFileSync("git", ["init", "-q", "-b", "main"], { cwd, env });
  await runSessions();

  const written = join(home, ".covey/store/sessions.db");
  for (const text of [here("../../.."), `${homedir()}/`, dirname(process.execPath), `@${hostname()}`]) {
    assert.ok(!readFileSync(written).includes(text), `The store holds "${text}", which is this machine's.`);
  }
  mkdirSync(dirname(FIXTURE), { recursive: true });
  copyFileSync(written, FIXTURE);
  console.log(`Wrote ${FIXTURE}`);
} finally {
  await model.close();
  rmSync(ROOT, { recursive: true, force: true });
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { COVEY, count, type Workspace, workspace } from "./harness.js";

const STORE = "~/.covey/store/sessions.db";
const FIXTURES = new URL("../../store/test/fixtures/", import.meta.url);
const ID = "33333333-3333-4333-8333-333333333333";
/** Where SQLite's header keeps the version that an application gives its file. */
const VERSION_OFFSET = 60;

async function expectPlainRefusal(ws: Workspace, message: RegExp): Promise<void> {
  const before = readFileSync(ws.path(STORE));
  const model = await ws.model({});
  for (const args of [["sessions", "list"], ws.headless()]) {
    const { code, stderr } = await ws.covey(...args);
    expect([code, count(stderr, "\n")], stderr).toEqual([1, 1]);
    expect(stderr).toMatch(message);
  }
  expect(model.requests).toEqual([]);
  expect(readFileSync(ws.path(STORE)).equals(before)).toBe(true);
}

test("eight commands start on a new home at once, and each session is stored whole", async () => {
  const ws = workspace();
  await ws.model({ root: [together(delegate("a"), delegate("b")), "ok"] });
  const exits = await Promise.all(Array.from({ length: 8 }, () => ws.covey(...ws.headless())));
  expect(exits.map(({ code, stderr }) => [code, stderr])).toEqual(Array(8).fill([0, ""]));
  const { sessions } = JSON.parse((await ws.covey("sessions", "list", "--json")).stdout);
  expect(sessions).toHaveLength(8);
  const { agents } = JSON.parse((await ws.covey("sessions", "show", sessions[7].session_id, "--json")).stdout);
  expect(agents).toMatchObject(Array(3).fill({ status: "completed" }));
});

test.each(readdirSync(FIXTURES))("the crashed session in %s is carried on to its end", async (name) => {
  const ws = workspace();
  ws.write(STORE, readFileSync(new URL(name, FIXTURES)));
  const model = await ws.model({ "*": ({ agent }) => `ANSWER_${agent}` });
  const { code, stdout, stderr } = await ws.covey("-p", "--resume", "2222", "--output-format", "json");
  expect([code, model.refused], stderr).toEqual([0, []]);
  expect(JSON.parse(stdout).agents).toMatchObject(Array(4).fill({ status: "completed" }));

  for (const child of ["finished", "forked", "behind", "working"]) {
    expect(count(model.heardBy("root"), `ANSWER_${child}`), child).toBe(1);
  }
  expect(model.of("finished")).toEqual([]);
  expect(model.heardBy("working")).toMatch(/unknown/i);
  expect(model.heardBy("forked")).toContain("Work on four things at once.");
});

test("a store from a newer Covey is refused, and left as it is", async () => {
  const ws = workspace();
  const bytes = readFileSync(new URL("format-1.db", FIXTURES));
  bytes.writeUInt32BE(999, VERSION_OFFSET);
  ws.write(STORE, bytes);
  await expectPlainRefusal(ws, /format 999, from a newer Covey.*Update Covey/);
});

test("a damaged store is named, and left as it is", async () => {
  const ws = workspace({ [STORE]: "Not a database.\n".repeat(100) });
  await expectPlainRefusal(ws, /sessions\.db is damaged/);
});

test("a run that can write no more stops plainly, and goes on when there is room", async () => {
  const ws = workspace({ "big.txt": "a line of the big file\n".repeat(400) });
  const steps = 40;
  const model = await ws.model({
    root: [
      ...Array.from({ length: steps }, (_, at) => call("Read", { file_path: "big.txt", offset: at + 1 })),
      "ALL_READ",
    ],
  });
  const command = [process.execPath, COVEY, ...ws.headless({ args: ["--session-id", ID] })];
  const limited = spawn("sh", ["-c", 'ulimit -f 1000; exec "$@"', "sh", ...command], {
    cwd: ws.cwd,
    env: ws.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [stderr, [code]] = await Promise.all([text(limited.stderr), once(limited, "exit")]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^covey: Cannot use the session store .*disk is full/);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(model.requests.length).toBeGreaterThan(1);

  expect(await ws.covey("-p", "--resume", ID)).toMatchObject({ code: 0, stdout: "ALL_READ\n" });
  // Only a reply that could not be stored is asked for again.
  expect(model.requests.length).toBeLessThanOrEqual(steps + 2);
});

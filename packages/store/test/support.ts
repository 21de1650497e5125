import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Entry, LogRecord, Prompt, Store } from "@covey/contracts";
import { onTestFinished } from "vitest";
import { Connection } from "../src/connection.js";
import { loadDriver } from "../src/driver.js";
import { createSqliteStore } from "../src/index.js";

export function tempHome(): string {
  const parent = mkdtempSync(join(tmpdir(), "covey-store-"));
  onTestFinished(() => rmSync(parent, { recursive: true, force: true }));
  return join(parent, "a home? 100% #1");
}

export function fileIn(home: string): string {
  return join(home, "store", "sessions.db");
}

export function storeIn(folder: string): Store {
  const store = createSqliteStore({ folder });
  onTestFinished(() => store.close());
  return store;
}

/** The store's file, as another program would open it. */
export function rawDatabase(home: string): Connection {
  const db = new Connection(loadDriver()(fileIn(home)));
  onTestFinished(() => db.close());
  return db;
}

export function record(agentId: string, seq: number, entry: Entry = { type: "delivered" }): LogRecord {
  return { agentId, seq, key: `key-${seq}`, at: seq, entry };
}

export function created(prompt: Prompt): Entry {
  const ceiling = { allow: [], deny: [], readOnly: false, plan: false, sandboxed: false };
  const model = { provider: "scripted", id: "model" };
  const spec = { type: "root", description: "", model, prompt, ceiling, cwd: "/work", extras: {} };
  return { type: "created", parentId: null, spec };
}

/** Node's arguments to run `body` with the built package's `store`, and with `note(seq, value)` to make records. */
function scriptArguments(home: string, body: string): string[] {
  const script = `
    import { createSqliteStore } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)};
    const store = createSqliteStore({ folder: ${JSON.stringify(home)} });
    const note = (seq, value) => ({ agentId: "root", seq, key: "key-" + seq, at: seq, entry: { type: "note", name: "n", value } });
    ${body}`;
  return ["--input-type=module", "-e", script];
}

interface Running {
  child: ChildProcess;
  firstOutput: Promise<unknown>;
  done: Promise<{ code: number | null; stdout: string; stderr: string }>;
}

/** Runs a script in a process of its own, through `wrapper` if there is one. */
export function runScript(home: string, body: string, wrapper: string[] = []): Running {
  const [command = "", ...args] = [...wrapper, process.execPath, ...scriptArguments(home, body)];
  const child = spawn(command, args, { env: { PATH: process.env.PATH } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, firstOutput: Promise.race([once(child.stdout, "data"), done]), done };
}

/** Commits until the store refuses, then prints how many were stored and why it stopped. */
export const FILL = `
  const lease = await store.create({ id: "s", cwd: "/", at: 0 });
  let stored = 0;
  try {
    for (;; stored++) await lease.commit([note(stored + 1, "x".repeat(20000))]);
  } catch ({ code, message }) {
    console.log(JSON.stringify({ stored, code, message }));
  }`;

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startProviderServer } from "../../packages/testing/dist/index.js";

const COVEY = fileURLToPath(new URL("../../packages/cli/bin/covey.js", import.meta.url));
const { TRIAL_STORAGE_URL } = process.env;
const PATIENCE_MS = 600_000;
export const RUN_FLAGS = [
  "--model",
  "anthropic/claude-sonnet-4-5",
  "--permission-mode",
  "bypassPermissions",
  "--output-format",
  "json",
];

export async function until(condition, what) {
  for (const end = Date.now() + PATIENCE_MS; !condition(); await sleep(20)) {
    if (Date.now() > end) throw new Error(`Timed out waiting for ${what}.`);
  }
}

/** A server, a scripted model, a repository, and a home folder for each process. `close` ends and removes them all. */
export class Lab {
  root = realpathSync(mkdtempSync(join(tmpdir(), "covey-trial-")));
  repository = join(this.root, "repository");
  #processes = [];
  #address;
  #model;

  async startServer() {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await new Promise((resolve) => probe.close(resolve));
    this.#address = `127.0.0.1:${port}`;
    const flags = ["--headless", "--ip", "127.0.0.1", "--port", String(port), "--log-level", "error"];
    await once(this.#start("temporal", ["server", "start-dev", ...flags], "server", this.root).child, "spawn");
    const describe = ["operator", "namespace", "describe", "--namespace", "default", "--address", this.#address];
    await until(() => spawnSync("temporal", describe, { env: this.#env("server") }).status === 0, "the server");
    this.write("README.md", "# trial\n");
    this.git("init", "-q");
    this.git("add", "-A");
    this.git("-c", "user.name=trial", "-c", "user.email=trial@example.com", "commit", "-qm", "start");
  }

  async model(script) {
    this.#model = await startProviderServer(script);
    return this.#model;
  }

  write(name, content, folder = this.repository) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.repository, env: this.#env("parent"), encoding: "utf8" });
  }

  async worker(name, flags = [], settings = {}) {
    this.#settle(name, settings);
    const worker = this.#start(process.execPath, [COVEY, "worker", ...flags], name, join(this.root, name));
    await until(() => worker.stderr.includes("is ready") || worker.child.exitCode !== null, `the worker ${name}`);
    if (worker.child.exitCode !== null) throw new Error(worker.stderr);
    return worker;
  }

  covey(...args) {
    this.#settle("parent", { maxRepeats: false, subagents: { maxTurns: 1000 } });
    return this.#start(process.execPath, [COVEY, ...args], "parent", this.repository);
  }

  async close() {
    for (const { child } of this.#processes) child.kill("SIGKILL");
    await Promise.allSettled([...this.#processes.map(({ done }) => done), this.#model?.close()]);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #settle(home, settings) {
    const remote = { address: this.#address, ...(TRIAL_STORAGE_URL && { storageUrlEnv: "TRIAL_STORAGE_URL" }) };
    const text = JSON.stringify({ remote, ...settings });
    this.write(".covey/settings.json", text, join(this.root, home));
  }

  #env(home) {
    return {
      PATH: process.env.PATH,
      HOME: join(this.root, home),
      GIT_CONFIG_NOSYSTEM: "1",
      TRIAL_STORAGE_URL,
      ...this.#model?.env,
    };
  }

  #start(program, args, home, cwd) {
    const child = spawn(program, args, { cwd, env: this.#env(home), stdio: ["ignore", "pipe", "pipe"] });
    const started = { child, stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        started[name] += text;
      });
    }
    started.done = once(child, "close").then(([code]) => ({ ...started, code }));
    this.#processes.push(started);
    return started;
  }
}

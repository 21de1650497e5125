// A real Temporal server on loopback, and workers that each have their own home folder and provider key.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { call, type ProviderServer, type Reply } from "@covey/testing";
import { afterAll, beforeAll } from "vitest";
import { until, type Workspace, workspace } from "./harness.js";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export function remote(marker: string, input: object = {}): Reply {
  return call("Agent", { description: marker, prompt: `[[${marker}]] work`, isolation: "remote", ...input });
}

export type RunningWorker = ReturnType<Workspace["start"]> & { site: Workspace };

export class TestPool {
  address = "";
  #home = "";
  #queues = 0;

  /** Runs a server for the tests of one file. */
  constructor() {
    let stop = async (): Promise<void> => {};
    beforeAll(async () => {
      const port = await freePort();
      this.address = `127.0.0.1:${port}`;
      this.#home = mkdtempSync(join(tmpdir(), "covey-temporal-"));
      const args = ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", String(port)];
      const server = spawn("temporal", args, { env: this.#env(), stdio: "ignore" });
      await once(server, "spawn");
      stop = async () => void (server.kill("SIGKILL") && (await once(server, "exit")));
      await until(() => this.#isUp(), "the Temporal server");
    });
    afterAll(async () => {
      await stop();
      rmSync(this.#home, { recursive: true, force: true });
    });
  }

  /** A repository whose sessions use a queue of their own. */
  project(files: Parameters<typeof workspace>[0] = {}, settings: object = {}): Workspace {
    const project = workspace(files);
    project.write("~/.covey/settings.json", {
      remote: { address: this.address, queue: `q${++this.#queues}` },
      ...settings,
    });
    return project;
  }

  /** Starts a worker for the latest project's queue. */
  async worker(model: ProviderServer, args: string[] = [], env: object = {}): Promise<RunningWorker> {
    const site = workspace();
    Object.assign(site.env, model.env, env);
    const worker = site.start(["worker", "--address", this.address, "--queue", `q${this.#queues}`, ...args]);
    await until(() => worker.output.stderr.includes("is ready") || worker.child.exitCode !== null, "the worker");
    if (worker.child.exitCode !== null) throw new Error(worker.output.stderr);
    return { ...worker, site };
  }

  temporal(...args: string[]): string {
    const options = { env: this.#env(), encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 } as const;
    return execFileSync("temporal", [...args, "--address", this.address], options);
  }

  #env(): NodeJS.ProcessEnv {
    return { PATH: process.env.PATH, HOME: this.#home };
  }

  #isUp(): boolean {
    try {
      return Boolean(this.temporal("operator", "namespace", "describe", "--namespace", "default"));
    } catch {
      return false;
    }
  }
}

// A real Temporal server on loopback, and workers that each have their own home folder and provider key.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { type CoveyOptions, createCovey } from "@covey/bootstrap";
import type { Session, SessionEvent, SessionOptions } from "@covey/contracts";
import { call, type ProviderServer, type Reply } from "@covey/testing";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { until, type Workspace, workspace } from "./harness.js";

const GZIP = 0x1f;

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

/** A session in this process, for what needs a person or an app. */
export async function sessionIn(
  project: Workspace,
  options: SessionOptions = {},
  more: CoveyOptions = {},
): Promise<{ session: Session; events: SessionEvent[] }> {
  const covey = await createCovey({ cwd: project.cwd, env: project.env, ...more });
  onTestFinished(() => covey.close());
  const events: SessionEvent[] = [];
  const onEvent = (event: SessionEvent): void => void events.push(event);
  return { session: await covey.openSession({ model: "anthropic/claude-sonnet-4-5", onEvent, ...options }), events };
}

type RunningWorker = ReturnType<Workspace["start"]> & { site: Workspace };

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
  async worker(
    model: ProviderServer,
    args: string[] = [],
    env: object = {},
    settings: object = {},
  ): Promise<RunningWorker> {
    const site = workspace({ "~/.covey/settings.json": settings });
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

  /** The text of every payload in the workflows of a session, with what is compressed inflated. */
  histories(sessionId: string): string {
    const listed: { execution: { workflowId: string } }[] = JSON.parse(
      this.temporal("workflow", "list", "--output", "json"),
    );
    const shown = listed
      .map(({ execution }) => execution.workflowId)
      .filter((id) => id.includes(sessionId))
      .map((id) => this.temporal("workflow", "show", "--workflow-id", id, "--output", "json"));
    const decoded = (text: string, field: string): Buffer[] =>
      Array.from(text.matchAll(new RegExp(`"${field}": ?"([^"]+)"`, "g")), ([, data = ""]) =>
        Buffer.from(data, "base64"),
      );
    const payloads = decoded(shown.join("\n"), "data").join("\n");
    return [
      ...shown,
      payloads,
      ...decoded(payloads, "base64")
        .filter(([first]) => first === GZIP)
        .map((bytes) => gunzipSync(bytes)),
    ].join("\n");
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

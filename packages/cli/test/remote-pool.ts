// A real Temporal server on loopback, and workers that each have their own home folder and provider key.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { constants, gunzipSync } from "node:zlib";
import { type CoveyOptions, createCovey } from "@covey/bootstrap";
import type { Session, SessionEvent, SessionOptions } from "@covey/contracts";
import { call, type ProviderServer, type Reply } from "@covey/testing";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import type { Server } from "../../temporal/src/server.js";
import { until, type Workspace, workspace } from "./harness.js";

const GZIP = Buffer.of(0x1f, 0x8b, 0x08);
const SERVER_SETTINGS = [
  // A run of a few steps then needs several logs, and the server would end a workflow that ignored its suggestion.
  "limit.historyCount.suggestContinueAsNew=120",
  "limit.historyCount.error=200",
  // A deletion waits for these, by default for half a minute.
  'history.transferProcessorUpdateAckInterval="1s"',
  'history.visibilityProcessorUpdateAckInterval="1s"',
].flatMap((setting) => ["--dynamic-config-value", setting]);
export const SERVER_FLAGS = [...SERVER_SETTINGS, "--sqlite-pragma", "synchronous=off"];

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
  #process: ChildProcess | undefined;
  #server: Server | undefined;

  /** Runs a server for the tests of one file. */
  constructor() {
    beforeAll(async () => {
      this.address = `127.0.0.1:${await freePort()}`;
      this.#home = mkdtempSync(join(tmpdir(), "covey-temporal-"));
      await this.start();
    });
    afterAll(async () => {
      await this.kill();
      rmSync(this.#home, { recursive: true, force: true });
    });
  }

  async start(): Promise<void> {
    const [ip = "", port = ""] = this.address.split(":");
    const flags = ["--headless", "--ip", ip, "--port", port, "--db-filename", join(this.#home, "db"), ...SERVER_FLAGS];
    const env = { PATH: process.env.PATH, HOME: this.#home };
    this.#process = spawn("temporal", ["server", "start-dev", ...flags], { env, stdio: "ignore" });
    await once(this.#process, "spawn");
    const { connect } = await import("../../temporal/src/server.js");
    await until(async () => {
      this.#server = await connect({ settings: { address: this.address }, env }).catch(() => sleep(200, undefined));
      return this.#server;
    }, "the Temporal server");
  }

  async kill(): Promise<void> {
    await this.#server?.connection.close();
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  /** A connection to the latest project's queue. */
  get server(): Server {
    const queue = `q${this.#queues}`;
    return { ...(this.#server as Server), queue, workflowQueue: `${queue}-workflows` };
  }

  /** A repository whose sessions use a queue of their own. */
  project(
    files: Parameters<typeof workspace>[0] = {},
    { remote, ...settings }: { remote?: object; [name: string]: unknown } = {},
  ): Workspace {
    const project = workspace(files);
    project.write("~/.covey/settings.json", {
      remote: { address: this.address, queue: `q${++this.#queues}`, ...remote },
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

  /** The ids of the latest project's workflows. */
  async workflows(status?: "Running" | "Completed"): Promise<string[]> {
    const { client, workflowQueue } = this.server;
    const ids: string[] = [];
    const query = `TaskQueue = "${workflowQueue}"${status ? ` AND ExecutionStatus = "${status}"` : ""}`;
    for await (const { workflowId } of client.workflow.list({ query })) ids.push(workflowId);
    return ids;
  }

  /** The chunks of the latest project's snapshots. */
  async chunks(status?: "Completed"): Promise<string[]> {
    return (await this.workflows(status)).filter((id) => id.includes("/snapshot/"));
  }

  /** All that the server holds of the latest project, with whatever can be decoded without a key. */
  async histories(): Promise<string> {
    const fetch = (id: string) => this.server.client.workflow.getHandle(id).fetchHistory();
    // A ping may have been deleted since it was listed.
    const ids = (await this.workflows()).filter((id) => !id.includes("/ping/"));
    return revealed(Buffer.from(JSON.stringify(await Promise.all(ids.map(fetch)))));
  }
}

/** The bytes as text, with all that is in base64 or gzipped in them, at any depth. */
export function revealed(bytes: Buffer): string {
  const text = bytes.toString("latin1");
  const encoded = text.split('"').filter((word) => word.length >= 16 && !/[^A-Za-z\d+/=]/.test(word));
  const inner = encoded.map((word) => Buffer.from(word, "base64"));
  // It may come after the codec's header.
  const zippedAt = bytes.subarray(0, 4).indexOf(GZIP);
  if (zippedAt >= 0) inner.push(gunzipSync(bytes.subarray(zippedAt), { finishFlush: constants.Z_SYNC_FLUSH }));
  return [text, ...inner.map(revealed)].join("\n");
}

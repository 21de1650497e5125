import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll, vi } from "vitest";

/** PostgreSQL refuses to run as root, so root runs it under another id, in a user namespace. */
function command(...words: string[]): [string, string[]] {
  const asOther = process.getuid?.() === 0 ? ["unshare", "--user", "--map-user=65534", "--map-group=65534"] : [];
  const [program = "", ...args] = [...asOther, ...words];
  return [program, args];
}

/** A server of the test file's own. It opens no port, only a socket in its temporary folder. */
export class TestServer {
  folder = "";
  #process: ChildProcess | undefined;
  #log = "";
  readonly #env = { PATH: process.env.PATH, LC_ALL: "C" };

  static forFile(): TestServer {
    const server = new TestServer();
    beforeAll(async () => {
      server.folder = mkdtempSync(join(tmpdir(), "covey-pg-"));
      const flags = ["--username=covey", "--auth=trust", "--encoding=UTF8", "--no-sync"];
      execFileSync(...command("initdb", ...flags, join(server.folder, "data")), { env: server.#env });
      await server.start();
    });
    afterAll(async () => {
      await server.stop();
      rmSync(server.folder, { recursive: true, force: true });
    });
    return server;
  }

  url({ user = "covey", database = "postgres" } = {}): string {
    return `postgres://${user}@/${database}?host=${this.folder}&port=5432`;
  }

  async start(): Promise<void> {
    const flags = ["-D", join(this.folder, "data"), "-k", this.folder, "-p", "5432", "-h", "", "-F"];
    this.#process = spawn(...command("postgres", ...flags), { env: this.#env, stdio: ["ignore", "ignore", "pipe"] });
    this.#process.stderr?.on("data", (text) => {
      this.#log += text;
    });
    await vi.waitFor(() => this.query("SELECT 1"), 60_000).catch(() => Promise.reject(new Error(this.#log)));
  }

  /** At once, as in a crash. */
  async stop(): Promise<void> {
    if (this.#process?.kill("SIGQUIT")) await once(this.#process, "exit");
  }

  async query(sql: string, url = this.url()) {
    return this.connected(async (client) => (await client.query(sql)).rows, url);
  }

  async connected<Result>(use: (client: pg.Client) => Promise<Result>, url = this.url()): Promise<Result> {
    const client = new pg.Client(url).on("error", () => {});
    await client.connect();
    return use(client).finally(() => client.end());
  }
}

let schemas = 0;

export function newSchema(): string {
  return `test_${++schemas}`;
}

// A scratch git repository with its own home folder, a clean environment and a scripted model on loopback.
// Everything is removed when the test ends.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import {
  type ProviderServer,
  type ProviderServerOptions,
  type Script,
  type ServerRequest,
  startProviderServer,
} from "@covey/testing";
import { onTestFinished } from "vitest";
import { commandLines } from "../../testing/src/kill-runs/processes.js";

/** A model that Covey reaches through each protocol. */
export const MODELS = { anthropic: "anthropic/claude-sonnet-4-5", chat: "openai/gpt-4.1", responses: "openai/gpt-5" };

/** Text, bytes, or a value to be saved as JSON. */
export type Content = string | Uint8Array | object;

export class Repository {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "covey-test-")));
  readonly home = join(this.root, "home");
  readonly cwd = join(this.root, "repo");
  readonly env: Record<string, string | undefined> = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: this.home,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
  readonly #cleanups: (() => unknown)[] = [];

  /** Commits these files. */
  constructor(files: Record<string, Content> = {}) {
    onTestFinished(() => this.dispose());
    mkdirSync(this.home);
    for (const [name, content] of Object.entries({ "README.md": "# scratch\n", ...files })) this.write(name, content);
    // A test's large process takes longer to start a program than git takes to run, so one shell starts all three.
    const script = "git init -q -b main; git add -A; exec git -c maintenance.auto=false commit -qm start";
    execFileSync("/bin/sh", ["-ec", script], { cwd: this.cwd, env: this.env, stdio: "pipe" });
  }

  /** A name that starts with `~/` lies in the home folder, any other in the repository. */
  path(name: string): string {
    return name.startsWith("~/") ? join(this.home, name.slice(2)) : join(this.cwd, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: Content): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(this.path(name), isRaw ? content : JSON.stringify(content));
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** Starts the scripted model that later runs talk to. */
  async model(script: Script<ServerRequest>, options?: ProviderServerOptions): Promise<ProviderServer> {
    const server = await startProviderServer(script, options);
    Object.assign(this.env, server.env);
    this.onDispose(server.close);
    return server;
  }

  /** Runs before the folders are removed. */
  protected onDispose(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#cleanups.map((cleanup) => cleanup()));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Whether some live process has this text in its command line. */
export function running(text: string): boolean {
  return commandLines().some((line) => line.includes(text));
}

/** A sleep of about `seconds` that no other process is running. */
export function uniqueSleep(seconds: number): string {
  return `sleep ${seconds}.${String(Math.random()).slice(2, 10)}`;
}

/** A command that ends once `sleep` runs in a session of its own, where no signal to the command's group reaches it. */
export function daemon(sleep: string): string {
  const options = '{ detached: true, stdio: "ignore" }';
  return `node -e 'child_process.spawn("sleep", ["${sleep.slice("sleep ".length)}"], ${options}).unref()'`;
}

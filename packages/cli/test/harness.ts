// Runs the covey command as a user would: in a scratch git repository, with its own home folder,
// a clean environment and a scripted model on loopback. Everything is removed when the test ends.
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  type ProviderServer,
  type ProviderServerOptions,
  type Script,
  type ServerRequest,
  startProviderServer,
} from "@covey/testing";
import { expect, onTestFinished } from "vitest";

export const COVEY = fileURLToPath(new URL("../bin/covey.js", import.meta.url));
export const BYPASS = { args: ["--permission-mode", "bypassPermissions"] };

/** A model that Covey reaches through each protocol. */
const MODELS = { anthropic: "anthropic/claude-sonnet-4-5", chat: "openai/gpt-4.1", responses: "openai/gpt-5" };
const PATIENCE_MS = 90_000;

/** Text, bytes, or a value to be saved as JSON. */
type Content = string | Uint8Array | object;

interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

interface StartOptions {
  /** Sent to standard input, which is then closed. With `null` it stays open, for the test to write to. */
  stdin?: string | null;
  env?: Record<string, string | undefined>;
  /** Relative to the repository. */
  cwd?: string;
}

interface HeadlessOptions {
  wire?: keyof typeof MODELS;
  prompt?: string;
  args?: readonly string[];
}

/** What `--output-format json` prints. */
export interface JsonResult {
  subtype: string;
  is_error: boolean;
  result: string;
  session_id: string;
  num_turns: number;
  total_cost_usd: number | null;
  usage: Record<string, number>;
  permission_denials: { tool_name: string; tool_use_id: string; tool_input: unknown }[];
  agents: {
    id: string;
    parent_id: string;
    type: string;
    description: string;
    status: string;
    cost_usd: number | null;
  }[];
}

export class Workspace {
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
  readonly #cleanups: (() => Promise<unknown>)[] = [];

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

  /** Starts the scripted model that later commands talk to. */
  async model(script: Script<ServerRequest>, options?: ProviderServerOptions): Promise<ProviderServer> {
    const server = await startProviderServer(script, options);
    Object.assign(this.env, server.env);
    this.#cleanups.push(server.close);
    return server;
  }

  /** Starts `covey ARGS`. `output` fills as it runs, and `done` resolves when it has ended. */
  start(
    args: readonly string[],
    { stdin = "", env, cwd = "." }: StartOptions = {},
  ): { child: ChildProcessWithoutNullStreams; output: Pick<Exit, "stdout" | "stderr">; done: Promise<Exit> } {
    const child = spawn(process.execPath, [COVEY, ...args], {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      timeout: PATIENCE_MS,
      killSignal: "SIGKILL",
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    // A command may end without reading its input.
    child.stdin.on("error", () => {});
    if (stdin !== null) child.stdin.end(stdin);
    const done = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
    this.#cleanups.push(async () => child.kill("SIGKILL") && once(child, "exit"));
    return { child, output, done };
  }

  covey(...args: string[]): Promise<Exit> {
    return this.start(args).done;
  }

  /** The arguments of one headless run of the scripted agent `root`. */
  headless({ wire = "anthropic", prompt = "[[root]] begin", args = [] }: HeadlessOptions = {}): string[] {
    return ["-p", prompt, "--model", MODELS[wire], "--output-format", "json", ...args];
  }

  /** One headless run that must succeed, with no request refused. */
  async run(
    script: Script<ServerRequest>,
    options: HeadlessOptions & StartOptions & ProviderServerOptions = {},
  ): Promise<ProviderServer & { json: JsonResult; stderr: string }> {
    const model = await this.model(script, options);
    const { code, stdout, stderr } = await this.start(this.headless(options), options).done;
    expect(model.refused, "requests that a provider would refuse").toEqual([]);
    expect(code, `${stderr.slice(-1000)}${stdout.slice(-1000)}`).toBe(0);
    return Object.assign(model, { stderr, json: JSON.parse(stdout) });
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#cleanups.map((cleanup) => cleanup()));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Makes a repository with these files committed, for the present test. */
export function workspace(files: Record<string, Content> = {}): Workspace {
  const made = new Workspace();
  onTestFinished(() => made.dispose());
  mkdirSync(made.home);
  for (const [name, content] of Object.entries({ "README.md": "# scratch\n", ...files })) made.write(name, content);
  made.git("init", "-q", "-b", "main");
  made.git("add", "-A");
  made.git("commit", "-qm", "start");
  return made;
}

/** The text of a profile. `fields` is more frontmatter. */
export function profile(name: string, fields = "", body = `You are ${name}.`): string {
  return `---\nname: ${name}\ndescription: The ${name} agent\n${fields}\n---\n${body}\n`;
}

export async function until(condition: () => unknown, what: string): Promise<void> {
  for (const end = Date.now() + PATIENCE_MS; !(await condition()); await sleep(10)) {
    if (Date.now() > end) throw new Error(`Timed out waiting for ${what}.`);
  }
}

/** How many times `needle` occurs. */
export function count(text: string, needle: string): number {
  return text.split(needle).length - 1;
}

/** Whether some live process has this text in its command line. */
export function running(text: string): boolean {
  return execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8", maxBuffer: 1 << 26 }).includes(text);
}

/** A sleep of about `seconds` that no other process is running. */
export function uniqueSleep(seconds: number): string {
  return `sleep ${seconds}.${String(Math.random()).slice(2, 10)}`;
}

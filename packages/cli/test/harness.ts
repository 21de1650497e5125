// Runs the built command as a user would, in a scratch repository.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { ProviderServer, ProviderServerOptions, Script, ServerRequest } from "@covey/testing";
import { expect } from "vitest";
import { type Content, MODELS, Repository } from "../../bootstrap/test/repository.js";
import { PATIENCE_MS } from "../../core/test/helpers.js";

export { daemon, running, uniqueSleep } from "../../bootstrap/test/repository.js";
export { costOf, count, profile, range, read, until, wordy } from "../../core/test/helpers.js";

export const COVEY = fileURLToPath(new URL("../bin/covey.js", import.meta.url));
export const BYPASS = { args: ["--permission-mode", "bypassPermissions"] };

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

export class Workspace extends Repository {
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
    this.onDispose(async () => child.kill("SIGKILL") && once(child, "exit"));
    return { child, output, done };
  }

  /** For a session whose process is no child of the test's. */
  stopAtEnd(sessionId: string): void {
    const args = [COVEY, "sessions", "stop", sessionId];
    this.onDispose(() => once(spawn(process.execPath, args, { env: this.env, stdio: "ignore" }), "exit"));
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
}

/** Makes a repository with these files committed, for the present test. */
export function workspace(files?: Record<string, Content>): Workspace {
  return new Workspace(files);
}

// Calls the tools directly, on real ports and a scratch folder, with just as much of a session as they use.
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  type Agent,
  DEFAULT_SETTINGS,
  type Files,
  type Host,
  messageOf,
  type Settings,
  type Shell,
  type Tool,
  type ToolContext,
  textOf,
  textOutput,
} from "@covey/contracts";
import { onTestFinished } from "vitest";
import { commandLines } from "../../testing/src/kill-runs/processes.js";
import { createFiles, createShell, createWeb, type ShellOptions, workspacePlugin } from "../src/index.js";

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "covey-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchShell({ env, secrets, files }: Partial<ShellOptions> = {}): Shell {
  const shell = createShell({ env: { PATH: process.env.PATH, LANG: "C.UTF-8", ...env }, secrets, files });
  onTestFinished(() => shell.close());
  return shell;
}

/** The same files, behind a method of the app's own. */
export function wrapped(files: Files): Files {
  return { ...files, read: (path, range) => files.read(path, range) };
}

/** Serves on loopback until the test ends, and gives the address. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A long sleep that no other process is running. */
export function uniqueSleep(): string {
  return `sleep 600.${String(Math.random()).slice(2, 10)}`;
}

export function countRunning(command: string): number {
  return commandLines().filter((line) => line.trim() === command).length;
}

interface BenchOptions extends Partial<ShellOptions> {
  settings?: Partial<Settings>;
  host?: Partial<Host>;
}

export function bench(files: Record<string, string | Uint8Array> = {}, options: BenchOptions = {}) {
  const root = scratchFolder();
  const [cwd, home] = [join(root, "repo"), join(root, "home")];
  const path = (name: string) => join(cwd, name);
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const folder of [cwd, home]) mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) write(name, content);

  const env = { HOME: home, ...options.env };
  const host = {
    folder: join(home, ".covey/session"),
    configuration: {
      paths: { cwd, projectRoot: cwd, userHome: home, coveyHome: join(home, ".covey") },
      settings: { ...DEFAULT_SETTINGS, ...options.settings },
    },
    ports: { files: options.files ?? createFiles(), shell: scratchShell({ ...options, env }), web: createWeb({ env }) },
    emit: () => {},
    use: () => undefined,
    ...options.host,
  } as Host;
  const { tools = [] } = workspacePlugin({ env });
  const tool = (name: string) => tools.find((candidate) => candidate.name === name) as Tool;

  function newAgent() {
    const notes = new Map<string, unknown>();
    const note = async (name: string, value: unknown) => void notes.set(name, value);
    const agent = {
      id: randomUUID(),
      state: { spec: { cwd, ceiling: { allow: [] }, prompt: { tools } }, notes },
      messages: [],
      note,
    } as unknown as Agent;
    const access = (name: string, input: object) => tool(name).access?.(input, { agent, host });
    async function call(name: string, input: object, given: Partial<ToolContext> = {}) {
      const signal = new AbortController().signal;
      const context = { agent, host, callId: "call", key: randomUUID(), signal, confinement: {}, ...given };
      const output = await Promise.resolve(tool(name).run(tool(name).input.parse(input), context as ToolContext)).then(
        (result) => (typeof result === "string" ? textOutput(result) : result),
        (error) => textOutput(messageOf(error), true),
      );
      return { ...output, text: textOf(output.content) };
    }
    return { agent, notes, access, call };
  }
  const bytes = (name: string) => readFileSync(path(name));
  return { root, cwd, home, host, tool, path, write, bytes, newAgent, ...newAgent() };
}

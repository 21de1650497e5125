// Machines as network namespaces, each with one cable to the server's and no other way out. It needs no privilege.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import type { ProviderServer } from "@covey/testing";
import { onTestFinished } from "vitest";
import { until, type Workspace } from "./harness.js";

/** From the range that is set aside for documentation. It exists only inside these namespaces. */
export const SERVER_IP = "192.0.2.1";
const TOOLS = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

/** Keeps a namespace alive, and carries its calls of the model to the test through a socket in the file system. */
const HOLDER = `
const [port, path] = process.argv.slice(1);
child_process.execFileSync("ip", ["link", "set", "lo", "up"]);
net.createServer((near) => stream.pipeline(near, net.connect(path), near, () => {}))
  .listen(port, "127.0.0.1", () => console.log("ready"));
process.stdin.on("end", () => process.exit()).resume();`;

export class Machine {
  readonly #enter: string[];

  constructor(readonly pid: number) {
    this.#enter = ["--target", String(pid), "--user", "--net", "--preserve-credentials"];
  }

  run(...command: string[]): string {
    return execFileSync("nsenter", [...this.#enter, ...command], { env: TOOLS, encoding: "utf8", stdio: "pipe" });
  }

  start(command: readonly string[], { cwd, env }: Pick<Workspace, "cwd" | "env">) {
    return started(spawn("nsenter", [...this.#enter, ...command], { cwd, env }));
  }
}

export class Network {
  #cables = 1;
  readonly #holder: string[];

  private constructor(
    readonly server: Machine,
    holder: string[],
  ) {
    this.#holder = holder;
  }

  static async create(project: Workspace, model: ProviderServer): Promise<Network> {
    const { port } = new URL(model.env.ANTHROPIC_BASE_URL ?? "");
    const path = join(project.root, "model.sock");
    const relay = createServer((near) => pipeline(near, connect(Number(port), "127.0.0.1"), near, () => {}));
    await once(relay.listen(path), "listening");
    onTestFinished(() => void relay.close());
    const holder = [process.execPath, "-e", HOLDER, port, path];
    const server = await held(
      started(spawn("unshare", ["--user", "--map-root-user", "--net", ...holder], { env: TOOLS })),
    );
    server.run("ip", "address", "add", `${SERVER_IP}/32`, "dev", "lo");
    return new Network(server, holder);
  }

  /** The server forwards nothing, so machines cannot reach one another. */
  async join(): Promise<Machine & Record<"cut" | "deafen" | "mend", () => void>> {
    const { server } = this;
    const machine = await held(server.start(["unshare", "--net", ...this.#holder], { cwd: "/", env: TOOLS }));
    const [cable, ip] = [`cable${++this.#cables}`, `192.0.2.${this.#cables}`];
    server.run("ip", "link", "add", cable, "type", "veth", "peer", "name", "eth0", "netns", String(machine.pid));
    machine.run("ip", "address", "add", `${ip}/24`, "dev", "eth0");
    machine.run("ip", "link", "set", "eth0", "up");
    const mend = (): void => {
      server.run("ip", "link", "set", cable, "up");
      server.run("ip", "route", "replace", `${ip}/32`, "dev", cable);
    };
    mend();
    return Object.assign(machine, {
      mend,
      cut: () => void server.run("ip", "link", "set", cable, "down"),
      /** What it sends arrives, and no answer does. */
      deafen: () => void server.run("ip", "route", "replace", "blackhole", `${ip}/32`),
    });
  }
}

function started(child: ChildProcess) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => void (child.kill("SIGKILL") && (await once(child, "exit"))));
  return { child, output, done };
}

async function held({ child, output }: ReturnType<typeof started>): Promise<Machine> {
  await until(() => output.stdout.includes("ready") || child.exitCode !== null, "a network namespace");
  if (child.exitCode !== null || !child.pid) throw new Error(`No network namespace could be made: ${output.stderr}`);
  return new Machine(child.pid);
}

import { type ChildProcess, fork } from "node:child_process";
import type { Server } from "./server.js";

export type StandInOrder = Pick<Server, "connectionOptions" | "namespace" | "workflowQueue">;

/** By way of `dist`, so that it is found from the source too. */
const MAIN = new URL("../dist/stand-in-main.js", import.meta.url);
const PATIENCE_MS = 3000;
const IDLE_MS = 15_000;
/** In case it cannot run on this machine. */
const RESTART_MS = 30_000;

/**
 * A workflow answers only through a worker. When none does, the parent runs the workflows itself for a while, so that
 * it can collect or stop a child after the last worker has gone. That takes a process, as a Temporal runtime is global.
 */
export class StandIn {
  readonly #server: Server;
  readonly #env: NodeJS.ProcessEnv;
  #process: ChildProcess | undefined;
  #notBefore = 0;
  #waiting = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(server: Server, env: NodeJS.ProcessEnv) {
    this.#server = server;
    this.#env = env;
  }

  readonly needingWorker = <T>(answer: Promise<T>): Promise<T> => {
    this.#waiting++;
    let isWanted = true;
    const late = setInterval(() => this.#start(() => isWanted), PATIENCE_MS).unref();
    return answer.finally(() => {
      this.#waiting--;
      isWanted = false;
      clearInterval(late);
      this.#idle?.refresh();
    });
  };

  close(): void {
    this.#notBefore = Number.POSITIVE_INFINITY;
    this.#stop();
  }

  async #start(isWanted: () => boolean): Promise<void> {
    if (this.#process || Date.now() < this.#notBefore) return;
    const turn = Date.now() + PATIENCE_MS;
    this.#notBefore = turn;
    if (!(await this.#serverAnswers(turn)) || this.#notBefore !== turn || !isWanted()) return;
    const child = fork(MAIN, { env: this.#env, execArgv: [], stdio: "ignore", serialization: "advanced" });
    this.#process = child;
    const failed = (): void => {
      if (this.#process !== child) return;
      this.#stop();
      this.#notBefore = Date.now() + RESTART_MS;
    };
    child.on("error", failed).on("exit", failed).unref();
    const { connectionOptions, namespace, workflowQueue } = this.#server;
    if (child.connected) child.send({ connectionOptions, namespace, workflowQueue } satisfies StandInOrder);
    this.#idle = setTimeout(() => this.#waiting === 0 && this.#stop(), IDLE_MS).unref();
  }

  #stop(): void {
    clearTimeout(this.#idle);
    if (this.#process?.connected) this.#process.disconnect();
    [this.#process, this.#idle] = [undefined, undefined];
  }

  #serverAnswers(deadline: number): Promise<boolean> {
    const { connection } = this.#server;
    return connection
      .withDeadline(deadline, () => connection.workflowService.getSystemInfo({}))
      .then(Boolean, () => false);
  }
}

// What lets other terminals reach this process's sessions, and lets the process outlive its own terminal.
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Covey,
  CoveyError,
  type Method,
  type MethodParams,
  type MethodResult,
  messageOf,
  type OpenSessionOptions,
  type Session,
  type SessionClient,
} from "@covey/contracts";
import { listenForClients, type SessionSocket, sessionClient } from "@covey/services";
import { type Ending, saveEnding } from "./ending.js";
import { type Report, type Role, takeRole } from "./roles.js";

const POLL_MS = 200;

/** `task`: it ends with its work. `terminal`: a person keeps it open. `server`: it holds sessions for a client. */
type Purpose = "task" | "terminal" | "server";

interface Served {
  id: string;
  coveyHome: string;
  client: SessionClient;
  socket: SessionSocket;
}

export class Host {
  purpose: Purpose = "task";
  /** Whether the UI may start itself again, in a process that can let go of the terminal. */
  readonly canRelaunch: boolean;
  /** How this process was started, if by another Covey. */
  readonly role: Role | undefined = takeRole();
  #isDetached = this.role === "detached";
  readonly #served = new Set<Served>();
  #last: Served | undefined;
  /** It may have been given more to do, so its task's result is no longer the session's. */
  #hasLingered = false;
  #ending: Omit<Ending, "exitCode" | "at"> = {};

  constructor(canRelaunch: boolean) {
    this.canRelaunch = canRelaunch;
  }

  get isDetached(): boolean {
    return this.#isDetached;
  }

  get isAttended(): boolean {
    return this.#last?.socket.isAttended ?? false;
  }

  /** From now on, each session that `covey` opens can be attached to. */
  serve(covey: Covey): void {
    const open = covey.openSession.bind(covey);
    covey.openSession = async (options?: OpenSessionOptions): Promise<Session<never>> => {
      const session = await open(this.isDetached ? { ...options, interactive: true, waitForLimits: true } : options);
      await this.#listen(covey, session);
      return session as Session<never>;
    };
  }

  async #listen(covey: Covey, session: Session): Promise<void> {
    const { id } = session;
    const { coveyHome } = session.configuration.paths;
    const client = sessionClient(covey, session);
    const options = { coveyHome, isTask: this.purpose === "task" };
    const socket = await listenForClients(this.#forGuests(client), options).catch((error) => {
      // A run in a terminal needs no socket, and `attach` says that it has none.
      if (!this.isDetached) return undefined;
      throw new CoveyError(`It cannot be detached, since its socket cannot be made: ${messageOf(error)}`);
    });
    if (!socket) return;
    const served = { id, coveyHome, client, socket };
    this.#served.add(served);
    this.#last = served;
    // A task's readers look for its ending once their connection ends, so that waits until `close`.
    if (this.purpose !== "task")
      session.on((event) => event.type === "closed" && socket.close().finally(() => this.#served.delete(served)));
    if (this.role !== "detached") return;
    this.tell({ type: "opened", sessionId: id });
    const cancel = session.on((event) => {
      // A resumed agent may go straight to a call or a question that its log has already.
      const hasBegun = event.type === "entry" ? event.entry.type !== "changed" : event.type !== "diagnostic";
      if (!hasBegun) return;
      cancel();
      this.tell({ type: "detached" });
    });
  }

  /** Each command knows how to end resumably at SIGTERM, so that is what another terminal's `close` comes to. */
  #forGuests(client: SessionClient): SessionClient {
    const request = async <M extends Method>(method: M, params: MethodParams<M>): Promise<MethodResult<M>> => {
      if (method !== "close" || this.purpose === "server") return client.request(method, params);
      process.kill(process.pid, "SIGTERM");
      return null as MethodResult<M>;
    };
    const { state, agent, on } = client;
    return {
      state,
      agent,
      on,
      follow: (options) => client.follow(options),
      request,
    };
  }

  /** To the process that started this one. It may have gone. */
  tell(report: Report): void {
    if (process.connected)
      process.send?.(report, () => report.type === "detached" && process.connected && process.disconnect());
  }

  markDetached(): void {
    this.#isDetached = true;
  }

  /** For `sessions follow`, in any format. */
  keepResult(ending: Omit<Ending, "exitCode" | "at">): void {
    this.#ending = ending;
  }

  /** A detached session stays open for as long as `isWorking`, a person is attached, or what one began goes on. */
  async linger(isWorking: () => boolean, signal: AbortSignal): Promise<void> {
    const { client, socket } = this.#last ?? {};
    const isNeeded = (): boolean => !signal.aborted && (this.isAttended || client?.isBusy || isWorking());
    if (!this.isDetached || !socket || !isNeeded()) return;
    this.#hasLingered = true;
    socket.endTask();
    while (isNeeded()) await sleep(POLL_MS);
  }

  async close(exitCode: number): Promise<void> {
    if (this.role === "detached" && this.#last && !this.#hasLingered)
      await saveEnding(this.#last, { ...this.#ending, exitCode });
    await Promise.all([...this.#served].map(({ socket }) => socket.close()));
  }
}

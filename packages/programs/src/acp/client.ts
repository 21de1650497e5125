import type {
  ContentBlock,
  InitializeRequest,
  NewSessionRequest,
  RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import { type DriverRun, printable, type z } from "@covey/contracts";
import { abortController, onAbort, oneLine } from "@covey/internal";
import { sessionMeta } from "../presets.js";
import { type Launch, ProgramProcess } from "../process/process.js";
import type { ModelProxy } from "../proxy/proxy.js";
import { Connection, RpcError } from "./connection.js";
import {
  initializedSchema,
  permissionSchema,
  type SessionOffer,
  sessionSchema,
  type TurnEnd,
  turnEndSchema,
  updateSchema,
} from "./messages.js";
import { choose } from "./options.js";
import { refusalOf } from "./permissions.js";
import { Transcript } from "./transcript.js";

const PROTOCOL_VERSION = 1;
const AUTH_REQUIRED = -32000;
const MAX_START_MS = 120_000;
const NO_ALLOW_ONCE = 'The request for permission has no option of the kind "allow_once", so it cannot be allowed.';

interface ClientOptions {
  launch: Launch;
  proxy: ModelProxy | undefined;
  /** Aborted, with the cause, when the program can go no further. */
  stop: AbortController;
  /** Called between the program's steps. */
  onPause(): void;
  onCost(cost: { amount: number; currency: string }): void;
}

/** Covey's side of ACP, for one start of a program. */
export class Client {
  readonly transcript: Transcript;
  readonly process: ProgramProcess;
  /** Why calls of the present turn were refused. ACP has no way to say it with the answer. */
  refusals: string[] = [];
  wasCancelled = false;
  /** Whether it failed for good while it loaded its earlier session. */
  diedLoading = false;
  readonly #run: DriverRun;
  readonly #options: ClientOptions;
  readonly #connection: Connection;
  #abilities: z.infer<typeof initializedSchema>["agentCapabilities"];
  #offer: SessionOffer = {};
  #sessionId = "";
  #turn: AbortController | undefined;
  #asking = 0;
  #cancelTimer = (): void => {};

  constructor(run: DriverRun, options: ClientOptions) {
    const { launch, proxy, stop } = options;
    this.#run = run;
    this.#options = options;
    this.transcript = new Transcript(run);
    this.#connection = new Connection({
      write: (text) => this.process.send({ type: "input", text }),
      onNotification: (method, params) => method === "session/update" && this.#update(params),
      onRequest: (method, params) => (method === "session/request_permission" ? this.#decide(params) : undefined),
    });
    this.process = new ProgramProcess(run.host, launch, {
      onLine: (line) => this.#take(line),
      onRequest: (request) => stop.signal.aborted || proxy?.take(request),
      onHangUp: (id) => proxy?.hangUp(id),
      onFailure: (error) => stop.abort(error),
    });
    onAbort(stop.signal, () => this.#connection.abandon(stop.signal.reason));
  }

  get sessionId(): string {
    return this.#sessionId;
  }

  get takesImages(): boolean {
    return this.#abilities?.promptCapabilities?.image === true;
  }

  /** Starts a session, and says whether it is the earlier one. */
  async open(earlier: string | undefined): Promise<boolean> {
    const hello: InitializeRequest = { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} };
    const { protocolVersion, agentCapabilities } = await this.#request("initialize", hello, initializedSchema);
    if (protocolVersion !== PROTOCOL_VERSION)
      throw this.process.failure(`does not speak version ${PROTOCOL_VERSION} of ACP`);
    this.#abilities = agentCapabilities;
    const { launch, proxy } = this.#options;
    const place: NewSessionRequest = { cwd: launch.command.cwd, mcpServers: [], _meta: sessionMeta(!proxy) };
    const loaded =
      earlier !== undefined && agentCapabilities?.loadSession ? await this.#load(place, earlier) : undefined;
    this.#offer = loaded ?? (await this.#request("session/new", place, sessionSchema));
    const id = loaded ? earlier : this.#offer.sessionId;
    if (id === undefined) throw this.process.failure("gave its session no id");
    this.#sessionId = id;
    return loaded !== undefined;
  }

  /** Says whether any of `wanted` was on offer. */
  async set(category: "mode" | "model" | "thought_level", wanted: readonly string[]): Promise<boolean> {
    const [method, params] = choose(this.#offer, category, wanted) ?? [];
    if (method) await this.#request(method, { ...params, sessionId: this.#sessionId }, sessionSchema.catch({}));
    return method !== undefined;
  }

  async prompt(prompt: ContentBlock[]): Promise<TurnEnd> {
    this.transcript.answer = "";
    this.refusals = [];
    this.wasCancelled = false;
    const turn = abortController();
    this.#turn = turn;
    try {
      return await this.#request("session/prompt", { sessionId: this.#sessionId, prompt }, turnEndSchema);
    } finally {
      this.#turn = undefined;
      turn.abort();
      this.transcript.closeCalls();
    }
  }

  /** Asks it to end its turn early. */
  cancel(): void {
    if (!this.#turn || this.#turn.signal.aborted) return;
    this.wasCancelled = true;
    this.#turn.abort();
    this.#connection.notify("session/cancel", { sessionId: this.#sessionId });
  }

  get isGone(): boolean {
    return this.#options.stop.signal.aborted;
  }

  async #load(place: NewSessionRequest, sessionId: string): Promise<SessionOffer | undefined> {
    try {
      return await this.#request("session/load", { ...place, sessionId }, sessionSchema.catch({}));
    } catch {
      this.diedLoading = this.process.hasFailed;
      return undefined;
    }
  }

  async #request<Result>(method: string, params: object, schema: z.ZodType<Result>): Promise<Result> {
    const { signal } = this.#options.stop;
    signal.throwIfAborted();
    this.#watch();
    try {
      const { data } = schema.safeParse(await this.#connection.request(method, params));
      if (data === undefined) throw this.process.failure(`gave an answer to ${method} that is not ACP`);
      return data;
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      const said = printable(oneLine(error.message, 1000));
      const isSignedOut = error.code === AUTH_REQUIRED && method !== "session/prompt";
      throw this.process.failure(isSignedOut ? `is not signed in (${said})` : `refused ${method} (${said})`);
    } finally {
      this.#cancelTimer();
    }
  }

  /** Time spent waiting for a model or a person is not the program's silence. */
  #watch(): void {
    const { configuration, ports } = this.#run.host;
    const { idleTimeoutMs } = configuration.settings.subagents;
    const limit = this.#turn ? idleTimeoutMs : Math.min(idleTimeoutMs, MAX_START_MS);
    const { proxy } = this.#options;
    const seen = proxy?.activity;
    this.#cancelTimer();
    this.#cancelTimer = ports.clock.after(limit, () => {
      if (this.#asking > 0 || proxy?.isBusy || proxy?.activity !== seen) this.#watch();
      else this.process.fail(`sent nothing for ${limit / 1000} seconds (subagents.idleTimeoutMs)`, "idle");
    });
  }

  #take(line: string): void {
    if (this.#turn) this.#watch();
    if (!this.#connection.take(line)) this.process.fail("printed something that is not ACP");
    else if (this.transcript.excess) this.process.fail(this.transcript.excess);
  }

  /** Outside a turn, updates are a loaded session's history, which the log has already. */
  #update(params: unknown): void {
    const { data } = updateSchema.safeParse(params);
    if (!data || !this.#turn || data.sessionId !== this.#sessionId) return;
    const { update } = data;
    if (update.sessionUpdate === "usage_update") {
      if (update.cost) this.#options.onCost(update.cost);
      return;
    }
    this.transcript.take(update);
    if ("toolCallId" in update && !this.transcript.hasOpenCalls) this.#options.onPause();
  }

  async #decide(params: unknown): Promise<RequestPermissionResponse> {
    const { data } = permissionSchema.safeParse(params);
    const turn = this.#turn;
    if (!data || !turn || turn.signal.aborted) return { outcome: { outcome: "cancelled" } };
    const tracked = this.transcript.track({ ...data.toolCall, status: undefined });
    this.transcript.show(tracked);
    this.#asking++;
    const canAllow = data.options.some(({ kind }) => kind === "allow_once");
    const refusal = canAllow ? await refusalOf(tracked, this.#run, turn.signal) : NO_ALLOW_ONCE;
    this.#asking--;
    if (this.#turn !== turn || turn.signal.aborted) return { outcome: { outcome: "cancelled" } };
    this.#watch();
    if (refusal !== undefined) this.refusals.push(refusal);
    tracked.refusal = refusal;
    // An approval for always would spare it the next question, which is the gate's to decide.
    const option = data.options.find(({ kind }) => kind === (refusal === undefined ? "allow_once" : "reject_once"));
    return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
  }
}

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import {
  type AgentSummary,
  type BatchCounts,
  type ClientEvent,
  type Covey,
  CoveyError,
  decodeText,
  type Method,
  type MethodParams,
  type MethodResult,
  PERSON_SHELL,
  type Session,
  type SessionClient,
  type SessionState,
  type UsagePause,
} from "@covey/contracts";
import { abortController, LAST_CURSOR } from "@covey/internal";
import { readItems } from "../batch/items.js";
import { type BatchRow, runBatch } from "../batch/run-batch.js";
import { itemText } from "../batch/template.js";
import { tellRootOfBatch } from "./batch-results.js";
import type { ChildWorktrees } from "./child-worktrees.js";
import { contextOf } from "./commands/context.js";

import { changesOf } from "./commands/undo.js";

import { follow } from "./follow.js";
import { promptCommands } from "./mcp-command.js";
import type { SessionProfiles } from "./profiles.js";
import { currentBranch, projectFiles } from "./project.js";
import { knownModels, listCommands, runCommand } from "./slash-commands.js";
import { commandTask, TaskTracker } from "./tasks.js";

const OUTPUT_TAIL_BYTES = 8000;
/** The commands that can take back a landing, or bring it back. */
const MAY_UNDO = new Set(["undo", "redo", "rewind"]);

type Runtime = Pick<Covey, "ports" | "providers"> & Partial<Pick<Covey, "reload" | "checkModel">>;
type Handlers = { [M in Method]: (params: MethodParams<M>) => MethodResult<M> | Promise<MethodResult<M>> };

/** An open session, as a front end in this process sees it. Nothing is copied or validated on the way. */
export function sessionClient(covey: Runtime, session: Session): SessionClient {
  const client = clients.get(session) ?? new LocalClient(covey, session);
  clients.set(session, client);
  return client;
}

/** A session's front ends share one, so that each sees the batch, the landing or the command that another began. */
const clients = new WeakMap<Session, SessionClient>();

class LocalClient implements SessionClient {
  readonly state: SessionState;
  readonly #covey: Runtime;
  readonly #session: Session;
  /** They also hear the events that come from this client, and not from the session. */
  readonly #listeners = new Set<(event: ClientEvent) => void>();
  readonly #closed = abortController();
  #openRequests = 0;
  #pause: UsagePause | null = null;
  #shell: SessionState["shell"] = null;
  /** For the person's own command, and slash commands that take time. */
  #interruption = abortController();
  #batch: AbortController | undefined;
  #batchCounts: BatchCounts | null = null;
  #landing: AbortController | undefined;
  #sessionProfiles: SessionProfiles | undefined;

  constructor(covey: Runtime, session: Session) {
    this.#covey = covey;
    this.#session = session;
    this.state = liveState(session, () => ({ pause: this.#pause, shell: this.#shell, batch: this.#batchCounts }));
    session.on((event) => {
      if (event.type === "paused") this.#pause = { ...event.pause, waiting: event.waiting };
      else if (event.type === "unpaused") this.#pause = null;
      else if (event.type === "closed") {
        this.#closed.abort();
        this.#stopOwnWork();
        this.#landing?.abort();
      }
    });
  }

  agent = (id: string): AgentSummary | undefined => this.#session.agent(id);

  async request<M extends Method>(method: M, params: MethodParams<M>): Promise<MethodResult<M>> {
    this.#openRequests++;
    try {
      return await this.#handlers[method](params);
    } finally {
      this.#openRequests--;
    }
  }

  get isBusy(): boolean {
    return this.#openRequests > 0;
  }

  on = (listener: (event: ClientEvent) => void): (() => void) => {
    const tasks = this.#tracker(this.state.agents.flatMap(({ id, status }) => (status === "running" ? id : [])));
    const unsubscribe = this.#session.on((event) => {
      const task = event.type === "entry" && tasks.apply(event);
      listener(task ? { ...event, task } : event);
    });
    this.#listeners.add(listener);
    return () => {
      unsubscribe();
      this.#listeners.delete(listener);
    };
  };

  async *follow(
    options: { after?: string; fromNow?: boolean; signal?: AbortSignal } = {},
  ): AsyncGenerator<ClientEvent> {
    const session = this.#session;
    // A cursor read from the store may be ahead of the session's events. Reading a log waits until they are out.
    if (options.after && !this.#closed.signal.aborted) await session.log(this.state.agents[0]?.id ?? "");
    const { store } = this.#covey.ports;
    const source = { store, sessionId: session.id, on: this.on, newTracker: () => this.#tracker() };
    const after = options.after ?? (options.fromNow ? session.use(LAST_CURSOR)?.() : undefined);
    yield* follow(source, { ...options, after, closed: this.#closed.signal });
  }

  readonly #handlers: Handlers = {
    send: ({ prompt, until }) => this.#session.send(prompt, { until }),
    carryOn: ({ until }) => this.#session.carryOn({ until }),
    interrupt: () => {
      this.#stopOwnWork();
      return done(this.#session.interrupt());
    },
    answer: ({ requestId, answer }) => done(this.#session.answer(requestId, answer)),
    message: ({ agentId, text }) => this.#session.message(agentId, text),
    stop: ({ taskId }) => done(this.#session.stop(taskId)),
    moveToBackground: ({ agentId }) => done(this.#session.moveToBackground(agentId)),
    setMode: ({ mode }) => done(this.#session.setMode(mode)),
    log: ({ agentId }) => this.#session.log(agentId),
    contextWindow: () => this.#session.contextWindow(),
    context: () => contextOf(this.#session).usage(),
    shell: ({ command }) => this.#runShell(command),
    files: () => projectFiles(this.#covey.ports.shell, this.state.cwd),
    branch: () => currentBranch(this.#covey.ports.shell, this.state.cwd),
    taskOutput: ({ taskId }) => this.#taskOutput(taskId),
    commands: () => [
      ...listCommands(this.#session.configuration, this.#session.extensions.commands()),
      ...promptCommands(this.#session),
    ],
    command: ({ name, argument = "" }) =>
      runCommand(
        { covey: this.#covey, session: this.#session, state: this.state, signal: this.#interruption.signal },
        name,
        argument.trim(),
      ).finally(() => MAY_UNDO.has(name) && this.#emit({ type: "worktrees_changed" })),
    profiles: async () => (await this.#profiles()).list(),
    profileFile: async ({ name }) => (await this.#profiles()).file(name),
    changeProfile: async ({ name, change }) => (await this.#profiles()).change(name, change),
    knownModels: () =>
      knownModels({ configuration: this.#session.configuration, providers: () => this.#covey.providers() }),
    batchSize: async ({ glob }) => (await readItems({ each: [glob] }, this.state.cwd)).length,
    usualCheck: () => this.#session.configuration.settings.worktrees?.check ?? null,
    batch: (params) => this.#runBatch(params),
    stopBatch: () => done(this.#batch?.abort()),
    worktrees: async ({ agentIds }) => (await this.#worktrees()).states(agentIds),
    diff: async ({ agentId }) => (await this.#worktrees()).diff(agentId),
    land: (params) => this.#land(params),
    stopLanding: () => done(this.#landing?.abort()),
    discard: async ({ agentId }) =>
      done((await this.#worktrees()).discard(agentId).finally(() => this.#emit({ type: "worktrees_changed" }))),
    changes: ({ agent }) => changesOf(this.#session, agent),
    undo: (options) => this.#session.undo(options).finally(() => this.#emit({ type: "worktrees_changed" })),
    redo: (options) => this.#session.redo(options).finally(() => this.#emit({ type: "worktrees_changed" })),
    close: () => done(this.#session.close()),
  };

  #emit(event: ClientEvent): void {
    for (const listener of this.#listeners) listener(event);
  }

  #stopOwnWork(): void {
    this.#interruption.abort(new CoveyError("It was interrupted.", { code: "stopped" }));
    this.#interruption = abortController();
  }

  async #runShell(command: string): Promise<MethodResult<"shell">> {
    if (!command.trim()) throw new CoveyError("Give a command to run.", { code: "usage" });
    if (this.#shell) throw new CoveyError("Your last command is still running. Wait for it, or interrupt it.");
    const shell = this.#session.use(PERSON_SHELL);
    if (!shell) throw new CoveyError("This session has no shell.", { code: "usage" });
    const id = `shell_${randomUUID()}`;
    this.#shell = { id, command };
    this.#emit({ type: "shell_changed" });
    try {
      return await shell.run(command, { id, signal: this.#interruption.signal });
    } finally {
      this.#shell = null;
      this.#emit({ type: "shell_changed" });
    }
  }

  async #profiles(): Promise<SessionProfiles> {
    const { SessionProfiles } = await import("./profiles.js");
    this.#sessionProfiles ??= new SessionProfiles(this.#covey, this.#session, (message) =>
      this.#emit({ type: "diagnostic", diagnostic: { path: "profiles", severity: "warning", message } }),
    );
    return this.#sessionProfiles;
  }

  async #worktrees(): Promise<ChildWorktrees> {
    return new (await import("./child-worktrees.js")).ChildWorktrees(this.#covey.ports, this.#session);
  }

  async #land({ agentIds, check }: MethodParams<"land">): Promise<MethodResult<"land">> {
    if (this.#landing) throw new CoveyError("A landing is under way. Wait for it, or stop it.");
    this.#landing = abortController();
    const { signal } = this.#landing;
    const onProgress = (text: string): void => this.#emit({ type: "landing_progress", text });
    try {
      return await (await this.#worktrees()).land(agentIds, { check, signal, onProgress });
    } finally {
      this.#landing = undefined;
      this.#emit({ type: "worktrees_changed" });
    }
  }

  #tracker(running?: string[]): TaskTracker {
    const folder = join(this.#session.configuration.paths.coveyHome, "sessions", this.#session.id);
    return new TaskTracker(this.agent, folder, running);
  }

  async #taskOutput(taskId: string): Promise<string> {
    const job = this.#session.jobs().find(({ id }) => id === taskId);
    if (!job) throw new CoveyError(`No background command "${taskId}" is running.`);
    const { files } = this.#covey.ports;
    const size = (await files.stat(job.outputFile))?.size ?? 0;
    const range = { start: Math.max(0, size - OUTPUT_TAIL_BYTES), length: OUTPUT_TAIL_BYTES };
    return size > 0 ? decodeText(await files.read(job.outputFile, range)) : "";
  }

  async #runBatch({ glob, prompt, agent }: MethodParams<"batch">): Promise<MethodResult<"batch">> {
    if (this.#batch) throw new CoveyError("A batch is running. Wait for it, or stop it.");
    this.#batch = abortController();
    const rows: BatchRow[] = [];
    try {
      const items = await readItems({ each: [glob] }, this.state.cwd);
      this.#batchCounts = { total: items.length, completed: 0, failed: 0 };
      this.#emit({ type: "batch_changed" });
      const { total, completed, failed, halted } = await runBatch(this.#session, {
        prompt,
        agent,
        signal: this.#batch.signal,
        items,
        window: this.#session.configuration.settings.subagents.maxConcurrent,
        onRow: (row, { total, completed, failed }) => {
          const { item, status, result, error } = row;
          rows.push(row);
          const text = error ?? (typeof result === "string" ? result : JSON.stringify(result));
          const counts = { total, completed, failed };
          this.#batchCounts = counts;
          this.#emit({ type: "batch_item", item: itemText(item), status, text, counts });
        },
      });
      await tellRootOfBatch(this.#session, this.#covey.ports.files, { glob, prompt, total }, rows);
      return { total, completed, failed, halted };
    } finally {
      this.#batch = undefined;
      this.#batchCounts = null;
      this.#emit({ type: "batch_changed" });
    }
  }
}

/** JSON has no `undefined`. */
async function done(work: unknown): Promise<null> {
  await work;
  return null;
}

/** `own` gives what the client knows and the session does not. */
function liveState(session: Session, own: () => Pick<SessionState, "pause" | "shell" | "batch">): SessionState {
  return {
    id: session.id,
    cwd: session.configuration.paths.cwd,
    get model() {
      return session.describe().model;
    },
    get mode() {
      return session.describe().mode;
    },
    get tools() {
      return session.describe().prompt.tools.map(({ name }) => name);
    },
    get mcpServers() {
      return session.describe().mcpServers;
    },
    get profiles() {
      return session.configuration.profiles.filter(({ enabled }) => enabled).map(({ name }) => name);
    },
    get skills() {
      return session.configuration.skills.map(({ name }) => name);
    },
    get agents() {
      return session.agents();
    },
    get jobs() {
      return session.jobs().map((job) => commandTask(job, job.agentId, "running"));
    },
    get approvals() {
      return session.approvals();
    },
    get totals() {
      return session.totals();
    },
    get statusItems() {
      return session.extensions.statusItems();
    },
    get pause() {
      return own().pause;
    },
    get shell() {
      return own().shell;
    },
    get batch() {
      return own().batch;
    },
  };
}

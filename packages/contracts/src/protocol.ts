// A session as a front end sees it: what it can ask, and what it hears. All of it survives JSON.
import type { AgentStatus, AgentSummary } from "./agent.js";
import type { ApprovalAnswer, ApprovalRequest } from "./approvals.js";
import type { PermissionMode } from "./authority.js";
import type { SessionDiff, UndoOptions, UndoReport } from "./checkpoints.js";
import type { McpServerStatus } from "./configuration.js";
import type { Block } from "./conversation.js";
import type { ShellRun } from "./display.js";
import type { Pause, SessionEvent } from "./events.js";
import type { StatusItem } from "./extensions.js";
import type { LandingReport, LandingState } from "./landing.js";
import type { LogRecord, Outcome } from "./log.js";
import type { ContextUsage } from "./person-services.js";
import type { Profile } from "./profile.js";
import type { RunResult, Totals } from "./session.js";
import type { Delivery } from "./tasks.js";

/** Goes up when a reader of the previous version would misread a message. New methods, events and fields do not raise it. */
export const PROTOCOL_VERSION = 1;

/** A child agent or a background command. */
export interface Task {
  id: string;
  kind: "agent" | "command";
  /** The agent that started it, and the call that did. */
  parentId: string;
  callId?: string;
  description: string;
  /** A child's profile. */
  agentType?: string;
  status: AgentStatus;
  /** A child in the foreground has none. */
  outputFile?: string;
}

/** A provider's usage limit, which holds up the session's agents. */
export interface UsagePause extends Pause {
  /** Whether the session goes on by itself when it resets. */
  waiting: boolean;
}

export interface SessionState {
  id: string;
  cwd: string;
  /** The root's model, mode and tools. */
  model: string;
  mode: PermissionMode;
  tools: readonly string[];
  mcpServers: readonly McpServerStatus[];
  /** The names of the enabled profiles, and of the skills. */
  profiles: readonly string[];
  skills: readonly string[];
  /** The root, then the others in order of creation. */
  agents: readonly AgentSummary[];
  /** Background commands that are running. */
  jobs: readonly Task[];
  /** Oldest first. */
  approvals: readonly ApprovalRequest[];
  totals: Totals;
  pause: UsagePause | null;
  /** What plugins show in the status line. */
  statusItems?: readonly StatusItem[];
  /** The person's own command that is running. `id` is the `callId` of its `tool_output` events. */
  shell: { id: string; command: string } | null;
  /** How far the batch that is running has come. */
  batch?: BatchCounts | null;
}

export interface SlashCommand {
  name: string;
  description: string;
  argumentHint?: string;
  aliases?: readonly string[];
  /** A `built-in` one is run with `command`. A `skill` is a prompt, and goes to `send`. */
  source: "built-in" | "skill";
  /** The plugin whose code it runs. It counts as `built-in`. */
  plugin?: string;
}

/** What a slash command gives a front end to show or to do. */
export type CommandResult =
  /** It changed something. `draft` is for the person's input field. */
  | { kind: "done"; text: string; draft?: string; warning?: string }
  /** It had nothing to do. */
  | { kind: "nothing"; text: string }
  /** A table's first row is its header, and its columns after the first hold figures. `gauge` is from 0 to 1. `patch` is git's. */
  | { kind: "report"; title: string; table?: string[][]; gauge?: number; patch?: string; text: string }
  /** Run the same command again with the chosen `value` as its argument. With `other`, a hint, any text may be typed. */
  | {
      kind: "choice";
      title: string;
      text?: string;
      options: { label: string; detail?: string; value: string }[];
      other?: string;
    }
  /** Open this session in place of the present one, in which `running` tasks would pause or end. */
  | { kind: "switch"; options: { resume?: string; model?: string; permissionMode?: PermissionMode }; running: number };

export interface BatchCounts {
  total: number;
  completed: number;
  failed: number;
}

/** Where the worktree of an isolated child stands. The child's `receipt` has its files and its check. */
export interface ChildWorktree {
  agentId: string;
  /** `removed`: it was discarded or pruned. */
  state: LandingState | "removed" | "unreadable";
  reason?: string;
}

export interface ProfileSummary
  extends Pick<Profile, "name" | "description" | "enabled" | "model" | "path" | "prompt"> {
  source: string;
  tools?: string[];
  /** Its file is the person's own. Any other can only be disabled, or given a model. */
  isEditable: boolean;
  /** What is wrong with its file. */
  faults: string[];
}

export type ProfileChange =
  | { kind: "create"; scope: "user" | "project"; description: string; prompt: string }
  | { kind: "edit"; field: "description" | "prompt" | "tools"; text: string }
  /** Both are the file's bytes, in base64. It is refused unless the file is still `original`, and `edited` loads. */
  | { kind: "replace"; original: string; edited: string }
  | { kind: "enable"; enabled: boolean }
  | { kind: "model"; model: string }
  | { kind: "remove" };

type None = Record<string, never>;

/** What a front end can ask. Most are the `Session` methods of the same name. */
export interface SessionMethods {
  send(params: { prompt: string | Block[]; until?: "turn" | "tree" }): RunResult;
  carryOn(params: { until?: "turn" | "tree" }): RunResult;
  interrupt(params: None): null;
  answer(params: { requestId: string; answer: ApprovalAnswer }): null;
  message(params: { agentId: string; text: string }): Delivery;
  stop(params: { taskId: string }): null;
  moveToBackground(params: { agentId: string }): null;
  setMode(params: { mode: PermissionMode }): null;
  log(params: { agentId: string }): LogRecord[];
  contextWindow(params: None): number;
  /** What fills the root's window. */
  context(params: None): ContextUsage;
  /** Runs a command as the person's own act, and tells the root of it. `interrupt` stops it. */
  shell(params: { command: string }): ShellRun;
  /** The paths in the session's folder that git does not ignore, shallow ones first. Folders end in a slash. */
  files(params: None): string[];
  /** Git's branch in the session's folder, or the short id of a detached HEAD. */
  branch(params: None): string | null;
  /** The end of what a running background command has written. */
  taskOutput(params: { taskId: string }): string;
  commands(params: None): SlashCommand[];
  command(params: { name: string; argument?: string }): CommandResult;
  /** Reads settings, profiles and skills again, and gives the profiles, disabled ones too. */
  profiles(params: None): ProfileSummary[];
  /** The bytes of an editable profile's file, in base64. */
  profileFile(params: { name: string }): string;
  /** `path` is that of a new profile, or of the copy that is kept of a removed one. */
  changeProfile(params: { name: string; change: ProfileChange }): { path?: string };
  /** The models that settings name, and the default of each provider that can be used. */
  knownModels(params: None): string[];
  /** How many files a `batch` with this glob would take. */
  batchSize(params: { glob: string }): number;
  /** The setting `worktrees.check`. */
  usualCheck(params: None): string | null;
  /** Runs a child for each file that matches `glob`. `halted` says why the rest were not started. */
  batch(params: { glob: string; prompt: string; agent?: string }): BatchCounts & { halted?: string };
  stopBatch(params: None): null;
  /** A row for each of these children that has a worktree of its own, or has left one. */
  worktrees(params: { agentIds: string[] }): ChildWorktree[];
  /** A worktree's changes as git's patch, for reading: it lacks the content of binary files, and may be cut short. */
  diff(params: { agentId: string }): { patch: string; isCut: boolean; leftOut: string[] };
  /** Lands these children's changes in the root's files, in order, as approved by the person. The root is told. */
  land(params: { agentIds: string[]; check?: string }): LandingReport;
  stopLanding(params: None): null;
  /** Deletes an ended child's worktree and branch, whatever they hold. The root is told. */
  discard(params: { agentId: string }): null;
  /** What the session's agents, or one child, changed in the workspace. The patch may be cut short. */
  changes(params: Pick<UndoOptions, "agent">): Omit<SessionDiff, "patch"> & { patch: string; isCut: boolean };
  undo(params: UndoOptions): UndoReport;
  redo(params: Pick<UndoOptions, "dryRun">): UndoReport;
  close(params: None): null;
}

export type Method = keyof SessionMethods;
export type MethodParams<M extends Method> = Parameters<SessionMethods[M]>[0];
export type MethodResult<M extends Method> = ReturnType<SessionMethods[M]>;

/** What a front end hears. */
export type ClientEvent =
  | Exclude<SessionEvent, { type: "entry" }>
  /** `task` is there when the entry starts or ends one. `cursor` is there for those who `follow`. */
  | ({ type: "entry"; task?: Task; cursor?: string } & LogRecord)
  | { type: "batch_item"; item: string; status: Outcome["status"]; text: string; counts: BatchCounts }
  /** A batch has begun or ended, so `state.batch` has changed. */
  | { type: "batch_changed" }
  /** `state.shell` has changed. */
  | { type: "shell_changed" }
  /** How a `land` request is going. */
  | { type: "landing_progress"; text: string }
  /** A `land`, a `discard`, an undo or a redo has ended, so `worktrees` may give something else. */
  | { type: "worktrees_changed" };

/** One session, for a front end. */
export interface SessionClient {
  /** As it is now. Each field is worked out when it is read. */
  readonly state: SessionState;
  /** One of `state.agents`, without the cost of the rest. */
  agent(id: string): AgentSummary | undefined;
  request<M extends Method>(method: M, params: MethodParams<M>): Promise<MethodResult<M>>;
  /** In the session's own process: whether a request of any front end, such as a landing, is still under way. */
  readonly isBusy?: boolean;
  /** Hears what happens from now on. Gives the function that stops this. */
  on(listener: (event: ClientEvent) => void): () => void;
  /**
   * The stored entries after a cursor, or all of them, and then what happens, until the session closes or `signal`
   * aborts. A reader that comes back with the last cursor that it saw misses no entry and gets none twice.
   * With `fromNow`, it may skip the entries that are stored already.
   */
  follow(options?: { after?: string; fromNow?: boolean; signal?: AbortSignal }): AsyncIterable<ClientEvent>;
}

/** From a front end in another process. It begins with `attach`. */
export type ClientMessage =
  /**
   * With `fromNow`, the entries that are stored already are not sent. With `agents: "paged"`, a long list of agents comes
   * in pieces: see `moreAgents`. With "running", it has only the root and those that run, until others change.
   */
  | { type: "attach"; version: number; after?: string; fromNow?: boolean; agents?: "paged" | "running" }
  | { [M in Method]: { type: "request"; id: string | number; method: M; params: MethodParams<M> } }[Method];

/** To a front end in another process. */
export type ServerMessage =
  /**
   * `isTask`: the process has one task, and ends the connection when that is done. `moreAgents`: how many more agents
   * come in the `state` messages that follow, before any event.
   */
  | { type: "attached"; version: number; state: SessionState; isTask?: boolean; moreAgents?: number }
  | { type: "event"; event: ClientEvent }
  /** Replaces these fields of the state, except that `agents` holds only those that are new or have changed. */
  | { type: "state"; state: Partial<SessionState> }
  | { type: "response"; id: string | number; result: unknown }
  /** Without an `id`, it is about the attachment, or a message that could not be read. */
  | { type: "error"; id?: string | number; code: string; message: string };

import type { AgentDefinition, AgentRef, Metadata } from "./app.js";
import type { ApprovalAnswer } from "./approvals.js";
import type { Configuration, McpOAuth } from "./configuration.js";
import type { Prompt } from "./model.js";
import type { Ports } from "./ports/ports.js";
import type { SessionInfo } from "./ports/store.js";
import type { FollowOptions, Recovered, RecoverOptions, ResumeOptions } from "./replicas.js";
import type { Session, SessionOptions } from "./session.js";
import type { StreamEvent } from "./stream.js";

/** An MCP server as settings write it. */
export type McpServerInput = { rootOnly?: boolean } & (
  | { type?: "stdio"; command: string; args?: readonly string[]; env?: Record<string, string>; cwd?: string }
  | { type?: "http" | "sse"; url: string; headers?: Record<string, string>; oauth?: McpOAuth }
);

export interface OpenSessionOptions extends SessionOptions<AgentRef> {
  /**
   * The folder that it works in, whose settings, rules, hooks, plugins and profiles it gets. The Covey's own if absent.
   * A resumed session stays in its own folder, and comes here only if that is gone.
   */
  cwd?: string;
  /** Trusts that folder's project for this session. A Covey's own `trust` covers its own project alone. */
  trust?: boolean;
  /** For this session alone, over the folder's servers of the same names. */
  mcpServers?: Readonly<Record<string, McpServerInput>>;
  /** More folders for this session alone, beside the Covey's own. They replace the stored ones, also if there are none. */
  addDirs?: readonly string[];
  /** A new session starts with what this stored one was started with, as if it were resumed. */
  like?: string;
  /**
   * What stays of the options that a stored session was started with.
   * - `unless-given`, the default: each, unless it is given again, here or to the Covey.
   * - `all`: what is given is added. Lists add up, and the lower limit and the stricter mode hold.
   * - `none`: the session can be read and rewound, and runs nothing. What is stored stays for the next resume.
   */
  keep?: "unless-given" | "all" | "none";
  /** Stored options and guards to go on without, from now on. The error for a lost guard gives its name. */
  drop?: readonly string[];
}

export interface ReloadOptions {
  /** A trusted folder that has changed keeps what it had, and the reload fails. Otherwise it loses its hooks and servers. */
  keepTrusted?: boolean;
}

export interface ProviderModels {
  provider: string;
  /** `contextWindow` is absent where a server settles it only as it loads the model. */
  models: { id: string; contextWindow?: number; isDefault?: boolean }[];
  /** Why the provider cannot be used, such as for want of a key. */
  unavailable?: string;
  /** Why its server could not be asked. `models` then holds those that settings name. */
  error?: string;
}

/** One assembled runtime. Two of them share nothing. */
export interface Covey {
  /** That of its own folder, as are `providers`, `models`, `checkModel` and `previewPrompt`. */
  readonly configuration: Configuration;
  readonly ports: Ports;
  /** Opens a new session, or with `resume` a stored one. Its results have the type of its agent's. */
  openSession<Output = unknown>(
    options?: OpenSessionOptions & { agent?: string | AgentDefinition<Output> },
  ): Promise<Session<Output>>;
  // Last, and with the same type parameter, so that a wrapper which knows only names still compiles.
  openSession<Output = unknown>(options?: SessionOptions): Promise<Session<Output>>;
  /** Stored sessions, the most recently updated first. Each pair of `metadata` must match. */
  listSessions(filter?: { metadata?: Metadata; limit?: number }): Promise<SessionInfo[]>;
  /** A session's stream, whichever process holds it. It waits while the run is paused or cut short, and ends with the run. */
  follow(sessionId: string, options?: FollowOptions): AsyncIterableIterator<StreamEvent>;
  /**
   * Answers a request of a session that any process holds, and resolves when the answer is stored. If none holds it, it is
   * opened with `options`, goes on in the background, and is closed. The same answer twice counts once. Any other fault of
   * the request has the code `not_waiting`.
   */
  answer(sessionId: string, requestId: string, answer: ApprovalAnswer, options?: ResumeOptions): Promise<void>;
  /**
   * Carries on the sessions that a process left in the middle of their work, and closes each when it ends or pauses.
   * Any number of processes may call it, at any time: each session goes to one of them.
   */
  recover(options?: RecoverOptions): Promise<Recovered[]>;
  /** Each provider, with the reason if it cannot be used. */
  providers(): { name: string; defaultModel?: string; unavailable?: string }[];
  /** The providers that take a stored key, each with the setting or variable that would be used in its place. */
  logins(): { provider: string; overriddenBy?: string }[];
  /** The models of each provider, or of one. Local servers and named endpoints are asked what they hold. */
  models(provider?: string): Promise<ProviderModels[]>;
  /** Its plugins' subcommands. `run` gives what the plugin's does. */
  subcommands(): { plugin: string; name: string; description: string; run(args: string[]): Promise<unknown> }[];
  /** Throws, saying why, if a profile could not name this model. */
  checkModel(text: string): void;
  /** The prompt that a child of this profile would be sent. Nothing is stored, and no model is called. */
  previewPrompt(profile: string): Promise<Prompt>;
  /**
   * Reads files, stored keys and the environment again, for every folder. Open sessions use the new providers and keys
   * from their next call, and the new profiles for agents made from now on.
   */
  reload(options?: ReloadOptions): Promise<void>;
  /** Closes its sessions and ports. */
  close(): Promise<void>;
}

import type { PermissionMode, PermissionRule } from "./authority.js";
import type { CheckpointSettings } from "./checkpoints.js";
import type { Diagnostic } from "./errors.js";
import type { HookBinding } from "./hooks.js";
import type { PluginInfo } from "./plugin-info.js";
import type { Profile, SavedWorkflow, Skill } from "./profile.js";

export interface ModelLimits {
  contextWindow?: number;
  maxOutputTokens?: number;
}

/** A named endpoint. One named like a preset needs only what differs from it. */
export interface ProviderSettings extends ModelLimits {
  /** The preset that it builds on, where its name does not say so. */
  preset?: string;
  api?: "anthropic" | "chat" | "responses" | "gemini";
  baseUrl?: string;
  /** From code, a function: it is called once, and again when its key is refused; one refresh serves the whole tree. */
  apiKey?: string | (() => string | Promise<string>);
  /** The environment variable that holds the key. */
  apiKeyEnv?: string;
  /** A shell command that prints the key. It runs again when the key expires or is refused. */
  apiKeyCommand?: string;
  /** How long a key from a command or a function is used. */
  apiKeyTtlMs?: number;
  /** The header that carries the key, if not the API's usual one. `Authorization` gets `Bearer`. */
  apiKeyHeader?: string;
  headers?: Record<string, string>;
  /** Azure's resource, and the names of its deployments by model id. */
  resource?: string;
  deployments?: Record<string, string>;
  /** Bedrock's. */
  region?: string;
  /** Vertex's. */
  project?: string;
  location?: string;
  defaultModel?: string;
  models?: Record<string, ModelLimits>;
}

/** An agent program that speaks ACP. One named like a preset needs only what differs from it. */
export interface ProgramSettings {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  /** The provider that its model calls go to. Its child's own if absent. */
  provider?: string;
  /** It gets the network and its `signInFiles`, in place of the proxy. Only the person's own settings can say so. */
  ownSignIn?: boolean;
  /** From the home folder. */
  signInFiles?: string[];
}

/** Dollars per million tokens. Cache prices are the input price if absent. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface SubagentSettings {
  maxDepth: number;
  maxTurns: number;
  maxConcurrent: number;
  maxPerSession: number;
  /** The `agent()` calls of one workflow's run. 1,000 if absent. */
  maxPerWorkflow?: number;
  checkAttempts?: number;
  idleTimeoutMs: number;
  autoBackgroundMs?: number;
  implicitFork: boolean;
  backgroundBashMaxMs: number;
  /** If set, a model sums up each background child's progress this often. */
  progressSummaryMs?: number;
}

/** Settings with every layer merged and every default filled in. */
export interface Settings {
  model?: string;
  subagentModel?: string;
  modelAliases: Record<string, string>;
  providers: Record<string, ProviderSettings>;
  programs?: Record<string, ProgramSettings>;
  /** By `provider/model` or bare model id. */
  prices: Record<string, Price>;
  maxBudgetUsd?: number;
  /** How often in a row an agent may make the same call with the same result. 25 if absent. */
  maxRepeats?: number | false;
  /** How often stop hooks may send an agent back in one run. 8 if absent. */
  maxStopBlocks?: number | false;
  /** Plugins' options, by the plugin's name. `Configuration.plugins` has the values that hold. */
  plugins?: Record<string, Record<string, unknown>>;
  subagents: SubagentSettings;
  /** Its rule lists are in `Configuration.rules`. Folders are absolute. */
  permissions: { defaultMode: PermissionMode; additionalDirectories: string[] };
  /** Variables for commands. */
  env?: Record<string, string>;
  /** Whether commands get the `PATH`, variables and functions of the person's shell files. True if absent. */
  shellSetup?: boolean;
  /** Folders are absolute. */
  sandbox: { writable: string[]; readable?: string[] };
  /** Commands: `setup` runs in each new worktree, and `check` is the default check of isolated children and landings. */
  worktrees?: { setup?: string; check?: string };
  memory: { enabled: boolean; use: boolean };
  /** On unless false. */
  checkpoints?: boolean | CheckpointSettings;
  /** Closing the terminal detaches the UI's session, and does not pause it. */
  keepRunning?: boolean;
  webSearch?: { backend: "brave" | "searxng" | "tavily"; url?: string; apiKeyEnv?: string };
  /** PostgreSQL in place of the home's SQLite. It has `url` or `urlEnv`, and is read once, when a Covey is made. */
  store?: { url?: string; urlEnv?: string; schema?: string; maxConnections?: number; timeoutMs?: number };
  remote?: {
    address?: string;
    queue?: string;
    namespace?: string;
    /** How long a spawn waits for a worker. */
    waitSeconds?: number;
    /** The variable with the keys that encrypt a child's work, separated by commas. */
    keyEnv?: string;
    /** The absolute path of a module whose default export is a Temporal payload codec. */
    codec?: string;
    /** The variable with the address of a PostgreSQL database, which then holds files and long messages. */
    storageUrlEnv?: string;
    /** The names in `env` that a session sends with its children, or that a worker accepts. */
    env?: string[];
  };
}

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  modelAliases: {},
  providers: {},
  prices: {},
  subagents: {
    maxDepth: 1,
    maxTurns: 200,
    maxConcurrent: 32,
    maxPerSession: 2000,
    idleTimeoutMs: 600_000,
    implicitFork: false,
    backgroundBashMaxMs: 60_000,
  },
  permissions: { defaultMode: "default", additionalDirectories: [] },
  sandbox: { writable: [] },
  memory: { enabled: true, use: true },
};

/** How to sign in to an MCP server, where discovery and registration do not settle it. */
export interface McpOAuth {
  /** Of a client that was registered by hand. */
  clientId?: string;
  clientSecret?: string;
  /** The port of that client's redirect address, `http://localhost:PORT/callback`. */
  callbackPort?: number;
  /** Separated by spaces. */
  scopes?: string;
}

/** An MCP server, with its variables expanded. */
export type McpServerConfig = { source: string; rootOnly?: boolean } & (
  | { type: "stdio"; command: string; args: string[]; env: Record<string, string>; cwd?: string }
  | { type: "http" | "sse"; url: string; headers: Record<string, string>; oauth?: McpOAuth }
);

export interface McpServerStatus {
  name: string;
  status: "connected" | "failed";
  tools: number;
  error?: string;
  /** It failed for want of a sign-in. */
  needsLogin?: boolean;
}

/** All real and absolute. */
export interface Paths {
  cwd: string;
  /** The repository's root, or `cwd` outside one. */
  projectRoot: string;
  userHome: string;
  coveyHome: string;
}

export interface Instruction {
  path: string;
  text: string;
  /** The files that it is for: globs from the folder `base`. */
  scope?: { base: string; globs: readonly string[]; except: readonly string[] };
}

/** All that was found in files and flags. What needs trust and lacks it is left out. */
export interface Configuration {
  paths: Paths;
  /** Parts may wait even so: those that were not read by the version that stored the trust. */
  trusted: boolean;
  /** What the project asks for that waits for trust, a line each. */
  awaitingTrust: readonly string[];
  settings: Settings;
  rules: readonly PermissionRule[];
  hooks: readonly HookBinding[];
  /** Those that were given or found, without Covey's own. */
  plugins?: readonly PluginInfo[];
  mcpServers: Readonly<Record<string, McpServerConfig>>;
  /** The winner of each name, disabled ones too. */
  profiles: readonly Profile[];
  /** Skills and slash commands. */
  skills: readonly Skill[];
  /** The winner of each name. */
  workflows?: readonly SavedWorkflow[];
  /** The user's, then `AGENTS.md`, `CLAUDE.md` and rules from above the project down to `cwd`. */
  instructions: readonly Instruction[];
  /** The rules that have a `scope`. If this is absent, subfolders' instructions are not looked for either. */
  pathInstructions?: readonly Instruction[];
  diagnostics: readonly Diagnostic[];
}

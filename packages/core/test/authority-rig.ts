// The real gate on a real folder, with just enough of a session around it.
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  type Access,
  type Agent,
  type AgentSpec,
  type ApprovalAnswer,
  type ApprovalSubject,
  type Configuration,
  DEFAULT_SETTINGS,
  type Files,
  type Host,
  type PermissionMode,
  type Profile,
  type SessionEvent,
  type ShellCommand,
  type Tool,
  type ToolInvocation,
  textOf,
  textOutput,
} from "@covey/contracts";
import { onTestFinished } from "vitest";
import { createGate, createPermissions, narrowCeiling, rootCeiling, standingMode } from "../src/authority/index.js";

export interface Probe {
  tool: Partial<Tool> & { name: string };
  accesses?: (cwd: string) => Access[];
  advice?: ToolInvocation["advice"];
}

const at = (cwd: string, path: string) => (path.startsWith("/") ? path : `${cwd}/${path}`);
const fileTool = (name: string, kind: "read" | "write") => (path: string) =>
  ({ tool: { name, effect: kind }, accesses: (cwd) => [{ kind, path: at(cwd, path) }] }) satisfies Probe;

export const read = fileTool("Read", "read");
export const grep = fileTool("Grep", "read");
export const write = fileTool("Write", "write");
export const edit = fileTool("Edit", "write");
export const bash = (command: string, leaveSandbox = false): Probe => ({
  tool: { name: "Bash" },
  accesses: (cwd) => [{ kind: "shell", command, cwd, leaveSandbox }],
});
export const fetchUrl = (url: string): Probe => ({
  tool: { name: "WebFetch", effect: "read" },
  accesses: () => [{ kind: "fetch", url }],
});
export const spawn = (name: string): Probe => ({
  tool: { name: "Agent", effect: "coordinate" },
  accesses: () => [{ kind: "agent", name }],
});
export const skill = (name: string): Probe => ({
  tool: { name: "Skill", effect: "read" },
  accesses: () => [{ kind: "skill", name }],
});
export const mcp = (server: string, name: string): Probe => ({ tool: { name: `mcp__${server}__${name}`, server } });

export function profile(fields: Partial<Profile> = {}): Profile {
  return { name: "p", description: "", prompt: "", aliases: [], source: "user", enabled: true, ...fields };
}

/** Makes `project` and `home` side by side. A text of `-> x` is a symlink. Gives the project's path. */
export function makeProject(files: Record<string, string> = {}): string {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "covey-authority-")));
  onTestFinished(() => rmSync(top, { recursive: true, force: true }));
  const all = {
    "README.md": "",
    "src/a.ts": "",
    "private/key.txt": "",
    "link.txt": "-> private/key.txt",
    out: "-> ../home",
    ".git/config": "",
    "../home/notes.txt": "",
    ...files,
  };
  for (const [name, text] of Object.entries(all)) {
    const path = join(top, "project", name);
    mkdirSync(dirname(path), { recursive: true });
    if (text.startsWith("-> ")) symlinkSync(text.slice(3), path);
    else writeFileSync(path, text);
  }
  return join(top, "project");
}

/** Synchronous, since the property tests ask many thousands of times. */
function linkAt(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

async function realPath(path: string): Promise<string> {
  let real = "/";
  for (const segment of path.split("/")) {
    const target = linkAt(join(real, segment));
    real = target === undefined ? join(real, segment) : await realPath(at(real, target));
  }
  return real;
}

const files = {
  realPath,
  read: (path: string) => readFile(path),
  list: (path: string) => readdir(path),
  stat: (path: string) =>
    stat(path).then(
      (info) => ({ kind: info.isDirectory() ? "folder" : "file" }),
      () => undefined,
    ),
};

export interface RigOptions {
  mode?: PermissionMode;
  allow?: string[];
  ask?: string[];
  deny?: string[];
  sandbox?: boolean;
  /** Its sandbox knows none of the optional fields. */
  releasedShell?: boolean;
  /** What `env` prints. */
  environment?: string;
  /** Replaces methods of the files port. */
  disk?: Partial<Files>;
  project?: string;
  files?: Record<string, string>;
  configuration?: Partial<Configuration>;
  /** Declines if absent. `null` means that there is nobody to ask. */
  person?: ((subject: ApprovalSubject) => ApprovalAnswer | Promise<ApprovalAnswer>) | null;
}

function makeAgent(spec: Partial<AgentSpec>, parent?: Agent): Agent {
  const notes = new Map<string, unknown>();
  const watchers: (() => void)[] = [];
  const until = (holds: () => boolean) => new Promise<void>((resolve) => watchers.push(() => holds() && resolve()));
  const note = async (name: string, value: unknown) => {
    notes.set(name, value);
    for (const check of watchers) check();
  };
  return {
    id: "agent",
    parent,
    depth: parent ? parent.depth + 1 : 0,
    state: { spec: { prompt: { tools: [] }, ...spec }, notes, runs: 0 },
    note,
    until,
  } as unknown as Agent;
}

export function rig(options: RigOptions = {}) {
  const cwd = options.project ?? makeProject(options.files);
  const home = join(cwd, "../home");
  const rules = (["allow", "ask", "deny"] as const).flatMap((behavior) =>
    (options[behavior] ?? []).map((rule) => ({ behavior, rule, source: "the settings", base: cwd })),
  );
  const configuration = {
    paths: { cwd, projectRoot: cwd, userHome: home, coveyHome: join(home, ".covey") },
    settings: DEFAULT_SETTINGS,
    ...{ rules, hooks: [], mcpServers: {}, profiles: [], skills: [] },
    ...options.configuration,
  } as Configuration;
  const root = makeAgent({ ceiling: rootCeiling(), mode: options.mode ?? "default", cwd });
  const questions: ApprovalSubject[] = [];
  const events: SessionEvent[] = [];
  const saved: string[] = [];
  const supports = options.releasedShell ? undefined : ["readable", "views"];
  const shell = {
    sandboxStatus: async () => ({ kind: options.sandbox ? "bubblewrap" : "none", supports }),
    run: async ({ command }: ShellCommand) => ({ stdout: command[0] === "env" ? (options.environment ?? "") : "" }),
  };
  const host = {
    configuration,
    root,
    folder: join(home, ".covey/sessions/s"),
    sessionId: "s",
    ports: { files: { ...files, ...options.disk }, shell },
    agents: () => [],
    agent: () => undefined,
    canAsk: options.person !== null,
    use: () => undefined,
    emit: (event: SessionEvent) => events.push(event),
    askPerson: async (_agent: Agent, _callId: string, subject: ApprovalSubject) => {
      questions.push(subject);
      return options.person?.(subject) ?? { decision: "deny" };
    },
  } as unknown as Host;
  Object.assign(host, {
    permissions: createPermissions(
      host,
      async (added) => void saved.push(...added),
      () => ({}),
    ),
  });
  const gate = createGate(host);

  function invocationOf({ tool, accesses, advice }: Probe, agent = root): ToolInvocation {
    const access = accesses && (() => accesses(agent.state.spec.cwd));
    const wait = <T>(promise: Promise<T>) => promise;
    return {
      agent,
      host,
      callId: "call",
      tool: { ...tool, access },
      input: {},
      advice,
      wait,
      signal: new AbortController().signal,
      repeatable: false,
    } as ToolInvocation;
  }

  /** `passed` is what the tool would have been run with. */
  async function call(probe: Probe, agent = root) {
    const before = questions.length;
    let passed: ToolInvocation | undefined;
    const output = await gate(invocationOf(probe, agent), async (invocation) => {
      passed = invocation;
      return textOutput("ran");
    });
    const decision = questions.length > before ? "ask" : passed ? "allow" : "deny";
    return { decision, passed, text: textOf(output.content), sandbox: passed?.confinement?.sandbox };
  }

  return {
    ...{ cwd, home, root, configuration, questions, events, saved, call, invocationOf },
    decide: async (probe: Probe, agent = root) => (await call(probe, agent)).decision,
    child(fields: Partial<Profile>, parent = root, spec: Partial<AgentSpec> = {}): Agent {
      const own = profile({ name: `p${configuration.profiles.length}`, ...fields });
      Object.assign(configuration, { profiles: [...configuration.profiles, own] });
      const ceiling = { ...narrowCeiling(parent.state.spec.ceiling, own), ...spec.ceiling };
      return makeAgent({ cwd, type: own.name, mode: standingMode(own), ...spec, ceiling }, parent);
    },
  };
}

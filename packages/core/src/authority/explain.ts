import { resolve } from "node:path";
import { type Access, type Configuration, CoveyError, type PermissionMode, type Ports } from "@covey/contracts";
import { findProfile, inFolder, toolOf } from "@covey/internal";
import type { ToolFacts } from "./acts.js";
import { Assessor } from "./assessor.js";
import { buildsUnasked, narrowCeiling, rootCeiling, standingMode } from "./ceiling.js";
import { latitudeOf, PROFILE_SOURCE } from "./judgement/authority.js";

/** What the gate would do with a call, and why. */
export interface Explanation {
  decision: "allow" | "ask" | "deny";
  reason: string;
  /** The rule that decided, if one did. */
  rule: string | null;
  /** The file or flag that decided, if one did. */
  source: string | null;
  mode: PermissionMode;
  /** What a command could write to. Null if it would not be in a sandbox. */
  sandbox: "read-only" | "workspace" | null;
  /** Present if that workspace would be a throwaway copy. */
  throwaway?: true;
}

export interface ExplainOptions {
  configuration: Configuration;
  ports: Pick<Ports, "files" | "shell">;
  /** The profile of the child that makes the call. Absent for the root. */
  agent?: string;
  /** The session's mode, if not the one in settings. */
  mode?: PermissionMode;
}

const READING = ["Read", "Glob", "Grep", "WebFetch", "WebSearch", "TodoWrite", "Skill", "AskUserQuestion"];
const COORDINATING = ["Agent", "AgentSearch", "SendMessage", "TaskOutput", "TaskStop", "Workflow"];
const WRITING = ["Write", "Edit", "Bash"];

/** Judges a call that is written like a rule, such as `Bash(git push)`, as the gate would. Nothing is run. */
export async function explainPermission(call: string, options: ExplainOptions): Promise<Explanation> {
  const { configuration, ports, agent } = options;
  const profile = agent === undefined ? undefined : findProfile(configuration.profiles, agent);
  const session = options.mode ?? configuration.settings.permissions.defaultMode;
  const ceiling = profile ? narrowCeiling(rootCeiling(), profile) : rootCeiling();
  // There is no worktree to look at, so the project stands in for the copy that the child would get.
  if (profile?.isolation === "worktree")
    ceiling.confinedTo = { root: configuration.paths.projectRoot, gitWritable: [] };
  const latitude = latitudeOf([session, profile && standingMode(profile)]);
  const standing = {
    ceiling,
    depth: profile ? 1 : 0,
    latitude,
    planning: session === "plan",
    builds: profile !== undefined && (buildsUnasked(profile) || profile.isolation === "worktree"),
    grants: [],
  };

  const tool = toolNamed(toolOf(call), configuration);
  const accesses = accessesOf(tool.name, argumentOf(call), configuration);
  const { decision, reason, rule, walls } = await new Assessor(configuration, ports).assess(standing, tool, accesses);
  const profileSource = profile && (profile.path ?? `the ${profile.source} profile ${profile.name}`);
  return {
    decision,
    reason,
    rule: rule?.text ?? null,
    source: (rule?.source === PROFILE_SOURCE ? profileSource : rule?.source) ?? null,
    mode: standing.planning || ceiling.plan ? "plan" : latitude,
    sandbox: decision === "deny" || !walls ? null : walls === "workspace" ? walls : "read-only",
    ...(decision !== "deny" &&
      walls === "workspace" &&
      ceiling.sandboxed &&
      !ceiling.confinedTo && { throwaway: true }),
  };
}

function argumentOf(call: string): string | undefined {
  if (!call.includes("(")) return undefined;
  const argument = /^[^(]*\((.+)\)\s*$/s.exec(call)?.[1];
  if (argument === undefined) throw usage(`Cannot read the call ${JSON.stringify(call)}.`);
  return argument;
}

function toolNamed(name: string, { mcpServers }: Configuration): ToolFacts {
  if (READING.includes(name)) return { name, effect: "read" };
  if (COORDINATING.includes(name)) return { name, effect: "coordinate" };
  if (WRITING.includes(name)) return { name };
  const named = /^mcp__([\w-]+?)__[\w-]+$/.exec(name)?.[1];
  if (named === undefined) {
    throw usage(
      `"${name}" is neither an MCP tool (mcp__server__tool) nor one of ${[...WRITING, ...READING, ...COORDINATING].join(", ")}.`,
    );
  }
  return { name, server: Object.keys(mcpServers).find((server) => server.replace(/[^\w-]/g, "_") === named) ?? named };
}

function accessesOf(tool: string, argument: string | undefined, configuration: Configuration): Access[] {
  const { paths, profiles, workflows = [] } = configuration;
  const needed = (): string => {
    if (argument === undefined) throw usage(`Say what ${tool} is called with.`);
    return argument;
  };
  const path = (text: string): string =>
    /^~(\/|$)/.test(text)
      ? resolve(paths.userHome, `.${text.slice(1)}`)
      : inFolder(paths.cwd, text.replace(/^\/\//, "/"));
  switch (tool) {
    case "Bash":
      return [{ kind: "shell", command: needed(), cwd: paths.cwd }];
    case "Read":
      return [{ kind: "read", path: path(needed()) }];
    case "Glob":
    case "Grep":
      return [{ kind: "read", path: path(argument ?? ".") }];
    case "Write":
    case "Edit":
      return [{ kind: "write", path: path(needed()) }];
    case "WebFetch":
      return [{ kind: "fetch", url: needed().replace(/^(?:domain:|(?!\w+:\/\/))/, "https://") }];
    case "Agent":
      return [
        {
          kind: "agent",
          name: argument === "fork" ? argument : findProfile(profiles, argument ?? "general-purpose").name,
        },
      ];
    case "Workflow": {
      const saved = workflows.find(({ name, aliases }) => name === argument || aliases.includes(argument ?? ""));
      return [
        { kind: "workflow", name: saved?.name ?? argument ?? "script", phases: [], saved: saved?.trusted === true },
      ];
    }
    case "Skill":
      return [{ kind: "skill", name: needed() }];
    default:
      return [];
  }
}

function usage(problem: string): CoveyError {
  return new CoveyError(`${problem} Write a call like 'Bash(git push)', 'Edit(src/a.ts)' or 'WebFetch(example.com)'.`, {
    code: "usage",
  });
}

import {
  type Ceiling,
  type Configuration,
  CoveyError,
  type PermissionMode,
  type PermissionRule,
  type ToolInvocation,
} from "@covey/contracts";
import { isWithin } from "@covey/internal";
import { Assessor } from "../authority/assessor.js";
import { latitudeOf } from "../authority/judgement/authority.js";
import type { Checkout } from "../plugins/remote/ports.js";
import { type Policy, REMOTE, type RunManifest } from "../plugins/remote/protocol.js";
import type { PathMap } from "./path-map.js";

/** A worker's own ceiling, beside the deny and ask rules in its settings. */
export interface WorkerLimits {
  /** If set, only calls that this mode or the worker's allow rules would run unasked can run at all. */
  mode?: PermissionMode;
  readOnly?: boolean;
}

export function ceilingHere(ceiling: Ceiling, { root, gitWritable }: Checkout, limits: WorkerLimits): Ceiling {
  return {
    ...ceiling,
    readOnly: ceiling.readOnly || limits.readOnly === true,
    plan: ceiling.plan || limits.mode === "plan",
    confinedTo: { root, gitWritable },
  };
}

/**
 * The project keeps the parent's paths, so the gate maps rules onto the copy as it does onto a worktree.
 * No setting is read from the copy, and none of the worker's approvals is here.
 */
export function configurationHere(own: Configuration, manifest: RunManifest, terms: Policy): Configuration {
  const { cwd, projectRoot } = manifest.paths;
  const denials = own.rules
    .filter(({ behavior }) => behavior === "deny")
    .map((rule) => rebased(rule, own, projectRoot));
  const { subagents, prices, sandbox, maxRepeats } = manifest.settings;
  const isOpenHere = (folder: string): boolean => own.settings.sandbox.writable.some((open) => isWithin(folder, open));
  return {
    ...own,
    paths: { ...own.paths, cwd, projectRoot },
    settings: {
      ...own.settings,
      subagents,
      maxRepeats,
      env: { ...own.settings.env, ...acceptedVariables(own, manifest) },
      prices: { ...own.settings.prices, ...prices },
      permissions: { defaultMode: "default", additionalDirectories: [] },
      sandbox: { writable: sandbox.writable.filter(isOpenHere), readable: own.settings.sandbox.readable },
    },
    rules: [...terms.rules, ...denials],
    hooks: own.hooks.filter(({ event }) => event === "PreToolUse" || event === "PostToolUse"),
    mcpServers: {},
    skills: [],
    instructions: [],
    pathInstructions: manifest.pathInstructions,
  };
}

/** A variable can make an allowed command run other code, so the worker must name each that a session may set. */
function acceptedVariables({ settings }: Configuration, manifest: RunManifest): Configuration["settings"]["env"] {
  const { env = {} } = manifest.settings;
  const refused = Object.keys(env).filter((name) => !settings.remote?.env?.includes(name));
  if (refused.length === 0) return env;
  throw new CoveyError(`The session sets ${refused.join(", ")}, which the worker's remote.env does not list.`, REMOTE);
}

/** Gives the reason why the worker refuses a call, if it does. Nobody is there to ask, so what would ask is refused. */
export function createLimitCheck(
  own: Configuration,
  { mode }: WorkerLimits,
  pathMap: PathMap,
): (call: ToolInvocation) => Promise<string | undefined> {
  const paths = { ...own.paths, cwd: pathMap.cwd, projectRoot: pathMap.root };
  const rules = own.rules.map((rule) => rebased(rule, own, pathMap.root));
  let assessor: Assessor | undefined;
  return async (call) => {
    const { agent, host, tool, input } = call;
    if (tool.scope === "report" || (!mode && rules.every(({ behavior }) => behavior === "allow"))) return undefined;
    assessor ??= new Assessor({ ...own, paths, rules }, host.ports, host);
    const latitude = latitudeOf([mode ?? "bypassPermissions"]);
    const standing = {
      ceiling: agent.state.spec.ceiling,
      depth: 1,
      latitude,
      planning: false,
      builds: false,
      grants: [],
    };
    const { decision, reason } = await assessor.assess(standing, tool, tool.access?.(input, call) ?? []);
    return decision === "allow" ? undefined : reason;
  };
}

/** In a worker's flags, `/x` starts at the root of whichever project it is given. */
function rebased(rule: PermissionRule, { paths }: Configuration, projectRoot: string): PermissionRule {
  return {
    ...rule,
    source: `the worker's ${rule.source}`,
    base: rule.base === paths.projectRoot ? projectRoot : rule.base,
  };
}

import type { Agent, AgentRun, AgentSpec, Host, LogRecord, SpawnRequest, Tool, Worktree } from "@covey/contracts";
import { BUDGET, TOOL_HOOKS } from "@covey/contracts";
import { escapePath, HOOKS, POOL_VERSION } from "@covey/internal";
import { replacing } from "./paths.js";
import type { Bundle } from "./ports.js";
import type { Policy, RunManifest } from "./protocol.js";

/** These work with what the session has: its skills, its search key, its caller. */
const SESSION_TOOLS = new Set(["Skill", "WebSearch", "escalate"]);

export async function manifestFor(run: AgentRun, worktree: Worktree, snapshot: Bundle): Promise<RunManifest> {
  const { agent, host } = run;
  const { paths, settings } = host.configuration;
  const log = await host.log(agent.id);
  return {
    version: POOL_VERSION,
    log,
    spec: specForWorker(agent.state.spec, agent, host),
    inherited: await inheritedBy(agent, log, host),
    earlier: await earlierChild(run, worktree),
    paths,
    origin: worktree.origin,
    worktree: { path: worktree.path, branch: worktree.branch },
    snapshot,
    settings: {
      prices: settings.prices,
      subagents: settings.subagents,
      sandbox: settings.sandbox,
      maxRepeats: settings.maxRepeats,
      env: Object.fromEntries(
        Object.entries(settings.env ?? {}).filter(([name]) => settings.remote?.env?.includes(name)),
      ),
    },
    pathInstructions: host.configuration.pathInstructions,
    tools: offeredTools(run).map(({ name, effect, server, scope }) => {
      return { name, effect, server, isParents: server !== undefined || scope === "root" || SESSION_TOOLS.has(name) };
    }),
    terms: policyOf(run),
  };
}

export function policyOf(run: AgentRun): Policy {
  const { agent, host } = run;
  const { rules, paths } = host.configuration;
  return {
    mode: host.root.state.spec.mode ?? "default",
    rules: rules.flatMap((each) =>
      spellings(each.rule, paths.userHome, each.behavior !== "allow").map((rule) => ({ ...each, rule })),
    ),
    rootNotes: readOnlyNotes(host.root, host),
    notes: readOnlyNotes(agent, host),
    canAsk: host.canAsk,
    budgeted: host.use(BUDGET)?.limits(agent) ?? false,
    ...(host.use(HOOKS)?.has("PermissionRequest", agent) && { asksHooks: true }),
    hooked: offeredTools(run)
      .filter((tool) => host.use(TOOL_HOOKS)?.applyTo(agent, tool))
      .map(({ name }) => name),
  };
}

export function offeredTools({ agent, host }: AgentRun): Tool[] {
  const names = new Set(agent.state.spec.prompt.tools.map(({ name }) => name));
  return host.tools().filter(({ name }) => names.has(name));
}

/** On a worker the child has no ancestors but a stand-in root, so its mode includes their profiles' approvals. */
function specForWorker(given: AgentSpec, agent: Agent, host: Host): AgentSpec {
  const { userHome } = host.configuration.paths;
  const { maxBudgetUsd: _keptHere, driver: _driver, ceiling, extras, ...spec } = given;
  const { remote: _remote, worktree: _worktree, hooks: _hooks, ...others } = extras;
  const allow = ceiling.allow.map((list) => list.flatMap((rule) => spellings(rule, userHome, false)));
  const deny = ceiling.deny.flatMap((rule) => spellings(rule, userHome, true));
  return { ...spec, mode: host.permissions.standingMode(agent), ceiling: { ...ceiling, allow, deny }, extras: others };
}

/** `~` is another folder on a worker. A restriction holds for both; an approval only for the one that was meant. */
function spellings(rule: string, userHome: string, restricts: boolean): string[] {
  const spelled = rule.replace(
    /^(Read|Edit|Write|MultiEdit|Grep|Glob)\(\s*~(?=[/)])/,
    (_, tool) => `${tool}(${escapePath(userHome)}`,
  );
  return restricts && spelled !== rule ? [rule, spelled] : [spelled];
}

function readOnlyNotes({ state: { notes } }: Agent, host: Host): Record<string, unknown> {
  const shown = host.notes().filter(({ mirror }) => mirror === "read-only");
  const names = [...notes.keys()].filter((name) => shown.some((note) => note.covers(name)));
  return Object.fromEntries(names.map((name) => [name, notes.get(name)]));
}

/** The worker decides on reuse, since only there can the earlier child's calls be made again. */
async function earlierChild({ agent, host }: AgentRun, worktree: Worktree): Promise<LogRecord[] | undefined> {
  const { spec, runs, turns } = agent.state;
  const reuse = spec.extras.reuse as SpawnRequest["reuse"];
  if (!reuse || runs > 0 || turns > 0) return undefined;
  const [first, ...rest] = await host.ports.store.read(reuse.sessionId, reuse.agentId);
  if (first?.entry.type !== "created" || !first.entry.spec.extras.remote) return undefined;
  const { path, branch } = first.entry.spec.extras.worktree as Worktree;
  const created = { ...first, entry: { ...first.entry, spec: specForWorker(first.entry.spec, agent, host) } };
  return replacing(replacing([created, ...rest], [path], worktree.path), [branch], worktree.branch);
}

async function inheritedBy({ parent }: Agent, [first]: readonly LogRecord[], host: Host): Promise<LogRecord[]> {
  const forkAt = first?.entry.type === "created" ? first.entry.forkAt : undefined;
  if (!parent || forkAt === undefined) return [];
  return (await host.log(parent.id)).filter(({ seq, entry }) => seq <= forkAt && entry.type !== "note");
}

import type { Agent, AgentRun, AgentSpec, Host, LogRecord, PermissionMode, Tool, Worktree } from "@covey/contracts";
import { escapePath } from "@covey/internal";
import { latitudeOf } from "../../authority/judgement/authority.js";
import { RUN_GRANTS, SESSION_GRANTS } from "../../authority/standing.js";
import { BACKGROUND_NOTE } from "../../runtime/tasks/background.js";
import { loansOf } from "../budget/plugin.js";
import { hasToolHooks } from "../hooks/tool-hooks.js";
import type { Parcel } from "./ports.js";
import { type Order, PROTOCOL_VERSION, type Terms } from "./protocol.js";

/** These work with what the session has: its skills, its search key, its caller. */
const SESSION_TOOLS = new Set(["Skill", "WebSearch", "escalate"]);

export async function orderFor(run: AgentRun, worktree: Worktree, snapshot: Parcel): Promise<Order> {
  const { agent, host } = run;
  const { paths, settings } = host.configuration;
  const log = await host.log(agent.id);
  return {
    version: PROTOCOL_VERSION,
    log,
    spec: travellingSpec(agent, paths.userHome),
    inherited: await inheritedBy(agent, log, host),
    paths,
    origin: worktree.origin,
    worktree: { path: worktree.path, branch: worktree.branch },
    snapshot,
    settings: { prices: settings.prices, subagents: settings.subagents, sandbox: settings.sandbox },
    tools: offeredTools(run).map(({ name, effect, server, scope }) => {
      return { name, effect, server, isParents: server !== undefined || scope === "root" || SESSION_TOOLS.has(name) };
    }),
    terms: termsOf(run),
  };
}

export function termsOf(run: AgentRun): Terms {
  const { agent, host } = run;
  const { rules, paths } = host.configuration;
  return {
    mode: host.root.state.spec.mode ?? "default",
    rules: rules.flatMap((each) =>
      spellings(each.rule, paths.userHome, each.behavior !== "allow").map((rule) => ({ ...each, rule })),
    ),
    rootNotes: notesOf(host.root, [SESSION_GRANTS]),
    notes: notesOf(agent, [RUN_GRANTS, BACKGROUND_NOTE]),
    canAsk: host.canAsk,
    budgeted: loansOf(host)?.areNeededBy(agent) ?? false,
    hooked: offeredTools(run)
      .filter((tool) => hasToolHooks({ agent, host, tool }))
      .map(({ name }) => name),
  };
}

export function offeredTools({ agent, host }: AgentRun): Tool[] {
  const names = new Set(agent.state.spec.prompt.tools.map(({ name }) => name));
  return host.tools().filter(({ name }) => names.has(name));
}

/** On a worker the child stands right under a root, so it takes along the approvals of the agents between. */
function travellingSpec(agent: Agent, userHome: string): AgentSpec {
  const modes: (PermissionMode | undefined)[] = [];
  for (let each = agent; each.parent; each = each.parent) modes.push(each.state.spec.mode);
  const { maxBudgetUsd: _keptHere, ceiling, extras, ...spec } = agent.state.spec;
  const { remote: _remote, worktree: _worktree, hooks: _hooks, ...others } = extras;
  const allow = ceiling.allow.map((list) => list.flatMap((rule) => spellings(rule, userHome, false)));
  const deny = ceiling.deny.flatMap((rule) => spellings(rule, userHome, true));
  return { ...spec, mode: latitudeOf([undefined, ...modes]), ceiling: { ...ceiling, allow, deny }, extras: others };
}

/** `~` is another folder on a worker. A restriction holds for both; an approval only for the one that was meant. */
function spellings(rule: string, userHome: string, restricts: boolean): string[] {
  const spelled = rule.replace(
    /^(Read|Edit|Write|MultiEdit|Grep|Glob)\(\s*~(?=[/)])/,
    (_, tool) => `${tool}(${escapePath(userHome)}`,
  );
  return restricts && spelled !== rule ? [rule, spelled] : [spelled];
}

function notesOf({ state }: Agent, names: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(names.filter((name) => state.notes.has(name)).map((name) => [name, state.notes.get(name)]));
}

async function inheritedBy({ parent }: Agent, [first]: readonly LogRecord[], host: Host): Promise<LogRecord[]> {
  const forkAt = first?.entry.type === "created" ? first.entry.forkAt : undefined;
  if (!parent || forkAt === undefined) return [];
  return (await host.log(parent.id)).filter(({ seq, entry }) => seq <= forkAt && entry.type !== "note");
}

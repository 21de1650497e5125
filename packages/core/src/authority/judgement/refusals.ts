import { type Act, describeAct, isFileAct, onlyReads, standsAlone } from "../acts.js";
import { MEMORY_TOOLS, whyWithheld } from "../offer.js";
import type { CompiledRule } from "../rules/compile.js";
import { findPossibleRule, findRule } from "../rules/match.js";
import { isConfined, isPlanning, PROFILE_SOURCE, type Verdict } from "./authority.js";
import { INSTEAD } from "./instead.js";
import { type Case, isLeftToSandbox, straysOnlyPerhaps } from "./walls.js";
import { whyNotWritable } from "./writes.js";

/** The end of a sentence that refuses an act, and the rule behind it. */
type Ground = ({ why: string } & Pick<Verdict, "rule" | "instead">) | undefined;

const PROCESS_ENVIRONMENT = /^\/proc\/.+\/environ$/;
const PLAN_MODE = { why: "plan mode changes nothing", instead: INSTEAD.plan };
const PROFILE = { source: PROFILE_SOURCE };

/** Why nobody can approve this act, if that is so. */
export function refusal(act: Act, context: Case): Verdict | undefined {
  const ground = deniedByRule(act, context) ?? (isOwnMemory(act, context) ? memoryFrozen : beyondCeiling)(act, context);
  if (!ground) return undefined;
  const reason = `${describeAct(act, context.call.tool)} is not allowed: ${ground.why}`;
  return { decision: "deny", reason, rule: ground.rule, instead: ground.instead };
}

export function isOwnMemory(act: Act, { call }: Case): boolean {
  return isFileAct(act) && act.zone === "memory" && act.via === "tool" && MEMORY_TOOLS.has(call.tool.name);
}

/** The first of these deny or ask rules that covers the act. */
export function restriction(rules: readonly CompiledRule[], act: Act, { call, walls }: Case): CompiledRule | undefined {
  return walls && isLeftToSandbox(act) ? undefined : findRule(rules, act, call);
}

/** The first that might. Inside a sandbox, files are the sandbox's to guard. */
export function possibleRestriction(
  rules: readonly CompiledRule[],
  act: Act,
  { walls }: Case,
): CompiledRule | undefined {
  return findPossibleRule(walls ? rules.filter(({ scope }) => scope?.kind === "command") : rules, act);
}

function deniedByRule(act: Act, context: Case): Ground {
  const rule = restriction(context.authority.rules.deny, act, context);
  return rule && { why: `the deny rule ${rule.text} in ${rule.source} covers it`, rule, instead: narrower(act) };
}

function memoryFrozen(act: Act, { authority }: Case): Ground {
  return act.kind === "write" && authority.planning ? PLAN_MODE : undefined;
}

function beyondCeiling(act: Act, context: Case): Ground {
  const { authority, call } = context;
  const withheld = whyWithheld(call.tool, authority.ceiling, authority.depth, authority.servers);
  if (withheld) return { why: withheld, rule: PROFILE };
  return (
    beyondLimits(act, context) ??
    beyondSkills(act, context) ??
    changeRefused(act, context) ??
    beyondWrites(act, context) ??
    beyondWalls(act, context)
  );
}

function beyondLimits(act: Act, context: Case): Ground {
  const { allow, deny } = context.authority.limits;
  const rule = restriction(deny, act, context);
  if (rule)
    return { why: `this agent's profile, or one above it, disallows ${rule.text}`, rule, instead: narrower(act) };
  const possible = possibleRestriction(deny, act, context);
  if (possible)
    return {
      why: `it cannot be told from ${possible.text}, which this agent may not use`,
      rule: possible,
      instead: INSTEAD.plainly,
    };
  const needsListing = standsAlone(act) && context.call.tool.scope !== "offer";
  const list = needsListing ? allow.find((rules) => !findRule(rules, act, context.call)) : undefined;
  const text = list?.map((each) => each.text).join(", ");
  const instead = context.call.shell && INSTEAD.listed;
  return list && { why: `this agent is limited to ${text}`, rule: { ...PROFILE, text }, instead };
}

function beyondSkills(act: Act, { authority: { ceiling, depth } }: Case): Ground {
  if (act.kind !== "skill") return undefined;
  if (act.rootOnly && depth > 0) return { why: "only the root agent may use it" };
  const listed = ceiling.skills?.some((name) => name === act.name || act.aliases.includes(name)) ?? true;
  return listed ? undefined : { why: "it is not among this agent's skills", rule: PROFILE };
}

function changeRefused(act: Act, { authority, call, walls }: Case): Ground {
  const { readOnly } = authority.ceiling;
  if (!readOnly && !isPlanning(authority)) return undefined;
  const changes = act.kind === "tool" ? (call.tool.effect ?? "write") === "write" : !onlyReads(act);
  const leftToSandbox = walls === "read-only" && (act.kind !== "write" || act.zone === "outside");
  if (!changes || leftToSandbox) return undefined;
  if (!readOnly) return PLAN_MODE;
  if (act.kind === "write" || !call.shell) return { why: "this agent is read-only", rule: PROFILE };
  const why = "this agent is read-only, and with no sandbox only commands known to be read-only run";
  return { why, rule: PROFILE, instead: INSTEAD.knownReaders };
}

function beyondWrites(act: Act, context: Case): Ground {
  const ground = whyNotWritable(act, context);
  return ground && { ...ground, rule: PROFILE };
}

function beyondWalls(act: Act, context: Case): Ground {
  const { authority, call, walls } = context;
  if (call.shell?.leaveSandbox && walls) {
    return { why: "this agent cannot leave its sandbox", rule: PROFILE, instead: INSTEAD.inSandbox };
  }
  if (act.kind === "read" && PROCESS_ENVIRONMENT.test(act.path)) return { why: "it may hold provider keys" };
  // A sandbox sends a write elsewhere to its own temporary folder, or fails it.
  if (act.kind !== "write" || (walls && (act.via === "descent" || act.zone === "outside"))) return undefined;
  if (straysOnlyPerhaps(act, context)) return undefined;
  if (isConfined(authority) && act.zone !== "workspace") {
    const root = authority.ceiling.confinedTo?.root;
    const instead = root && act.zone === "readable" ? INSTEAD.inWorktree : undefined;
    return { why: `this agent may write only in ${root ?? "its workspace"}`, instead };
  }
  return walls && act.guarded ? { why: "the sandbox keeps settings, profiles, hooks and .git read-only" } : undefined;
}

function narrower(act: Act): string | undefined {
  return act.kind === "read" && act.via === "descent" ? INSTEAD.narrower : undefined;
}

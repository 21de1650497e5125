import { type Act, describeAct, isFileAct, standsAlone, type ToolFacts } from "../acts.js";
import type { CompiledRule } from "../rules/compile.js";
import { findRule, spellsOut } from "../rules/match.js";
import type { Verdict } from "./authority.js";
import { possibleRestriction, restriction } from "./refusals.js";
import { type Case, isLeftToSandbox, latitudeIn, straysOnlyPerhaps } from "./walls.js";

const CONTAINED = "the sandbox confines it";
const INCIDENTAL = "it is part of its command";

/** A reason to ask that neither an allow rule nor a hook's `allow` removes. */
export function question(act: Act, context: Case): Verdict | undefined {
  const { authority, call, walls } = context;
  const ask = (why: string, always: boolean, rule?: CompiledRule): Verdict => ({
    decision: "ask",
    reason: `${describeAct(act, call.tool)} needs approval: ${why}`,
    why: withPath(why, act),
    always,
    rule,
  });
  const asked = restriction(authority.rules.ask, act, context);
  if (asked) return ask(`the ask rule ${asked.text} in ${asked.source} covers it`, true, asked);
  const guarded =
    act.kind === "write" && act.guarded && !(walls && isLeftToSandbox(act)) && !straysOnlyPerhaps(act, context);
  if (guarded && latitudeIn(context) !== "bypassPermissions")
    return ask("it changes settings, profiles, hooks or .git", true);

  if (act.kind !== "command" && act.kind !== "unknown") return undefined;
  const possible = possibleRestriction([...authority.rules.deny, ...authority.rules.ask], act, context);
  if (!possible || authority.rules.allow.some((rule) => spellsOut(rule, call))) return undefined;
  return ask(
    `what it does is known only when it runs, so it cannot be checked against ${possible.text}`,
    false,
    possible,
  );
}

/** Whether the act runs unasked, by an allow rule or by the mode. */
export function approval(act: Act, context: Case): Verdict {
  const { authority, call } = context;
  const subject = describeAct(act, call.tool);
  const command = "command" in act && !standsAlone(act) ? act.command : undefined;
  const rule =
    findRule(authority.rules.allow, act, call) ?? (command && findRule(authority.rules.allow, command, call));
  if (rule) return { decision: "allow", reason: `${subject} is approved by ${rule.text} in ${rule.source}`, rule };

  const leaves = authority.latitude === "auto" && call.shell?.leaveSandbox && call.shell.sandboxExists;
  if (leaves && standsAlone(act)) {
    return {
      decision: "ask",
      reason: `${subject} outside the sandbox needs approval`,
      why: "it would leave the sandbox",
    };
  }
  const why = unaskedBecause(act, context);
  if (why) return { decision: "allow", reason: `${subject} needs no approval: ${why}` };
  const unusual = askedBecause(act, context);
  const usual = `no allow rule covers it in ${authority.planning ? "plan" : authority.latitude} mode`;
  return {
    decision: "ask",
    reason: `${subject} needs approval: ${unusual ?? usual}`,
    why: unusual && withPath(unusual, act),
  };
}

/** The person sees the call. They cannot see which of a command's paths is meant, or where a link leads. */
function withPath(why: string, act: Act): string {
  const isUnseen = isFileAct(act) && (act.via !== "tool" || (act.named ?? act.path) !== act.path);
  return isUnseen ? `${why} (${act.path})` : why;
}

function unaskedBecause(act: Act, context: Case): string | undefined {
  const { walls, call, authority } = context;
  const latitude = latitudeIn(context);
  if (latitude === "bypassPermissions") return "permissions are bypassed";
  if ("via" in act && (act.via === "mention" || act.via === "descent")) return INCIDENTAL;
  const edits = latitude !== "default";
  // A sandbox that only `writes` calls for approves nothing: a call could set that to get past a question.
  const runsInside = authority.builds || latitude === "auto" || (edits && authority.ceiling.sandboxed);
  const contained = walls === "read-only" || (walls === "workspace" && runsInside) ? CONTAINED : undefined;
  const edited = edits && walls !== "read-only" ? `${latitude} mode approves edits in the workspace` : undefined;

  switch (act.kind) {
    case "command":
      if (act.effect === "edit") return contained ?? edited;
      return act.effect === "write" ? contained : "it is plainly read-only";
    case "unknown":
      return contained;
    case "read":
      if (act.zone !== "outside") return "the place is open to this agent";
      return (latitude === "auto" || straysOnlyPerhaps(act, context)) && !act.personal ? contained : undefined;
    case "write":
      if (act.via === "argument" && act.command?.effect !== "edit") return INCIDENTAL;
      if (act.zone !== "workspace") return walls && CONTAINED;
      return walls === "workspace" ? (contained ?? edited) : edited;
    case "fetch":
      return undefined;
    case "agent":
    case "skill":
      return "what it does is judged call by call";
    case "workflow":
      // Its agents' calls are judged too, but it may start a thousand of them.
      return latitude === "auto" ? "what it does is judged call by call" : undefined;
    case "tool":
      return isHarmless(call.tool) ? "it changes nothing" : undefined;
  }
}

/** An MCP server's word that a tool only reads is not enough, and a search sends text to others. */
function isHarmless({ effect, server, name }: ToolFacts): boolean {
  return (effect === "read" || effect === "coordinate") && server === undefined && name !== "WebSearch";
}

function askedBecause(act: Act, context: Case): string | undefined {
  if ("zone" in act && act.zone !== "workspace") return "it is outside the workspace";
  if (act.kind === "unknown") return "what it does is known only when it runs";
  return latitudeIn(context) === context.authority.latitude ? undefined : "there is no sandbox to confine it";
}

import type { ToolInvocation } from "@covey/contracts";
import { type Act, type Call, describeAct, standsAlone } from "../acts.js";
import type { Authority, Verdict } from "./authority.js";
import { approval, question } from "./policy.js";
import { isOwnMemory, refusal } from "./refusals.js";
import { suggestRules } from "./suggestions.js";
import { type Case, type Walls, wallsFor } from "./walls.js";

export type Advice = ToolInvocation["advice"];

/** What becomes of a call. */
export interface Ruling extends Verdict {
  walls?: Walls;
  /** With `ask`: allow rules that would spare the question next time. */
  suggestions: string[];
  /** Rules that may cover calls like it too. */
  wider: string[];
}

const GRAVITY = { allow: 0, ask: 1, deny: 2 };

/** Pure. For each act: deny rules and the ceiling, then ask rules, then allow rules, then the mode. The gravest wins. */
export function judge(call: Call, authority: Authority, advice?: Advice): Ruling {
  const walls = wallsFor(call, authority);
  // What stands alone goes first, so that the reason given is about a command and not one of its details.
  const acts = call.acts.toSorted((a, b) => Number(standsAlone(b)) - Number(standsAlone(a)));
  const verdicts = acts.map((act) => judgeAct(act, { call, authority, walls }, advice));
  const verdict = gravest(verdicts);
  if (verdict.decision !== "ask" || verdict.always) return { ...verdict, walls, suggestions: [], wider: [] };
  const asked = acts.filter((_, index) => verdicts[index]?.decision === "ask");
  const why = verdicts.find((each) => each.why)?.why;
  return { ...verdict, why, walls, ...suggestRules(call, asked, authority) };
}

/** The one that decides: the first of the gravest, and among questions one that would always be asked. */
export function gravest<V extends Verdict>(verdicts: readonly V[]): V {
  const weight = ({ decision, always }: V): number => GRAVITY[decision] + (always ? 0.5 : 0);
  return verdicts.reduce((worst, verdict) => (weight(verdict) > weight(worst) ? verdict : worst));
}

function judgeAct(act: Act, context: Case, advice: Advice): Verdict {
  const refused = refusal(act, context);
  if (refused) return refused;
  const says = (text: string): string => `${describeAct(act, context.call.tool)} ${text}`;
  if (advice?.decision === "ask") {
    const why = advice.reason ?? "a hook asks for it";
    return { decision: "ask", reason: says(`needs approval: ${why}`), why, always: true };
  }
  if (isOwnMemory(act, context)) return { decision: "allow", reason: says("needs no approval: it is its own memory") };
  const asked = question(act, context);
  if (asked) return asked;
  return advice ? { decision: "allow", reason: says("is approved by a hook") } : approval(act, context);
}

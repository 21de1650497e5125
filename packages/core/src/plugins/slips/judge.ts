// Decides what the text of a reply without calls is: an answer, calls to run, or a slip to send back.

import { splitThinking } from "@covey/internal";
import type { Fields } from "./literal.js";
import type { Offer } from "./mend.js";
import { CALL_IN_TEXT, NO_ANSWER, unknownTool } from "./prompts.js";
import { findTextCalls, proseOf, type TextCall } from "./text-calls.js";

/** `doubt` may be a quotation: it is sent back once, and stands if the model keeps to it. */
export type Verdict =
  | { is: "answer" }
  | { is: "calls"; calls: { name: string; input: Fields }[] }
  | { is: "slip" | "doubt"; correction: string };

const NEARBY_CHARS = 300;
const ANNOUNCES =
  /\b(?:I['’]ll|I will|I(?: am|['’]m) going to|I (?:need to|should|must)|let me(?! know)|let['’]s|we need to)\b/i;
const EXPLAINS =
  /\b(?:examples?|for instance|e\.g|formats?|syntax|notation|looks? like|such as|pars(?:e[sdr]?|ing)|templates?|fixtures?|writes|emits|quot(?:e[sd]?|ing))\b/i;

export function judgeReply(whole: string, reasoning: string, offer: Offer): Verdict {
  const leaked = splitThinking(whole);
  const text = leaked?.text ?? whole;
  if (text.trim()) return offer.specs.length > 0 ? judgeText(text, offer) : { is: "answer" };
  const verdict = judgeThought(leaked?.thought ?? reasoning, offer);
  return verdict.is === "answer" && leaked ? { is: "slip", correction: NO_ANSWER } : verdict;
}

function judgeText(text: string, offer: Offer): Verdict {
  const found = findTextCalls(text, offer);
  if (found.length === 0) return { is: "answer" };
  const gaps = gapsAround(found, text);
  if (gaps.every((gap) => !gap)) return asCalls(found, offer);
  const verdicts = found.map((call, at) => amongProse(call, gaps[at] ?? "", gaps[at + 1] ?? "", offer));
  const is = (["slip", "doubt"] as const).find((verdict) => verdicts.includes(verdict));
  return is ? { is, correction: CALL_IN_TEXT } : { is: "answer" };
}

/** For a reply with no text. Calls that end the thinking were meant; one that it goes on from was only weighed. */
function judgeThought(thought: string, offer: Offer): Verdict {
  const found = findTextCalls(thought, offer);
  if (found.length === 0) return { is: "answer" };
  const [, ...later] = gapsAround(found, thought);
  return later.every((gap) => !gap) ? asCalls(found, offer) : { is: "slip", correction: NO_ANSWER };
}

/** What a slip says before its first call. */
export function wordsBefore(text: string, offer: Offer): string {
  return proseOf(text.slice(0, findTextCalls(text, offer)[0]?.start));
}

/** The prose before each call, and after the last. */
function gapsAround(found: readonly TextCall[], text: string): string[] {
  return [...found, undefined].map((call, at) => proseOf(text.slice(found[at - 1]?.end ?? 0, call?.start)));
}

function asCalls(found: readonly TextCall[], offer: Offer): Verdict {
  const calls = found.flatMap(({ name, input }) => (name && input && offer.find(name) ? { name, input } : []));
  if (calls.length === found.length) return { is: "calls", calls };
  const unknown = found.find(({ name }) => name && !offer.find(name))?.name;
  return { is: "slip", correction: unknown ? unknownTool(unknown, offer.specs) : CALL_IN_TEXT };
}

function amongProse(call: TextCall, before: string, after: string, offer: Offer): "answer" | "slip" | "doubt" {
  const lead = before.slice(-NEARBY_CHARS);
  const explains = EXPLAINS.test(`${lead}\n${after.slice(0, NEARBY_CHARS)}`);
  const announces = ANNOUNCES.test(lead.slice(lead.lastIndexOf("\n") + 1));
  if (announces) return explains && (call.isFenced || after) ? "doubt" : "slip";
  if (!offer.find(call.name ?? "")) return call.isFenced || explains ? "answer" : "slip";
  if (explains) return call.isFenced || after ? "answer" : "doubt";
  return call.isFenced && after ? "doubt" : "slip";
}

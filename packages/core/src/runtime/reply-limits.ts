// JSON can be parsed at any depth but not written back, so a deep value could be neither stored nor sent again.

import type { ModelReply, ReplyPart, ToolCall } from "@covey/contracts";
import { isTooDeep, MAX_JSON_DEPTH } from "@covey/internal";

const MAX_NAME_CHARS = 200;

/** What stands for such a call's arguments. */
export const TOO_DEEP = `(nested more than ${MAX_JSON_DEPTH} levels deep)`;

/** Refuses deep arguments, and cuts a tool's name that no tool could have, which every later request and error would repeat. */
export function withinLimits(given: ModelReply): ModelReply {
  const isLong = (part: ReplyPart): part is ToolCall => part.type === "call" && part.name.length > MAX_NAME_CHARS;
  const cut = (part: ReplyPart): ReplyPart =>
    isLong(part) ? { ...part, name: part.name.slice(0, MAX_NAME_CHARS).toWellFormed() } : part;
  const reply = given.parts.some(isLong) ? { ...given, parts: given.parts.map(cut) } : given;
  const isDeep = (part: ReplyPart): boolean =>
    part.type !== "text" && isTooDeep(part.type === "call" ? part.input : part.data);
  if (!reply.parts.some(isDeep)) return reply;
  const parts = reply.parts.flatMap((part): ReplyPart[] => {
    if (!isDeep(part)) return [part];
    return part.type === "call" ? [{ ...part, input: {}, malformed: TOO_DEEP }] : [];
  });
  return { ...reply, parts };
}

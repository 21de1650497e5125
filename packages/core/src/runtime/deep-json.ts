// JSON can be parsed at any depth but not written back, so a deep value could be neither stored nor sent again.
import type { ModelReply, ReplyPart } from "@covey/contracts";

const MAX_DEPTH = 200;

/** What stands for such a call's arguments. */
export const TOO_DEEP = `(nested more than ${MAX_DEPTH} levels deep)`;

export function withoutDeepJson(reply: ModelReply): ModelReply {
  const isDeep = (part: ReplyPart): boolean =>
    part.type !== "text" && isTooDeep(part.type === "call" ? part.input : part.data);
  if (!reply.parts.some(isDeep)) return reply;
  const parts = reply.parts.flatMap((part): ReplyPart[] => {
    if (!isDeep(part)) return [part];
    return part.type === "call" ? [{ ...part, input: {}, malformed: TOO_DEEP }] : [];
  });
  return { ...reply, parts };
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

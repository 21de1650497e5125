// How a rewind divides the root's log. It shares no code with the kernel's own.
import { type LogRecord, textOf } from "@covey/contracts";
import { DETOUR } from "./plan.js";

export const DETOUR_PROMPT = `[[${DETOUR}]] go`;

export interface Branches {
  /** The conversation as if the detour had never been, with the mail that it had not read sent after the rewind. */
  kept: readonly LogRecord[];
  /** From the detour's delivery up to the rewind. */
  detour: readonly LogRecord[];
  /** Undefined until the rewind. */
  after?: readonly LogRecord[];
}

export function isDetourPrompt({ entry }: LogRecord): boolean {
  return entry.type === "mail" && textOf(entry.mail.content) === DETOUR_PROMPT;
}

export function branchesOf(log: readonly LogRecord[]): Branches {
  const sent = log.findIndex(isDetourPrompt);
  const start = sent < 0 ? -1 : log.findIndex(({ entry }, at) => at > sent && entry.type === "delivered");
  if (start < 0) return { kept: log, detour: [] };
  const end = log.findIndex(({ entry }) => entry.type === "rewound");
  if (end < 0) return { kept: log.slice(0, start), detour: log.slice(start) };

  const before = log.slice(0, start);
  const lastDelivery = before.findLastIndex(({ entry }) => entry.type === "delivered");
  const taken = before.flatMap(({ entry }) => (entry.type === "result" && entry.takes) || []);
  const read = before.filter(
    ({ entry }, at) => entry.type !== "mail" || at < lastDelivery || taken.includes(entry.mail.id),
  );
  const after = log.slice(end + 1);
  return { kept: [...read, ...after], detour: log.slice(start, end), after };
}

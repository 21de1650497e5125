// When a refused call may be made again.
import { isRecord } from "@covey/internal";
import type { Refusal } from "../wire/protocol.js";
import type { Complaint } from "./complaint.js";

type Headers = Refusal["headers"];

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DAY_MS = 86_400_000;
const SPAN = /(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|h(?:ou)?rs?|d|days?)(?![a-z])/gi;
const WAIT = new RegExp(
  `(?:(?:try again|retry|resets?|available) (?:in|after)|wait) ~?((?:${SPAN.source}(?:,? and |,? )?)+)`,
  "i",
);
const MOMENT =
  /(?:resets?|regain access|again|将在)\D{0,8}(\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:\d\d(?::\d\d)?)[.\d]* ?(Z|UTC|[+-]\d\d:?\d\d)?/i;
/** Z.ai's codes for a spent plan. It gives the reset in Beijing's time, and does not say so. */
const ZAI_LIMIT = /\b13[0-2]\d\b/;

/** What `retry-after` asks for. Azure has sent a zero in one of its forms beside a real wait in the other. */
export function retryAfter(headers: Headers, now: number): number | undefined {
  const waits = [Number.parseFloat(String(headers["retry-after-ms"])), waitUntil(headers["retry-after"], now)];
  return waits.find((wait) => wait > 0 && wait < Infinity) ?? waits.find((wait) => wait === 0);
}

/** How long until the limit that a call ran into is lifted, by the surest sign that the refusal holds. */
export function limitReset(complaint: Complaint, headers: Headers, now: number): number | undefined {
  const { error, message, codes } = complaint;
  // Google's quota for a model that the account may not use at all.
  if (/limit: 0\b/.test(message)) return undefined;
  const asked = retryAfter(headers, now);
  const details = Array.isArray(error.details) ? error.details.filter(isRecord) : [];
  const upstream = isRecord(error.metadata) && isRecord(error.metadata.headers) ? error.metadata.headers : {};
  const wait = [
    asked,
    waitUntil(error.resets_in_seconds ?? error.resets_at, now),
    waitUntil(details.find((detail) => detail.retryDelay)?.retryDelay, now),
    waitUntil(WAIT.exec(message)?.[1], now),
    momentIn(complaint) - now,
    Math.max(...resetsOfSpentLimits({ ...headers, ...upstream }).map((reset) => waitUntil(reset, now) || 0)),
  ].find((found) => found !== undefined && found > 0 && found < Infinity);
  // Google asks for a wait of under a minute even when the day's quota is spent.
  if (codes.includes("PerDay") && !(wait && wait > 60_000)) return untilPacificMidnight(now);
  return wait === undefined ? asked : Math.ceil(wait);
}

/** From seconds, a span such as `2h3m`, a Unix time in seconds or milliseconds, or a date. NaN if it is none. */
function waitUntil(value: unknown, now: number): number {
  const text = String(value ?? "").trim();
  if (/^[\d.]+$/.test(text)) {
    const number = Number(text);
    return number < 1e9 ? number * 1000 : Math.max(0, (number < 1e12 ? number * 1000 : number) - now);
  }
  if (/\d:\d\d/.test(text)) return Math.max(0, Date.parse(text) - now);
  const spans = [...text.toLowerCase().matchAll(SPAN)].map(
    ([, count, unit = ""]) => Number(count) * (UNITS[/^(?:ms|mil)/.test(unit) ? "ms" : unit.charAt(0)] ?? NaN),
  );
  return spans.length > 0 ? spans.reduce((sum, span) => sum + span) : NaN;
}

function momentIn({ message, codes }: Complaint): number {
  const [, date, time, zone = ZAI_LIMIT.test(codes) ? "+08:00" : "Z"] = MOMENT.exec(message) ?? [];
  return date ? Date.parse(`${date}T${time}${zone.replace(/UTC|z/i, "Z")}`) : NaN;
}

/** Servers report on all their limits at once, each under a `reset` header with a `remaining` one beside it. */
function resetsOfSpentLimits(headers: Record<string, unknown>): unknown[] {
  const values = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  return [...values].flatMap(([name, value]) => {
    if (!/rate-?limit.*reset/.test(name)) return [];
    const status = values.get(name.replace("reset", "status")) ?? "rejected";
    return Number(values.get(name.replace("reset", "remaining")) ?? 0) <= 0 && status === "rejected" ? [value] : [];
  });
}

/** When Google's daily quotas start afresh. */
function untilPacificMidnight(now: number): number {
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone: "America/Los_Angeles", timeStyle: "medium" });
  const timeOfDay = (at: number): number => Date.parse(`1970-01-01T${clock.format(at)}Z`);
  const wait = DAY_MS - timeOfDay(now);
  // On the days when clocks change, that is an hour off.
  const missed = timeOfDay(now + wait);
  return wait + (missed > DAY_MS / 2 ? DAY_MS - missed : -missed);
}

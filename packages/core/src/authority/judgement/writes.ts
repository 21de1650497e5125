// What `writes` lets a call change. A file tool is judged by its path. A command is held by the sandbox, which knows
// folders and files but no patterns.
import { coversPath, isWithin, wholePlace } from "@covey/internal";
import { type Act, onlyReads } from "../acts.js";
import type { Authority } from "./authority.js";
import { INSTEAD } from "./instead.js";
import type { Case } from "./walls.js";

export type Place = NonNullable<ReturnType<typeof wholePlace>>;

/** Why `writes` refuses the act, if it does. */
export function whyNotWritable(
  act: Act,
  { authority, call, walls }: Case,
): { why: string; instead?: string } | undefined {
  const { ceiling, cwd = "/" } = authority;
  if (!ceiling.writes) return undefined;
  const broken =
    act.kind === "write" ? ceiling.writes.find(({ globs }) => !coversPath(globs, cwd, act.path)) : undefined;
  const uncovered = broken && {
    why: `this agent may change ${broken.globs.length > 0 ? `only ${broken.globs.join(", ")}` : "no file"}`,
  };
  if (!call.shell) {
    const isUndeclared = act.kind === "tool" && (call.tool.effect ?? "write") === "write";
    return isUndeclared
      ? { why: "this agent may change only certain paths, and the tool does not say what it changes" }
      : uncovered;
  }
  const places = commandPlaces(authority);
  if (!places || onlyReads(act) || (walls && authority.viewFolder !== undefined)) return undefined;
  if (!walls)
    return {
      why: "this agent may change only certain paths, and with no sandbox its commands may only read",
      instead: INSTEAD.fileTools,
    };
  // The sandbox would stop the rest too, but with no word of why.
  const isCertain =
    act.kind === "write" && (act.via === "output" || (act.via === "argument" && act.command?.effect === "edit"));
  if (!isCertain || act.zone === "outside" || places.some(({ path }) => isWithin(act.path, path))) return undefined;
  return uncovered ?? { why: "this agent may not change it with a command", instead: INSTEAD.fileTools };
}

/** The whole folders and files that every limit on its commands covers. Undefined if there is no such limit. */
export function commandPlaces({ ceiling, cwd = "/" }: Authority): Place[] | undefined {
  const lists = (ceiling.writes ?? []).filter(({ atLanding }) => !atLanding);
  const [first, ...rest] = lists.map(({ globs }) => globs.flatMap((glob) => wholePlace(glob, cwd) ?? []));
  return first && rest.reduce(overlap, first);
}

export function overlap(these: readonly Place[], those: readonly Place[]): Place[] {
  const inside = (places: readonly Place[], others: readonly Place[]): Place[] =>
    places.filter(({ path }) => others.some((other) => isWithin(path, other.path)));
  return [...new Map([...inside(these, those), ...inside(those, these)].map((place) => [place.path, place])).values()];
}

// What a sandboxed command sees of the home folder.
import { join } from "node:path";
import type { Sandbox } from "@covey/contracts";
import { isWithin, outermost } from "@covey/internal";
import { type Call, onlyReads } from "./acts.js";
import type { Walls } from "./judgement/walls.js";
import type { Lookup } from "./resolution/files.js";
import { spellsOut } from "./rules/match.js";

/** Shell lines that the gate has let through. */
export interface Admitted {
  walls: Walls;
  calls: readonly Call[];
  /** Whether the person was asked about them. */
  asked: boolean;
}

interface Terms {
  /** The workspace and its project. */
  shown: readonly string[];
  /** What rules keep from the agent. */
  denied: readonly string[];
  /** Whether the shell can show a path inside a hidden folder. */
  hasExceptions: boolean;
}

export async function visibility(
  admitted: Admitted,
  { shown, denied, hasExceptions }: Terms,
  lookup: Lookup,
): Promise<Pick<Sandbox, "hidden" | "readable" | "blanks">> {
  const { authority, configuration, locations } = lookup;
  const { needed, credentials } = await locations.neededPaths();
  const { readable: added = [], writable } = configuration.settings.sandbox;
  const { gitWritable = [], readable: ofWorktree = [] } = authority.ceiling.confinedTo ?? {};
  const secrets = await existing(
    [
      // Whoever reaches a socket in `run` can answer that session's approvals.
      ...["settings.json", "credentials", "run"].map((name) => join(configuration.paths.coveyHome, name)),
      ...(admitted.walls === "veil" ? [] : credentials.filter((path) => !added.includes(path))),
      ...denied,
    ],
    lookup,
  );
  const hidden = [...new Set(secrets.map(({ real }) => real))];
  const wanted = [
    ...[
      ...shown,
      ...(await locations.openTo(authority)),
      ...allowedByRules(lookup),
      ...approvedReads(admitted, lookup),
    ],
    ...[...needed, ...added, ...writable, ...gitWritable, ...ofWorktree],
  ];
  const open = (await existing(wanted, lookup)).filter(({ real }) => !hidden.some((path) => isWithin(real, path)));
  const reals = open.map(({ real }) => real);
  const homes = (await existing(await locations.homes(), lookup)).map(({ real }) => real);
  const closed = homes.filter((home) => !reals.some((path) => isWithin(home, path)));
  const blanks = admitted.walls !== "workspace" || gitWritable.length === 0 || authority.viewFolder !== undefined;
  if (hasExceptions) return { hidden: [...hidden, ...closed], readable: open.map(({ named }) => named), blanks };
  const parts = await Promise.all(outermost(closed).map((home) => allBut(reals, home, lookup)));
  return { hidden: [...hidden, ...parts.flat()] };
}

/** What `Read` rules open as a whole. One in the project could be a link to anywhere. */
function allowedByRules({ authority }: Lookup): string[] {
  return authority.rules.allow.flatMap(({ tool, scope }) =>
    tool === "Read" && scope?.kind === "read" && scope.pattern.absolute && !scope.pattern.rest
      ? scope.pattern.roots
      : [],
  );
}

/** The files that a line names were judged. They are shown, unless a program that nobody has seen could use them too. */
function approvedReads({ calls, walls, asked }: Admitted, { authority }: Lookup): string[] {
  const isBypassed = authority.latitude === "bypassPermissions";
  return calls.flatMap((call) => {
    const { acts } = call;
    // A veil approves nothing, so what the line reads unnamed was approved some other way.
    const readsUnnamed = acts.some((act) => act.kind === "unknown" && (isBypassed || act.via !== "descent"));
    if (walls === "veil" && readsUnnamed) return ["/"];
    const isApproved = asked || isBypassed || authority.rules.allow.some((rule) => spellsOut(rule, call));
    if (!isApproved && !acts.every(onlyReads)) return [];
    return acts.flatMap((act) =>
      act.kind === "read" && act.zone === "outside" && (act.via === "argument" || act.via === "output")
        ? (act.named ?? act.path)
        : [],
    );
  });
}

/** For a shell that can only hide: each entry of a folder that is not on the way to something open. */
async function allBut(open: readonly string[], path: string, lookup: Lookup): Promise<string[]> {
  // To hide a symlink is to hide its target, which is judged where it lies.
  if (open.includes(path) || (await lookup.locations.real(path)) !== path) return [];
  if (!open.some((inner) => isWithin(inner, path))) return [path];
  const names = await lookup.files.list(path);
  return (await Promise.all(names.map((name) => allBut(open, join(path, name), lookup)))).flat();
}

async function existing(paths: readonly string[], lookup: Lookup): Promise<{ named: string; real: string }[]> {
  const look = async (named: string): Promise<{ named: string; real: string }[]> =>
    (await lookup.files.stat(named).catch(() => undefined))
      ? [{ named, real: await lookup.locations.real(named) }]
      : [];
  return (await Promise.all([...new Set(paths)].map(look))).flat();
}

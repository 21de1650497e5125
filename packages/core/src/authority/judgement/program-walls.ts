// Another agent program need not ask before it acts, so its sandbox is all that binds it for certain.
import { CoveyError } from "@covey/contracts";
import { mayNameTool, namesTool } from "../rules/tool-names.js";
import { type Authority, isPlanning } from "./authority.js";
import type { Walls } from "./walls.js";

/** Throws if the ceiling grants reading or editing only in part, which a sandbox cannot express. */
export function programWalls(authority: Authority): Walls {
  const { ceiling, limits, rules } = authority;
  const mayFreelyUse = (name: string): boolean =>
    limits.allow.every((list) => list.some(({ whole, tool }) => whole && namesTool(tool, { name }))) &&
    ![...limits.deny, ...rules.deny].some(({ whole, tool }) => whole && mayNameTool(tool, { name }));

  if (!["Read", "Bash"].some(mayFreelyUse))
    throw refused("can read every file that is not denied, and this agent's tools allow less. Give it Read");
  if (ceiling.readOnly || isPlanning(authority) || !ceiling.confinedTo) return "read-only";
  if (["Edit", "Write", "Bash"].some(mayFreelyUse)) return "workspace";
  if (limits.allow.flat().some(({ scope }) => scope?.kind === "write"))
    throw refused("cannot be held to a rule such as Edit(src/**). Give it Edit, and name the paths in writes");
  return "read-only";
}

function refused(why: string): CoveyError {
  return new CoveyError(`Another program ${why}.`, { code: "denied" });
}

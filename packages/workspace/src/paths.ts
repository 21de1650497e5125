import { isAbsolute, relative } from "node:path";
import { CoveyError, type ToolContext } from "@covey/contracts";
import { isWithin } from "@covey/internal";

export type Caller = Pick<ToolContext, "agent" | "host">;

/**
 * Makes a model's path absolute. `..` is left in place: the gate and the tool both resolve this very string with
 * `Files.realPath`, so they cannot disagree about where it leads.
 */
export function absolutePath(path: string, { agent, host }: Caller): string {
  if (path === "~" || path.startsWith("~/")) return host.configuration.paths.userHome + path.slice(1);
  if (isAbsolute(path)) return path;
  return path === "" ? agent.state.spec.cwd : `${agent.state.spec.cwd}/${path}`;
}

/**
 * The real path of a file that a tool is about to open. Files of the session store are refused: closing a file drops
 * every POSIX lock that the process holds on it, SQLite's included.
 */
export async function pathToOpen(path: string, caller: Caller): Promise<string> {
  const real = await caller.host.ports.files.realPath(absolutePath(path, caller));
  if (!isWithin(real, await storeFolder(caller))) return real;
  throw new CoveyError(
    `${path} is part of Covey's session store, which is in use. Look at it with \`covey sessions\`.`,
  );
}

/** No tool may open a file in it: see `pathToOpen`. */
export function storeFolder({ host }: Caller): Promise<string> {
  return host.ports.files.realPath(`${host.configuration.paths.coveyHome}/store`);
}

/** The shortest way to name a real path that the file tools will understand. */
export function shownPath(path: string, { agent }: Caller): string {
  const { cwd } = agent.state.spec;
  if (!isWithin(path, cwd)) return path;
  const inside = relative(cwd, path) || ".";
  return inside.startsWith("~") ? `./${inside}` : inside;
}

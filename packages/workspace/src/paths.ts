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

/** The folders in the Covey home whose files no tool opens, whatever the rules allow, and what to say of each. */
const PRIVATE_FOLDERS = Object.entries({
  // Closing a file drops every POSIX lock that the process holds on it, SQLite's included.
  store: "is part of Covey's session store, which is in use. Look at it with `covey sessions`.",
  credentials: "holds the keys that `covey login` stored.",
});

type WhyPrivate = (real: string) => string | undefined;

/** Every read asks, so the folders are looked up once for each session. */
const known = new WeakMap<Caller["host"], WhyPrivate>();

/** Gives a function that says why a real path must not be opened, if it must not. */
export async function privatePaths({ host }: Caller): Promise<WhyPrivate> {
  const whyPrivate = known.get(host) ?? (await findPrivate(host));
  known.set(host, whyPrivate);
  return whyPrivate;
}

async function findPrivate(host: Caller["host"]): Promise<WhyPrivate> {
  const { ports, configuration } = host;
  const folders = await Promise.all(
    PRIVATE_FOLDERS.map(async ([name, why]) => ({
      folder: await ports.files.realPath(`${configuration.paths.coveyHome}/${name}`),
      why,
    })),
  );
  return (real) => folders.find(({ folder }) => isWithin(real, folder))?.why;
}

/** The real path of a file that a tool is about to open. Throws for one of Covey's private files. */
export async function pathToOpen(path: string, caller: Caller): Promise<string> {
  const real = await caller.host.ports.files.realPath(absolutePath(path, caller));
  const why = (await privatePaths(caller))(real);
  if (why) throw new CoveyError(`${path} ${why}`);
  return real;
}

/** The shortest way to name a real path that the file tools will understand. */
export function shownPath(path: string, { agent }: Caller): string {
  const { cwd } = agent.state.spec;
  if (!isWithin(path, cwd)) return path;
  const inside = relative(cwd, path) || ".";
  return inside.startsWith("~") ? `./${inside}` : inside;
}

import {
  type Configuration,
  CoveyError,
  type OpenSessionOptions,
  type Ports,
  type Session,
  type Store,
} from "@covey/contracts";
import { type Environment, openSession } from "@covey/core";
import { MCP } from "./built-ins.js";
import { saveAllowRules } from "./configuration/index.js";
import { givenServers } from "./configuration/mcp-servers.js";
import { expandPath, isFolder, pathsIn, realPath } from "./configuration/paths.js";
import type { Folder, Folders } from "./folders.js";
import type { Secrets } from "./secrets.js";

/** What all the sessions of one Covey share. */
export interface Assembled {
  folders: Folders;
  ports: Ports;
  secrets: Secrets;
}

/** Follows the folder's reloads. `mcpServers` are one session's own. */
export function environmentOf(
  folder: Folder,
  { ports, secrets }: Assembled,
  mcpServers?: Configuration["mcpServers"],
): Environment {
  const extended = new WeakMap<Configuration, Configuration>();
  return {
    get configuration() {
      const base = folder.configuration;
      if (!mcpServers) return base;
      const own = extended.get(base) ?? { ...base, mcpServers: { ...base.mcpServers, ...mcpServers } };
      extended.set(base, own);
      return own;
    },
    get plugins() {
      return folder.plugins;
    },
    ports,
    secrets: secrets.values,
    saveAllowRules: (rules) => saveAllowRules(folder.configuration, rules),
  };
}

/** Opens a session under the configuration of the folder that it works in. */
export async function openInFolder(
  assembled: Assembled,
  options: OpenSessionOptions,
  onClosed: () => void,
): Promise<Session> {
  const { folders, ports, secrets } = assembled;
  const { cwd, trust, mcpServers, ...rest } = options;
  const origin = folders.own.configuration.paths;
  if (cwd !== undefined && (typeof cwd !== "string" || cwd.trim() === ""))
    throw new CoveyError("A session's cwd must be the path of a folder.", { code: "usage" });
  const asked = cwd === undefined ? origin.cwd : expandPath(cwd, origin.cwd, origin.userHome);
  const stored = rest.resume ? await storedFolder(ports.store, rest.resume) : undefined;
  const paths = pathsIn(stored ?? asked, origin);
  // Trust that was meant for one folder is not given to another.
  const isElsewhere = cwd !== undefined && realPath(asked) !== paths.cwd;
  const { folder, release } = await folders.use(paths, isElsewhere && trust ? undefined : trust);
  try {
    if (isElsewhere) {
      const message = `The session goes on in ${paths.cwd}, where it began.`;
      rest.onEvent?.({ type: "diagnostic", diagnostic: { path: asked, severity: "warning", message } });
    }
    const servers = mcpServers && givenServers(mcpServers, paths, secrets, rest.onEvent);
    if (Object.keys(servers ?? {}).length > 0 && !folder.plugins.some(({ name }) => name === MCP))
      throw new CoveyError(`mcpServers needs the plugin ${MCP}, which was left out.`, { code: "usage" });
    return await openSession(environmentOf(folder, assembled, servers), rest, () => {
      release();
      onClosed();
    });
  } catch (error) {
    release();
    throw error;
  }
}

/** Where a stored session works, unless that folder is gone. The store has where it began, and the log any move since. */
async function storedFolder(store: Store, sessionId: string): Promise<string | undefined> {
  const found = await store.find(sessionId);
  if (!found) return undefined;
  const log = await store.read(sessionId, "root");
  const moves = log.flatMap(({ entry }) => (entry.type === "changed" && entry.spec?.cwd) || []);
  const cwd = moves.at(-1) ?? found.cwd;
  return isFolder(cwd) ? cwd : undefined;
}

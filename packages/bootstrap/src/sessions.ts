import { isDeepStrictEqual } from "node:util";
import {
  type Configuration,
  CoveyError,
  type Diagnostic,
  type OpenSessionOptions,
  type Ports,
  type Session,
} from "@covey/contracts";
import { type Environment, openSession } from "@covey/core";
import { assertMetadata } from "@covey/internal";
import { openSpillFile } from "@covey/internal/spill-file";
import { readWholePdf } from "@covey/workspace";
import { MCP } from "./built-ins.js";
import { changeSavedRule, saveAllowRules } from "./configuration/index.js";
import { givenServers } from "./configuration/mcp-servers.js";
import { expandPath, isFolder, pathsIn, realPath } from "./configuration/paths.js";
import { storedKeyRules } from "./configuration/stored-keys.js";
import type { Folder, Folders, FolderUse } from "./folders.js";
import { pluginDataIn } from "./plugin-data.js";
import { givenIn } from "./resume/kept.js";
import { Resumption } from "./resume/resumption.js";
import { readStored } from "./resume/stored.js";
import type { Secrets } from "./secrets.js";
import { systemClock } from "./system-clock.js";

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
  // The folder of keys may have been made since the configuration was read, for this session's secrets.
  const { paths, rules } = folder.configuration;
  const keyRules = storedKeyRules(paths).filter((rule) => !rules.some((other) => isDeepStrictEqual(other, rule)));
  return {
    get configuration() {
      const base = folder.configuration;
      if (!mcpServers && keyRules.length === 0) return base;
      const own = extended.get(base) ?? {
        ...base,
        rules: [...base.rules, ...keyRules],
        mcpServers: { ...base.mcpServers, ...mcpServers },
      };
      extended.set(base, own);
      return own;
    },
    get plugins() {
      return folder.plugins;
    },
    ports,
    delaysCommits: ports.clock === systemClock,
    secrets: secrets.values,
    openSpill: () => openSpillFile(),
    readPdf: readWholePdf,
    pluginData: (plugin) => pluginDataIn(folder, plugin),
    saveAllowRules: (rules) => saveAllowRules(folder.configuration, rules),
    async changeSavedRule(change) {
      const isChanged = await changeSavedRule(folder.configuration, change);
      if (isChanged) await folder.load();
      return isChanged;
    },
  };
}

/** Opens a session under the configuration of the folder that it works in, and with what it was started with. */
export async function openInFolder(
  assembled: Assembled,
  options: OpenSessionOptions,
  onClosed: () => void,
): Promise<Session> {
  const { folders, ports, secrets } = assembled;
  const { cwd, trust, resume, like, keep, onEvent } = options;
  checkOptions(options);
  const origin = folders.own.configuration.paths;
  const asked = cwd === undefined ? origin.cwd : expandPath(cwd, origin.cwd, origin.userHome);
  const earlier = resume ?? like;
  if (resume && options.metadata) assertMetadata(await ports.store.find(resume), options.metadata, resume);
  const stored = earlier ? await readStored(ports.store, earlier) : undefined;
  if (like && !stored) throw new CoveyError(`There is no session ${like}.`, { code: "usage" });
  const paths = pathsIn(stored && (resume || cwd === undefined) && isFolder(stored.cwd) ? stored.cwd : asked, origin);
  // Trust that was meant for one folder is not given to another.
  const isElsewhere = cwd !== undefined && realPath(asked) !== paths.cwd;
  const runs = keep !== "none";
  const given = givenIn(folders.options, options, origin);
  const resumption = new Resumption(runs ? stored : undefined, given, options, paths);
  const { mcpServers = options.mcpServers, waitForLimits, pauseForApprovals, ...kept } = resumption.kept;
  if (options.addDirs?.length) kept.addDirs ??= given.addDirs;
  let use: FolderUse | undefined;
  try {
    use = await folders.use(paths, isElsewhere && trust ? undefined : trust, kept);
    const { folder, release } = use;
    const report = (diagnostic: Diagnostic): void => onEvent?.({ type: "diagnostic", diagnostic });
    if (isElsewhere)
      report({ path: asked, severity: "warning", message: `The session goes on in ${paths.cwd}, where it began.` });
    const { trusted, awaitingTrust } = folder.configuration;
    if (runs && folders.options.trust && trust === undefined && !trusted && awaitingTrust.length > 0) {
      const why =
        "The Covey's trust covers only its own project. Until you pass trust to openSession, these are ignored:";
      report({ path: paths.cwd, severity: "warning", message: [why, ...awaitingTrust].join("\n  ") });
    }
    const servers = mcpServers === undefined ? undefined : givenServers(mcpServers, paths, secrets, onEvent);
    if (Object.keys(servers ?? {}).length > 0 && !folder.plugins.some(({ name }) => name === MCP))
      throw new CoveyError(`mcpServers needs the plugin ${MCP}, which was left out.`, { code: "usage" });
    const environment = environmentOf(folder, assembled, servers);
    if (runs) environment.admit = (opening) => resumption.admit(folder.configuration, folder.sources, opening);
    const session = await openSession(environment, resumption.sessionOptions(), () => {
      release();
      onClosed();
    });
    if (Object.keys(kept).length > 0) newFaults(folder.configuration, folders.own.configuration).forEach(report);
    return runs ? session : withoutRunning(session);
  } catch (error) {
    use?.release();
    throw resumption.explain(error);
  }
}

function checkOptions({ cwd, resume, like, keep = "unless-given", drop = [], addDirs = [] }: OpenSessionOptions): void {
  const isTexts = (list: unknown): boolean => Array.isArray(list) && list.every((item) => typeof item === "string");
  const faults = [
    cwd !== undefined && (typeof cwd !== "string" || !cwd.trim()) && "A session's cwd must be the path of a folder.",
    !["unless-given", "all", "none"].includes(keep) && 'keep must be "unless-given", "all" or "none".',
    !isTexts(drop) && "drop must be a list of names.",
    !isTexts(addDirs) && "addDirs must be a list of folders.",
    resume && like && "Give resume or like, not both.",
    keep === "none" && !resume && 'keep: "none" needs resume.',
  ];
  const fault = faults.find(Boolean);
  if (fault) throw new CoveyError(fault, { code: "usage" });
}

/** Those of the kept options, which the Covey's own configuration does not show. */
function newFaults({ diagnostics }: Configuration, known: Configuration): Diagnostic[] {
  return diagnostics.filter(
    (each) => each.severity !== "info" && !known.diagnostics.some((other) => isDeepStrictEqual(other, each)),
  );
}

/** A session that lacks its guards must not work. */
function withoutRunning(session: Session): Session {
  const refuse = (): Promise<never> =>
    Promise.reject(new CoveyError('A session that was opened with keep: "none" runs nothing.', { code: "usage" }));
  const calls = ["send", "carryOn", "delegate", "ask", "callTool", "message", "answer"] satisfies (keyof Session)[];
  session.extensions.runCommand = refuse;
  return Object.assign(session, Object.fromEntries(calls.map((name) => [name, refuse])));
}

import {
  type AgentDefinition,
  type Covey,
  CoveyError,
  type OpenSessionOptions,
  type Ports,
  type Session,
} from "@covey/contracts";
import { appAgents, checkModel, previewPrompt } from "@covey/core";
import { checkMetadata, hasMetadata } from "@covey/internal";
import { keySources } from "@covey/models";
import { checkPreset } from "./blank.js";
import type { LoadOptions } from "./configuration/index.js";
import { findPaths } from "./configuration/paths.js";
import { assemblePorts } from "./container.js";
import { Folder, Folders, settleAll } from "./folders.js";
import { listModels, providersOf } from "./list-models.js";
import { subcommandsIn } from "./plugin-data.js";
import { Replica } from "./replicas/replica.js";
import { replaceVariables, Secrets } from "./secrets.js";
import { type Assembled, environmentOf, openInFolder } from "./sessions.js";
import { storeFrom } from "./store-setting.js";

/** An app's agents, or the JSON of `--agents`. */
export type GivenAgents = readonly AgentDefinition[] | string;

/** For options that hold agents as objects, write `CoveyOptions<AgentDefinition[]>`. */
export interface CoveyOptions<Agents extends GivenAgents = string>
  extends Partial<Omit<LoadOptions, "builtIns" | "agents" | "profiles">> {
  /**
   * `coding`, the default, is what the command runs. `blank` is for any other app: no files, shell, skills, slash
   * commands or built-in agents, no prompt of Covey's own, nothing discovered, and approvals pause a run.
   */
  preset?: "coding" | "blank";
  /** The app's agents, which bring their tools, children and handoffs. Or the JSON of `--agents`. */
  agents?: Agents;
  /** Replacements for the real ones. Covey does not close these. */
  ports?: Partial<Ports>;
  /** Built-in plugins to leave out, by name, such as `covey:workspace`. */
  without?: readonly string[];
}

/** Assembles a runtime from the user's and the project's files, and from what is given here. */
export function createCovey(options?: CoveyOptions<GivenAgents>): Promise<Covey>;
export function createCovey(options?: CoveyOptions): Promise<Covey>;
export async function createCovey(options: CoveyOptions<GivenAgents> = {}): Promise<Covey> {
  const assembled = await assemble(options);
  const { folders, ports, secrets, reload, dispose } = assembled;
  const { own } = folders;
  const environment = environmentOf(own, assembled);
  // With those still being opened, which `close` must wait for.
  const sessions = new Set<Promise<Session>>();
  let closing: Promise<void> | undefined;

  // The home's store also holds the person's own sessions, which an app must not take up.
  const isHomeStore = !options.ports?.store && !own.configuration.settings.store;
  const recoverOnlyIn = isHomeStore || !ports.store.unfinished ? own.configuration.paths.cwd : undefined;
  const replica: Replica = new Replica(ports, (given) => covey.openSession(given), recoverOnlyIn);

  const covey: Covey = {
    get configuration() {
      return own.configuration;
    },
    ports,
    async listSessions({ metadata, limit } = {}) {
      checkMetadata(metadata);
      // A store that knows no metadata lists everyone's.
      return (await ports.store.list({ metadata, limit })).filter((session) => hasMetadata(session, metadata));
    },
    async openSession(sessionOptions: OpenSessionOptions = {}) {
      if (closing) throw new CoveyError("This Covey is closed.", { code: "closed" });
      const forget = (): void => void sessions.delete(opened);
      const opened = replica.hold(sessionOptions, (given) => openInFolder(assembled, given, forget));
      sessions.add(opened);
      opened.catch(forget);
      return opened;
    },
    follow: replica.follow,
    answer: replica.answer,
    recover: replica.recover,
    providers: () =>
      providersOf(own.plugins).map((provider) => ({
        name: provider.name,
        defaultModel: provider.defaultModel,
        unavailable: provider.unavailable?.(),
      })),
    logins: () =>
      [...keySources({ settings: own.configuration.settings, env: secrets.env })].map(([provider, overriddenBy]) => ({
        provider,
        overriddenBy,
      })),
    async models(name) {
      const all = providersOf(own.plugins);
      const chosen = all.filter((provider) => name === undefined || provider.name === name);
      if (name !== undefined && chosen.length === 0) {
        const known = all.map((provider) => provider.name).join(", ");
        throw new CoveyError(`There is no provider "${name}". Use one of ${known}.`, { code: "usage" });
      }
      return Promise.all(chosen.map((provider) => listModels(provider, own.configuration.settings, secrets.values)));
    },
    subcommands: () => subcommandsIn(own, covey),
    checkModel: (text) => checkModel(environment, text),
    previewPrompt: (profile) => previewPrompt(environment, profile),
    reload,
    close() {
      const closeOne = (opened: Promise<Session>) =>
        opened.then(
          (session) => session.close(),
          () => {},
        );
      replica.close(new CoveyError("This Covey is closed.", { code: "closed" }));
      closing ??= settleAll([...sessions].map(closeOne)).finally(dispose);
      return closing;
    },
  };
  return covey;
}

export async function assemble(
  options: CoveyOptions<GivenAgents>,
): Promise<Assembled & Pick<Covey, "reload"> & { dispose(): Promise<void> }> {
  const snapshot = { ...process.env };
  const { cwd = process.cwd(), env = snapshot, without = [] } = options;
  const shared = { origin: findPaths(cwd, env), secrets: new Secrets(env) };
  checkPreset(options.preset);
  const preset = options.preset === "blank" ? options.preset : undefined;
  const folderOptions = { ...withAgents(options), preset, cwd: shared.origin.cwd, env, without };
  const folders = new Folders(await Folder.open(folderOptions, shared), folderOptions, shared);
  const setting = options.ports?.store ? undefined : folders.own.configuration.settings.store;
  const store = setting && (await storeFrom(setting, env));
  const { ports, dispose } = assemblePorts(options.ports ?? {}, shared.origin, shared.secrets, store);
  const reload: Covey["reload"] = (how) => {
    replaceVariables(snapshot, process.env);
    return folders.reload(how);
  };
  return { folders, ports, secrets: shared.secrets, reload, dispose };
}

/** Agents that are objects become profiles and a plugin, which the rest takes like any others. */
function withAgents({
  agents,
  ...options
}: CoveyOptions<GivenAgents>): Omit<CoveyOptions, "agents"> & Pick<LoadOptions, "agents" | "profiles"> {
  if (agents === undefined || typeof agents === "string") return { ...options, agents };
  if (!Array.isArray(agents))
    throw new CoveyError("agents must be a list of agents from defineAgent.", { code: "usage" });
  if (agents.length === 0) return options;
  const { plugin, profiles, maxDepth } = appAgents(agents);
  const { plugins = [], defaults } = options;
  const deeper = maxDepth > 1 && { defaults: { ...defaults, subagents: { maxDepth, ...defaults?.subagents } } };
  return { ...options, ...deeper, profiles, plugins: [plugin, ...plugins] };
}

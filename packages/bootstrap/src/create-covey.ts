import { type Covey, CoveyError, type Ports, type Session } from "@covey/contracts";
import { checkModel, type Environment, openSession, previewPrompt } from "@covey/core";
import { builtInPlugins, type Late, withProviders } from "./built-ins.js";
import { type LoadOptions, loadConfiguration, saveAllowRules } from "./configuration/index.js";
import { assemblePorts } from "./container.js";
import { findSecrets, type Secrets } from "./secrets.js";

export interface CoveyOptions extends Partial<Omit<LoadOptions, "builtIns">> {
  /** Replacements for the real ones. Covey does not close these. */
  ports?: Partial<Ports>;
  /** Built-in plugins to leave out, by name, such as `covey:workspace`. */
  without?: readonly string[];
}

/** Assembles a runtime from the user's and the project's files, and from what is given here. */
export async function createCovey(options: CoveyOptions = {}): Promise<Covey> {
  const { environment, reload, dispose } = await assemble(options);
  const sessions = new Set<Session>();
  let closing: Promise<void> | undefined;

  return {
    get configuration() {
      return environment.configuration;
    },
    ports: environment.ports,
    async openSession(sessionOptions) {
      if (closing) throw new CoveyError("This Covey is closed.", { code: "closed" });
      const session = await openSession(environment, sessionOptions, () => sessions.delete(session));
      sessions.add(session);
      return session;
    },
    providers: () =>
      environment.plugins
        .flatMap((plugin) => plugin.providers ?? [])
        .map((provider) => ({
          name: provider.name,
          defaultModel: provider.defaultModel,
          unavailable: provider.unavailable?.(),
        })),
    checkModel: (text) => checkModel(environment, text),
    previewPrompt: (profile) => previewPrompt(environment, profile),
    reload,
    close() {
      closing ??= Promise.all([...sessions].map((session) => session.close())).then(dispose);
      return closing;
    },
  };
}

export interface Assembled {
  environment: Environment;
  secrets: Secrets;
  reload(): Promise<void>;
  dispose(): Promise<void>;
}

export async function assemble(options: CoveyOptions): Promise<Assembled> {
  const { cwd = process.cwd(), env = { ...process.env }, without = [] } = options;
  const builtIns = builtInPlugins(env, () => late, without);
  const load = (): ReturnType<typeof loadConfiguration> => loadConfiguration({ ...options, cwd, env, builtIns });
  const { configuration, plugins } = await load();
  if (without.includes("covey:budget") && configuration.settings.maxBudgetUsd !== undefined)
    throw new CoveyError("A budget cannot be kept without covey:budget. Keep that plugin, or remove maxBudgetUsd.");
  const late: Late = { configuration, secrets: findSecrets(configuration.settings, env) };
  const { ports, dispose } = assemblePorts(options.ports ?? {}, configuration.paths, late.secrets);

  const environment: Environment = {
    get configuration() {
      return late.configuration;
    },
    ports,
    plugins: [...plugins, ...withProviders(builtIns, env, late)],
    secrets: late.secrets.values,
    saveAllowRules: (rules) => saveAllowRules(late.configuration, rules),
  };
  const reload = async (): Promise<void> => {
    late.configuration = (await load()).configuration;
  };
  return { environment, secrets: late.secrets, reload, dispose };
}

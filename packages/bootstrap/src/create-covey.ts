import { type Covey, CoveyError, type Ports, type Session } from "@covey/contracts";
import { checkModel, previewPrompt } from "@covey/core";
import { keySources } from "@covey/models";
import type { LoadOptions } from "./configuration/index.js";
import { findPaths } from "./configuration/paths.js";
import { assemblePorts } from "./container.js";
import { Folder, Folders, settleAll } from "./folders.js";
import { listModels, providersOf } from "./list-models.js";
import { replaceVariables, Secrets } from "./secrets.js";
import { type Assembled, environmentOf, openInFolder } from "./sessions.js";
import { storeFrom } from "./store-setting.js";

export interface CoveyOptions extends Partial<Omit<LoadOptions, "builtIns">> {
  /** Replacements for the real ones. Covey does not close these. */
  ports?: Partial<Ports>;
  /** Built-in plugins to leave out, by name, such as `covey:workspace`. */
  without?: readonly string[];
}

/** Assembles a runtime from the user's and the project's files, and from what is given here. */
export async function createCovey(options: CoveyOptions = {}): Promise<Covey> {
  const assembled = await assemble(options);
  const { folders, ports, secrets, reload, dispose } = assembled;
  const { own } = folders;
  const environment = environmentOf(own, assembled);
  // With those still being opened, which `close` must wait for.
  const sessions = new Set<Promise<Session>>();
  let closing: Promise<void> | undefined;

  return {
    get configuration() {
      return own.configuration;
    },
    ports,
    async openSession(sessionOptions = {}) {
      if (closing) throw new CoveyError("This Covey is closed.", { code: "closed" });
      const forget = (): void => void sessions.delete(opened);
      const opened = openInFolder(assembled, sessionOptions, forget);
      sessions.add(opened);
      opened.catch(forget);
      return opened;
    },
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
    checkModel: (text) => checkModel(environment, text),
    previewPrompt: (profile) => previewPrompt(environment, profile),
    reload,
    close() {
      const closeOne = (opened: Promise<Session>) =>
        opened.then(
          (session) => session.close(),
          () => {},
        );
      closing ??= settleAll([...sessions].map(closeOne)).finally(dispose);
      return closing;
    },
  };
}

export async function assemble(
  options: CoveyOptions,
): Promise<Assembled & Pick<Covey, "reload"> & { dispose(): Promise<void> }> {
  const snapshot = { ...process.env };
  const { cwd = process.cwd(), env = snapshot, without = [] } = options;
  const shared = { origin: findPaths(cwd, env), secrets: new Secrets(env) };
  const folderOptions = { ...options, cwd: shared.origin.cwd, env, without };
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

import { CoveyError, codeOf, type Settings, type Store } from "@covey/contracts";

type Env = Readonly<Record<string, string | undefined>>;
type StoreSetting = NonNullable<Settings["store"]>;

/** What would let a command or a model into the store. */
export function storeCredentials(
  setting: StoreSetting | undefined,
  env: Env,
): { variables: string[]; values: string[] } {
  if (!setting) return { variables: [], values: [] };
  const url = urlOf(setting, env) ?? "";
  // The password alone is not hidden: it may be a common word, such as "postgres".
  const hasPassword = withoutPassword(url) !== url;
  return {
    variables: [...(setting.urlEnv ? [setting.urlEnv] : []), ...(hasPassword ? [] : ["PGPASSWORD"])],
    values: hasPassword ? [url] : [],
  };
}

export function withoutPassword(url: string): string {
  return url.replace(/^([^:/]+:\/\/[^:/]*:).*@/s, "$1…@").replace(/([?&]password=)[^&]*/g, "$1…");
}

/** A setting that cannot be followed fails each use of the store, and leaves commands that need none working. */
export async function storeFrom(setting: StoreSetting, env: Env): Promise<Store> {
  const { urlEnv, ...options } = setting;
  try {
    const url = urlOf(setting, env);
    if (!url) throw new CoveyError(`The setting store.urlEnv names ${urlEnv}, which is not set.`, { code: "store" });
    return (await loadPostgres()).createPostgresStore({ ...options, url });
  } catch (error) {
    const fail = (): Promise<never> => Promise.reject(error);
    return {
      create: fail,
      acquire: fail,
      find: fail,
      list: fail,
      agentIds: fail,
      read: fail,
      remove: fail,
      async close() {},
    };
  }
}

function urlOf({ url, urlEnv = "" }: StoreSetting, env: Env): string | undefined {
  return url ?? env[urlEnv]?.trim();
}

async function loadPostgres(): Promise<typeof import("@covey/postgres")> {
  try {
    return await import("@covey/postgres");
  } catch (cause) {
    if (codeOf(cause) !== "ERR_MODULE_NOT_FOUND") throw cause;
    const message = "The setting store needs the package @covey/postgres. Install its tarball, or use @covey/sdk.";
    throw new CoveyError(message, { code: "store", cause });
  }
}

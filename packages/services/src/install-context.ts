import type { Paths } from "@covey/contracts";

/** What installing and importing need to know. `env` is given to git and npm, so that their credentials and proxies apply. */
export interface InstallContext {
  paths: Paths;
  env: Readonly<Record<string, string | undefined>>;
}

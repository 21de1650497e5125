import type { Paths } from "@covey/contracts";

/** Where the person stands. `env` is given to git and npm, so that their credentials and proxies apply. */
export interface Surroundings {
  paths: Paths;
  env: Readonly<Record<string, string | undefined>>;
}

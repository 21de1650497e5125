import type { InstallContext } from "./install-context.js";

/** @deprecated Use `InstallContext`. */
export type Surroundings = InstallContext;

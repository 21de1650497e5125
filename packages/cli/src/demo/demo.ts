import type { Covey, PermissionMode } from "@covey/contracts";
import type { Rules } from "./stand-in.js";

/** One thing to show, and how the stand-in goes about it. */
export interface Demo {
  cwd: string;
  env: Record<string, string | undefined>;
  task: string;
  rules: Rules;
  allow?: string[];
  permissionMode?: PermissionMode;
  /** Asked after a run with no terminal, for the exit code. */
  hasFailed?(): boolean;
  /** What to try in the terminal UI. */
  tour: string;
  /** Says where it works. */
  introduce(covey: Covey): string | Promise<string>;
}

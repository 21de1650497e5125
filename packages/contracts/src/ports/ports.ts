import type { Clock } from "./clock.js";
import type { Changes, Files } from "./files.js";
import type { Shell } from "./shell.js";
import type { Store } from "./store.js";
import type { Web } from "./web.js";
import type { Worktrees } from "./worktrees.js";

/** All that the runtime needs of the outside world, but for models. */
export interface Ports {
  store: Store;
  clock: Clock;
  files: Files;
  shell: Shell;
  web: Web;
  worktrees: Worktrees;
  /** Without it, a receipt lacks what commands changed outside a worktree, and says so. */
  changes?: Changes;
}

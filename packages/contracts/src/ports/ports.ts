import type { Clock } from "./clock.js";
import type { Files } from "./files.js";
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
}

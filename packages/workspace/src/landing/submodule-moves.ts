// Which commit a submodule is at lies in its HEAD, or in the index. A landing in files changes neither.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellQuoted } from "@covey/internal";
import type { Obstacle } from "./target.js";
import { type Difference, NO_FILE, SUBMODULE } from "./trees.js";

/** Once the person has run its commands, the checkout agrees with the child, and the rest of the change lands. */
export function submoduleObstacle(root: string, changes: readonly Difference[]): Obstacle | undefined {
  const moves = changes.filter(({ mode, oldMode }) => mode === SUBMODULE || oldMode === SUBMODULE);
  const [first] = moves;
  if (!first) return undefined;
  const commands = moves.flatMap((move) => commandsFor(root, move)).join(" && ");
  return {
    path: first.path,
    obstacle: `is a submodule, and a landing changes no index or HEAD. Land on a branch, or run \`${commands}\` in ${root} and land again`,
  };
}

function commandsFor(root: string, { path, mode, oldMode, blob: commit }: Difference): string[] {
  const name = shellQuoted(path.startsWith("-") ? `./${path}` : path);
  const isCheckedOut = oldMode === SUBMODULE && existsSync(join(root, path, ".git"));
  if (mode !== SUBMODULE) {
    // `git rm` would also edit `.gitmodules`, and that edit can conflict with the child's.
    const empty = isCheckedOut ? [`git --literal-pathspecs submodule deinit ${name}`] : [];
    return [...empty, `git update-index --force-remove ${name}`];
  }
  if (isCheckedOut) return [`git -C ${name} checkout --detach ${commit}`];
  const add = [
    `mkdir -p ${name}`,
    `git update-index --add --replace --cacheinfo ${SUBMODULE} ${commit} ${shellQuoted(path)}`,
  ];
  return oldMode === SUBMODULE || oldMode === NO_FILE ? add : [`git --literal-pathspecs rm ${name}`, ...add];
}

import type { Changes } from "@covey/contracts";
import type { Environment } from "../environment.js";

/** The watching is loaded on use, since most runs have no child that runs a changing command in place. */
export function createChanges({ env }: { env: Environment }): Changes {
  return {
    watch(folder, { useGit }) {
      const watch = import("./watch.js").then(({ Watch }) => new Watch(folder, { env, useGit }));
      return { changes: async () => (await watch).changes() };
    },
  };
}

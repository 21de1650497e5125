import type { ToolContext } from "@covey/contracts";
import type { Environment } from "../environment.js";
import { isLocalDisk } from "../files/files.js";
import { Ripgrep } from "./ripgrep.js";
import type { Searcher } from "./searcher.js";

export type SearcherFor = (context: ToolContext) => Promise<Searcher>;

/** ripgrep reads the disk by itself only if the files port is that disk, unchanged. */
export function searchers(env: Environment): SearcherFor {
  const [onDisk, onCopies] = [new Ripgrep(), new Ripgrep()];
  return async (context) => {
    const { files, shell } = context.host.ports;
    if (isLocalDisk(files)) return onDisk.searcher(shell, context.signal);
    const { PortSearcher } = await import("./port-searcher.js");
    return new PortSearcher(onCopies, env, context);
  };
}

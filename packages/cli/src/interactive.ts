import { CoveyError } from "@covey/contracts";
import type { Cli } from "./cli.js";
import type { SessionFlags } from "./flags.js";

/** `covey` without `-p`. */
export async function runInteractive(cli: Cli, _task: string, _flags: SessionFlags): Promise<void> {
  throw new CoveyError(`Use ${cli.name} -p "task" to run a task, or ${cli.name} --help to see the commands.`, {
    code: "usage",
  });
}

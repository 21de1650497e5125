import { join } from "node:path";
import type { Diagnostic } from "@covey/contracts";
import type { Cli } from "../../cli.js";

/** Loads a plugin's code entry as a run would, but without the person's settings, and gives what is wrong with it. */
export function checkCode(cli: Cli, folder: string, entry: string): Promise<Diagnostic[]> {
  const main = join(folder, entry);
  return cli.withCovey(
    { pluginDir: [folder] },
    async ({ configuration }) => configuration.diagnostics.filter(({ path }) => path === main).map(withAdvice),
    { discover: false },
  );
}

/** Loads a plugin's code in the same way, for the schema of its settings. */
export function schemaIn(cli: Cli): (folder: string) => Promise<Record<string, unknown> | undefined> {
  return (folder) =>
    cli.withCovey(
      { pluginDir: [folder] },
      async (covey) => {
        const info = covey.configuration.plugins?.find((each) => each.folder);
        if (!info) cli.warnOfConfiguration(covey);
        return info?.settingsSchema;
      },
      { discover: false },
    );
}

/** A working copy may lack the packages that an install would add. */
function withAdvice(diagnostic: Diagnostic): Diagnostic {
  if (!/Cannot find (package|module) '[^./]/.test(diagnostic.message)) return diagnostic;
  const message = `${diagnostic.message} Run npm install in its folder, or validate it once it is installed.`;
  return { ...diagnostic, message };
}

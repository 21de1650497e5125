import { definePlugin, type Plugin } from "@covey/contracts";
import { PROGRAM_DRIVER } from "@covey/internal";
import { ownSignInTool } from "./sign-in-tool.js";

/** Gives a child whose profile names a `program` to that program. A session that starts none loads nothing more. */
export function programsPlugin({ env }: { env: Readonly<Record<string, string | undefined>> }): Plugin {
  return definePlugin({
    name: "covey:programs",
    runsOnWorkers: false,
    tools: [ownSignInTool],
    middleware: [
      {
        name: "programs",
        phase: "inner",
        prepare(draft, host) {
          if (draft.profile?.program === undefined && draft.spec.driver !== PROGRAM_DRIVER) return;
          return import("./prepare.js").then(({ prepare }) => prepare(draft, host, env));
        },
      },
    ],
    drivers: [{ name: PROGRAM_DRIVER, run: async (run) => (await import("./driver.js")).drive(run, env) }],
  });
}

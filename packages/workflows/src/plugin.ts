import { definePlugin, type Plugin } from "@covey/contracts";
import { COUNTS, WORKFLOW } from "./notes.js";
import { WORKFLOWS } from "./service.js";
import { slashCommands } from "./slash-commands.js";
import { workflowTool } from "./tool.js";

/** The `Workflow` tool, `/name`, and the driver that runs scripts. A session that runs none loads nothing more. */
export function workflowsPlugin(): Plugin {
  return definePlugin({
    name: "covey:workflows",
    runsOnWorkers: false,
    tools: [workflowTool],
    middleware: [slashCommands],
    setup(host) {
      // Asking for the service sets a stored run going, and it must not replay a script that is about to be replaced.
      let starting: Promise<unknown> = Promise.resolve();
      const driving = new Set<string>();
      /** What was at work when the session was opened may end before its script has been replayed. */
      const carriedOn = new Set<string>();
      host.provide(WORKFLOWS, {
        start(options) {
          const started = starting.then(async () =>
            (await import("./runs/launch.js")).startFromCode(host, options, (id) => driving.has(id)),
          );
          starting = started.catch(() => {});
          return started;
        },
        counts(runId) {
          const run = host.agent(runId);
          return run && COUNTS.get(run);
        },
      });
      return {
        start() {
          for (const { id, active, parent } of host.agents())
            if (active && parent?.state.spec.driver === WORKFLOW) carriedOn.add(id);
        },
        drivers: [
          {
            name: WORKFLOW,
            onlyDelegates: true,
            async run(run) {
              await starting;
              driving.add(run.agent.id);
              return import("./runs/driver.js")
                .then(({ drive }) => drive(run, carriedOn))
                .finally(() => driving.delete(run.agent.id));
            },
          },
        ],
      };
    },
  });
}

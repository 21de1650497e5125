import { join } from "node:path";
import type { Configuration } from "@covey/contracts";
import { takeAssignment, type WorkerLimits, type WorkerOptions } from "@covey/core";
import { assemble, type CoveyOptions, type GivenAgents } from "./create-covey.js";
import { providersOf } from "./list-models.js";
import { loadTransport, poolOptions } from "./remote.js";
import { environmentOf } from "./sessions.js";

export interface RunWorkerOptions<Agents extends GivenAgents = string>
  extends CoveyOptions<Agents>,
    Pick<WorkerOptions, "concurrency" | "draining" | "drainMs" | "log"> {
  limits?: WorkerLimits;
  /** Called before the worker takes any child, with the providers that have a key here. */
  onConfigured?(configuration: Configuration, providers: string[]): void;
}

/** Runs remote children with this machine's keys, settings and plugins, until `draining` aborts. One to a process. */
export async function runWorker(options: RunWorkerOptions<GivenAgents>): Promise<void> {
  const { env = { ...process.env }, limits = {}, concurrency, draining, drainMs, log } = options;
  const transport = await loadTransport();
  // With the pool's credentials, a child's command could read every other child's work.
  const forChildren = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("TEMPORAL_")));
  const assembled = await assemble({ ...options, env: forChildren });
  const { folders, secrets, dispose } = assembled;
  const environment = environmentOf(folders.own, assembled);
  const { configuration, plugins } = environment;
  try {
    const usable = providersOf(plugins).filter((provider) => !provider.unavailable?.());
    options.onConfigured?.(
      configuration,
      usable.map(({ name }) => name),
    );
    await transport.runWorker({
      ...poolOptions(env, configuration, secrets),
      folder: join(configuration.paths.coveyHome, "remote"),
      take: (assignment) => takeAssignment(environment, limits, assignment),
      ...{ concurrency, draining, drainMs, log },
    });
  } finally {
    await dispose();
  }
}

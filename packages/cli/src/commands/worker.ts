import { availableParallelism } from "node:os";
import { runWorker } from "@covey/bootstrap";
import { PERMISSION_MODES, type PermissionMode } from "@covey/contracts";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Cli } from "../cli.js";
import { type ConfigurationFlags, positiveInteger } from "../flags.js";
import { onTermination } from "../signals.js";

interface WorkerFlags extends ConfigurationFlags {
  address?: string;
  queue?: string;
  namespace?: string;
  concurrency: number;
  drainSeconds: number;
  permissionMode?: PermissionMode;
  readOnly?: boolean;
}

/** This can be high, since a child mostly waits for its model. */
const CHILDREN_PER_CORE = 4;

export function define(command: Command, cli: Cli): void {
  const mode = "run only what this mode, or --allowedTools, would run unasked; by default, whatever the session allows";
  command
    .option("--address <host:port>", "the Temporal server; by default, remote.address or TEMPORAL_ADDRESS", address)
    .option("--queue <name>", 'the task queue; by default, remote.queue or "covey"', name)
    .option("--namespace <name>", 'by default, remote.namespace, TEMPORAL_NAMESPACE or "default"', name)
    .option("--concurrency <count>", "children at once", positiveInteger, CHILDREN_PER_CORE * availableParallelism())
    .option("--drain-seconds <count>", "on SIGTERM, how long a step may take to finish", positiveInteger, 60)
    .addOption(new Option("--permission-mode <mode>", mode).choices(PERMISSION_MODES))
    .option("--allowed-tools, --allowedTools <rules...>", "what --permission-mode also lets through")
    .option("--disallowed-tools, --disallowedTools <rules...>", "deny, to every child")
    .option("--read-only", "make every child read-only")
    .option("--plugin-dir <folder>", "load a plugin from a folder (repeatable)", (folder, all: string[] = []) => [
      ...all,
      folder,
    ])
    .action((flags: WorkerFlags) => work(cli, flags));
}

async function work(cli: Cli, flags: WorkerFlags): Promise<void> {
  const { address, queue, namespace, concurrency, drainSeconds, permissionMode, readOnly } = flags;
  const options = cli.coveyOptions(flags);
  const remote = {
    ...options.settings?.remote,
    ...(address && { address }),
    ...(queue && { queue }),
    ...(namespace && { namespace }),
  };
  if (flags.allowedTools && !permissionMode) {
    cli.warn("warning: --allowedTools has no effect without --permission-mode, since a worker can only narrow.");
  }
  const draining = new AbortController();
  const restoreSignals = onTermination(() => {
    cli.warn("Draining: each child finishes its step and moves to another worker. Signal again to end at once.");
    draining.abort();
  });
  await runWorker({
    ...options,
    settings: { ...options.settings, remote },
    limits: { mode: permissionMode, readOnly },
    concurrency,
    draining: draining.signal,
    drainMs: drainSeconds * 1000,
    log: (line) => cli.warn(line),
    onConfigured(configuration, providers) {
      cli.warnOfConfiguration({ configuration });
      cli.warn(`Providers that this worker can use: ${providers.join(", ") || "none"}.`);
    },
  }).finally(restoreSignals);
}

function address(text: string): string {
  const [, port] = /^(?:[\w.-]+|\[[\da-f:]+\]):(\d{1,5})$/i.exec(text.trim()) ?? [];
  if (Number(port) > 0 && Number(port) < 65_536) return text.trim();
  throw new InvalidArgumentError("It must be HOST:PORT, such as localhost:7233.");
}

function name(text: string): string {
  if (/^\S{1,200}$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError("It must be a name without spaces.");
}

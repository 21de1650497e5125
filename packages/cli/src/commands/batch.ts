import { type Covey, codeOf, type SessionEvent } from "@covey/contracts";
import { formatDiagnostic } from "@covey/internal";
import {
  type BatchOptions,
  batchSession,
  earlierBatch,
  type ItemSource,
  readItems,
  readSchema,
  runBatch,
} from "@covey/services";
import { type Command, Option } from "commander";
import { type Cli, EXIT } from "../cli.js";
import { countEvent } from "../engine.js";
import { addRunFlags, DETACH_FLAG, dropOption, notBlank, type RunFlags } from "../flags.js";
import { runDetached } from "../hosting/detach.js";
import { assertHasModel } from "../session-options.js";
import { onTermination } from "../signals.js";
import { earlierChildrenEnded } from "./batch/earlier-children.js";
import { BatchLanding } from "./batch/landing.js";
import { BatchReport } from "./batch/report.js";
import { INTO_FLAG } from "./worktrees/land.js";

interface BatchFlags extends RunFlags {
  each?: string[];
  items?: string;
  prompt: string;
  agent?: string;
  worktree?: boolean;
  remote?: boolean;
  schema?: string;
  check?: string;
  writes?: string[];
  land?: boolean;
  into?: string;
  fresh?: boolean;
  detach?: boolean;
  changed?: boolean;
  drop?: string[];
  waitForLimits?: boolean;
}

type Batch = Omit<BatchOptions, "window"> & ItemSource;

export function define(command: Command, cli: Cli): void {
  command
    .addOption(
      new Option("--each <globs...>", "a child for each path that matches; !glob leaves some out").conflicts("items"),
    )
    .option("--items <file>", "a child for each line of text or JSON, or row of CSV or TSV; - is standard input")
    .requiredOption("--prompt <text>", "the task, with {item} or {item.field}")
    .option("--agent <name>", "the children's profile (default: general-purpose)")
    .addOption(new Option("--worktree", "give each child a git worktree").conflicts("remote"))
    .option("--remote", "run the children on workers")
    .option("--schema <file or json>", "a JSON Schema that each result must fit")
    .option("--check <command>", "a command that each child's work must pass; it may use {item}")
    .option("--writes <globs...>", "the only paths that each child may change; they may use {item}")
    .option("--land", "give each child a worktree, and merge the completed items' changes into your files")
    .addOption(new Option(...INTO_FLAG).argParser(notBlank).implies({ land: true }))
    .option(...DETACH_FLAG)
    .option("--fresh", "start anew, whatever earlier runs of this batch have done")
    .addOption(
      new Option("--changed", "start anew, but reuse each read-only child for which nothing has changed").conflicts(
        "fresh",
      ),
    )
    .option("--wait-for-limits", "wait for a usage limit to reset, and then go on");
  addRunFlags(command)
    .addOption(dropOption())
    .addHelpText("after", "\nRun the same command again to do only what is left, and to retry what failed.")
    .action(async (flags: BatchFlags) => {
      if (flags.detach && !cli.host.isDetached) return runDetached(cli, { json: true });
      const batch = await batchOf(cli, flags);
      await cli.withCovey(flags, (covey) => run(cli, covey, batch, flags));
    });
}

async function batchOf(cli: Cli, flags: BatchFlags): Promise<Batch> {
  const { cwd } = cli;
  const { each, items: itemsFile, prompt, agent, schema, check, writes } = flags;
  const outputSchema = schema === undefined ? undefined : await readSchema(schema, cwd);
  const input = itemsFile === "-" ? process.stdin : undefined;
  const templates = [prompt, check ?? "", ...(writes ?? [])];
  const onSkipped = (message: string): void => cli.warn(`warning: ${message}`);
  const items = await readItems({ each, itemsFile, input, templates, onSkipped }, cwd);
  const isolation = flags.remote ? "remote" : flags.worktree || flags.land ? "worktree" : undefined;
  return { each, itemsFile, items, prompt, agent, isolation, outputSchema, check, writes };
}

async function run(cli: Cli, covey: Covey, batch: Batch, flags: BatchFlags): Promise<void> {
  cli.warnOfConfiguration(covey);
  assertHasModel(covey, flags, cli);
  const landing = flags.land ? new BatchLanding(cli, covey, { ...batch, into: flags.into }) : undefined;
  await landing?.assertPossible();
  const report = new BatchReport(cli, batch.items.length, landing && ((row) => landing.add(row)));
  const earlier = flags.changed ? await earlierBatch(covey, batch) : undefined;
  const session = await covey.openSession({
    ...(await batchSession(covey, { ...batch, fresh: flags.fresh || flags.changed })),
    model: flags.model,
    waitForLimits: flags.waitForLimits,
    permissionMode: flags.permissionMode,
    drop: flags.drop,
    onEvent(event: SessionEvent) {
      countEvent();
      if (event.type === "diagnostic") report.warn(formatDiagnostic(event.diagnostic));
      else report.note(event);
    },
  });
  const interruption = new AbortController();
  // Closing does not stop the children: they go on from their last step in the next run.
  const restoreSignals = onTermination(() => {
    interruption.abort();
    session.close().catch(() => {});
  });

  landing?.begin(session, (text) => report.warn(text));
  report.begin(session.totals().costUsd);
  try {
    const window = session.configuration.settings.subagents.maxConcurrent;
    await runBatch(session, { ...batch, window, earlier, onRow: (row, progress) => report.row(row, progress) });
    if (!report.isPaused) await earlierChildrenEnded(session, interruption.signal);
    report.stop();
    if (!report.isPaused && !interruption.signal.aborted) await landing?.finish(session);
  } catch (error) {
    if (!(interruption.signal.aborted || report.isPaused) || codeOf(error) !== "closed") throw error;
  } finally {
    report.stop();
    await landing?.printRows(session);
    await session.close();
    restoreSignals();
  }
  report.summarise(session.totals());
  landing?.summarise();
  const isComplete = report.isComplete && (landing?.isComplete ?? true);
  cli.exitCode = isComplete ? EXIT.success : interruption.signal.aborted ? EXIT.interrupted : EXIT.failure;
}

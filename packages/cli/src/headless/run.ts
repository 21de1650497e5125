import {
  type Covey,
  CoveyError,
  codeOf,
  messageOf,
  NO_USAGE,
  type RunResult,
  type Session,
  type SessionEvent,
  type SessionOptions,
} from "@covey/contracts";
import { type Cli, EXIT, formatDiagnostic } from "../cli.js";
import type { SessionFlags } from "../flags.js";
import { formatDuration, plural } from "../format.js";
import { assertHasModel, sessionOptions } from "../session-options.js";
import { onTermination } from "../signals.js";
import { readInput } from "./input.js";
import type { Progress } from "./progress.js";
import { resultJson } from "./result.js";
import { streamJson } from "./stream-json.js";

type OutputFlags = Pick<SessionFlags, "outputFormat" | "includePartialMessages" | "verbose">;

/** `covey -p`. */
export async function runHeadless(cli: Cli, argument: string, flags: SessionFlags): Promise<void> {
  const resumes = Boolean(flags.resume || flags.continue);
  const piped = await readInput(cli, !argument.trim() && !resumes);
  const task = [argument, piped].filter((text) => text.trim()).join("\n\n");
  if (!task && !resumes) {
    const hint =
      flags.allowedTools || flags.disallowedTools || flags.addDir ? " Put it before flags that take a list." : "";
    throw new CoveyError(`Give a task, as ${cli.name} -p "task" or on standard input.${hint}`, { code: "usage" });
  }
  try {
    await cli.withCovey(flags, async (covey) => {
      cli.warnOfConfiguration(covey);
      warnOfSubagentModel(cli, covey);
      if (!resumes && !flags.agent) assertHasModel(covey, flags, cli);
      await runTask(cli, covey, { task, options: await sessionOptions(covey, flags), flags });
    });
  } catch (error) {
    // A program that reads the result gets one, even if the run never began.
    if (flags.outputFormat !== "text" && codeOf(error) !== "usage")
      cli.printJson(resultJson(failure(error, 0), null, []));
    throw error;
  }
}

/** Runs one task to its end, or with none carries the session on, and prints the result. */
export async function runTask(
  cli: Cli,
  covey: Covey,
  { task, options, flags }: { task: string; options: SessionOptions; flags: OutputFlags },
): Promise<void> {
  let session: Session | undefined;
  let progress: Progress | undefined;
  let turns = 0;
  let endedBy: NodeJS.Signals | undefined;
  const restoreSignals = onTermination((signal) => {
    endedBy = signal;
    if (!session) process.exit(EXIT.interrupted);
    // A person ends the turn. The system only takes the process away, so the tree is left as it is, to be resumed.
    (signal === "SIGINT" ? session.interrupt() : session.close()).catch(() => {});
  });
  const onEvent = (event: SessionEvent): void => {
    if (event.type === "entry" && event.entry.type === "reply" && !session?.agent(event.agentId)?.parentId) turns++;
    const warning = warningOf(event, session);
    if (warning) (progress ?? cli).warn(warning);
  };

  session = await covey.openSession({ ...options, onEvent });
  if (flags.outputFormat === "stream-json")
    streamJson(cli, session, covey.configuration, flags.includePartialMessages ?? false);
  const sharesTerminal = flags.outputFormat === "stream-json" && process.stdout.isTTY;
  if ((process.stderr.isTTY || flags.verbose) && !sharesTerminal)
    progress = (await import("./progress.js")).showProgress(cli, session);

  const startedAt = Date.now();
  const result = await (task ? session.send(task) : session.carryOn()).catch((error) => {
    if (codeOf(error) === "usage") throw error;
    const cause = endedBy && codeOf(error) === "closed" ? new CoveyError(`It was ended by ${endedBy}.`) : error;
    return { ...failure(cause, Date.now() - startedAt), turns, totals: session.totals() };
  });
  await session.close();
  restoreSignals();
  progress?.end(result);
  printResult(cli, session, result, flags);
  cli.exitCode = endedBy ? EXIT.interrupted : result.status === "completed" ? EXIT.success : EXIT.failure;
}

/** Otherwise only the model would hear of it, and would quietly do all the work itself. */
function warnOfSubagentModel(cli: Cli, covey: Covey): void {
  const { subagentModel } = covey.configuration.settings;
  try {
    if (subagentModel) covey.checkModel(subagentModel);
  } catch (error) {
    cli.warn(`warning: children cannot start on the subagent model. ${messageOf(error)}`);
  }
}

function printResult(cli: Cli, session: Session, result: RunResult, { outputFormat }: OutputFlags): void {
  if (outputFormat !== "text") cli.printJson(resultJson(result, session.id, session.agents()));
  else if (result.text) cli.print(result.text.trimEnd());

  for (const warning of result.warnings ?? []) cli.warn(`warning: ${warning}`);
  if (outputFormat === "text" && result.denials.length > 0) {
    const tools = [...new Set(result.denials.map(({ tool }) => tool))].join(", ");
    cli.warn(`Denied: ${plural(result.denials.length, "call")} of ${tools}. See --allowedTools and --permission-mode.`);
  }
  if (result.status === "completed") return;
  cli.warn(
    `${cli.name}: ${result.cause?.code === "max_turns" ? "The run is unfinished. " : ""}${result.cause?.message ?? result.status}`,
  );
  const agents = session.agents();
  if (agents.every(({ toolUses }) => toolUses === 0)) return;
  const unfinished = agents.filter(({ parentId, status }) => parentId && status === "running").length;
  const left = unfinished > 0 ? `${plural(unfinished, "child is", "children are")} unfinished. ` : "";
  cli.warn(`${left}To carry on: ${cli.name} -p --resume ${session.id}`);
}

function warningOf(event: SessionEvent, session: Session | undefined): string | undefined {
  if (event.type === "diagnostic") return formatDiagnostic(event.diagnostic);
  if (event.type !== "retry" || session?.agent(event.agentId)?.parentId) return undefined;
  return `${event.error} Trying again in ${formatDuration(event.delayMs)}.`;
}

function failure(error: unknown, durationMs: number): RunResult {
  const totals = { usage: NO_USAGE, costUsd: 0, savedUsd: 0, contextSavedTokens: 0 };
  const cause = { code: codeOf(error) ?? "error", message: messageOf(error) };
  return { status: "failed", text: "", cause, turns: 0, durationMs, denials: [], totals };
}

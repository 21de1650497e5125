import {
  type Block,
  type Covey,
  CoveyError,
  codeOf,
  messageOf,
  NO_USAGE,
  type OpenSessionOptions,
  type RunResult,
  type SessionClient,
  type SessionEvent,
  textOf,
} from "@covey/contracts";
import { sessionClient, unfinishedAgents } from "@covey/services";
import { type Cli, EXIT } from "../cli.js";
import { countEvent, reachStage } from "../engine.js";
import type { SessionFlags } from "../flags.js";
import { withSetup } from "../session-hooks.js";
import { assertHasModel, sessionOptions } from "../session-options.js";
import { onTermination } from "../signals.js";
import { readInput } from "./input.js";
import { ModelUsage } from "./model-usage.js";
import type { Progress } from "./progress.js";
import { printResult, warningOf } from "./report.js";
import { resultJson } from "./result.js";
import { streamJson } from "./stream-json.js";

type OutputFlags = Pick<SessionFlags, "outputFormat" | "inputFormat" | "includePartialMessages" | "verbose">;

/** `covey -p`. */
export async function runHeadless(cli: Cli, argument: string, flags: SessionFlags): Promise<void> {
  const resumes = Boolean(flags.resume || flags.continue);
  const isStreamed = flags.inputFormat === "stream-json";
  const piped = isStreamed ? "" : await readInput(cli, !argument.trim() && !resumes);
  const task = [argument, piped].filter((text) => text.trim()).join("\n\n");
  if (!task && !resumes && !isStreamed) {
    const hint =
      flags.allowedTools || flags.disallowedTools || flags.addDir || flags.drop
        ? " Put it before flags that take a list."
        : "";
    throw new CoveyError(`Give a task, as ${cli.name} -p "task" or on standard input.${hint}`, { code: "usage" });
  }
  try {
    await cli.withCovey(flags, async (covey) => {
      cli.warnOfConfiguration(covey);
      warnOfSubagentModel(cli, covey);
      if (!resumes && !flags.agent) assertHasModel(covey, flags, cli);
      await runTask(cli, withSetup(covey, flags), {
        task: promptOf(task, argument, piped),
        options: await sessionOptions(covey, flags),
        flags,
      });
    });
  } catch (error) {
    // A program that reads the result gets one, even if the run never began.
    if (flags.outputFormat !== "text" && codeOf(error) !== "usage")
      cli.printJson(resultJson(failure(error, 0), null, []));
    throw error;
  }
}

/** Only a prompt's first block can name files with `@`, and a piped log or diff must not. A skill takes all as its arguments. */
function promptOf(task: string, argument: string, piped: string): string | Block[] {
  if (!argument.trim() || !piped.includes("@") || /^\s*\//.test(argument)) return task;
  return [argument, piped].map((text) => ({ type: "text", text }));
}

/** Runs one task to its end, or with none carries the session on, and prints the result. Streamed prompts follow it. */
export async function runTask(
  cli: Cli,
  covey: Covey,
  { task, options, flags }: { task: string | Block[]; options: OpenSessionOptions; flags: OutputFlags },
): Promise<void> {
  let client: SessionClient | undefined;
  let progress: Progress | undefined;
  let turns = 0;
  let endedBy: NodeJS.Signals | undefined;
  const ending = new AbortController();
  const restoreSignals = onTermination((signal) => {
    endedBy = signal;
    ending.abort();
    if (!client) process.exit(EXIT.interrupted);
    // Ctrl-C stops the turn. Other signals, and Ctrl-C during a pause, leave the tree as it is, to be resumed.
    client.request(signal === "SIGINT" && !client.state.pause ? "interrupt" : "close", {}).catch(() => {});
  });
  const onEvent = (event: SessionEvent): void => {
    if (event.type === "entry" && event.entry.type === "reply" && !client?.agent(event.agentId)?.parentId) turns++;
    countEvent();
    if (event.type === "entry" && event.entry.type === "settled")
      reachStage(client?.agent(event.agentId)?.parentId ? "delegated" : "answered");
    const warning = warningOf(event, client);
    if (warning) (progress ?? cli).warn(warning);
  };

  const session = await covey.openSession({ ...options, onEvent });
  const opened = sessionClient(covey, session);
  client = opened;
  const usage =
    flags.outputFormat === "text" && !cli.host.isDetached
      ? undefined
      : await ModelUsage.follow(session, covey.ports.store);
  if (flags.outputFormat === "stream-json") await streamJson(cli, client, flags.includePartialMessages ?? false);
  const sharesTerminal = flags.outputFormat === "stream-json" && process.stdout.isTTY;
  if ((process.stderr.isTTY || flags.verbose) && !sharesTerminal)
    progress = (await import("./progress.js")).showProgress(cli, client);

  const isStreamed = flags.inputFormat === "stream-json";
  const submit = async (prompt: string | Block[]): Promise<RunResult> => {
    const hasSlash = (typeof prompt === "string" ? prompt : textOf(prompt)).startsWith("/");
    const mayBeCommand = hasSlash && (isStreamed || session.extensions.commands().length > 0);
    const result =
      mayBeCommand && (await (await import("./plugin-command.js")).runPluginCommand(opened, prompt, isStreamed));
    return result || opened.request("send", { prompt });
  };
  const run = (prompt: string | Block[]): Promise<RunResult> => {
    const startedAt = Date.now();
    turns = 0;
    return (prompt ? submit(prompt) : opened.request("carryOn", {})).catch((error) => {
      if (codeOf(error) === "usage" && !isStreamed) throw error;
      const cause = endedBy && codeOf(error) === "closed" ? new CoveyError(`It was ended by ${endedBy}.`) : error;
      return { ...failure(cause, Date.now() - startedAt), turns, totals: opened.state.totals };
    });
  };
  let last: RunResult | undefined;
  const report = async (result: RunResult): Promise<void> => {
    last = result;
    const modelFields = await usage?.take();
    cli.host.keepResult({ result, modelFields });
    printResult(cli, opened, result, flags, modelFields);
    if (result.status !== "completed") cli.exitCode = EXIT.failure;
  };

  if (isStreamed) {
    const { streamedPrompts } = await import("./stream-input.js");
    for await (const input of streamedPrompts(
      cli,
      session,
      typeof task === "string" ? task : textOf(task),
      ending.signal,
    ))
      await report(input instanceof Error ? { ...failure(input, 0), totals: opened.state.totals } : await run(input));
  }
  const result = isStreamed ? undefined : await run(task);
  // A person who is attached may have given it more to do.
  const isWorking = (): boolean => !opened.state.pause && unfinishedAgents(opened.state.agents).length > 0;
  await cli.host.linger(isWorking, ending.signal);
  await client.request("close", {});
  restoreSignals();
  progress?.end(result ?? last ?? { ...failure("", 0), status: "completed" });
  if (result) await report(result);
  if (endedBy) cli.exitCode = EXIT.interrupted;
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

function failure(error: unknown, durationMs: number): RunResult {
  const totals = { usage: NO_USAGE, costUsd: 0, savedUsd: 0, contextSavedTokens: 0 };
  const cause = { code: codeOf(error) ?? "error", message: messageOf(error) };
  return { status: "failed", text: "", cause, turns: 0, durationMs, denials: [], totals };
}

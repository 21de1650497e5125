import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type Covey, CoveyError, codeOf, decodeText, messageOf, type SessionEvent } from "@covey/contracts";
import { formatDiagnostic, formatPause } from "@covey/internal";
import { sessionClient } from "@covey/services";
import { runWorkflow, type WorkflowOptions, type WorkflowResult } from "@covey/workflows";
import { type Cli, EXIT } from "../../cli.js";
import { Denials } from "../../denials.js";
import { countEvent } from "../../engine.js";
import type { SessionFlags } from "../../flags.js";
import { type Progress, showProgress } from "../../headless/progress.js";
import { pauseJson } from "../../headless/result.js";
import { assertHasModel, enterSessionFolder, sessionOptions } from "../../session-options.js";
import { onTermination } from "../../signals.js";

export interface WorkflowFlags extends SessionFlags {
  args?: string;
  json?: boolean;
  changed?: boolean;
  tokenBudget?: number;
}

const NO_RESULT = { runId: "", result: null, ran: 0, reused: 0, failed: 0, savedUsd: 0, savedTokens: 0 };

/** `covey workflow run`. */
export async function run(cli: Cli, name: string, flags: WorkflowFlags): Promise<void> {
  let isPrinted = false;
  const printJson = (json: object): void => {
    isPrinted = true;
    cli.printJson(json);
  };
  try {
    await start(cli, name, flags, printJson);
  } catch (error) {
    // A program that reads the result gets one, even if the run never began.
    if (flags.json && !isPrinted && codeOf(error) !== "usage") printJson(resultJson(failure(error), null, 0));
    throw error;
  }
}

type PrintJson = (json: object) => void;

function failure(error: unknown, message = messageOf(error)): WorkflowResult {
  return { ...NO_RESULT, status: "failed", cause: { code: codeOf(error) ?? "error", message } };
}

async function start(cli: Cli, name: string, given: WorkflowFlags, printJson: PrintJson): Promise<void> {
  const args = await readArgs(cli, given.args);
  const from = cli.cwd;
  const flags = { ...given, ...(await enterSessionFolder(cli, given)) };
  const workflow = cli.cwd !== from && /[\\/]|\.m?js$/.test(name) ? resolve(from, name) : name;
  const options = { workflow, args, changed: flags.changed, tokenBudget: flags.tokenBudget };
  await cli.withCovey(flags, (covey) => runIn(cli, covey, options, flags, printJson));
}

async function readArgs({ cwd }: Cli, text: string | undefined): Promise<unknown> {
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text.startsWith("@") ? decodeText(await readFile(resolve(cwd, text.slice(1)))) : text);
  } catch (error) {
    const advice = `Write it as '{"name": "value"}', or for text, '"some text"'.`;
    throw new CoveyError(`--args must be JSON, or @ and a file of JSON: ${messageOf(error)}. ${advice}`, {
      code: "usage",
    });
  }
}

async function runIn(
  cli: Cli,
  covey: Covey,
  options: WorkflowOptions,
  flags: WorkflowFlags,
  printJson: PrintJson,
): Promise<void> {
  cli.warnOfConfiguration(covey);
  if (!flags.resume) assertHasModel(covey, flags, cli);
  let progress: Progress | undefined;
  const denied = new Denials();
  const onEvent = (event: SessionEvent): void => {
    countEvent();
    const warn = (text: string): void => (progress ?? cli).warn(text);
    if (event.type === "diagnostic") warn(formatDiagnostic(event.diagnostic));
    if (event.type === "paused" && event.waiting) warn(`${formatPause(event.pause)} Waiting until then.`);
    if (event.type === "denied") denied.add(event);
  };
  const session = await covey.openSession({ ...(await sessionOptions(covey, flags)), onEvent });
  progress = showProgress(cli, sessionClient(covey, session), { eachChild: flags.verbose === true, hasRoot: false });
  let endedBy: NodeJS.Signals | undefined;
  // Closing does not stop the children: they go on from their last step with --resume.
  const restoreSignals = onTermination((signal) => {
    endedBy = signal;
    session.close().catch(() => {});
  });
  const startedAt = Date.now();
  const result = await runWorkflow(session, options)
    .catch((error): WorkflowResult => {
      if (codeOf(error) === "usage") throw error;
      return endedBy ? { ...failure(error, `It was ended by ${endedBy}.`), status: "stopped" } : failure(error);
    })
    .finally(() => session.close().finally(restoreSignals));

  const totals = session.totals();
  const hasRun = session.agents().length > 1;
  if (hasRun) progress.end({ durationMs: Date.now() - startedAt, totals });
  if (flags.json) printJson(resultJson(result, hasRun ? session.id : null, totals.costUsd));
  else if (typeof result.result === "string") cli.print(result.result.trimEnd());
  else if (result.result !== null) cli.printJson(result.result, 2);

  const again = `the same command with --resume ${session.id}`;
  for (const line of closingLines(result, denied, session.agents().length > 2 ? again : undefined)) cli.warn(line);
  if (result.status !== "completed") cli.exitCode = endedBy ? EXIT.interrupted : EXIT.failure;
}

function resultJson(result: WorkflowResult, sessionId: string | null, costUsd: number | null): object {
  const { status, ran, reused, failed, savedUsd, savedTokens, cause, warnings, paused } = result;
  return {
    session_id: sessionId,
    status,
    result: result.result,
    ran,
    reused,
    total_cost_usd: costUsd,
    failed,
    saved_usd: savedUsd,
    saved_tokens: savedTokens,
    ...(cause && { error: cause.message }),
    ...(warnings && { warnings }),
    ...(paused && { paused: pauseJson(paused) }),
  };
}

function closingLines(result: WorkflowResult, denied: Denials, again: string | undefined): string[] {
  const { status, facts, warnings = [], cause, paused, failed } = result;
  const isWorthResuming = status !== "completed" || failed > 0 || denied.count > 0;
  const lines = [
    facts?.agents && `Agents: ${facts.agents}`,
    facts?.notLanded && `Not landed: ${facts.notLanded}`,
    ...warnings.map((warning) => `warning: ${warning}`),
    denied.line(),
    paused ? formatPause(paused) : cause && `error: ${cause.message}`,
    isWorthResuming && again && `What completed is kept. To do the rest, run ${again}`,
  ];
  return lines.filter((line) => typeof line === "string");
}

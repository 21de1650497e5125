import { join } from "node:path";
import { type Agent, type AgentRun, type Middleware, type Outcome, type Receipt, textOf } from "@covey/contracts";
import { CHECK, digest, isClosing, outcomeOfError, plural } from "@covey/internal";
import { checkFailed, checkNotice, SUBMIT_AGAIN } from "./prompts.js";
import { refusalOf } from "./refusals.js";

const DEFAULT_ATTEMPTS = 3;
/** The most that Bash allows. */
const TIMEOUT_MS = 600_000;
/** How much of a failure's start and end the child gets, and how much of its end the parent. */
const [HEAD_CHARS, TAIL_CHARS, PARENT_CHARS] = [2000, 6000, 600];

type Standing = NonNullable<ReturnType<typeof CHECK.get>>;
type Failure = { command: string; output: string; isRefused: boolean };

/** An agent with a check completes only once the check has passed on its final files. */
export const checks: Middleware = {
  name: "checks",
  phase: "result",
  prepare({ profile, request, spec, preface }, { configuration }) {
    const given = [profile?.check, request?.check].flatMap((command) => command?.trim() || []);
    const { readOnly, plan } = spec.ceiling;
    const usual =
      request?.isolation && !readOnly && !plan ? configuration.settings.worktrees?.check?.trim() : undefined;
    // Each is a call of its own. Joined in one line, a later `|| true` would cover an earlier failure.
    const commands = given.length === 0 && usual ? [usual] : [...new Set(given)];
    if (commands.length === 0) return;
    spec.extras.checks = commands;
    preface.push(checkNotice(commands));
  },
  run(run, next) {
    if (commandsOf(run.agent).length === 0) return next(run);
    return run.agent.state.spec.extras.remote ? checkedElsewhere(run, next) : checkedHere(run, next);
  },
};

export function checkOf(agent: Agent): Receipt["check"] {
  const commands = commandsOf(agent);
  const { state, attempts } = standingOf(agent);
  return commands.length > 0 ? { command: commands.join(" && "), passed: state === "passed", attempts } : null;
}

async function checkedHere(run: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
  const { agent, host, signal } = run;
  const limit = host.configuration.settings.subagents.checkAttempts ?? DEFAULT_ATTEMPTS;
  const update = (changes: Partial<Standing>): Promise<void> => CHECK.set(agent, { ...standingOf(agent), ...changes });
  for (;;) {
    // An earlier pass says nothing of what it does now.
    update({ state: "due" });
    const outcome = await next(run);
    if (outcome.status !== "completed") return outcome;
    const before = standingOf(agent);
    if (before.cause) return { ...outcome, status: "partial", cause: before.cause };

    await update({ state: "running" });
    const failure = await firstFailure(run);
    if (isClosing(signal)) throw signal.reason;
    if (signal.aborted) {
      update({ state: "due" });
      return outcomeOfError(agent.state, signal.reason);
    }
    const attempts = before.attempts + 1;
    if (!failure) return update({ state: "passed", attempts }).then(() => outcome);

    const failures = before.failures + 1;
    if (failure.isRefused || failures >= limit) {
      const cause = causeOf(failure, failures);
      await update({ state: "due", attempts, failures, cause });
      return { ...outcome, status: "partial", cause };
    }
    const text = checkFailed(failure.command, await shortened(failure.output, run), limit - failures);
    // In one tick, so that after a crash the attempt is counted if and only if the agent has heard of it.
    update({ state: "due", attempts, failures });
    const id = `check:${agent.state.runs}:${attempts}`;
    agent.post({ id, kind: "reminder", content: [{ type: "text", text }] });
    // Only a prompt takes an agent past its typed result.
    if ("value" in outcome)
      agent.post({ id: `${id}:submit`, kind: "prompt", content: [{ type: "text", text: SUBMIT_AGAIN }] });
  }
}

/** The worker runs the check. One that knows nothing of checks must not pass for one that did. */
async function checkedElsewhere(run: AgentRun, next: (run: AgentRun) => Promise<Outcome>): Promise<Outcome> {
  const outcome = await next(run);
  if (outcome.status !== "completed" || standingOf(run.agent).state === "passed") return outcome;
  const message = "Its check was not run, since its worker's Covey is too old to run one.";
  return { ...outcome, status: "partial", cause: { code: "check_refused", message } };
}

async function firstFailure({ agent, host, signal }: AgentRun): Promise<Failure | undefined> {
  const hasBash = agent.state.spec.prompt.tools.some(({ name }) => name === "Bash");
  try {
    for (const command of commandsOf(agent)) {
      if (!hasBash) return { command, output: "This agent has no Bash tool.", isRefused: true };
      const callId = `check_${digest(agent.state.runs, standingOf(agent).attempts, command)}`;
      const input = { command, description: "Check the work", timeout: TIMEOUT_MS };
      const { content, isError } = await host.callTool(agent, "Bash", input, signal, callId);
      if (isError) return { command, output: textOf(content), isRefused: refusalOf(agent, callId).get(agent) === true };
    }
    return undefined;
  } finally {
    if (agent.parent) await host.ports.shell.release(agent.id);
  }
}

function causeOf({ command, output, isRefused }: Failure, failures: number): NonNullable<Outcome["cause"]> {
  const name = `Its check \`${command.slice(0, 200).toWellFormed()}\``;
  if (isRefused)
    return {
      code: "check_refused",
      message: `${name} could not be run. ${output.slice(0, PARENT_CHARS).toWellFormed()}`,
    };
  const end = output.length > PARENT_CHARS ? `…${output.slice(-PARENT_CHARS).toWellFormed()}` : output;
  return { code: "check_failed", message: `${name} failed ${plural(failures, "time")}. The last output:\n${end}\n` };
}

async function shortened(output: string, { agent, host }: AgentRun): Promise<string> {
  if (output.length <= HEAD_CHARS + TAIL_CHARS) return output;
  const file = join(host.folder, "outputs", `check-${digest(agent.id, agent.state.seq)}.txt`);
  const more = await host.ports.files.write(file, output).then(
    () => ` More is in ${file}`,
    () => "",
  );
  return `${output.slice(0, HEAD_CHARS)}\n[Cut here.${more} ]\n${output.slice(-TAIL_CHARS)}`.toWellFormed();
}

function commandsOf({ state }: Agent): string[] {
  return (state.spec.extras.checks as string[] | undefined) ?? [];
}

/** Each run has its own attempts. */
function standingOf(agent: Agent): Standing {
  const { runs } = agent.state;
  const noted = CHECK.get(agent);
  return noted?.run === runs ? noted : { run: runs, attempts: 0, failures: 0, state: "due" };
}

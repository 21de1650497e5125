import {
  CoveyError,
  defineTool,
  type JobEnd,
  messageOf,
  type ShellCommand,
  type Tool,
  type ToolContext,
  type ToolInput,
  type ToolOutput,
  type ToolSpec,
  textOutput,
  toolInputs,
} from "@covey/contracts";
import { jsonSchemaOf, staysInSandbox } from "@covey/internal";
import { descriptions, MAY_LEAVE_SANDBOX, STAYS_IN_SANDBOX } from "../descriptions.js";
import type { Environment } from "../environment.js";
import { callName, outputFile } from "../output-file.js";
import type { Caller } from "../paths.js";
import { copyOf, originalOf } from "../views.js";
import { runObserved } from "./live-output.js";
import { displayOf, reportOn } from "./report.js";
import { dropSandboxedState, type ShellState, saveShellState, shellState } from "./shell-state.js";
import { type Surroundings, surroundingsOf } from "./surroundings.js";

type Input = ToolInput<"Bash">;

const DEFAULT_TIMEOUT_MS = 120_000;
export const MAX_OUTPUT_BYTES = 30_000;
const MAX_NOTICE_BYTES = 8000;

export function bashTool(env: Environment): Tool<Input> {
  let confined: Partial<ToolSpec> | undefined;
  return defineTool({
    name: "Bash",
    description: `${descriptions.Bash}\n${MAY_LEAVE_SANDBOX}`,
    offer({ spec }) {
      if (!staysInSandbox(spec)) return true;
      confined ??= {
        description: `${descriptions.Bash}\n${STAYS_IN_SANDBOX}`,
        inputSchema: jsonSchemaOf(toolInputs.Bash.omit({ dangerouslyDisableSandbox: true })),
      };
      return confined;
    },
    input: toolInputs.Bash,
    effect: "write",
    access: (input, caller) => [
      {
        kind: "shell",
        command: input.command,
        cwd: declaredFolder(input, caller),
        ...(input.dangerouslyDisableSandbox && { leaveSandbox: true }),
      },
    ],
    async run(input, context) {
      const state = await startingState(input, context);
      const worktree = context.agent.state.spec.ceiling.confinedTo?.root;
      const start = { ...context, script: input.command, worktree, own: state.variables };
      const { parts, ownOf } = await surroundingsOf(env, start);
      const command = { ...commandFor(input, state, context), ...parts };
      return input.run_in_background ? startInBackground(input, command, context) : runNow(command, ownOf, context);
    },
  });
}

function declaredFolder(input: Input, { agent }: Caller): string {
  return shellState(agent, !input.dangerouslyDisableSandbox).cwd;
}

/**
 * Throws if the shell's folder is no longer the one that the gate approved the command for: `rm -r *` would hit other
 * files.
 */
async function startingState(input: Input, context: ToolContext): Promise<ShellState> {
  const { agent, confinement } = context;
  const declared = declaredFolder(input, context);
  if (!confinement.sandbox && !input.dangerouslyDisableSandbox) dropSandboxedState(agent);
  const state = shellState(agent, isSandboxedState(input, context));
  const cwd = await usableFolder(state.cwd, context);
  if (cwd === declared) return state;
  saveShellState(agent, isSandboxedState(input, context), { ...state, cwd });
  const cause = cwd === state.cwd ? "your shell has left its sandbox" : `its working folder, ${state.cwd}, is gone`;
  throw new CoveyError(
    `The command was not run, since ${cause}. You are now in ${cwd}; send it again if it is right there.`,
  );
}

function isSandboxedState(input: Input, { confinement }: ToolContext): boolean {
  return confinement.sandbox !== undefined && !input.dangerouslyDisableSandbox;
}

async function usableFolder(cwd: string, { agent, host, confinement }: ToolContext): Promise<string> {
  const view = confinement.sandbox?.views?.find((each) => copyOf(cwd, [each]));
  const isCopied = view && (await host.ports.files.stat(view.copy));
  const info = await host.ports.files.stat((isCopied && copyOf(cwd, [view])) || cwd).catch(() => undefined);
  return info?.kind === "folder" ? cwd : agent.state.spec.cwd;
}

function commandFor(input: Input, { cwd }: ShellState, context: ToolContext): ShellCommand {
  const { agent, host, signal } = context;
  const { paths, settings } = host.configuration;
  return {
    command: input.command,
    cwd,
    owner: agent.id,
    keepVisible: [
      agent.state.spec.cwd,
      paths.projectRoot,
      paths.coveyHome,
      ...settings.permissions.additionalDirectories,
    ],
    timeoutMs: input.timeout ?? (input.run_in_background ? undefined : DEFAULT_TIMEOUT_MS),
    signal,
    maxOutputBytes: input.run_in_background ? MAX_NOTICE_BYTES : MAX_OUTPUT_BYTES,
    saveOutput: { path: outputFile("bash", context), live: input.run_in_background },
  };
}

async function runNow(command: ShellCommand, ownOf: Surroundings["ownOf"], context: ToolContext): Promise<ToolOutput> {
  const result = await runObserved(command, { host: context.host, agentId: context.agent.id, callId: context.callId });
  let report = reportOn(result, command);
  if (result.state) {
    const left = originalOf(result.state.cwd, command.sandbox?.views);
    const cwd = await usableFolder(left, context);
    saveShellState(context.agent, command.sandbox !== undefined, { cwd, variables: ownOf(result.state.variables) });
    if (cwd !== left) report += `\n[Your next command cannot start in ${left}, so you are back in ${cwd}]`;
  }
  return { ...textOutput(report, result.exitCode !== 0), ...displayOf(result, command, report) };
}

async function startInBackground(input: Input, command: ShellCommand, context: ToolContext): Promise<string> {
  const { agent, host, callId } = context;
  const description = input.description || input.command.slice(0, 200).toWellFormed();
  const job = { id: callName("bash", context), callId, description, outputFile: outputFile("bash", context) };
  await host.ports.files.append(job.outputFile, "");
  await host.startJob(agent, job, async (signal): Promise<JobEnd> => {
    const own = { ...command, signal };
    try {
      const result = await host.ports.shell.run(own);
      const status = signal.aborted ? "stopped" : result.exitCode === 0 ? "completed" : "failed";
      return { status, text: reportOn(result, own) + (result.exitCode === 0 ? "\n[Exit code 0]" : "") };
    } catch (error) {
      return { status: "failed", text: messageOf(error) };
    }
  });
  return `The command is running in the background, and you will be notified when it ends.\ntask_id: ${job.id}\noutput_file: ${job.outputFile}`;
}

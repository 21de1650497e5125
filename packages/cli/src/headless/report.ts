// What a headless run prints of its result, and of what happens on the way.
import type { ClientEvent, Pause, RunResult, SessionClient } from "@covey/contracts";
import { formatDiagnostic, formatDuration, formatPause, plural } from "@covey/internal";
import { unfinishedAgents } from "@covey/services";
import type { Cli } from "../cli.js";
import { Denials } from "../denials.js";
import type { SessionFlags } from "../flags.js";
import type { ModelFields } from "./model-usage.js";
import { resultJson } from "./result.js";

export function printResult(
  cli: Cli,
  { state }: SessionClient,
  result: RunResult,
  { outputFormat }: Pick<SessionFlags, "outputFormat">,
  modelFields: ModelFields | undefined,
): void {
  const { id, agents } = state;
  const resume = `${cli.name} -p --resume ${id}`;
  if (outputFormat !== "text") cli.printJson(resultJson(result, id, agents, resume, modelFields));
  else if (result.text) cli.print(result.text.trimEnd());

  for (const warning of result.warnings ?? []) cli.warn(`warning: ${warning}`);
  const denials = new Denials();
  for (const denial of result.denials) denials.add(denial);
  const denied = denials.line();
  if (outputFormat === "text" && denied) cli.warn(denied);
  if (result.status === "completed") return;
  if (result.paused) {
    cli.warn(`${cli.name}: ${formatPause(result.paused)}`);
    cli.warn(`Nothing is lost. ${howToGoOn(result.paused, resume)}`);
    return;
  }
  cli.warn(
    `${cli.name}: ${result.cause?.code === "max_turns" ? "The run is unfinished. " : ""}${result.cause?.message ?? result.status}`,
  );
  if (agents.every(({ toolUses }) => toolUses === 0)) return;
  const unfinished = unfinishedAgents(agents).filter(({ parentId }) => parentId).length;
  const left = unfinished > 0 ? `${plural(unfinished, "child is", "children are")} unfinished. ` : "";
  cli.warn(`${left}To carry on: ${resume}`);
}

function howToGoOn({ resetsAt }: Pause, resume: string): string {
  if (resetsAt === undefined)
    return `Once the limit is lifted, carry on with: ${resume}\nOr add --model to use another provider.`;
  return `To carry on after that: ${resume}\nTo wait and then go on unattended: ${resume} --wait-for-limits`;
}

export function warningOf(event: ClientEvent, client: SessionClient | undefined): string | undefined {
  if (event.type === "diagnostic") return formatDiagnostic(event.diagnostic);
  if (event.type === "paused" && event.waiting) return `${formatPause(event.pause)} Waiting until then.`;
  if (event.type === "unpaused") return "Going on after the usage limit.";
  if (event.type !== "retry" || client?.agent(event.agentId)?.parentId) return undefined;
  return `${event.error} Trying again in ${formatDuration(event.delayMs)}.`;
}

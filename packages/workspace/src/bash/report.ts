import type { Display, ShellCommand, ShellResult } from "@covey/contracts";
import { formatDuration, plainOutput } from "@covey/internal";
import { shownSize } from "../wording.js";

/** What tools print when the sandbox stops them. */
const SANDBOX_SYMPTOMS =
  /read-only file system|operation not permitted|resource busy|network is unreachable|could not resolve|name resolution|EROFS|ENETUNREACH|EAI_AGAIN/i;

const HIDDEN =
  "The sandbox hides most of the home folder, and files that rules deny. The user can show a folder with the setting sandbox.readable.";

/** A command's output and how it ended, for the model. */
export function reportOn(result: ShellResult, command: ShellCommand): string {
  const output = outputOf(result, command);
  const blocked = command.sandbox && result.exitCode !== 0 && SANDBOX_SYMPTOMS.test(output);
  const missed = result.exitCode !== 0 && missedInHome(output, command);
  const remarks = [endingOf(result, command), blocked ? sandboxLimits(command) : "", missed ? HIDDEN : ""].filter(
    Boolean,
  );
  return [output, ...remarks.map((remark) => `[${remark}]`)].filter(Boolean).join("\n") || "[No output.]";
}

/** The same for the person, unless the model's report has no more than that. */
export function displayOf(result: ShellResult, command: ShellCommand, report: string): { display?: Display } {
  const ending = result.timedOut
    ? `Timed out after ${formatDuration(command.timeoutMs ?? 0)}`
    : endingOf(result, command);
  const text = [outputOf(result, command), ending && `[${ending}]`].filter(Boolean).join("\n");
  return text === report ? {} : { display: { text } };
}

export function outputOf({ stdout, stderr, overflow, truncated }: ShellResult, { saveOutput }: ShellCommand): string {
  const cut = overflow && saveOutput ? `\n[${cutNotice(overflow, saveOutput.path)}]\n\n${overflow.tail}` : "";
  const parts = [stdout, cut || (truncated ? "[The output was cut.]" : ""), stderr];
  return parts.map(plainOutput).filter(Boolean).join("\n");
}

function cutNotice({ totalBytes, savedBytes, saveError }: NonNullable<ShellResult["overflow"]>, path: string): string {
  const cut = `The output, ${shownSize(totalBytes)} in all, was cut here.`;
  if (savedBytes === totalBytes) return `${cut} The whole is in ${path}`;
  if (savedBytes === 0) return `${cut} It could not be saved: ${saveError}`;
  return `${cut} Only its first ${shownSize(savedBytes)} could be saved (${saveError ?? "the size limit"}), in ${path}`;
}

function endingOf({ exitCode, timedOut }: ShellResult, { timeoutMs, signal }: ShellCommand): string {
  if (timedOut) {
    return `The command timed out after ${timeoutMs} ms and was ended. Give it a longer timeout, or use run_in_background.`;
  }
  if (exitCode === null) return signal?.aborted ? "The command was stopped." : "The command was killed by a signal.";
  return exitCode === 0 ? "" : `Exit code ${exitCode}`;
}

/** Whether it complains of a path that may be missing only because it is hidden. */
function missedInHome(output: string, { sandbox }: ShellCommand): boolean {
  if (!sandbox) return false;
  const complaints = output.split("\n").filter((line) => /no such file|not found|cannot find|ENOENT/i.test(line));
  const names = (line: string, paths: readonly string[] = []): boolean => paths.some((path) => line.includes(path));
  return complaints.some((line) => names(line, sandbox.hidden) && !names(line, sandbox.readable));
}

function sandboxLimits({ sandbox }: ShellCommand): string {
  const copies = (sandbox?.views ?? []).map(({ folder }) => `a throwaway copy of ${folder}`);
  const places = [...copies, ...(sandbox?.writable.slice(0, 5) ?? []), "$TMPDIR"].join(", ");
  const guarded = places !== "$TMPDIR" ? ", and not to settings or git's own files" : "";
  return `It ran in a sandbox that ${sandbox?.network ? "" : "has no network and "}can write only to ${places}${guarded}.`;
}

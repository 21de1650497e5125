import { type Agent, codeOf, type ToolOutput, textOutput } from "@covey/contracts";
import { BACKGROUND } from "./notes.js";
import type { OutputFiles } from "./output-files.js";
import { launchedText, noticeId, resultText } from "./reports.js";

/**
 * A child always reports by mail. A call that waits for it takes that mail as its result;
 * one that does not leaves it to arrive as a notification. That is all that foreground and background are.
 */
export async function resultOf(child: Agent, signal: AbortSignal, files: OutputFiles): Promise<ToolOutput> {
  const { state } = child;
  const isReleased = (): boolean => BACKGROUND.get(child) === true;
  try {
    await child.until(() => isReleased() || state.runs > 0, signal);
  } catch (error) {
    if (!signal.aborted || codeOf(error) === "closed") throw error;
    await child.stop("Its parent was interrupted.");
  }
  const notice = child.parent?.state.inbox.get(noticeId(child, 1));
  const outcome = notice?.outcome ?? state.outcome;
  if (isReleased() || !outcome) {
    await files.launch(child);
    return textOutput(launchedText(child, files.pathOf(child)));
  }
  const isError = outcome.status === "failed" || outcome.status === "stopped";
  return { ...textOutput(resultText(child, outcome, files.pathOf(child)), isError), takes: notice?.id };
}

// How a detached process ended, which the log does not say: its exit code, and what only the live session knew.
import { readFile, writeFile } from "node:fs/promises";
import type { RunResult, SessionInfo } from "@covey/contracts";
import { runFiles } from "@covey/internal/run-files";
import type { ModelFields } from "../headless/model-usage.js";

export interface Ending {
  at: number;
  exitCode: number;
  /** Of `-p`. Any other command's result is what it printed. */
  result?: RunResult;
  modelFields?: ModelFields;
}

/** If this fails, a reader works the result out from the log. */
export async function saveEnding(
  { id, coveyHome }: { id: string; coveyHome: string },
  ending: Omit<Ending, "at">,
): Promise<void> {
  const text = JSON.stringify({ ...ending, at: Date.now() });
  await writeFile(runFiles(coveyHome, id).ending, text, { mode: 0o600 }).catch(() => {});
}

/** Nothing if the session has gone on since. */
export async function readEnding(coveyHome: string, { id, updatedAt }: SessionInfo): Promise<Ending | undefined> {
  try {
    const ending: Ending = JSON.parse(await readFile(runFiles(coveyHome, id).ending, "utf8"));
    return ending.at >= updatedAt ? ending : undefined;
  } catch {
    return undefined;
  }
}

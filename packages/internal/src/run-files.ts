import { join } from "node:path";
import { digest } from "./digest.js";

export interface RunFiles {
  socket: string;
  /** What a detached process printed, and how it ended. */
  stdout: string;
  stderr: string;
  ending: string;
}

/** Only its owner can enter this folder, and every sandbox hides it. */
export function runFolder(coveyHome: string): string {
  return join(coveyHome, "run");
}

/** The names are short, since the system limits the length of a socket's path. */
export function runFiles(coveyHome: string, sessionId: string): RunFiles {
  const stem = join(runFolder(coveyHome), digest(sessionId).slice(0, 16));
  return { socket: `${stem}.sock`, stdout: `${stem}.out`, stderr: `${stem}.err`, ending: `${stem}.json` };
}

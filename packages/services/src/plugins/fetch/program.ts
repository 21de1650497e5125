// What fetching with git and fetching with npm have in common.
import { withoutCredentials } from "../source.js";

export const TIME_LIMIT_MS = 10 * 60_000;

/** The few lines of standard error that say what went wrong, without any password that a URL holds. */
export function complaintIn(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => !/^(?:npm (?:warn|notice)|hint:)|complete log/i.test(line));
  const said = lines.map((line) => line.replace(/^(?:npm (?:error|ERR!)|fatal:|error:)/, "").trim()).filter(Boolean);
  return withoutCredentials(said.slice(0, 4).join("; ")).slice(0, 600);
}

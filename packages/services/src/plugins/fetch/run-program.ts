import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import type { Surroundings } from "../../surroundings.js";
import { withoutCredentials } from "../source.js";

const TIME_LIMIT_MINUTES = 10;

/** Runs a program with no shell and no input. Gives its output, or throws with the end of what it complained of. */
export async function runProgram(
  program: "git" | "npm",
  args: readonly string[],
  { cwd, env }: { cwd: string; env: Surroundings["env"] },
): Promise<string> {
  const { execFile } = await import("node:child_process");
  const options = { cwd, env, timeout: TIME_LIMIT_MINUTES * 60_000, maxBuffer: 64 * 1024 * 1024 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trim());
      let reason = complaintIn(stderr) || messageOf(error);
      if (codeOf(error) === "ENOENT") reason = `${program} is not on the PATH. Install it, then try again.`;
      if (error.killed) reason = `${program} did not finish in ${TIME_LIMIT_MINUTES} minutes.`;
      reject(new CoveyError(withoutCredentials(reason), { cause: error }));
    });
    child.stdin?.end();
  });
}

function complaintIn(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => !/^(?:npm (?:warn|notice)|hint:)|complete log/i.test(line));
  const said = lines.map((line) => line.replace(/^(?:npm (?:error|ERR!)|fatal:|error:)/, "").trim()).filter(Boolean);
  return said.slice(0, 4).join("; ").slice(0, 600);
}

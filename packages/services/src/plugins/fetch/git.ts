import { mkdirSync } from "node:fs";
import { CoveyError, messageOf } from "@covey/contracts";
import type { InstallContext } from "../../install-context.js";
import type { Origin } from "../source.js";
import { complaintIn, TIME_LIMIT_MS } from "./program.js";

type RunGit = (...args: string[]) => Promise<string>;

/** Checks one commit out into the new folder `into`, and gives its id. No hook runs, and no transport that is a command. */
export async function checkOut(
  { url, ref, sha }: Extract<Origin, { kind: "git" }>,
  into: string,
  env: InstallContext["env"],
): Promise<string> {
  const { ProcessGit } = await import("@covey/internal/git");
  const repository = new ProcessGit(env, {
    cwd: into,
    options: ["-c", "core.autocrlf=false"],
    variables: { GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file" },
    foreground: true,
    timeoutMs: TIME_LIMIT_MS,
  });
  const git: RunGit = async (...args) => {
    const result = await repository.attempt(...args);
    if (result.exitCode === 0) return result.stdout.trim();
    throw new CoveyError(complaintIn(result.stderr) || repository.failure(args, result).message);
  };
  mkdirSync(into);
  await git("init", "--quiet", "--template=");
  const commit = await fetchCommit(git, url, sha ?? ref ?? "HEAD");
  if (sha && !commit.startsWith(sha.toLowerCase())) throw new CoveyError(`it has no commit ${sha}.`);
  await git("checkout", "--quiet", "--detach", commit);
  return commit;
}

async function fetchCommit(git: RunGit, url: string, wanted: string): Promise<string> {
  const commitOf = (name: string): Promise<string> => git("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
  try {
    await git("fetch", "--quiet", "--depth=1", "--no-tags", "--", url, wanted);
  } catch (error) {
    if (/^[0-9a-f]{7,64}$/i.test(wanted)) {
      // A short id, and with some servers any id, can only be looked for in the whole history.
      await git("fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*");
      return commitOf(wanted).catch(() => Promise.reject(new CoveyError(`it has no commit ${wanted}.`)));
    }
    if (!messageOf(error).includes("shallow")) throw error;
    await git("fetch", "--quiet", "--no-tags", "--", url, wanted);
  }
  return commitOf("FETCH_HEAD");
}

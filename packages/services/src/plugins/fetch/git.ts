import { mkdirSync } from "node:fs";
import { devNull } from "node:os";
import { CoveyError, messageOf } from "@covey/contracts";
import type { Surroundings } from "../../surroundings.js";
import type { Origin } from "../source.js";
import { runProgram } from "./run-program.js";

type Git = (...args: string[]) => Promise<string>;

const SETTINGS = [`core.hooksPath=${devNull}`, "core.fsmonitor=false", "core.autocrlf=false", "gc.auto=0"];
/** Set when Covey runs inside a git hook, where they would turn these commands on the person's own repository. */
const REPOSITORY_VARIABLES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

/** Checks one commit out into the new folder `into`, and gives its id. No hook runs, and no transport that is a command. */
export async function checkOut(
  { url, ref, sha }: Extract<Origin, { kind: "git" }>,
  into: string,
  outer: Surroundings["env"],
): Promise<string> {
  const env = {
    ...Object.fromEntries(Object.entries(outer).filter(([name]) => !REPOSITORY_VARIABLES.test(name))),
    GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
  };
  const git: Git = (...args) =>
    runProgram("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], { cwd: into, env });
  mkdirSync(into);
  await git("init", "--quiet", "--template=");
  const commit = await fetchCommit(git, url, sha ?? ref ?? "HEAD");
  if (sha && !commit.startsWith(sha.toLowerCase())) throw new CoveyError(`it has no commit ${sha}.`);
  await git("checkout", "--quiet", "--detach", commit);
  return commit;
}

async function fetchCommit(git: Git, url: string, wanted: string): Promise<string> {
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

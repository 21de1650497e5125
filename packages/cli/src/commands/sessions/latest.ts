// The session that a command means when it is given no id.
import { statSync } from "node:fs";
import { join } from "node:path";
import { type Covey, CoveyError, type SessionInfo } from "@covey/contracts";
import { CHECKPOINTS_LOG, checkpointsFolder, LANDING_REFLOG } from "@covey/internal";
import { ShellGit } from "@covey/internal/git";

export async function latestHere({ ports, configuration }: Covey): Promise<SessionInfo> {
  const { cwd } = configuration.paths;
  const [latest] = await ports.store.list({ cwd, limit: 1 });
  if (latest) return latest;
  throw new CoveyError(`No session was begun in ${cwd}. Give a session's id.`, { code: "session_not_found" });
}

/** That need not be the latest: a landing is recorded in its child's session, however old. */
export async function lastToChangeFiles(covey: Covey): Promise<SessionInfo> {
  const { cwd } = covey.configuration.paths;
  let last: { session?: SessionInfo; at: number } = { at: 0 };
  for (const session of await covey.ports.store.list({ cwd })) {
    const at = changedFilesAt(covey, session);
    if (at > last.at) last = { session, at };
  }
  return last.session ?? latestHere(covey);
}

/** The branch of a landing that came after the session's changes to files. It has no checkpoint, but git has logged it. */
export async function landedOnSince(covey: Covey, session: SessionInfo): Promise<string | undefined> {
  const changedAt = changedFilesAt(covey, session);
  if (changedAt === 0) return undefined;
  const git = new ShellGit(covey.ports.shell, { cwd: covey.configuration.paths.cwd });
  const last = ["--walk-reflogs", "--branches", "-1", `--grep-reflog=^${LANDING_REFLOG}$`, "--no-show-signature"];
  const found = await git.run("log", ...last, "--date=unix", "--format=%gd").catch(() => "");
  const [, branch, seconds] = /^(.+)@\{(\d+)\}$/.exec(found) ?? [];
  return Number(seconds) * 1000 > changedAt ? branch : undefined;
}

function changedFilesAt({ configuration }: Covey, { id }: SessionInfo): number {
  const log = join(checkpointsFolder(configuration.paths.coveyHome, id), CHECKPOINTS_LOG);
  return statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

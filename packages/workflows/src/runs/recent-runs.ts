// Where `--changed` finds earlier runs. The file only points into the store, so losing it costs one full run.
import { join } from "node:path";
import { type Agent, decodeText, type Host, messageOf } from "@covey/contracts";
import { diagnose, digest } from "@covey/internal";
import { type RunRef, runRefsSchema } from "../notes.js";

/** More than one, so that a run that failed early, or had other args, does not hide the one before it. */
const MAX_RUNS = 5;

function fileOf({ configuration: { paths } }: Host, name: string): string {
  return join(paths.coveyHome, "workflow-runs", `${digest(paths.cwd, name)}.json`);
}

/** The latest runs of this workflow in this folder, newest first. */
export async function recentRuns(host: Host, name: string): Promise<RunRef[]> {
  try {
    return runRefsSchema.parse(JSON.parse(decodeText(await host.ports.files.read(fileOf(host, name)))));
  } catch {
    return [];
  }
}

export async function rememberRun(host: Host, name: string, { id: agentId }: Agent): Promise<void> {
  const others = (await recentRuns(host, name)).filter((run) => run.agentId !== agentId);
  const runs = [{ sessionId: host.sessionId, agentId }, ...others].slice(0, MAX_RUNS);
  const path = fileOf(host, name);
  await host.ports.files.write(path, JSON.stringify(runs)).catch((error) => {
    diagnose(host, "warning", path, `--changed will not find this run: ${messageOf(error)}`);
  });
}

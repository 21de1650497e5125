import type { Diagnostic, Paths } from "@covey/contracts";
import type { LoadOptions } from "../options.js";
import { findPaths } from "../paths.js";
import { describeClaim, readProject } from "../project.js";
import { mergeSettings } from "../settings/merge.js";
import { readUserLayers } from "../settings/sources.js";
import type { Claim } from "./claims.js";
import { readTrustRecord, removeTrustRecord, writeTrustRecord } from "./record.js";

type Place = Pick<LoadOptions, "cwd" | "env">;

export interface TrustReport {
  projectRoot: string;
  /** All that the project asks for, and whether each was trusted before. */
  items: { description: string; trusted: boolean }[];
  /** What was trusted applies while the rest waits, since the version that stored the trust did not read the rest. */
  isPartlyTrusted?: true;
}

/** What the project asks for. Nothing of it is run. */
export async function reviewTrust({ cwd, env }: Place): Promise<TrustReport> {
  return (await survey(findPaths(cwd, env))).report;
}

/** Trusts what the project asks for as it is now, and reports what that was. */
export async function trustProject({ cwd, env }: Place): Promise<TrustReport> {
  const paths = findPaths(cwd, env);
  const { claims, report } = await survey(paths);
  const record = readTrustRecord(paths);
  record.trusted[paths.cwd] = claims.map(({ digest }) => digest);
  record.complete = [...new Set([...record.complete, paths.cwd])];
  writeTrustRecord(paths, record);
  return report;
}

/** Takes back all trust in the project, saved allow rules included. `revoked` is false if there was none. */
export async function revokeTrust({ cwd, env }: Place): Promise<{ projectRoot: string; revoked: boolean }> {
  const paths = findPaths(cwd, env);
  const { trusted, approved } = readTrustRecord(paths);
  removeTrustRecord(paths);
  return { projectRoot: paths.projectRoot, revoked: Object.keys(trusted).length + approved.length > 0 };
}

async function survey(paths: Paths): Promise<{ claims: Claim[]; report: TrustReport }> {
  const diagnostics: Diagnostic[] = [];
  const user = mergeSettings(await readUserLayers(paths, diagnostics));
  const { claims, waiting, level } = await readProject({ paths, diagnostics }, user);
  const items = claims.map((claim) => ({
    description: describeClaim(claim, paths),
    trusted: !waiting.includes(claim),
  }));
  const report: TrustReport = { projectRoot: paths.projectRoot, items };
  if (level === "firstRelease") report.isPartlyTrusted = true;
  return { claims, report };
}

import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { writeAtomically } from "@covey/services";
import { readText } from "../files.js";
import { sha256 } from "./claims.js";

/** What the person has agreed to in one project. It lives in their Covey home, where the project cannot write it. */
export interface TrustRecord {
  /** The digests that `covey trust` accepted, by the folder in which it was run. */
  trusted: Record<string, string[]>;
  /** The digests of the allow rules that were saved from a prompt. */
  approved: string[];
  /** The folders of `trusted` whose list is complete. Version 0.1 wrote the others, and read less of a project. */
  complete: string[];
}

function recordPath({ coveyHome, projectRoot }: Paths): string {
  return join(coveyHome, "trust", `${sha256(projectRoot).slice(0, 32)}.json`);
}

/** A damaged record trusts nothing. */
export function readTrustRecord(paths: Paths): TrustRecord {
  let record: unknown;
  try {
    record = JSON.parse(readText(recordPath(paths)) ?? "{}");
  } catch {
    record = {};
  }
  const { trusted, approved, complete } = isRecord(record) ? record : {};
  const digests = (list: unknown): string[] => (Array.isArray(list) ? list.map(String) : []);
  const folders = Object.entries(isRecord(trusted) ? trusted : {});
  return {
    trusted: Object.fromEntries(folders.map(([folder, list]) => [folder, digests(list)])),
    approved: digests(approved),
    complete: digests(complete),
  };
}

export function writeTrustRecord(paths: Paths, record: TrustRecord): void {
  writeAtomically(recordPath(paths), `${JSON.stringify({ project: paths.projectRoot, ...record }, null, 2)}\n`, 0o600);
}

export function removeTrustRecord(paths: Paths): void {
  rmSync(recordPath(paths), { force: true });
}

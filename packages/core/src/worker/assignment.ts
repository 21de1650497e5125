import { randomUUID } from "node:crypto";
import { CoveyError } from "@covey/contracts";
import { abortController, onAbort, POOL_VERSION, versionMismatch } from "@covey/internal";
import type { Assignment, AssignmentEnd } from "../plugins/remote/ports.js";
import { REMOTE, type RunManifest } from "../plugins/remote/protocol.js";
import type { Environment } from "../runtime/environment.js";
import { ChildSession } from "./child-session.js";
import type { WorkerLimits } from "./limits.js";
import { Link } from "./link.js";

export async function runAssignment(
  environment: Environment,
  limits: WorkerLimits,
  assignment: Assignment,
): Promise<AssignmentEnd> {
  const manifest = assignment.order as RunManifest;
  if (manifest.version !== POOL_VERSION) {
    throw new CoveyError(versionMismatch(manifest.version, POOL_VERSION), REMOTE);
  }
  const over = abortController();
  // Also ends a wait for a server that is away.
  const cancel = onAbort(assignment.signal, () => over.abort());
  const link = new Link(assignment, environment.ports.clock, environment.secrets ?? (() => []), over.signal);
  try {
    await link.send([{ kind: "claim", worker: assignment.worker }]);
    if (!link.isHeld) return "ended";
    const copy = await assignment.checkOut(manifest.worktree.branch, manifest.snapshot, link.checkpoints);
    await new ChildSession({ environment, limits, assignment, manifest, link, copy, over: over.signal }).run(
      randomUUID(),
    );
    return link.isHeld ? "released" : "ended";
  } finally {
    cancel();
    over.abort();
  }
}

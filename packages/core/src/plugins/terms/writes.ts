import type { Middleware } from "@covey/contracts";
import { writesNotice } from "./prompts.js";

/** The gate holds an agent to its `writes`. This tells it of them, and frees its commands if it gets a worktree to build in. */
export const writes: Middleware = {
  name: "writes",
  phase: "result",
  prepare({ request, spec, preface }) {
    const limits = spec.ceiling.writes;
    if (!limits) return;
    const getsWorktree = request?.isolation === "worktree" || request?.isolation === "remote";
    if (getsWorktree)
      spec.ceiling = { ...spec.ceiling, writes: limits.map(({ globs }) => ({ globs, atLanding: true })) };
    const isFree = spec.ceiling.writes?.every(({ atLanding }) => atLanding) === true;
    preface.push(writesNotice(limits, isFree));
  },
};

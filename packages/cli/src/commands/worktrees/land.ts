import { CoveyError, type LandingReport, type LandingRow } from "@covey/contracts";
import { formatLanding } from "@covey/internal";
import { WorktreeActions } from "@covey/services";
import { type Cli, EXIT } from "../../cli.js";
import type { RunFlags } from "../../flags.js";
import { onTermination } from "../../signals.js";

export const INTO_FLAG = [
  "--into <branch>",
  "make a commit for each child on this branch, and leave your files alone",
] as const;

export interface LandFlags extends RunFlags {
  all?: boolean;
  check?: string;
  into?: string;
  json?: boolean;
}

export async function landWorktrees(cli: Cli, names: readonly string[], flags: LandFlags): Promise<void> {
  if (names.length > 0 === (flags.all === true))
    throw new CoveyError("Name the worktrees to land, or give --all, but not both.", { code: "usage" });
  const report = await cli.withCovey(
    flags,
    async (covey) => {
      cli.warnOfConfiguration(covey);
      // The session gives the landing its rules, hooks and sandbox. Nothing is said in it, so it is not kept.
      const { permissionMode = "default", check, into } = flags;
      const session = await covey.openSession({ permissionMode, onEvent: (event) => cli.warnOfEvent(event) });
      const interruption = new AbortController();
      const restoreSignals = onTermination(() => interruption.abort());
      const options = { check, into, signal: interruption.signal, onProgress: (text: string) => cli.warn(text) };
      try {
        return await new WorktreeActions(covey, cli.name).land(session, flags.all ? "all" : names, options);
      } catch (error) {
        if (!interruption.signal.aborted) throw error;
        return undefined;
      } finally {
        await session.close();
        restoreSignals();
      }
    },
    { without: ["covey:mcp"] },
  );
  if (!report) cli.warn("Interrupted. Run the same command again to land what is left.");
  else if (flags.json) cli.printJson(reportJson(report), 2);
  else cli.print(formatLanding(report) || "There is nothing to land.");
  cli.exitCode = !report ? EXIT.interrupted : report.left.length > 0 ? EXIT.failure : EXIT.success;
}

function reportJson({ landed, left, check, warnings }: LandingReport): object {
  const rowJson = ({ leftOut, ...row }: LandingRow): object => ({ ...row, left_out: leftOut });
  const { failsWithoutChanges, ...checked } = check ?? {};
  return {
    landed: landed.map(rowJson),
    left: left.map(rowJson),
    check: check ? { ...checked, fails_without_changes: failsWithoutChanges } : null,
    warnings,
  };
}

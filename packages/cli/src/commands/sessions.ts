import { type Covey, CoveyError, type SessionInfo } from "@covey/contracts";
import { findSession } from "@covey/services";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";
import { addOutputFlags, assertOutputFlags, type OutputFlags, positiveInteger } from "../flags.js";
import { exportSession } from "./sessions/export.js";
import { followSession } from "./sessions/follow.js";
import { landedOnSince, lastToChangeFiles, latestHere } from "./sessions/latest.js";
import { DEFAULT_LIMIT, type ListFlags, listSessions } from "./sessions/list.js";
import { removeSessions } from "./sessions/remove.js";
import { type RewindFlags, rewindSession } from "./sessions/rewind.js";
import { type ShowFlags, showSession } from "./sessions/show.js";
import { stopSession } from "./sessions/stop.js";
import { diffSession, type UndoFlags, undoSession } from "./sessions/undo.js";

const ID = "a session's id, or its start";
const OPTIONAL_ID = ["[id]", `${ID} (default: the last to change files in this folder)`] as const;
const JSON_FLAG = ["--json", "print JSON"] as const;
const AGENT_FLAG = [
  "--agent <child>",
  "only this child's, with all below it: its id, the start of that, or its name",
] as const;
const DRY_RUN_FLAG = ["--dry-run", "say what would happen, and change nothing"] as const;
/** A rewind, an undo or a stop runs no agent, so the plugins that start the user's programs are left out. */
const WITHOUT_PROGRAMS = ["covey:hooks", "covey:mcp"];

export function define(command: Command, cli: Cli): void {
  const withSession = (
    id: string | ((covey: Covey) => Promise<SessionInfo>),
    use: (covey: Covey, session: SessionInfo) => Promise<void>,
    without: string[] = [],
  ): Promise<void> =>
    cli.withCovey(
      {},
      async (covey) => use(covey, await (typeof id === "string" ? findSession(covey.ports.store, id) : id(covey))),
      { without },
    );

  command
    .command("list")
    .description("list stored sessions, the latest first")
    .option("--here", "only those begun in this folder")
    .option("--limit <count>", `how many (default: ${DEFAULT_LIMIT})`, positiveInteger)
    .addOption(new Option("--all", "with no limit").conflicts("limit"))
    .option(...JSON_FLAG)
    .action((flags: ListFlags) => cli.withCovey({}, (covey) => listSessions(cli, covey, flags)));

  command
    .command("show")
    .description("draw a session's tree of agents, with time, tokens, cost and context saved")
    .argument("[id]", `${ID} (default: this folder's latest)`)
    .addOption(new Option("--html [file]", "write one page with a timeline and every transcript").conflicts("json"))
    .option(...JSON_FLAG)
    .action((id: string | undefined, flags: ShowFlags) =>
      withSession(id ?? latestHere, (covey, session) => showSession(cli, covey.ports.store, session, flags)),
    );

  addOutputFlags(command.command("follow"))
    .description("print a session from its start, then live, and end as -p would")
    .argument("<id>", ID)
    .action((id: string, flags: OutputFlags) => {
      assertOutputFlags(flags);
      return withSession(id, (covey, session) => followSession(cli, covey, session, flags));
    });

  command
    .command("stop")
    .description("end a session's processes and stop its remote children; it can be resumed")
    .argument("<id>", ID)
    .option(...JSON_FLAG)
    .action((id: string, flags: { json?: boolean }) =>
      withSession(id, (covey, session) => stopSession(cli, covey, session, flags), WITHOUT_PROGRAMS),
    );

  command
    .command("export")
    .description("write a session's transcripts as JSON Lines, in Claude Code's shape")
    .argument("<id>", ID)
    .argument("<folder>", "where to write them; it is made if need be")
    .option(...JSON_FLAG)
    .action((id: string, folder: string, { json }: { json?: boolean }) =>
      withSession(id, (covey, session) => exportSession(cli, covey.ports.store, session, { folder, json })),
    );

  command
    .command("diff")
    .description("show what a session's agents have changed in the workspace")
    .argument(...OPTIONAL_ID)
    .option(...AGENT_FLAG)
    .option(...JSON_FLAG)
    .action((id: string | undefined, flags: UndoFlags) =>
      withSession(
        id ?? lastToChangeFiles,
        (covey, session) => diffSession(cli, covey, session, flags),
        WITHOUT_PROGRAMS,
      ),
    );

  const undoing = (action: "undo" | "redo") => (id: string | undefined, flags: UndoFlags) =>
    withSession(
      id ?? lastToChangeFiles,
      async (covey, session) => {
        const named = `${cli.name} sessions ${action} ${session.id}`;
        const isGuess = id === undefined && !flags.dryRun;
        // An undo stops agents, so a session that is at work must be named.
        if (isGuess && session.live)
          throw new CoveyError(`The session that last changed files here is running. If you mean that one: ${named}`);
        const branch = isGuess && action === "undo" && !flags.agent && (await landedOnSince(covey, session));
        if (branch) {
          const why = `The last landing was on the branch ${branch}, which undo does not change.`;
          throw new CoveyError(`${why} To take back earlier changes to your files: ${named}`);
        }
        return undoSession(cli, covey, session, action, flags);
      },
      WITHOUT_PROGRAMS,
    );

  command
    .command("undo")
    .description("take back the latest prompt's changes to files, and keep your own; again goes further back")
    .argument(...OPTIONAL_ID)
    .option(...AGENT_FLAG)
    .option(...DRY_RUN_FLAG)
    .option("--unattributed", "also the changes that another agent or you may have made")
    .option(...JSON_FLAG)
    .action(undoing("undo"));

  command
    .command("redo")
    .description("bring back what the last undo took")
    .argument(...OPTIONAL_ID)
    .option(...DRY_RUN_FLAG)
    .option(...JSON_FLAG)
    .action(undoing("redo"));

  command
    .command("rewind")
    .description("list a session's prompts, or take its conversation back to before one")
    .argument("<id>", ID)
    .argument("[prompt]", "the prompt's number in that list", positiveInteger)
    .option("--files", "take back the changes to files too")
    .addOption(
      new Option("--files-only", "take back the changes to files, and keep the conversation").conflicts("files"),
    )
    .option(...JSON_FLAG)
    .action((id: string, number: number | undefined, flags: RewindFlags) =>
      withSession(
        id,
        (covey, session) => rewindSession(cli, covey, session.id, { ...flags, number }),
        WITHOUT_PROGRAMS,
      ),
    );

  command
    .command("remove")
    .description("delete sessions, with their output files and checkpoints")
    .argument("<ids...>", "their ids, or the start of each")
    .action((ids: string[]) =>
      cli.withCovey({}, (covey) => removeSessions(cli, covey, ids), { without: WITHOUT_PROGRAMS }),
    );
}

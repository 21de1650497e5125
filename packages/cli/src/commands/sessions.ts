import type { Covey, SessionInfo } from "@covey/contracts";
import { findSession } from "@covey/services";
import { type Command, Option } from "commander";
import type { Cli } from "../cli.js";
import { positiveInteger } from "../flags.js";
import { exportSession } from "./sessions/export.js";
import { DEFAULT_LIMIT, type ListFlags, listSessions } from "./sessions/list.js";
import { removeSessions } from "./sessions/remove.js";
import { rewindSession } from "./sessions/rewind.js";
import { type ShowFlags, showSession } from "./sessions/show.js";

const ID = "a session's id, or its start";
const JSON_FLAG = ["--json", "print JSON"] as const;
/** A rewind only changes the log, so the plugins that start the user's programs are left out. */
const WITHOUT_PROGRAMS = ["covey:hooks", "covey:mcp"];

export function define(command: Command, cli: Cli): void {
  const withSession = (
    id: string,
    use: (covey: Covey, session: SessionInfo) => Promise<void>,
    without: string[] = [],
  ): Promise<void> =>
    cli.withCovey({}, async (covey) => use(covey, await findSession(covey.ports.store, id)), { without });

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
    .argument("<id>", ID)
    .addOption(new Option("--html [file]", "write one page with a timeline and every transcript").conflicts("json"))
    .option(...JSON_FLAG)
    .action((id: string, flags: ShowFlags) =>
      withSession(id, (covey, session) => showSession(cli, covey.ports.store, session, flags)),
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
    .command("rewind")
    .description("list a session's prompts, or take it back to before one; files stay as they are")
    .argument("<id>", ID)
    .argument("[prompt]", "the prompt's number in that list", positiveInteger)
    .option(...JSON_FLAG)
    .action((id: string, number: number | undefined, { json }: { json?: boolean }) =>
      withSession(id, (covey, session) => rewindSession(cli, covey, session.id, { number, json }), WITHOUT_PROGRAMS),
    );

  command
    .command("remove")
    .description("delete sessions, with their output files")
    .argument("<ids...>", "their ids, or the start of each")
    .action((ids: string[]) => cli.withCovey({}, (covey) => removeSessions(cli, covey, ids)));
}

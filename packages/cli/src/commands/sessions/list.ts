import type { Covey } from "@covey/contracts";
import { formatTime } from "@covey/internal";
import type { Cli } from "../../cli.js";
import { formatTable, oneLine } from "../../table.js";
import { sessionJson } from "./describe.js";
import { formatState, liveState } from "./live.js";

export const DEFAULT_LIMIT = 50;

export interface ListFlags {
  here?: boolean;
  limit?: number;
  all?: boolean;
  json?: boolean;
}

export async function listSessions(cli: Cli, covey: Covey, flags: ListFlags): Promise<void> {
  const { ports, configuration } = covey;
  const cwd = flags.here ? configuration.paths.cwd : undefined;
  const limit = flags.all ? undefined : (flags.limit ?? DEFAULT_LIMIT);
  const found = await ports.store.list({ cwd, limit: limit && limit + 1 });
  const sessions = found.slice(0, limit);
  const states = await Promise.all(sessions.map((session) => liveState(covey, session)));

  if (flags.json) {
    cli.printJson(
      { sessions: sessions.map((session, index) => ({ ...sessionJson(session), state: states[index] })) },
      2,
    );
  } else if (sessions.length === 0) {
    cli.print(`No sessions${cwd ? ` were begun in ${cwd}` : " are stored yet"}.`);
  } else {
    // A terminal has little room, and any unique start of an id will do.
    const idOf = (id: string): string => (process.stdout.isTTY ? id.replace(/^([\da-f]{8})-.{27}$/, "$1") : id);
    const rows = sessions.map(({ id, updatedAt, cwd, title }, index) => [
      idOf(id),
      formatTime(updatedAt),
      formatState(states[index] ?? null),
      cwd,
      oneLine(title),
    ]);
    cli.print(formatTable([["ID", "UPDATED", "", "FOLDER", "TASK"], ...rows]));
  }
  if (found.length > sessions.length) cli.warn(`These are the latest ${limit}. Add --all for the rest.`);
}

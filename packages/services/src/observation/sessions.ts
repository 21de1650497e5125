import { rm } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { CoveyError, messageOf, printable, type SessionInfo, type Store } from "@covey/contracts";
import { checkpointsFolder, oneLine } from "@covey/internal";
import { runFiles } from "@covey/internal/run-files";

const MAX_LISTED = 10;
const TITLE_LENGTH = 60;

/** The session with this id, or else the only one whose id starts so. Otherwise the error lists what exists. */
export async function findSession(store: Store, idOrPrefix: string): Promise<SessionInfo> {
  const wanted = idOrPrefix.trim();
  const matches = await matching(store, wanted);
  const [only] = matches;
  if (only && matches.length === 1) return only;

  const quoted = `"${printable(wanted)}"`;
  if (only) {
    throw new CoveyError(`Several sessions start with ${quoted}. Give more of the id:${listing(matches)}`, {
      code: "session_ambiguous",
    });
  }
  const latest = await store.list({ limit: MAX_LISTED + 1 });
  const known = latest.length > 0 ? `The latest are:${listing(latest)}` : "None is stored yet.";
  throw new CoveyError(`There is no session ${quoted}. ${known}`, { code: "session_not_found" });
}

async function matching(store: Store, wanted: string): Promise<SessionInfo[]> {
  if (!wanted) return [];
  const exact = await store.find(wanted);
  if (exact) return [exact];
  // Some tools print a UUID in capitals.
  for (const idPrefix of new Set([wanted, wanted.toLowerCase()])) {
    const found = await store.list({ idPrefix, limit: MAX_LISTED + 1 });
    if (found.length > 0) return found;
  }
  return [];
}

function listing(sessions: readonly SessionInfo[]): string {
  const lines = sessions
    .slice(0, MAX_LISTED)
    .map(({ id, title }) => printable(`${id}  ${oneLine(title, TITLE_LENGTH)}`).trimEnd());
  if (sessions.length > MAX_LISTED) lines.push("and more: see covey sessions list");
  return lines.map((line) => `\n  ${line}`).join("");
}

/** Removes a session's logs, and then its files in the Covey home. A live session is refused, and keeps both. */
export async function removeSession(store: Store, coveyHome: string, sessionId: string): Promise<void> {
  await store.remove(sessionId);
  await Promise.all(Object.values(runFiles(coveyHome, sessionId)).map((path) => rm(path, { force: true })));
  const parent = resolve(coveyHome, "sessions");
  const folder = resolve(parent, sessionId);
  // An app may give a session any id, and one such as ".." names no folder of its own.
  if (dirname(folder) !== parent || !folder.endsWith(sessionId)) return;
  for (const each of [checkpointsFolder(coveyHome, sessionId), folder]) {
    await rm(each, { recursive: true, force: true }).catch((cause: unknown) => {
      const message = `The session is removed, but not its files (${messageOf(cause)}). Delete ${each} by hand.`;
      throw new CoveyError(message, { cause });
    });
  }
}

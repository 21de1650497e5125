import { dirname } from "node:path";
import { CoveyError, codeOf, messageOf } from "@covey/contracts";
import { resultCodeOf, SQLITE } from "./driver.js";

const KEPT = "What was stored before is safe.";

/** Turns whatever SQLite or the file system threw into a message that says what to do. */
export function storeFault(file: string, cause: unknown): CoveyError {
  if (cause instanceof CoveyError) return cause;
  return new CoveyError(explain(file, cause), { code: "store", cause });
}

/** Whether the error may only mean a full disk or a read-only folder. */
export function isLackOfAccess(fault: unknown): boolean {
  const code = resultCodeOf(fault instanceof Error && fault.cause);
  return code === SQLITE.readOnly || code === SQLITE.cannotOpen || code === SQLITE.full || code === SQLITE.io;
}

function explain(file: string, cause: unknown): string {
  const detail = messageOf(cause);
  switch (resultCodeOf(cause) ?? codeOf(cause)) {
    case SQLITE.full:
    case "ENOSPC":
    case "EDQUOT":
      return `Cannot write to the session store ${file}: the disk is full. ${KEPT} Free some space, then go on with --resume.`;
    case SQLITE.io:
      return `Cannot use the session store ${file} (${detail}): the disk is full or failing, or a quota or file size limit was reached. ${KEPT} Make room, then go on with --resume.`;
    case SQLITE.error: // A table or a column is missing.
    case SQLITE.corrupt:
    case SQLITE.notADatabase:
    case "ERR_ENCODING_INVALID_ENCODED_DATA":
      return `The session store ${file} is damaged (${detail}). Restore ${dirname(file)} from a backup, or move that folder away to start with no sessions.`;
    case SQLITE.constraint:
      return `The session store ${file} refused an entry whose place in the log is taken (${detail}). ${KEPT} Go on with --resume.`;
    case SQLITE.busy:
      return `Another program keeps the session store ${file} locked. ${KEPT} End that program, then try again.`;
    case SQLITE.readOnly:
    case "EROFS":
    case "EACCES":
    case "EPERM":
      return `Cannot write to the session store ${file}: it is read-only, or not yours. Make ${dirname(file)} writable, or set COVEY_HOME to a folder that is.`;
    default:
      return `Cannot use the session store ${file} (${detail}). Check that ${dirname(file)} is a folder that you can write to, or set COVEY_HOME to another.`;
  }
}

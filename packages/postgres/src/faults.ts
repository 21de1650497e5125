import { CoveyError, codeOf, messageOf } from "@covey/contracts";

const KEPT = "What was stored before is safe.";

/** A lost connection, a server that is stopping, starting, full or a standby, or a clash of transactions. */
const PASSING_CODES =
  /^(08...|57P0[1235]|53300|25006|40001|40P01|E(CONN\w+|PIPE|TIMEDOUT|\w+UNREACH|AI_AGAIN|NOTFOUND|NOENT))$/;
/** The driver gives these no code. */
const PASSING_MESSAGES = /connection terminated|timeout|not queryable/i;

/** Whether the same statement may work in a moment. */
export function isPassing(error: unknown): boolean {
  const code = codeOf(error);
  return code ? PASSING_CODES.test(code) : PASSING_MESSAGES.test(messageOf(error));
}

/** Turns whatever the driver threw into a message that says what to do. */
export function storeFault(place: string, cause: unknown): CoveyError {
  if (cause instanceof CoveyError) return cause;
  // A host with several addresses fails with an AggregateError, whose message is empty.
  const detail = messageOf(cause) || codeOf(cause);
  const message = `Cannot use the session store in PostgreSQL at ${place} (${detail}). ${adviceOn(cause)}`;
  return new CoveyError(message, { code: "store", cause });
}

function adviceOn(cause: unknown): string {
  if (/client password must be/.test(messageOf(cause))) return "The server wants a password, and its address has none.";
  switch (codeOf(cause)) {
    case "28000":
      return "Check the user in its address. A server that takes only TLS needs sslmode=verify-full there.";
    case "DEPTH_ZERO_SELF_SIGNED_CERT":
    case "SELF_SIGNED_CERT_IN_CHAIN":
    case "UNABLE_TO_GET_ISSUER_CERT_LOCALLY":
    case "UNABLE_TO_VERIFY_LEAF_SIGNATURE":
      return "Name the file of the server's certificate authority in its address, as sslrootcert=PATH.";
    case "28P01":
      return "Check the user and the password in its address.";
    case "3D000":
      return "Create that database, or name another.";
    case "42501":
      return "Give the user the right to create a schema, or make it the owner of the store's schema.";
    case "42P07":
    case "42P01":
    case "42703":
      return "The schema holds other tables than Covey's. Give the store a schema of its own.";
    case "53100":
      return `The server's disk is full. ${KEPT}`;
    case "53300":
      return "Lower maxConnections, or raise the server's max_connections.";
    case "25006":
      return "Name the primary server, not a standby.";
    case "23505":
      return `An entry's place in the log is taken. ${KEPT} Resume the session.`;
    default:
      return `Check its address, and that the server is running. ${KEPT}`;
  }
}

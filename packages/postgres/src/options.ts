import { CoveyError } from "@covey/contracts";

export interface PostgresOptions {
  /** Such as `postgres://user:password@host/database?sslmode=verify-full`. Undefined is refused, as from an unset variable. */
  url: string | undefined;
  /** Holds Covey's tables and no others. `covey` if absent. */
  schema?: string;
  /** For queries; 10 if absent. One more is kept open for leases and messages. */
  maxConnections?: number;
  /** How long a silent process keeps its sessions, and how long one waits for a server that has gone. 30,000 if absent. */
  timeoutMs?: number;
}

export interface CheckedOptions extends Required<PostgresOptions> {
  url: string;
  /** The server and database, with no password, for messages. */
  place: string;
}

/** No message holds the address, since that may hold a password. */
export function checkOptions(options: PostgresOptions): CheckedOptions {
  const { url, schema = "covey", maxConnections = 10, timeoutMs = 30_000 } = options ?? {};
  const refuse = (message: string): never => {
    throw new CoveyError(message, { code: "usage" });
  };
  const address = typeof url === "string" ? url.trim() : "";
  // With no address the driver would try a server on this machine.
  if (!address) refuse("The PostgreSQL store needs a url, such as postgres://user@host/database.");
  // A socket's address may have a user and no host, which a URL may not.
  const standard = address.replace("@/", "@localhost/");
  if (!/^postgres(ql)?:\/\//i.test(address) || !URL.canParse(standard) || address.includes("#"))
    refuse(
      "The store's url must look like postgres://user:password@host/database. Percent-encode / ? # in a password.",
    );
  if (!/^[a-z_][a-z\d_]{0,62}$/.test(schema))
    refuse("The store's schema must be up to 63 lower-case letters, digits and _, and not start with a digit.");
  if (!Number.isInteger(maxConnections) || maxConnections < 1) refuse("maxConnections must be a whole number from 1.");
  if (!Number.isInteger(timeoutMs) || timeoutMs < 100 || timeoutMs > 86_400_000)
    refuse("timeoutMs must be a whole number from 100 to 86400000.");
  const { host, pathname, searchParams } = new URL(standard);
  return { url: address, schema, maxConnections, timeoutMs, place: (searchParams.get("host") ?? host) + pathname };
}

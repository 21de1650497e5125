import { createHash, randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";
import { withLock } from "@covey/internal/lock";
import type { AuthorizationServerMetadata, OAuthTokens } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { HttpConfig } from "../client/http.js";

const signInSchema = z.object({
  /** The refresh token goes only to the server that gave it, whatever the MCP server names later. */
  authorizationServer: z.string(),
  metadata: z.custom<AuthorizationServerMetadata>((value) => value instanceof Object).optional(),
  resource: z.string().optional(),
  client: z.looseObject({ client_id: z.string(), client_secret: z.string().optional() }),
  accessToken: z.string().regex(/^[\x20-\x7e]+$/),
  refreshToken: z.string().optional(),
  /** Milliseconds since 1970, a little before the access token expires. */
  renewAt: z.number().optional(),
  /** What the next sign-in asks for: all that was granted, and all that the server has since missed. */
  scope: z.string().optional(),
});
export type SignIn = z.infer<typeof signInSchema>;

const RENEW_EARLY_MS = 60_000;

export function tokenFields(tokens: OAuthTokens): Pick<SignIn, "accessToken" | "refreshToken" | "renewAt"> {
  const lifeMs = tokens.expires_in ? tokens.expires_in * 1000 : undefined;
  return {
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    renewAt: lifeMs && Date.now() + lifeMs - Math.min(RENEW_EARLY_MS, lifeMs / 10),
  };
}

/**
 * One server's sign-in. It is found by the server's address and never by its name, so a project that gives the name to
 * another host gets nothing. It lies with the providers' keys, which no agent may read.
 */
export class SignInFile {
  readonly path: string;

  constructor(coveyHome: string, { url, oauth }: HttpConfig) {
    const digest = createHash("sha256").update(JSON.stringify([new URL(url).href, oauth?.clientId]));
    this.path = join(coveyHome, "credentials", "mcp", `${digest.digest("hex").slice(0, 32)}.json`);
  }

  /** A damaged file counts as none, and the next sign-in replaces it. */
  read(): SignIn | undefined {
    try {
      return signInSchema.parse(JSON.parse(readFileSync(this.path, "utf8")));
    } catch {
      return undefined;
    }
  }

  /** A refresh token may be good for one use, so only one process at a time may spend or replace it. */
  async locked<Result>(change: () => Result | Promise<Result>): Promise<Result> {
    const folder = dirname(this.path);
    try {
      mkdirSync(dirname(dirname(folder)), { recursive: true });
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      chmodSync(folder, 0o700);
    } catch (cause) {
      throw new CoveyError(`sign-ins cannot be stored in ${folder}: ${messageOf(cause)}`, { cause });
    }
    return withLock(`${this.path}.lock`, undefined, async () => change());
  }

  /** Call it while `locked`. */
  write(signIn: SignIn): void {
    const draft = `${this.path}.${randomUUID()}.tmp`;
    try {
      writeFileSync(draft, JSON.stringify(signIn), { mode: 0o600, flag: "wx", flush: true });
      renameSync(draft, this.path);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** False if there was none. */
  async remove(): Promise<boolean> {
    if (!existsSync(this.path)) return false;
    await this.locked(() => rmSync(this.path, { force: true }));
    return true;
  }
}

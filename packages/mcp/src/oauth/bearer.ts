import { CoveyError, messageOf } from "@covey/contracts";
import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { waitAtMost } from "../client/deadline.js";
import { type HttpConfig, httpClient } from "../client/http.js";
import type { TransportOptions } from "../client/transport.js";
import { withoutNulls } from "./lenient.js";
import { type SignIn, SignInFile, tokenFields } from "./store.js";

const REFRESH_MS = 20_000;
/** With these the sign-in is over. Any other failure may pass, and the refresh token is kept. */
const FINAL_ERRORS = ["invalid_grant", "invalid_client", "unauthorized_client", "invalid_scope", "invalid_token"];

/** Adds the stored access token to a server's requests, and renews it. It never opens a browser. */
export class Bearer {
  private readonly file: SignInFile;
  private readonly used = new Set<string>();
  private renewing: Promise<string | undefined> | undefined;

  constructor(
    private readonly name: string,
    private readonly config: HttpConfig,
    private readonly options: Pick<TransportOptions, "env" | "coveyHome">,
  ) {
    this.file = new SignInFile(options.coveyHome, config);
  }

  async fetch(fetch: FetchLike, url: string | URL, init: RequestInit = {}): Promise<Response> {
    if (!this.isOwn(new URL(url))) return fetch(url, init);
    const send = (token: string | undefined): Promise<Response> => {
      const headers = new Headers(init.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      if (token) this.used.add(token);
      return fetch(url, { ...init, headers });
    };
    const token = await this.token();
    let response = await send(token);
    if (response.status === 401) {
      await response.body?.cancel();
      const renewed = token && (await this.renew(token));
      if (!renewed) throw this.needsLogin(token !== undefined);
      response = await send(renewed);
    }
    const { error, scope } = extractWWWAuthenticateParams(response);
    if (response.status !== 401 && (response.status !== 403 || error !== "insufficient_scope")) return response;
    await response.body?.cancel();
    throw response.status === 401 ? this.needsLogin(true) : await this.needsScope(scope);
  }

  /** A server's error may quote the header that it refused. */
  redact(text: string): string {
    return [...this.used].reduce((rest, token) => rest.replaceAll(token, "[token]"), text);
  }

  /** A refresh that is cut off would lose the only token that still works. */
  async idle(): Promise<void> {
    if (this.renewing) await waitAtMost(REFRESH_MS, this.renewing);
  }

  private isOwn({ origin, host }: URL): boolean {
    const own = new URL(this.config.url);
    return origin === own.origin || (origin === `https://${own.host}` && host === own.host);
  }

  /** Read for each request, so that a sign-in or a refresh by another process counts at once. */
  private async token(): Promise<string | undefined> {
    const stored = this.file.read();
    if (!stored?.refreshToken || Date.now() < (stored.renewAt ?? Number.POSITIVE_INFINITY)) return stored?.accessToken;
    return (await this.renew(stored.accessToken).catch(() => undefined)) ?? stored.accessToken;
  }

  /** Undefined if only a new sign-in will help. */
  private renew(stale: string): Promise<string | undefined> {
    this.renewing ??= this.file
      .locked(() => {
        const stored = this.file.read();
        return stored?.accessToken === stale ? this.refresh(stored) : stored?.accessToken;
      })
      .finally(() => {
        this.renewing = undefined;
      });
    return this.renewing;
  }

  private async refresh(stored: SignIn): Promise<string | undefined> {
    const { authorizationServer, metadata, client, refreshToken, resource } = stored;
    if (!refreshToken) return undefined;
    const secret = this.config.oauth?.clientSecret;
    const http = httpClient(this.options.env, REFRESH_MS);
    try {
      const tokens = await refreshAuthorization(authorizationServer, {
        metadata,
        clientInformation: { ...client, ...(secret && { client_secret: secret }) },
        refreshToken,
        resource,
        fetchFn: withoutNulls(http.fetch),
      });
      this.file.write({ ...stored, ...tokenFields(tokens), refreshToken: tokens.refresh_token ?? refreshToken });
      return tokens.access_token;
    } catch (error) {
      if (!(error instanceof OAuthError && FINAL_ERRORS.includes(error.code))) {
        const reason = messageOf(error).replaceAll(refreshToken, "[token]").replace(/\s+/g, " ").slice(0, 300);
        throw new CoveyError(`its sign-in could not be renewed just now (${reason})`, { code: "not_authorized" });
      }
      this.file.write({ ...stored, refreshToken: undefined });
      return undefined;
    } finally {
      await http.close();
    }
  }

  private needsLogin(hadOne: boolean): CoveyError {
    const message = hadOne
      ? `its sign-in is no longer accepted (HTTP 401): ${this.advice()}`
      : `it needs a sign-in (HTTP 401): ${this.advice()}, or give it a valid token in "headers"`;
    return new CoveyError(message, { code: "needs_login" });
  }

  private async needsScope(missing: string | undefined): Promise<CoveyError> {
    await this.file.locked(() => {
      const stored = this.file.read();
      if (stored) this.file.write({ ...stored, scope: computeScopeUnion(stored.scope, missing) });
    });
    const what = missing ? `the scope ${JSON.stringify(missing)}` : "a scope";
    return new CoveyError(`its sign-in lacks ${what}: ${this.advice()}`, { code: "not_authorized" });
  }

  private advice(): string {
    const word = /^\w[\w.:@-]*$/.test(this.name) ? this.name : `'${this.name.replaceAll("'", "'\\''")}'`;
    return `run \`covey mcp login ${word}\``;
  }
}

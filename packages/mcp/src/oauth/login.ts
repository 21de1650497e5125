import { type Configuration, CoveyError, messageOf } from "@covey/contracts";
import { unlessAborted } from "@covey/internal";
import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  LATEST_PROTOCOL_VERSION,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { type HttpConfig, hasOwnToken, httpClient, parseHeaders, parseUrl } from "../client/http.js";
import { IDENTITY } from "../identity.js";
import type { Environment } from "../limits.js";
import { type Callback, listenForCallback } from "./callback.js";
import { withoutNulls } from "./lenient.js";
import { type SignIn, SignInFile, tokenFields } from "./store.js";

const REQUEST_MS = 30_000;
const WAIT_MINUTES = 10;

export interface LoginOptions {
  env: Environment;
  signal?: AbortSignal;
  /**
   * Shows the person the page to open. If their browser is on another machine, pass the address that it ends at to
   * `take`, which says whether that belongs to this sign-in.
   */
  onPage(url: string, take: (address: string) => boolean): void;
}

type Servers = Pick<Configuration, "mcpServers" | "paths">;

export async function login(configuration: Servers, name: string, options: LoginOptions): Promise<void> {
  const config = httpServer(configuration, name);
  const file = new SignInFile(configuration.paths.coveyHome, config);
  const http = httpClient(options.env, REQUEST_MS);
  let callback: Callback | undefined;
  try {
    if (hasOwnToken(config))
      throw new CoveyError(`its Authorization header would be used instead. Take that out of ${config.source}`);
    callback = await listenForCallback(config.oauth?.callbackPort);
    const signIn = await authorize(config, file.read()?.scope, callback, http.fetch, options);
    await file.locked(() => file.write(signIn));
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new CoveyError(`Cannot sign in to MCP server "${name}": ${explain(cause)}.`, { cause });
  } finally {
    callback?.close();
    await http.close();
  }
}

export async function logout(configuration: Servers, name: string): Promise<boolean> {
  return new SignInFile(configuration.paths.coveyHome, httpServer(configuration, name)).remove();
}

function httpServer({ mcpServers }: Servers, name: string): HttpConfig {
  const config = Object.hasOwn(mcpServers, name) ? mcpServers[name] : undefined;
  if (config && config.type !== "stdio") return config;
  const names = Object.keys(mcpServers).join(", ") || "none";
  const message = config
    ? `MCP server "${name}" is a local program, which has no sign-in. Give it its key in "env".`
    : `There is no MCP server "${name}". The servers: ${names}.`;
  throw new CoveyError(message, { code: "usage" });
}

async function authorize(
  config: HttpConfig,
  earlierScope: string | undefined,
  callback: Callback,
  fetch: FetchLike,
  { onPage, signal = new AbortController().signal }: LoginOptions,
): Promise<SignIn> {
  const fetchFn: FetchLike = (url, init) => fetch(url, { ...init, signal });
  const challenge = await challengeOf(config, fetchFn);
  const scope = computeScopeUnion(config.oauth?.scopes ?? challenge.scope, earlierScope);
  const request = {
    serverUrl: config.url,
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    scope,
    fetchFn: withoutNulls(fetchFn),
    // `assertIssuer` takes its place.
    skipIssuerMetadataValidation: true,
  };
  const { provider, learned } = oneSignIn(config, callback);
  await auth(provider, request);
  const { page } = learned;
  if (!page || !(page.protocol === "https:" || (page.protocol === "http:" && isLoopback(page))))
    throw new CoveyError("its sign-in page is not an https:// address");
  onPage(page.href, callback.take);

  const late = AbortSignal.timeout(WAIT_MINUTES * 60_000);
  const answer = await unlessAborted(unlessAborted(callback.answer, late), signal).catch(() => {
    throw new CoveyError(`nobody signed in within ${WAIT_MINUTES} minutes`);
  });
  const authorizationCode = answer.get("code");
  if (!authorizationCode) {
    const said = [answer.get("error"), answer.get("error_description")].filter(Boolean).join(": ");
    throw new CoveyError(`the sign-in was refused (${said.slice(0, 300) || "no reason was given"})`);
  }
  await auth(provider, { ...request, authorizationCode, iss: answer.get("iss") ?? undefined });
  const { discovery, client, tokens, resource } = learned;
  if (!discovery || !client || !tokens) throw new CoveyError("no token was given");
  return {
    authorizationServer: discovery.authorizationServerUrl,
    metadata: discovery.authorizationServerMetadata,
    resource,
    // A secret from the settings stays there.
    client: config.oauth?.clientId ? { client_id: client.client_id } : client,
    ...tokenFields(tokens),
    scope: tokens.scope ?? page.searchParams.get("scope") ?? undefined,
  };
}

/** What the server tells a caller with no token: where its metadata is, and which scopes it needs. */
async function challengeOf(
  config: HttpConfig,
  fetch: FetchLike,
): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const headers = parseHeaders(config.headers);
  headers.set("accept", "application/json, text/event-stream");
  headers.set("content-type", "application/json");
  const params = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo: IDENTITY };
  const post = { method: "POST", body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "initialize", params }) };
  const response = await fetch(parseUrl(config.url), {
    headers,
    redirect: "manual",
    ...(config.type === "http" && post),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

interface Learned {
  discovery?: OAuthDiscoveryState;
  client?: SignIn["client"];
  resource?: string;
  verifier?: string;
  page?: URL;
  tokens?: OAuthTokens;
}

/** Keeps nothing from an earlier sign-in: its client was registered for another port, or may have been forgotten. */
function oneSignIn({ oauth }: HttpConfig, callback: Callback): { provider: OAuthClientProvider; learned: Learned } {
  const learned: Learned = {};
  if (oauth?.clientId) learned.client = { client_id: oauth.clientId, client_secret: oauth.clientSecret };
  const keep =
    <Key extends keyof Learned>(key: Key) =>
    (value: Learned[Key]): void => {
      learned[key] = value;
    };
  const provider: OAuthClientProvider = {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: "Covey",
      redirect_uris: [callback.url],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    sdkLogger: {},
    state: () => callback.state,
    clientInformation: () => learned.client,
    saveClientInformation: (client) => keep("client")({ ...client }),
    tokens: () => undefined,
    saveTokens: keep("tokens"),
    redirectToAuthorization: keep("page"),
    codeVerifier: () => learned.verifier ?? "",
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => learned.discovery,
    saveDiscoveryState(discovery) {
      assertIssuer(discovery);
      learned.discovery = discovery;
    },
    saveResourceUrl: keep("resource"),
  };
  return { provider, learned };
}

/** As RFC 8414 asks, but for a final slash, on which many servers disagree with themselves. */
function assertIssuer({
  authorizationServerUrl: url,
  authorizationServerMetadata: metadata,
}: OAuthDiscoveryState): void {
  if (metadata && metadata.issuer.replace(/\/$/, "") !== url.replace(/\/$/, ""))
    throw new CoveyError(`its authorisation server ${url} names another issuer, ${metadata.issuer}`);
}

function isLoopback({ hostname }: URL): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(hostname) || hostname.endsWith(".localhost");
}

function explain(error: unknown): string {
  const reason = messageOf(error).replace(/\s+/g, " ").slice(0, 400).replace(/\.$/, "");
  const advice =
    '. If it has a sign-in, register a client with it, and name that in "oauth": {"clientId", "callbackPort"}';
  return /registration/i.test(reason) ? reason + advice : reason;
}

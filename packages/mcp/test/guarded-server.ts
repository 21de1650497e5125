// A real authorisation server, and an MCP server that takes only its tokens, both on loopback.
import { createMcpHandler } from "@modelcontextprotocol/server";
import Provider from "oidc-provider";
import { onTestFinished } from "vitest";
import { desk } from "./fixtures/desk.mjs";
import { fromFetch, listen } from "./listen.js";

const SCOPES = "tickets admin";

export async function guardedServer({ clients = [], registration = true } = {}) {
  const state = { refused: new Set<string>(), seen: [] as string[], refreshes: 0, needs: "tickets", isDown: false };
  const authorization = await listen((request, response) =>
    state.isDown ? response.writeHead(503).end("Back soon") : authorize(request, response),
  );
  const issuer = new URL(authorization.url).origin;
  const provider = new Provider(issuer, {
    clients,
    scopes: ["openid", "offline_access", ...SCOPES.split(" ")],
    pkce: { required: () => true },
    // A second use of a refresh token then revokes the whole grant.
    rotateRefreshToken: true,
    features: {
      registration: { enabled: registration },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_, audience) => ({ scope: SCOPES, audience, accessTokenFormat: "opaque" }),
      },
    },
    ttl: { AccessToken: 3600 },
  });
  const authorize = provider.callback();
  provider.on("grant.success", ({ oidc }) => {
    if (oidc.params.grant_type === "refresh_token") state.refreshes++;
  });

  const handler = createMcpHandler(desk);
  onTestFinished(() => handler.close());
  const { url } = await listen(async (request, response) => {
    // Only the challenge tells where the metadata is.
    if (request.url === "/about") {
      const about = { resource: url, authorization_servers: [issuer], scopes_supported: ["tickets"] };
      return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(about));
    }
    const value = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const token = state.refused.has(value) ? undefined : await provider.AccessToken.find(value);
    const refuse = (status: number, why: string): void =>
      void response.writeHead(status, { "www-authenticate": `Bearer ${why}` }).end();
    if (token?.aud !== url) return refuse(401, `resource_metadata="${new URL("/about", url)}"`);
    if (!token.scopes.has(state.needs)) return refuse(403, `error="insufficient_scope", scope="${state.needs}"`);
    state.seen.push(value);
    fromFetch(handler)(request, response);
  });
  /** The server stops taking the tokens that it has seen. */
  const expire = (): void => {
    for (const token of state.seen) state.refused.add(token);
  };
  return { url, provider, state, expire };
}

/** Plays the person's browser through the sign-in pages, and gives the address that they lead back to. */
export async function browse(page: string, { consents = true } = {}): Promise<string> {
  const cookies = new Map<string, string>();
  let [url, body] = [page, undefined];
  while (new URL(url).origin === new URL(page).origin) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const [location, html] = [response.headers.get("location"), await response.text()];
    const prompt = /name="prompt" value="(\w+)"/.exec(html)?.[1];
    if (!location && !prompt) throw new Error(`The sign-in page says: ${html.slice(-600)}`);
    url = location ? new URL(location, url).href : consents ? url : `${url}/abort`;
    body = !location && consents ? new URLSearchParams({ prompt, login: "ada", password: "x" }) : undefined;
  }
  return url;
}

// What authorisation servers in the wild do, and a conforming library cannot be made to.
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { signIn } from "../src/index.js";
import { desk } from "./fixtures/desk.mjs";
import { fromFetch, listen } from "./listen.js";
import { connect, http, scratchFolder } from "./session.js";

async function signInWith(quirks: (origin: string) => { about?: object | null; metadata?: object; token?: object }) {
  const handler = createMcpHandler(desk);
  onTestFinished(() => handler.close());
  const grants: URLSearchParams[] = [];
  const { url } = await listen(async (request, response) => {
    const { about, metadata, token } = quirks(origin);
    const json = (value: object): unknown =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
    const path = request.url ?? "";
    if (path.includes("protected-resource") && about !== null)
      return json({ resource: url, authorization_servers: [origin], ...about });
    const endpoints = ["authorization", "token", "registration"].map((name) => [
      `${name}_endpoint`,
      `${origin}/${name}`,
    ]);
    if (path.includes("authorization-server"))
      return json({
        issuer: origin,
        response_types_supported: ["code"],
        ...Object.fromEntries(endpoints),
        ...metadata,
      });
    if (path === "/registration") return json({ client_id: "c", redirect_uris: [] });
    if (path === "/token") {
      grants.push(new URLSearchParams(Buffer.concat(await request.toArray()).toString()));
      return json({ access_token: `t${grants.length}`, token_type: "bearer", refresh_token: "r", ...token });
    }
    if (path !== "/mcp") return response.writeHead(404).end();
    // The first token is refused, so that a refresh is seen too.
    return request.headers.authorization === "Bearer t2"
      ? fromFetch(handler)(request, response)
      : response.writeHead(401).end();
  });
  const { origin } = new URL(url);
  const [coveyHome, mcpServers] = [scratchFolder(), { desk: http(url) }];
  const onPage = (page, take) => take(`?code=x&state=${new URL(page).searchParams.get("state")}`);
  await signIn({ mcpServers, paths: { coveyHome } }, "desk", { env: {}, onPage });
  expect((await connect(mcpServers, { COVEY_HOME: coveyHome })).servers()).toMatchObject([{ status: "connected" }]);
  return { origin, grants };
}

test.each([
  ["no metadata about the resource", () => ({ about: null })],
  ["an issuer that has a slash more", (origin) => ({ metadata: { issuer: `${origin}/` } })],
  ["an issuer that has a slash fewer", (origin) => ({ about: { authorization_servers: [`${origin}/`] } })],
  ["a lifetime given as text", () => ({ token: { expires_in: "3600" } })],
  ["null for what is absent", () => ({ token: { scope: null, id_token: null, expires_in: null } })],
])("a sign-in works with %s", async (_, quirks) => {
  expect((await signInWith(quirks)).grants).toHaveLength(2);
});

test("a resource that is a bare origin gains no slash, at sign-in or at a refresh", async () => {
  const { origin, grants } = await signInWith((origin) => ({ about: { resource: origin } }));
  expect(grants.map((grant) => grant.get("resource"))).toEqual([origin, origin]);
});

test.each([
  ["another issuer", { issuer: "https://other.example" }, /issuer/i],
  ["a page that is no https address", { authorization_endpoint: "file:///bin/sh" }, /not an https/],
])("metadata that names %s is refused", async (_, metadata, cause) => {
  await expect(signInWith(() => ({ metadata }))).rejects.toThrow(cause);
});

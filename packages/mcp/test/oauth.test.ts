import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { signIn, signOut } from "../src/index.js";
import { browse, guardedServer } from "./guarded-server.js";
import { listen } from "./listen.js";
import { connect, http, scratchFolder } from "./session.js";

const WHOAMI = "mcp__desk__whoami";
const WORKS = { isError: false, text: expect.stringMatching(/^modern/) };

async function setUp(options = {}, oauth?: object) {
  const server = await guardedServer(options);
  const coveyHome = scratchFolder();
  const mcpServers = { desk: { ...http(server.url), oauth } };
  const configuration = { mcpServers, paths: { coveyHome } };
  const login = (person = async (page, _take) => fetch(await browse(page))) =>
    new Promise((resolve, reject) => {
      const onPage = (page, take) => person(page, take).catch(reject);
      signIn(configuration, "desk", { env: {}, onPage }).then(resolve, reject);
    });
  const folder = join(coveyHome, "credentials", "mcp");
  return {
    ...server,
    configuration,
    login,
    open: (servers = mcpServers) => connect(servers, { COVEY_HOME: coveyHome }),
    stored: () => join(folder, readdirSync(folder).find((name) => name.endsWith(".json")) ?? ""),
  };
}

test("a sign-in discovers, registers and stores privately, and a sign-out undoes it", async () => {
  const { open, login, stored, configuration } = await setUp();
  const needy = [{ status: "failed", needsLogin: true, error: expect.stringContaining("covey mcp login desk") }];
  expect((await open()).servers()).toMatchObject(needy);
  await login();
  const session = await open();
  expect(await session.call(WHOAMI)).toMatchObject(WORKS);
  expect([stored(), join(stored(), ".."), join(stored(), "../..")].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o600, 0o700, 0o700,
  ]);

  expect(await signOut(configuration, "desk")).toBe(true);
  expect((await session.call(WHOAMI)).text).toMatch(/covey mcp login desk[^\n]*$/);
  expect(session.servers()).toMatchObject(needy);
  await login();
  expect(await session.call(WHOAMI)).toMatchObject(WORKS);
});

test("many calls of several sessions spend a rotating refresh token once", async () => {
  const { open, login, state, expire } = await setUp();
  await login();
  const sessions = await Promise.all([open(), open(), open()]);
  for (const refreshes of [1, 2]) {
    expire();
    const results = await Promise.all(sessions.flatMap(({ call }) => [call(WHOAMI), call(WHOAMI), call(WHOAMI)]));
    for (const result of results) expect(result).toMatchObject(WORKS);
    expect(state.refreshes).toBe(refreshes);
  }
});

test("a token is renewed when its time is nearly up, without waiting for a refusal", async () => {
  const { open, login, state } = await setUp();
  await login();
  const { call } = await open();
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_570_000);
  expect(await call(WHOAMI).finally(() => later.mockRestore())).toMatchObject(WORKS);
  expect(state.refreshes).toBe(1);
});

test("a refresh that fails for a while keeps the sign-in, and one that is refused asks for a new one", async () => {
  const { open, login, state, expire, provider } = await setUp();
  await login();
  const { call } = await open();
  expire();
  state.isDown = true;
  expect((await call(WHOAMI)).text).toMatch(/could not be renewed just now.*503[^\n]*$/);
  state.isDown = false;
  expect(await call(WHOAMI)).toMatchObject(WORKS);

  await provider.RefreshToken.revokeByGrantId((await provider.AccessToken.find(state.seen.at(-1))).grantId);
  expire();
  expect((await call(WHOAMI)).text).toMatch(/no longer accepted.*covey mcp login desk/);
});

test("a scope that the server misses is asked for at the next sign-in, beside the earlier ones", async () => {
  const { open, login, state } = await setUp();
  await login();
  const { call } = await open();
  state.needs = "admin";
  expect((await call(WHOAMI)).text).toMatch(/lacks the scope "admin".*covey mcp login desk/);
  await login();
  expect(await call(WHOAMI)).toMatchObject(WORKS);
  state.needs = "tickets";
  expect(await call(WHOAMI)).toMatchObject(WORKS);
});

test("with no registration it says what to do, and a client that was registered by hand works", async () => {
  await expect((await setUp({ registration: false })).login()).rejects.toThrow(/registration.*clientId/);
  const free = await listen(() => {});
  await free.stop();
  const callbackPort = Number(new URL(free.url).port);
  const client = {
    client_id: "ours",
    client_secret: "shh",
    grant_types: ["authorization_code", "refresh_token"],
    redirect_uris: [`http://localhost:${callbackPort}/callback`],
  };
  const oauth = { clientId: "ours", clientSecret: "shh", callbackPort };
  const { open, login, expire } = await setUp({ registration: false, clients: [client] }, oauth);
  await login();
  const { call } = await open();
  expire();
  expect(await call(WHOAMI)).toMatchObject(WORKS);
});

test("an answer with another state is turned away, a pasted address works, and a refusal is named", async () => {
  const { open, login } = await setUp();
  await expect(login(async (page) => fetch(await browse(page, { consents: false })))).rejects.toThrow("access_denied");
  await login(async (page, take) => {
    const back = await browse(page);
    const other = back.replace("state=", "state=x");
    expect([(await fetch(other)).status, take(other), take(` ${back}\r`)]).toEqual([400, false, true]);
  });
  expect(await (await open()).call(WHOAMI)).toMatchObject(WORKS);
});

test("a token goes only to the address that it was given for, and a damaged file asks for a new sign-in", async () => {
  const { open, login, stored } = await setUp();
  await login();
  const sent = new Set();
  const other = await listen((request, response) => {
    sent.add(request.headers.authorization);
    response.writeHead(401).end();
  });
  await open({ desk: http(other.url) });
  expect(sent).toEqual(new Set([undefined]));
  writeFileSync(stored(), "{");
  expect((await open()).servers()).toMatchObject([{ needsLogin: true }]);
});

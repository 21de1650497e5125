import { bash, delegate } from "@covey/testing";
import { expect, test } from "vitest";
import { newSchema, TestServer } from "../../postgres/test/server.js";
import { BYPASS, until, workspace } from "./harness.js";

const server = TestServer.forFile();
const url = () => server.url({ user: "covey:hunter2" });
const HOME_STORE = "~/.covey/store/sessions.db";

test("a killed run is carried on from another folder and home, and nothing of the address is given away", async () => {
  const schema = newSchema();
  const settings = { store: { urlEnv: "SESSIONS", schema } };
  const ws = workspace({ "~/.covey/settings.json": settings, "~/other/settings.json": settings, "sub/url": url() });
  ws.env.SESSIONS = url();
  const model = await ws.model({
    root: [bash("env; cat sub/url"), delegate("slow"), "Done."],
    slow: ({ attempt }) => (attempt === 0 ? { hang: true } : "Helped."),
  });
  const { child, done } = ws.start(ws.headless(BYPASS));
  await until(() => model.of("slow").length > 0, "the child's request");
  const [{ id }] = await server.query(`SELECT id FROM ${schema}.sessions`);
  expect((await ws.covey("-p", "--resume", id)).stderr).toContain("in use by another");
  child.kill("SIGKILL");
  await done;

  const resumed = await ws.start(["-p", "--resume", id.slice(0, 8)], {
    cwd: "sub",
    env: { COVEY_HOME: ws.path("~/other") },
  }).done;
  expect(resumed).toMatchObject({
    code: 0,
    stdout: "Done.\n",
    stderr: expect.stringContaining(`Resuming in ${ws.cwd}`),
  });
  expect(model.resultsOf("root")[0].text).not.toMatch(/hunter2|SESSIONS/);
  expect(JSON.stringify(await server.query(`SELECT entry FROM ${schema}.entries`))).not.toContain("hunter2");
  expect((await ws.covey("sessions", "list")).stdout).toContain(id.slice(0, 8));
  expect((await ws.covey("doctor")).stdout).toContain("takes writes, in PostgreSQL");
  expect(ws.has(HOME_STORE)).toBe(false);
});

test("a project's store is used only with trust, and its password is not shown", async () => {
  const schema = newSchema();
  const ws = workspace({ ".covey/settings.json": { store: { url: url(), schema } } });
  const { stderr } = await ws.run({ root: "ok" });
  expect(stderr).toMatch(/not trusted.*store: .*covey:…@/s);
  expect(await server.query(`SELECT 1 FROM pg_namespace WHERE nspname = '${schema}'`)).toEqual([]);
  await ws.run({ root: "ok" }, { args: ["--trust"] });
  expect(await server.query(`SELECT 1 FROM ${schema}.sessions`)).toHaveLength(1);
});

test.each([
  [() => ({ urlEnv: "UNSET" }), /names UNSET, which is not set/],
  [() => ({ url: server.url({ database: "absent" }) }), /Create that database/],
  [() => ({ schema: "alone" }), /either url or urlEnv/],
])("a store that cannot be used stops the run, which never falls back to SQLite (%#)", async (store, message) => {
  const ws = workspace({ "~/.covey/settings.json": { store: store() } });
  const model = await ws.model({});
  const { code, stderr } = await ws.covey(...ws.headless());
  expect([code === 0, model.requests, ws.has(HOME_STORE)]).toEqual([false, [], false]);
  expect(stderr).toMatch(message);
});

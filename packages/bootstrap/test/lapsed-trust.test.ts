import { sessionClient } from "@covey/services";
import { bash } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { createCovey, trustProject } from "../src/index.js";
import { project } from "./app.js";
import { hook, on } from "./hook-helpers.js";

test.each([".", "sub"])("browsing profiles in %s keeps the hooks of a project that has changed", async (cwd) => {
  const app = project({ ".covey/settings.json": { hooks: on({ PreToolUse: hook("exit 2") }) }, "sub/a": "" });
  const place = { cwd: `${app.cwd}/${cwd}`, env: app.env };
  await trustProject(app);
  await trustProject(place);
  await app.model({ root: [bash(`touch ${app.cwd}/made`), "ok"] });
  const covey = await createCovey({ cwd: app.cwd, env: app.env });
  onTestFinished(() => covey.close());
  const open = () =>
    covey.openSession({ cwd: place.cwd, model: "anthropic/claude-sonnet-4-5", permissionMode: "bypassPermissions" });
  const session = await open();
  const client = sessionClient(covey, session);
  const warnings = [];
  client.on((event) => event.type === "diagnostic" && warnings.push(event.diagnostic.message));

  app.write(".covey/settings.json", { hooks: on({ PreToolUse: hook("exit 2"), Stop: hook("true") }) });
  await client.request("profiles", {});
  await client.request("profiles", {});
  expect(warnings).toEqual([expect.stringContaining("covey trust")]);
  await client.request("changeProfile", { name: "Explore", change: { kind: "enable", enabled: false } });
  expect([(await session.send("[[root]] go")).status, app.has("made")]).toEqual(["completed", false]);
  expect((await open()).configuration).toMatchObject({ trusted: false, hooks: [] });

  await trustProject(place);
  await trustProject(app);
  await client.request("profiles", {});
  expect([session.configuration.hooks.length, client.state.profiles.includes("Explore")]).toEqual([2, false]);
});

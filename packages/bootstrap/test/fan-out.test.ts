import { readdirSync, statSync } from "node:fs";
import { delegate, memoryPorts, together } from "@covey/testing";
import { expect, test } from "vitest";
import { profile, project, range } from "./app.js";

test("siblings get the very same prompt, in the documented order", async () => {
  const app = project({ "AGENTS.md": "HOUSE_RULE", ".covey/agents/w.md": profile("w", "", "BODY") });
  app.write("dirty.txt", "");
  const run = await app.run({
    root: [together(delegate("a", { subagent_type: "w" }), delegate("b", { subagent_type: "w" })), "ok"],
  });
  const [[a], [b]] = [run.of("a"), run.of("b")];
  expect([a.system, a.tools]).toEqual([b.system, b.tools]);
  expect(a.system).toMatch(/Covey.*BODY.*Working notes.*\?\? dirty\.txt.*HOUSE_RULE.*\d{4}-\d\d-\d\d/s);
});

test("forks store their parent's conversation by reference", async () => {
  const app = project();
  const prompt = `[[root]] ${"Some ordinary words of context. ".repeat(3125)}`;
  await app.run(
    { root: [together(...range(50).map((n) => delegate(`c${n}`, { subagent_type: "fork" }))), "ok"] },
    { prompt },
  );
  const files = readdirSync(app.path("~/.covey"), { recursive: true, encoding: "utf8" });
  const bytes = files.reduce((sum, name) => sum + statSync(app.path(`~/.covey/${name}`)).size, 0);
  expect(bytes).toBeLessThan(10 * prompt.length);
});

test("a wide fan-out needs no time to pass on a clock that the test holds", async () => {
  const app = project({ "~/.covey/settings.json": { subagents: { maxConcurrent: 60 } } });
  await app.model({ root: [together(...range(60).map((n) => delegate(`c${n}`))), "all back"] });
  const { session } = await app.open({ ports: { clock: memoryPorts({ skipWaitsUpToMs: 0 }).clock } });
  expect(await session.send("[[root]] go")).toMatchObject({ status: "completed", text: "all back" });
});

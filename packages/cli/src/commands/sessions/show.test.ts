import { testCovey } from "@covey/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { Cli } from "../../cli.js";
import { showSession } from "./show.js";

test("the JSON of a session with very many agents is one value, with all of them", async () => {
  const { session, ports, close } = await testCovey();
  onTestFinished(close);
  const { agentId } = await session.delegate({ prompt: "[[a]] go" });
  const records = await session.log(agentId);
  const lease = await ports.store.create({ id: "many", cwd: "/", at: 0 });
  const ids = Array.from({ length: 1001 }, (_, n) => `a${n}`);
  await lease.commit(await session.log("root"));
  await lease.commit(ids.flatMap((id) => records.map((record) => ({ ...record, agentId: id }))));
  const info = (await ports.store.find("many")) ?? expect.unreachable();

  let printed = "";
  const write = vi.spyOn(process.stdout, "write").mockImplementation((text, done) => {
    printed += text;
    if (typeof done === "function") done();
    return true;
  });
  await showSession(Object.create(Cli.prototype), ports.store, info, { json: true }).finally(() => write.mockRestore());
  const { agents, ...fields } = JSON.parse(printed);
  expect(agents.map(({ id }: { id: string }) => id)).toEqual(["root", ...ids]);
  expect(fields).toMatchObject({ live: true, total_cost_usd: expect.any(Number) });
});

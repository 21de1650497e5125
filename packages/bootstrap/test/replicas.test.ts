import { memoryPorts } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { until } from "./app.js";
import { ALLOW, REFUND, replicas, replicaTests } from "./replicas.js";

describe("with the home's SQLite", () => {
  replicaTests(() => ({}));

  test("sessions of other folders, which may be the person's own, are not recovered", async () => {
    const { app, one, start, model } = await replicas({ root: { hang: true } }, {});
    (await one.open()).send("[[root]]").catch(() => {});
    await until(() => model.requests.length > 0, "the request");
    await one.close();
    expect(await (await start({ cwd: app.home })).recover()).toEqual([]);
    expect(model.requests).toHaveLength(1);
  });

  test("a session that another Covey keeps open cannot be answered, and the error says so", async () => {
    const { one, two } = await replicas(REFUND, {});
    const [{ id }] = (await (await one.open()).send("[[root]]")).paused.requests;
    await expect(two.answer("s", id, ALLOW)).rejects.toThrow(/held by another process/);
  });
});

describe("with a store that has neither channels nor a list of what is unfinished", () => {
  replicaTests(() => ({ ports: { store: memoryPorts().store } }));
});

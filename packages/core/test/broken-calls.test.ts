import { createHash } from "node:crypto";
import { NO_USAGE } from "@covey/contracts";
import { attempts, delegate, scriptedModel } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { mostInText } from "../src/plugins/budget/most-tokens.js";
import { open, range, until } from "./harness.js";

// Half of it arrives: 60,000 bytes, which the output limit of 8,192 tokens bounds, so $0.12.
const LONG = "word".repeat(30_000);

describe("the budget", () => {
  test("is charged for what broken streams sent, so retries stop at the limit", async () => {
    const { run, model } = await open({ script: { root: { cut: true, text: LONG } }, settings: { maxBudgetUsd: 0.5 } });
    const { cause, totals } = await run();
    expect([cause?.code, model.requests.length]).toEqual(["max_budget", 4]);
    expect(totals.costUsd).toBeGreaterThan(0.45);
    expect(totals.costUsd).toBeLessThanOrEqual(0.5);
  });

  test.each(["an interrupt", "a close"])("is charged for what was streamed before %s", async (how) => {
    const script = { root: attempts({ cut: "stall", text: LONG.slice(0, 50_000) }, "ok") };
    const covey = await open({ script, settings: { maxBudgetUsd: 5 } });
    covey.run().catch(() => {});
    await until(() => covey.events.some(({ type, name }) => type === "delta" || name), "the stream");
    await covey.session.log("root");
    await (how === "a close" ? covey.restart() : covey.session.interrupt());
    expect(covey.session.totals().costUsd).toBeGreaterThan(0.1);
  });

  test("reserves a token a byte for dense text, and half of that for words", () => {
    const base64 = range(200)
      .map((n) => createHash("sha512").update(String(n)).digest("base64"))
      .join("");
    const prose = "The ferry leaves the north quay at a quarter past the hour. ".repeat(50);
    expect(mostInText(base64) / base64.length).toBeGreaterThan(0.97);
    expect(mostInText("1234567890")).toBe(10);
    expect(mostInText("𠮷🙂")).toBe(8);
    expect(mostInText(prose) / prose.length).toBeLessThan(0.55);
  });

  test("says so when a provider bills more than was reserved", async () => {
    const reply = { parts: [{ type: "text", text: "ok" }], stop: "end", usage: { ...NO_USAGE, output: 100_000 } };
    const provider = { ...scriptedModel({}), stream: async () => reply };
    const { run, events } = await open({ provider, settings: { maxBudgetUsd: 1 } });
    const warning = "The limit of $1 was exceeded: $1.5 has been spent.";
    expect((await run()).warnings).toEqual([warning]);
    expect(events.flatMap((event) => event.diagnostic?.message ?? [])).toEqual([warning]);
  });
});

test.each([
  ["answers", "AWAKE", { status: "completed", text: "AWAKE" }],
  ["is silent again", { hang: true }, { status: "failed", cause: { code: "idle" } }],
])("the root's silent call is retried once, and the model then %s", async (_how, second, outcome) => {
  const { run, ports, model, events } = await open({ script: { root: attempts({ hang: true }, second, "THIRD") } });
  const running = run();
  await until(() => model.requests.length === 1, "the request");
  await ports.clock.advance(30 * 60_000);
  expect(await running).toMatchObject(outcome);
  expect(events.filter(({ type }) => type === "retry")).toMatchObject([{ error: expect.stringContaining("nothing") }]);
});

describe("a child's silent call", () => {
  test("fails even while pings arrive", async () => {
    const model = scriptedModel({ root: [delegate("a"), "ok"], a: { hang: true } });
    let ping = () => {};
    const stream = (request, options) => {
      ping = () => options.onActivity("keep-alive");
      return model.stream(request, options);
    };
    const { run, ports, session } = await open({ provider: { ...model, stream } });
    const running = run();
    await until(() => model.of("a").length === 1, "the child");
    for (const _ of range(11)) await ports.clock.advance(60_000).then(ping);
    await running;
    expect(session.agents()[1].outcome?.cause?.code).toBe("idle");
  });

  test("is retried if its last bytes are read only after a sleep", async () => {
    const model = scriptedModel({ root: [delegate("a"), "ok"], a: attempts({ hang: true }, "AWAKE") });
    let arrive = () => {};
    const stream = (request, options) => {
      arrive = () => options.onActivity();
      return model.stream(request, options);
    };
    const { run, ports, session } = await open({ provider: { ...model, stream } });
    const running = run();
    await until(() => model.of("a").length === 1, "the child");
    const { now } = ports.clock;
    ports.clock.now = () => now() + 8 * 3_600_000;
    await ports.clock.advance(60_000).then(arrive);
    await ports.clock.advance(11 * 60_000);
    await running;
    expect(session.agents()[1].outcome).toMatchObject({ status: "completed", text: "AWAKE" });
  });

  test("is retried after the machine has slept", async () => {
    const { run, ports, model, session } = await open({
      script: { root: [delegate("a"), "ok"], a: attempts({ hang: true }, "AWAKE") },
    });
    const running = run();
    await until(() => model.of("a").length === 1, "the child");
    // The time of day jumps, and timers do not.
    const { now } = ports.clock;
    ports.clock.now = () => now() + 8 * 3_600_000;
    await ports.clock.advance(80_000);
    await running;
    expect(session.agents()[1].outcome).toMatchObject({ status: "completed", text: "AWAKE" });
  });
});

import { NO_USAGE, textOf } from "@covey/contracts";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { apply, fold } from "./fold.js";
import { isRunning } from "./state.js";
import { nextStep } from "./step.js";

const spec = {
  type: "worker",
  description: "",
  model: { provider: "p", id: "m" },
  prompt: { system: "", tools: [] },
  ceiling: { allow: [], deny: [], readOnly: false, plan: false, sandboxed: false },
  cwd: "/",
  extras: {},
};
const text = (words) => [{ type: "text", text: words }];
const mail = (id, kind = "prompt") => ({ type: "mail", mail: { id, kind, content: text(id) } });
const call = (id) => ({ type: "call", id, name: "Read", input: {} });
const reply = (parts, stop = "end") => ({ type: "reply", parts, stop, model: "p/m", usage: NO_USAGE, costUsd: 0 });
const result = (callId, more = {}) => ({ type: "result", callId, content: text(callId), isError: false, ...more });
const delivered = { type: "delivered" };
const settled = (status) => ({ type: "settled", outcome: { status, text: "" } });

const recordsOf = (entries) => entries.map((entry, at) => ({ agentId: "a", seq: at + 1, key: `#${at}`, at, entry }));
const after = (entries, more = {}, parentId = "root") =>
  fold(recordsOf([{ type: "created", parentId, spec: { ...spec, ...more } }, ...entries]));

test("each run is a span, without the time before it began or between runs", () => {
  const first = [mail("one"), delivered, reply(text("a")), delivered, settled("completed")];
  expect(after([...first, mail("two"), delivered, reply(text("b"))]).spans).toEqual([{ from: 2, to: 5 }, { from: 7 }]);
});

describe("what an agent does next", () => {
  test("results join the conversation in the order of the calls, whichever ends first", () => {
    const state = after([mail("task"), delivered, reply([call("x"), call("y")]), result("y"), result("x")]);
    expect(state.messages.at(-1).parts.map((part) => part.callId)).toEqual(["x", "y"]);
    expect(nextStep(state).do).toBe("model");
  });

  test("after a crash, only the unanswered calls remain, and it is known which had started", () => {
    const calls = reply([call("x"), call("y"), call("z")]);
    const step = nextStep(after([mail("task"), delivered, calls, result("x"), { type: "intent", callId: "y" }]));
    expect(step.calls.map(({ call, started }) => [call.id, started])).toEqual([
      ["y", true],
      ["z", false],
    ]);
  });

  test("mail that comes with the final answer keeps the agent going", () => {
    expect(nextStep(after([mail("task"), delivered, reply(text("done")), mail("more")])).do).toBe("deliver");
  });

  test("mail that a result has conveyed is not delivered again", () => {
    const state = after([
      mail("task"),
      delivered,
      reply([call("x")]),
      mail("n", "notice"),
      result("x", { takes: "n" }),
    ]);
    expect(nextStep(state).do).toBe("model");
  });

  test("a reply that is only reasoning ends the run and is never sent back", () => {
    const state = after([mail("task"), delivered, reply([{ type: "reasoning", model: "p/m", text: "hm", data: 1 }])]);
    expect(state.messages).toHaveLength(1);
    expect(nextStep(state).outcome).toEqual({ status: "completed", text: "" });
  });

  test("an answer that was cut is joined with its continuation", () => {
    const cut = [reply(text("one, "), "length"), mail("go on", "reminder"), delivered, reply(text("two"))];
    expect(nextStep(after([mail("task"), delivered, ...cut])).outcome.text).toBe("one, two");
  });

  test("at its limit it is partial, with the last text that was not empty", () => {
    const turns = [reply([...text("note"), call("x")]), result("x"), reply([call("y")]), result("y")];
    expect(nextStep(after([mail("task"), delivered, ...turns], { maxTurns: 2 })).outcome).toMatchObject({
      status: "partial",
      text: "note",
    });
  });

  test("notices do not renew the root's limit on turns, but a prompt does", () => {
    const first = [mail("task"), delivered, reply(text("waiting")), settled("completed")];
    expect(nextStep(after([...first, mail("n", "notice"), delivered], { maxTurns: 1 }, null)).outcome.status).toBe(
      "partial",
    );
    expect(nextStep(after([...first, mail("next"), delivered], { maxTurns: 1 }, null)).do).toBe("model");
  });

  test("a run that failed before it began is not started again by the same mail", () => {
    expect(isRunning(after([mail("task"), settled("failed")]))).toBe(false);
    expect(isRunning(after([mail("task"), delivered, mail("late"), settled("failed")]))).toBe(true);
  });

  test("the time between a crash and its recovery is not counted as work", () => {
    const entries = [
      { type: "created", parentId: "root", spec },
      mail("task"),
      delivered,
      { type: "recovered" },
      settled("completed"),
    ];
    const times = [0, 0, 5, 9000, 9002];
    expect(fold(recordsOf(entries).map((record, index) => ({ ...record, at: times[index] }))).elapsedMs).toBe(7);
  });

  test("a stop silences the mail before it, but not the mail after it", () => {
    const stop = { type: "stop", reason: "enough" };
    expect(isRunning(after([mail("task"), delivered, mail("steer"), stop, settled("stopped")]))).toBe(false);
    expect(isRunning(after([mail("task"), delivered, stop, mail("resume"), settled("stopped")]))).toBe(true);
  });
});

test("whatever happens to an agent, each request is a legal conversation and each mail is heard at most once", () => {
  const event = fc.record({
    kind: fc.constantFrom("step", "step", "step", "step", "prompt", "notice", "stop", "compact"),
    calls: fc.nat(3),
    pick: fc.nat(),
  });
  fc.assert(
    fc.property(fc.array(event, { minLength: 20, maxLength: 80 }), (events) => {
      const entries = [{ type: "created", parentId: "root", spec }];
      const state = fold(recordsOf(entries));
      const append = (entry) => apply(state, recordsOf([...entries, entry]).at(-1)) ?? entries.push(entry);
      append(mail("task"));

      for (const [serial, { kind, calls, pick }] of events.entries()) {
        if (kind === "prompt" || kind === "notice") append(mail(`mail ${serial}`, kind));
        if (kind === "stop") append({ type: "stop", reason: "" });
        if (kind === "compact") append({ type: "compacted", clearBefore: pick % (state.messages.length + 1) });
        if (kind !== "step" || !isRunning(state)) continue;
        const step = nextStep(state);
        if (step.do === "deliver") append(delivered);
        if (step.do === "settle") append({ type: "settled", outcome: step.outcome });
        if (step.do === "tools") append(result(step.calls[pick % step.calls.length].call.id));
        if (step.do !== "model") continue;

        expect(state.messages.at(-1).role).toBe("user");
        for (const [at, { parts }] of state.messages.entries()) {
          const answered = parts.filter(({ type }) => type === "result").map(({ callId }) => callId);
          const asked = (state.messages[at - 1]?.parts ?? []).filter(({ type }) => type === "call").map(({ id }) => id);
          expect(answered).toEqual(asked);
        }
        append(
          reply([
            ...text(pick % 2 ? "words" : " "),
            ...Array.from({ length: calls }, (_, n) => call(`c${serial}-${n}`)),
          ]),
        );
      }

      const heard = state.messages
        .filter(({ role }) => role === "user")
        .map(({ parts }) => textOf(parts))
        .filter(Boolean);
      const sent = entries.filter(({ type }) => type === "mail").map((entry) => entry.mail.id);
      expect([...heard, ...state.inbox.keys()]).toEqual(sent);
      expect(fold(recordsOf(JSON.parse(JSON.stringify(entries)))).messages).toEqual(state.messages);
    }),
    { seed: 1, numRuns: 300 },
  );
});

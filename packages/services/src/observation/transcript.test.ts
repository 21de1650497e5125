import { type Entry, type LogRecord, NO_USAGE } from "@covey/contracts";
import { expect, test } from "vitest";
import { merged } from "./spans.js";
import { transcriptOf } from "./transcript.js";

const mail = (id: string): Entry => ({ type: "mail", mail: { id, kind: "prompt", content: [] } });
const delivered: Entry = { type: "delivered" };
const reply: Entry = { type: "reply", parts: [], stop: "end", model: "scripted/model", usage: NO_USAGE, costUsd: 0 };

function log(...entries: Entry[]): LogRecord[] {
  return entries.map((entry, index) => ({ agentId: "a", seq: index + 1, key: `${index}`, at: index + 1, entry }));
}

function story(...entries: Entry[]): string[] {
  return transcriptOf(log(...entries)).map(
    ({ entry, standing }) => `${entry.type === "mail" ? entry.mail.id : entry.type} ${standing}`,
  );
}

test("mail stands where the model saw it, and not where it arrived", () => {
  expect(story(mail("task"), delivered, mail("steer"), reply, delivered, mail("late"))).toEqual([
    "task current",
    "reply current",
    "steer current",
    "late waiting",
  ]);
});

test("mail that a result conveyed is not shown twice", () => {
  const result: Entry = { type: "result", callId: "c", content: [], isError: false, takes: "notice" };
  expect(story(mail("notice"), result, delivered)).toEqual(["result current"]);
});

test("a rewind marks the branch that it gave up, and drops its mail", () => {
  const first = [mail("one"), delivered, reply];
  const second = [mail("two"), delivered, reply, mail("unseen")];
  expect(story(...first, ...second, { type: "rewound", to: 5 }, mail("three"), delivered)).toEqual([
    "one current",
    "reply current",
    "two rewound",
    "reply rewound",
    "rewound current",
    "three current",
  ]);
});

test("time in which several agents work counts once", () => {
  const span = (from: number, to: number): { from: number; to: number } => ({ from, to });
  expect(merged([span(20, 30), span(0, 10), span(2, 4), span(8, 12)])).toEqual([span(0, 12), span(20, 30)]);
});

test("a delivery that names some mail, as a remote child's does, leaves the rest unread", () => {
  const only = (...ids: string[]): Entry => ({ type: "delivered", only: ids });
  expect(story(mail("task"), mail("steer"), mail("late"), only("steer", "task"), reply)).toEqual([
    "steer current",
    "task current",
    "reply current",
    "late waiting",
  ]);
  expect(story(mail("task"), mail("late"), only("task"), reply, only("late"))).toEqual([
    "task current",
    "reply current",
    "late current",
  ]);
});

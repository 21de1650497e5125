import { type AgentSummary, type Entry, type LogRecord, NO_USAGE } from "@covey/contracts";
import { expect, it } from "vitest";
import { childTree } from "./child-tree.js";
import { LiveTranscript } from "./live-transcript.js";
import { SessionView } from "./session-view.js";

const say = (text: string): Entry => ({
  type: "reply",
  parts: [{ type: "text", text }],
  stop: "end",
  model: "m",
  usage: NO_USAGE,
  costUsd: 0,
});
const prompt = (text: string): Entry => ({
  type: "mail",
  mail: { id: text, kind: "prompt", content: [{ type: "text", text }] },
});
const logOf = (...entries: Entry[]): LogRecord[] =>
  entries.map((entry, index) => ({ agentId: "a", seq: index + 1, key: String(index), at: index, entry }));
const texts = ({ items }: LiveTranscript): string[] => items.flatMap((item) => ("text" in item ? [item.text] : []));

it("shows each entry once, when some arrive while the log is being read", () => {
  const log = logOf(say("one"), say("two"), say("three"), say("four"));
  const transcript = new LiveTranscript(() => undefined);
  for (const record of log.slice(1, 3)) transcript.add(record);
  transcript.load(log.slice(0, 2));
  for (const record of log.slice(2)) transcript.add(record);
  expect(texts(transcript)).toEqual(["one", "two", "three", "four"]);
});

it("puts a remark that comes while the log is being read after the conversation", () => {
  const transcript = new LiveTranscript(() => undefined);
  transcript.remark("warning");
  transcript.load(logOf(say("one"), say("two")));
  expect(texts(transcript)).toEqual(["one", "two", "warning"]);
});

it("leaves out a rewound branch, and puts a waiting prompt last", () => {
  const transcript = new LiveTranscript(() => undefined);
  const delivered: Entry = { type: "delivered" };
  transcript.load(
    logOf(prompt("a"), delivered, prompt("b"), delivered, say("B"), { type: "rewound", to: 4 }, prompt("c"), say("A")),
  );
  transcript.remark("note");
  expect(texts(transcript)).toEqual(["a", "A", "note", "c"]);
});

it("keeps the ancestors of a child that is shown, however long ago they ended", () => {
  const agent = (id: string, parentId: string | null, depth: number, status: string, createdAt: number): AgentSummary =>
    ({ id, parentId, depth, status, createdAt }) as AgentSummary;
  const agents = [
    agent("root", null, 0, "running", 0),
    agent("old", "root", 1, "completed", 1),
    agent("parent", "root", 1, "completed", 2),
    agent("recent", "root", 1, "failed", 3),
    agent("first", "parent", 2, "running", 4),
    agent("second", "parent", 2, "running", 5),
  ];
  const { rows, hidden } = childTree(agents, 1, ({ createdAt }) => createdAt);
  expect(rows.map(({ agent, branches }) => `${agent.id} ${branches}`)).toEqual([
    "parent ",
    "first true",
    "second false",
    "recent ",
  ]);
  expect(hidden).toBe(1);
});

it("keeps the whole of a background task's answer, if its remark cuts it", () => {
  const detailOf = (text: string) => {
    const transcript = new LiveTranscript(() => undefined);
    const mail = { id: "n", kind: "notification", from: "b", content: [], outcome: { status: "completed", text } };
    transcript.load(logOf({ type: "mail", mail } as Entry, { type: "delivered" }));
    return transcript.items.map((item) => item.kind === "remark" && item.detail);
  };
  const report = "- a finding\n".repeat(40);
  expect([detailOf("Fine."), detailOf(report)]).toEqual([[undefined], [report]]);
});

it("says what a workflow is doing without its cost", () => {
  const run = { id: "w", type: "workflow", status: "running", progress: "Find 1/3 · $0.0106 · a log" } as AgentSummary;
  const view = new SessionView({ state: { agents: [run], approvals: [] }, on: () => () => {} } as never, () => {});
  expect(view.action(run)).toBe("Find 1/3 · a log");
});

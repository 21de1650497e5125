import { type Agent, type Entry, type Host, type LogRecord, NO_USAGE } from "@covey/contracts";
import { expect, test } from "vitest";
import { pastCalls } from "./past-calls.js";

test("a rewind drops calls, but not for a fork that began before it, and readers at once count each call once", async () => {
  const logs: Record<string, LogRecord[]> = { root: [], fork: [] };
  const append = (agentId: string, entry: object): number => {
    const log = logs[agentId] ?? [];
    return log.push({ agentId, seq: log.length + 1, key: "", at: 0, entry: entry as Entry });
  };
  const run = (agentId: string, name: string, isError = false): number => {
    append(agentId, { type: "reply", usage: NO_USAGE, parts: [{ type: "call", id: name, name, input: {} }] });
    return append(agentId, { type: "result", callId: name, content: [], isError });
  };
  const read = async (_: string, id: string) => logs[id];
  const host = { sessionId: "s", flush: async () => {}, ports: { store: { read } } } as unknown as Host;
  const root = { id: "root" } as Agent;
  const fork = { id: "fork", parent: root } as Agent;
  const names = pastCalls(({ name }) => name);

  const to = run("root", "kept") + 1;
  run("root", "failed", true);
  append("fork", { type: "created", forkAt: run("root", "rewound") });
  expect(await names(root, host)).toEqual(["kept", "rewound"]);
  append("root", { type: "rewound", to });
  run("root", "later");
  run("fork", "own");
  expect(await Promise.all([root, root, fork].map((agent) => names(agent, host)))).toEqual([
    ["kept", "later"],
    ["kept", "later"],
    ["kept", "rewound", "own"],
  ]);
});

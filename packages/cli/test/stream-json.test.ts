import { type ClientEvent, type Entry, type LogRecord, NO_USAGE, type SessionClient } from "@covey/contracts";
import { expect, test } from "vitest";
import type { Cli } from "../src/cli.js";
import { streamJson } from "../src/headless/stream-json.js";

const mail = (id: string): Entry => ({
  type: "mail",
  mail: { id, kind: "prompt", content: [{ type: "text", text: id }] },
});
const record = (entry: Entry, index: number): LogRecord => ({ agentId: "a", seq: index + 1, key: "", at: 0, entry });

test("mail is printed when it is read, also mail from before a resume, and never if it is not", async () => {
  const reply: Entry = {
    type: "reply",
    parts: [{ type: "text", text: "reply" }],
    stop: "end",
    model: "m",
    usage: NO_USAGE,
    costUsd: 0,
  };
  const stored = [mail("old"), { type: "delivered" } as const, mail("task")].map(record);
  const listeners: ((event: ClientEvent) => void)[] = [];
  const client = {
    state: { mcpServers: [], agents: [{ id: "a" }] },
    agent: () => undefined,
    request: async () => stored,
    on: (listener) => listeners.push(listener),
  } as unknown as SessionClient;
  const texts: string[] = [];
  const cli = { printJson: ({ message }) => message && texts.push(message.content[0].text) } as Cli;
  await streamJson(cli, client, false);

  // A remote child's worker reads only the mail that had reached it.
  const only = (id: string): Entry => ({ type: "delivered", only: [id] });
  for (const each of [mail("steer"), only("task"), reply, mail("unread"), only("steer")].map(record))
    for (const listener of listeners) listener({ type: "entry", ...each });
  expect(texts).toEqual(["task", "reply", "steer"]);
});

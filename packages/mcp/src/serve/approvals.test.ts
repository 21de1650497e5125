import type { ApprovalRequest, ApprovalSubject } from "@covey/contracts";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { type ElicitRequest, ElicitRequestSchema, type ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import { Server } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { ApprovalRelay } from "./approvals.js";

const PERMISSION: ApprovalSubject = { kind: "permission", tool: "Bash", input: {}, reason: "", rules: ["Bash(make)"] };

function request(subject: ApprovalSubject): ApprovalRequest {
  return { id: "r", callId: "c", origin: { agentId: "a", type: "Plan", description: "paint", depth: 1 }, subject };
}

async function relayTo(user: (form: ElicitRequest["params"]) => Promise<ElicitResult>): Promise<ApprovalRelay> {
  const server = new Server({ name: "server", version: "1" });
  const client = new Client({ name: "client", version: "1" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => user(params));
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(near), client.connect(far)]);
  onTestFinished(() => client.close());
  return new ApprovalRelay(server);
}

test("a question shows its options, and takes the user's own words", async () => {
  let shown = "";
  const relay = await relayTo(async (form) => {
    shown = JSON.stringify(form);
    return { action: "accept", content: { answer1: "mauve" } };
  });
  const options = ["red", "blue"].map((label) => ({ label, description: `a ${label} door` }));
  const questions = [{ question: "Which colour?", header: "Colour", multiSelect: false, options }];
  const answer = await relay.ask(request({ kind: "questions", questions }));
  expect(answer).toEqual({ decision: "allow", answers: { "Which colour?": "mauve" } });
  expect(shown).toMatch(/Plan agent.*paint.*Which colour.*a red door.*a blue door/);
});

test("a grant for the session can be given only where it would add a rule", async () => {
  const relay = await relayTo(async () => ({ action: "accept", content: { decision: "allow for this session" } }));
  expect(await relay.ask(request(PERMISSION))).toEqual({ decision: "allow", scope: "session" });
  expect(await relay.ask(request({ ...PERMISSION, rules: [] }))).toMatchObject({ decision: "deny" });
});

test("a request that is withdrawn is denied", async () => {
  const relay = await relayTo(() => new Promise(() => {}));
  const answer = relay.ask(request(PERMISSION));
  relay.withdraw("r");
  expect(await answer).toMatchObject({ decision: "deny" });
});

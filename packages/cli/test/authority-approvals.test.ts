// Approvals as an app sees them, on the real ports.
import { createCovey } from "@covey/bootstrap";
import type { SessionEvent } from "@covey/contracts";
import { bash, delegate, together } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { until, type Workspace, workspace } from "./harness.js";

const model = "anthropic/claude-sonnet-4-5";

async function open(ws: Workspace) {
  const covey = await createCovey({ cwd: ws.cwd, env: ws.env });
  onTestFinished(() => covey.close());
  return covey;
}

test("one answer for the session serves every child that asks, and holds after a resume", async () => {
  const ws = workspace();
  const line = bash("echo x >> count");
  await ws.model({ root: [together(...["a", "b", "c"].map((name) => delegate(name))), "ok"], "*": [line] });
  const covey = await open(ws);
  const events: SessionEvent[] = [];
  const session = await covey.openSession({ model, interactive: true, onEvent: (event) => events.push(event) });
  const run = session.send("[[root]] begin");
  await until(() => session.approvals().length === 3, "three questions");
  const [first] = session.approvals();
  expect(first).toMatchObject({ origin: { depth: 1 }, subject: { rules: ["Bash(echo x >> count)"] } });
  await session.answer(first?.id ?? "", { decision: "allow", scope: "session" });
  expect((await run).denials).toEqual([]);
  expect(events.filter(({ type }) => type === "approval_closed")).toHaveLength(3);
  await session.close();

  const resumed = await covey.openSession({ resume: session.id });
  await resumed.callTool("Bash", { command: "echo x >> count" });
  expect(ws.read("count")).toBe("x\n".repeat(4));
  const other = await covey.openSession({ model });
  expect((await other.callTool("Bash", { command: "echo x >> count" })).isError).toBe(true);
});

test("an answer for always holds in a later run, for that command alone", async () => {
  const ws = workspace();
  await ws.model({});
  const covey = await open(ws);
  const session = await covey.openSession({ model, onApproval: () => ({ decision: "allow", scope: "always" }) });
  await session.callTool("Bash", { command: "touch 'a*'" });
  const decision = async (call: string) => (await ws.covey("permissions", "explain", call)).stdout.split(":")[0];
  expect([await decision("Bash(touch 'a*')"), await decision("Bash(touch 'ab')")]).toEqual(["allow", "ask"]);
});

// Approvals as an app sees them, on the real ports.
import type { SessionEvent } from "@covey/contracts";
import { bash, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { project, until } from "./app.js";

test("one answer for the session serves every child that asks, and holds after a resume", async () => {
  const app = project();
  const line = bash("echo x >> count");
  await app.model({ root: [together(...["a", "b", "c"].map((name) => delegate(name))), "ok"], "*": [line] });
  const events: SessionEvent[] = [];
  const { session } = await app.open({ session: { interactive: true, onEvent: (event) => events.push(event) } });
  const run = session.send("[[root]] begin");
  await until(() => session.approvals().length === 3, "three questions");
  const [first] = session.approvals();
  expect(first).toMatchObject({ origin: { depth: 1 }, subject: { rules: ["Bash(echo x >> count)"] } });
  await session.answer(first?.id ?? "", { decision: "allow", scope: "session" });
  expect((await run).denials).toEqual([]);
  expect(events.filter(({ type }) => type === "approval_closed")).toHaveLength(3);
  await session.close();

  const { session: resumed } = await app.open({ resume: true });
  await resumed.callTool("Bash", { command: "echo x >> count" });
  expect(app.read("count")).toBe("x\n".repeat(4));
  const { session: other } = await app.open();
  expect((await other.callTool("Bash", { command: "echo x >> count" })).isError).toBe(true);
});

test("an answer for always holds in a later run, for that command alone", async () => {
  const app = project();
  await app.model({});
  const first = await app.open({ session: { onApproval: () => ({ decision: "allow", scope: "always" }) } });
  await first.session.callTool("Bash", { command: "touch 'a*'" });

  const asked: unknown[] = [];
  const { session } = await app.open({
    session: { onApproval: ({ subject }) => asked.push(subject) && { decision: "deny" } },
  });
  expect((await session.callTool("Bash", { command: "touch 'a*'" })).isError).toBeFalsy();
  await session.callTool("Bash", { command: "touch 'ab'" });
  expect(asked).toMatchObject([{ input: { command: "touch 'ab'" } }]);
});

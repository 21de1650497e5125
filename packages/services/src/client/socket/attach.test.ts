import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ClientEvent } from "@covey/contracts";
import { testCovey } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { sessionClient } from "../session-client.js";
import { attachToSession } from "./attach.js";
import { listenForClients } from "./listen.js";

/** More than come in one message, and than a front end keeps whole. */
const ENDED = 1010;

test("a front end gets a long list of children whole, or only those that run, and then what is new", async () => {
  const coveyHome = mkdtempSync(join(tmpdir(), "covey-attach-"));
  onTestFinished(() => rmSync(coveyHome, { recursive: true }));
  const { session, ports, close } = await testCovey({ script: { hung: { hang: true } } });
  onTestFinished(close);
  await Promise.all(Array.from({ length: ENDED }, (_, n) => session.delegate({ prompt: `[[c${n}]] go` })));
  session.delegate({ prompt: "[[hung]] go" }).catch(() => {});
  await expect.poll(() => session.agents().at(-1)?.activity).toBe("working");
  const socket = await listenForClients(sessionClient({ ports, providers: () => [] }, session), { coveyHome });
  onTestFinished(() => socket.close());

  const brief = await attachToSession(coveyHome, session.id, { agents: "running" });
  expect(brief?.state.agents.map(({ description }) => description)).toEqual([expect.any(String), "[[hung]] go"]);
  brief?.leave();

  const whole = await attachToSession(coveyHome, session.id);
  expect(JSON.parse(JSON.stringify(whole?.state.agents))).toEqual(JSON.parse(JSON.stringify(session.agents())));
  const events: ClientEvent[] = [];
  whole?.on((event) => events.push(event));
  const agentId = session.agents()[1]?.id ?? "";
  await whole?.request("message", { agentId, text: "More." });
  expect(events.find(({ type }) => type === "entry")).toMatchObject({ agentId, entry: { type: "mail" } });
  whole?.leave();
});

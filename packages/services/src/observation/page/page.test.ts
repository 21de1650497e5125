import { call, delegate, testCovey } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { readOverview } from "../overview.js";
import { sessionToResume } from "../resume.js";
import { sessionPage } from "./page.js";

const MARKUP = `"'></pre></title><script>alert(1)</script><img src=x>&amp;`;

test("the page has every transcript, marks unread mail, and takes no text for markup", async () => {
  const script = {
    root: [delegate("a", { description: `TASK${MARKUP}` }), `ROOT${MARKUP}`],
    a: [call("Missing", { pattern: `INPUT${MARKUP}` }), `CHILD${MARKUP}`],
  };
  const { run, session, ports, close } = await testCovey({ script });
  onTestFinished(close);
  await run(`PROMPT${MARKUP} [[root]]`);
  const child = session.agents()[1].id;
  const { length } = await session.log(child);
  await close();
  // As a remote child's log has it: the worker read one message, and not the one that came meanwhile.
  const mail = (id: string) => ({ type: "mail", mail: { id, kind: "prompt", content: [{ type: "text", text: id }] } });
  const entries = [mail("READ"), mail("UNREAD"), { type: "delivered", only: ["READ"] }];
  const lease = await ports.store.acquire(session.id);
  await lease.commit(entries.map((entry, n) => ({ agentId: child, seq: length + n + 1, key: `${n}`, at: 1, entry })));

  const info = await sessionToResume({ ports, configuration: session.configuration }, { continue: true });
  let page = "";
  for await (const piece of sessionPage(ports.store, await readOverview(ports.store, info))) page += piece;
  for (const source of ["PROMPT", "TASK", "INPUT", "CHILD", "ROOT"])
    expect(page).toMatch(new RegExp(`${source}\\\\?&#34;&#39;&#62;&#60;/pre`));
  expect(page).not.toMatch(/<script|<img|<link|href="[^#]|&amp;/);
  expect(page.match(/not yet seen.*/g)).toEqual([expect.stringContaining(">UNREAD<")]);
});

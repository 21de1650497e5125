import type { ApprovalAnswer } from "@covey/contracts";
import { describe, expect, test } from "vitest";
import { bash, fetchUrl, rig, write } from "../../test/authority-rig.js";
import { approveForRun } from "./standing.js";

describe("approvals", () => {
  test("with nobody to ask, the call is denied with a remedy, and reported", async () => {
    const { call, events } = rig({ person: null });
    expect((await call(bash("make all"))).text).toMatch(/nobody to ask.*Bash\(make all\)/);
    expect(events).toMatchObject([{ type: "denied", tool: "Bash", callId: "call" }]);
  });

  test.each([
    ["once", "ask", []],
    ["session", "allow", []],
    ["always", "allow", ["Bash(rm \\*.o)"]],
  ] as const)("after an answer for %s, a sibling's same call gets %s", async (scope, next, kept) => {
    const { call, decide, child, saved } = rig({ person: () => ({ decision: "allow", scope }) });
    expect((await call(bash("rm *.o"), child({}))).text).toBe("ran");
    expect(saved).toEqual(kept);
    expect(await decide(bash("rm *.o"), child({}))).toBe(next);
    expect(await decide(bash("rm main.o"))).toBe("ask");
  });

  test("one approval for the session settles the same question from siblings", async () => {
    const answers: ((answer: ApprovalAnswer) => void)[] = [];
    const { call, child } = rig({ person: () => new Promise((resolve) => answers.push(resolve)) });
    const calls = [1, 2, 3].map(() => call(fetchUrl("https://a.invalid"), child({})));
    await expect.poll(() => answers.length, { timeout: 60_000 }).toBe(3);
    answers[0]?.({ decision: "allow", scope: "session" });
    expect((await Promise.all(calls)).map(({ text }) => text)).toEqual(["ran", "ran", "ran"]);
  });

  test("an approved path is not taken for a pattern", async () => {
    const { decide } = rig({ person: () => ({ decision: "allow", scope: "session" }) });
    await decide(write("app/[id]/(x)*.ts"));
    expect([await decide(write("app/[id]/(x)*.ts")), await decide(write("app/i/(x)a.ts"))]).toEqual(["allow", "ask"]);
  });

  test("an approval does not outlast a change to plan mode while it was pending", async () => {
    const session = rig({
      person: () => {
        session.root.state.spec.mode = "plan";
        return { decision: "allow" };
      },
    });
    expect((await session.call(write("a"))).text).toMatch(/plan mode/);
  });

  test("a redirect is judged anew, and asks only for another domain", async () => {
    const { call, questions } = rig({ deny: ["WebFetch(domain:c.invalid)"], person: () => ({ decision: "allow" }) });
    const { passed } = await call(fetchUrl("https://a.invalid/1"));
    await passed?.authorize({ kind: "fetch", url: "https://a.invalid/2" });
    await passed?.authorize({ kind: "fetch", url: "https://b.invalid/" });
    expect(questions).toMatchObject([
      { rules: ["WebFetch(domain:a.invalid)"] },
      { rules: ["WebFetch(domain:b.invalid)"] },
    ]);
    await expect(passed?.authorize({ kind: "fetch", url: "https://c.invalid/" })).rejects.toThrow(/deny rule/);
  });

  test("a skill approves for one run of one agent, within its ceiling", async () => {
    const { decide, child } = rig({ deny: ["Bash(make clean)"] });
    const agent = child({ tools: ["Bash"] });
    await approveForRun(agent, ["Bash(make:*)", "Write"]);
    const decisions = [];
    for (const probe of [bash("make"), bash("make clean"), write("a")]) decisions.push(await decide(probe, agent));
    expect([...decisions, await decide(bash("make"))]).toEqual(["allow", "deny", "deny", "ask"]);
    Object.assign(agent.state, { runs: 1 });
    expect(await decide(bash("make"), agent)).toBe("ask");
  });
});

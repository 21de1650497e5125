// What a script sees, and what it cannot do.
import { describe, expect, test, vi } from "vitest";
import { MovingEngine } from "../src/sandbox/moving-engine.js";
import { evaluate, rig, script, submit } from "./harness.js";

describe("Claude Code's functions", () => {
  test("agent gives text, a typed value, or null, and ignores options that it does not know", async () => {
    const covey = await rig({ script: { typed: [submit({ n: 2 })], bad: { status: 400, message: "refused" } } });
    const { result, ran, failed, warnings } = await covey.flow(`
      const schema = { type: "object", properties: { n: { type: "number" } } };
      return [await agent("[[a]]", { colour: 1, model: "haiku", isolation: false }), await agent("[[typed]]", { schema }), await agent("[[bad]]", { label: "third" })];`);
    expect([result, ran, failed]).toEqual([["a done", { n: 2 }, null], 3, 1]);
    expect(warnings).toEqual([expect.stringMatching(/^third: .*refused/)]);
  });

  test("an unknown agentType throws at its line, and parallel makes that null with a warning", async () => {
    const covey = await rig();
    expect((await covey.flow(`\nawait agent("x", { agentType: "nobody" });`)).cause?.message).toMatch(
      /w\.js:3: There is no agent type "nobody"/,
    );
    const { result, warnings } = await covey.flow(
      `return parallel([() => agent("x", { agentType: "nobody" }), () => 1]);`,
    );
    expect(result).toEqual([null, 1]);
    expect(warnings).toEqual([expect.stringMatching(/w\.js:2: There is no agent type/)]);
    await expect(evaluate("await parallel([Promise.resolve(1)])")).rejects.toThrow(/w\.js:2: TypeError: parallel/);
  });

  test("pipeline has no barrier, and a null or a throw skips an item's later stages", async () => {
    const covey = await rig({ script: { slow: { text: "S", delayMs: 500 } } });
    const { result } = await covey.flow(`
      return pipeline(["slow", "fast", "none", "boom"],
        (item) => item === "none" ? null : item === "boom" ? nothing() : agent("[[" + item + "]]"),
        (previous, item, index) => agent("[[after-" + item + "]]").then(() => [previous, item, index]));`);
    expect(result).toEqual([["S", "slow", 0], ["fast done", "fast", 1], null, null]);
    expect(covey.asked()).toEqual(["slow", "fast", "after-fast", "after-slow"]);
  });

  test("args is undefined if absent, and a script may declare the names that it is given", async () => {
    expect(await evaluate("const log = 1; return [typeof args, log, meta.name]")).toEqual(["undefined", 1, "w"]);
    expect((await (await rig()).flow("return args", { args: { a: [1] } })).result).toEqual({ a: [1] });
  });

  test("budget counts output tokens, and agent throws once it is used up", async () => {
    expect(await evaluate("return [budget.total, budget.spent(), String(budget.remaining())]")).toEqual([
      null,
      0,
      "Infinity",
    ]);
    const covey = await rig({ script: { "*": "word ".repeat(80) } });
    const { result } = await covey.flow(
      `let n = 0; while (budget.remaining() > 0) await agent("[[c" + n++ + "]]");
       return [n, budget.total, await agent("more").catch((error) => error.message)];`,
      { tokenBudget: 250 },
    );
    expect(result).toEqual([3, 250, "The budget of 250 output tokens is used up"]);
  });

  test("workflow runs another script one level deep, with its own args and lines", async () => {
    const files = {
      "inner.js": script(`phase("Inner"); return [args.n, await agent("[[in]]")];`, "inner"),
      "deep.js": script(`\nreturn workflow({ scriptPath: "inner.js" });`, "deep"),
    };
    const covey = await rig({ files, rules: { deny: ["Read(secret.js)"] } });
    expect((await covey.flow(`return workflow({ scriptPath: "inner.js" }, { n: 1 })`)).result).toEqual([1, "in done"]);
    expect((await covey.flow(`await workflow({ scriptPath: "deep.js" })`)).cause?.message).toMatch(
      /deep\.js:3: .*one level/,
    );
    expect((await covey.flow(`await workflow("none")`)).cause?.message).toMatch(/w\.js:2: There is no workflow "none"/);
    expect((await covey.flow(`await workflow({ scriptPath: "secret.js" })`)).cause?.message).toMatch(
      /Permission denied/,
    );
  });

  test("effort sets the reasoning level, and a wrong option is named", async () => {
    const covey = await rig();
    await covey.flow(`await agent("[[a]]", { effort: "high" })`);
    const [created] = await covey.session.log(covey.session.agents().at(-1)?.id ?? "");
    expect(created?.entry).toMatchObject({ spec: { model: { level: "high" } } });
    expect((await covey.flow(`await agent("a", { schema: "object" })`)).cause?.message).toMatch(
      /schema must be a JSON Schema/,
    );
  });
});

describe("globals", () => {
  test("timers fire in order and can be cleared, and console and log reach the person", async () => {
    const covey = await rig();
    const { result } = await covey.flow(`
      const seen = []; phase("Find"); console.log("a", { b: 1 });
      clearTimeout(setTimeout(() => seen.push("cleared"), 1)); setTimeout((x) => seen.push(x), 5, "first");
      await new Promise((resolve) => setTimeout(resolve, 50)); return seen;`);
    expect(result).toEqual(["first"]);
    const said = covey.events.flatMap((e) =>
      e.type === "entry" && e.entry.name === "workflow.message" ? e.entry.value.text : [],
    );
    expect(said).toEqual(["Find", 'a {"b":1}']);
  });

  test.each([
    "(1234567.891).toLocaleString('en-US')",
    "(0.256).toLocaleString('de-DE', { style: 'percent' })",
    "new Intl.NumberFormat('en-US', { notation: 'compact' }).format(12345n)",
    "['a10', 'B1', 'a2'].sort(new Intl.Collator('en', { numeric: true }).compare)",
    "['b', 'A', 'a', 'B'].sort((x, y) => x.localeCompare(y))",
    "new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'Asia/Tokyo' }).format(new Date(8e7))",
    "new Date(0).toLocaleDateString('en-US', { timeZone: 'UTC' }) + new Date('2020-01-02').toISOString()",
    "new Date(0) instanceof Date",
    "String(structuredClone(new TypeError('m')))",
    "new Intl.ListFormat('en').format(['a', 'b', 'c']) + Intl.NumberFormat('en').format(1 / 0)",
    "[...new Intl.Segmenter('en').segment('e\\u0301👍🏽')].map((each) => each.segment)",
    "(({ hostname, pathname, origin }) => [hostname, pathname, origin])(new URL('../é?x#y', 'https://WWW.Example.com:443/a/b/'))",
    "((url) => (url.searchParams.set('q', 'a b'), url.searchParams.delete('utm'), (url.hash = ''), [url, [...url.searchParams]]))(new URL('http://a/?utm=1&z=2#h'))",
    "[URL.canParse('no'), String(new URLSearchParams({ a: '&' })), new URLSearchParams('a=1').get('b')]",
    "(() => { try { new URL('no') } catch (error) { return error instanceof TypeError } })()",
    "new TextDecoder().decode(new TextEncoder().encode('é😀')) + new TextEncoder().encode('é😀').length",
    "((copy) => [copy.a, [...copy.b]])(structuredClone({ a: [1, { c: 2 }], b: new Map([[1, 2]]) }))",
  ])("%s is as in Node", async (code) => {
    expect(await evaluate(`return ${code}`)).toEqual(JSON.parse(JSON.stringify(new Function(`return ${code}`)())));
  });

  test.each([
    "Date.now()",
    "new Date()",
    "Date()",
    "Math.random()",
    "new (new Date(0).constructor)()",
    "new Intl.DateTimeFormat().format()",
  ])("%s is refused", (code) =>
    expect(evaluate(code)).rejects.toThrow(/w\.js:2: .* is not available, since a script must do the same/),
  );

  test("nothing of the host is there", async () => {
    const names = ["process", "require", "fetch", "performance", "WebAssembly", "send"].map((name) => `typeof ${name}`);
    expect(await evaluate(`return [${names}, agent.constructor("return typeof process")()]`)).toEqual(
      Array(7).fill("undefined"),
    );
    await expect(evaluate(`await import("node:fs")`)).rejects.toThrow(/w\.js/);
  });
});

describe("faults", () => {
  test.each([
    ["\nlet x = ;", /w\.js:3: SyntaxError/],
    ["\nconst n: number = 1;", /w\.js:3: SyntaxError.*plain JavaScript/],
    ["if (1) {", /w\.js:2: SyntaxError/],
    ["await 0;\n\nnothing.here;", /w\.js:4: ReferenceError: nothing is not defined/],
    ["throw 'words'", /w\.js: words/],
    ["setTimeout(() => null.x); await new Promise(() => {})", /w\.js:2: TypeError/],
    ["const f = () => f() + 1; f()", /w\.js:2: RangeError/],
    ["const a = {}; a.a = a; return a", /returned is not JSON/],
    ["await new Promise(() => {})", /nothing will settle/],
    ["await new Promise((done) => {\nagent('x').then((text) => done(text.a.b)) })", /w\.js:3: TypeError/],
    ["new Intl.Segmenter().segment('a'.repeat(7e6))", /w\.js:2: RangeError: Intl takes at most/],
    ["try { const all = []; for (;;) all.push(new Uint8Array(3e7)) } catch {}", /w\.js:2: .*more than 128 MB/],
    ["await agent('x'.repeat(9e6))", /over 8 million characters/],
    ["for (;;) await new Promise((resolve) => setTimeout(resolve))", /1000 timers in a row/],
    ["try { for (;;) await 0 } catch {}", /ran for 5 seconds without waiting/],
  ])("%j stops with a plain message", (body, message) => expect(evaluate(body)).rejects.toThrow(message));

  test("a script that computes for long holds nothing up, keeps its state, and can be stopped", async () => {
    const covey = await rig();
    const flow = covey.flow(`
      const seen = [await agent("[[a]]")];
      for (let i = 0; i < 2e7; i++);
      await agent("[[b]] " + seen + (1234).toLocaleString());
      for (;;);`);
    await expect.poll(() => covey.session.agents()[3]?.status).toBe("completed");
    expect(covey.model.requests[1]?.latest).toContain("a done1,234");
    await covey.session.stop(String(covey.session.agents()[1]?.id));
    expect((await flow).status).toBe("stopped");
  });

  test("a command that the machine holds up is run again in a thread", async () => {
    const engine = await MovingEngine.open(1);
    // Each command begins by reading the CPU time. This one hangs there until the watchdog fires.
    const hang = (): never => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0) as never;
    vi.spyOn(process, "cpuUsage").mockImplementationOnce(hang);
    const reply = engine.run({ method: "start", script: { code: "() => async () => 42", file: "w.js" } });
    expect(await reply.finally(() => engine.close())).toEqual({ said: [["returned", 42]] });
  });

  test("an error that nothing handles is a warning with its line, and one that is handled late is none", async () => {
    const { result, warnings } = await (await rig()).flow(`
      const late = Promise.reject(new Error("late")); agent("[[a]]").then((text) => text.a.b);
      await agent("[[b]]"); await agent("[[c]]"); return late.catch(() => 1);`);
    expect([result, warnings]).toEqual([1, [expect.stringMatching(/w\.js:3: TypeError/)]]);
  });

  test("a fan-out past the limit is refused before any of it starts, though the script catches errors", async () => {
    const covey = await rig();
    const { cause } = await covey.flow(`for (;;) try { agent("[[x]]") } catch {}`);
    expect(cause?.message).toMatch(/w\.js:2: .*more than 1000 times.*maxPerWorkflow/);
    expect(covey.asked()).toEqual([]);
  });

  test("what a runaway loop finished is reused", async () => {
    const covey = await rig({ settings: { subagents: { maxPerWorkflow: 4 } } });
    const loop = (test: string) => `for (let i = 0; ${test}; i++) await agent("[[c" + i + "]]");`;
    expect(await covey.flow(loop("true"))).toMatchObject({
      status: "failed",
      ran: 4,
      cause: { code: "workflow_limit" },
    });
    expect(await covey.flow(loop("i < 3"))).toMatchObject({ status: "completed", ran: 0, reused: 3 });
  });
});

// Core's features through each provider's protocol, where the adapter has a part in them.
import { attempts, bash, call, delegate, type Reply, type ServerRequest, together } from "@covey/testing";
import { describe, expect, test } from "vitest";
import { BYPASS, billedShare, profile, project, range, read, until, wordy } from "./app.js";

const fork = (marker: string): Reply => delegate(marker, { subagent_type: "fork" });
const markers = (length: number): string[] => range(length).map((index) => `c${index}`);
const words = (tokens: number): string => "Some ordinary words of context. ".repeat(tokens / 8);

/** A request as it was posted, in the order in which a cache reads it. Moving a breakpoint spoils nothing. */
function bytesOf({ body }: ServerRequest): string {
  const parts = [body.model, body.tools, body.system, body.instructions, body.messages ?? body.input];
  return JSON.stringify(parts, (key, value) => (key === "cache_control" ? undefined : value)).slice(0, -2);
}

describe.each(["anthropic", "chat", "responses"] as const)("over %s", (wire) => {
  test("faults are retried, and half a reply is not acted on", async () => {
    const app = project();
    const append = bash("echo x >> log");
    await app.run(
      { root: [attempts({ status: 429 }, { ...append, text: "a ".repeat(200), cut: true }, append), "ok"] },
      { ...BYPASS, wire },
    );
    expect(app.read("log")).toBe("x\n");
  });

  test("a full context clears old results first, and keeps the task", async () => {
    const app = project(
      Object.fromEntries(range(10).map((n) => [`f${n}`, `MARK${n} and some more words\n`.repeat(600)])),
    );
    const run = await app.run(
      { root: [delegate("a"), "ok"], a: [...range(10).map((n) => ({ ...read(`f${n}`), thinking: `t${n}` })), "END"] },
      { wire, contextLimit: 25_000 },
    );
    expect(run.heardBy("root")).toContain("END");
    expect(run.heardBy("a")).toContain("[[a]] do the task");
    expect(run.heardBy("a")).toContain("MARK9");
    expect(run.heardBy("a")).not.toContain("MARK0");
  });

  test("a typed result is offered as a tool, corrected and handed up", async () => {
    const schema = { type: "object", properties: { bugs: { type: "integer" } }, required: ["bugs"] };
    const app = project({ ".covey/agents/c.md": profile("counter", `outputSchema: ${JSON.stringify(schema)}`) });
    const a = ["prose", ...["many", 3].map((bugs) => call("submit_result", { bugs }))];
    const run = await app.run({ root: [delegate("a", { subagent_type: "counter" }), "ok"], a }, { wire });
    expect(run.of("a")[0]?.tools.find(({ name }) => name === "submit_result")?.inputSchema).toMatchObject(schema);
    expect(run.of("root")[1]?.latest).toMatch(/^\{"bugs":3\}\n/);
  });

  test("24 forks send their parent's bytes, differ in the directive alone, and pay about once", async () => {
    const names = markers(24);
    const app = project();
    const model = await app.run(
      {
        root: [read(), { ...together(...names.map(fork)), thinking: "Split it." }, "ok"],
        "*": { text: "Scope: done", delayMs: 100 },
      },
      { wire, prompt: `[[root]] ${words(20_000)}`, settings: { subagentModel: "anthropic/claude-haiku-4-5" } },
    );
    const forks = names.flatMap((name) => model.of(name));
    const [, parent = ""] = model.of("root").map(bytesOf);
    const anonymous = new Set(
      forks.map((request) =>
        bytesOf(request).replaceAll(`[[${request.agent}]] do the task"`, (text, at, all) =>
          at === all.lastIndexOf(text) ? "" : text,
        ),
      ),
    );
    expect([forks.length, anonymous.size, [...anonymous][0]?.startsWith(parent)]).toEqual([24, 1, true]);
    expect(billedShare(forks)).toBeLessThanOrEqual(0.13);
  });

  test("a fork that was cut off sends the same request again", async () => {
    const app = project();
    const model = await app.model({
      root: [{ ...together(fork("quick"), fork("slow")), thinking: "Split it." }, "ok"],
      slow: [read(), ({ attempt }) => (attempt === 0 ? { hang: true } : "finished")],
    });
    const first = await app.open({ wire });
    first.session.send("[[root]] begin").catch(() => {});
    await until(() => model.of("slow").length === 2, "the fork's second step");
    await first.close();
    expect((await (await app.open({ resume: true })).session.carryOn()).status).toBe("completed");
    const [, before, after] = model.of("slow").map(bytesOf);
    expect([after, model.refused]).toEqual([before, []]);
    expect(model.of("root").at(-1)?.latest).toContain("finished");
  });
});

test("a child uses its profile's provider, whatever its parent's is", async () => {
  const app = project({ ".covey/agents/m.md": profile("m", "model: openai/gpt-4.1-mini") });
  const run = await app.run({ root: [together(delegate("a", { subagent_type: "m" }), delegate("b")), "ok"] });
  expect(["a", "b"].map((name) => run.of(name)[0].body.model)).toEqual(["gpt-4.1-mini", "claude-sonnet-4-5"]);
});

test("arguments that are not JSON come through chat completions as an error result", async () => {
  const run = await project().run({ root: [{ calls: [{ name: "Read", input: "{" }] }] }, { wire: "chat" });
  expect(run.resultsOf("root")[0].text).toMatch(/^Error: .*valid JSON/);
});

describe("a server that does not name its limit", () => {
  const secretLimit = (tokens, script) => (request) => {
    const { input, cacheRead, cacheWrite } = request.usage;
    if (input + cacheRead + cacheWrite <= tokens) return request.tools.length === 0 ? "THE_SUMMARY" : script(request);
    return { status: 400, code: "context_length_exceeded", message: "Your input exceeds the context window." };
  };

  test("resumes a conversation that is far too long for it", async () => {
    const app = project();
    await app.run({ root: wordy(30, 3000) });
    const run = await app.run(
      { "*": secretLimit(9000, () => "FITS") },
      { wire: "chat", prompt: "SECOND_TASK", resume: true },
    );
    expect(run.result.text).toBe("FITS");
    expect(run.heardBy("root")).toMatch(/\[\[root\]\] begin.*THE_SUMMARY.*SECOND_TASK/s);
  });

  test("has large results cut until they fit", async () => {
    const names = range(12).map((n) => `f${n}`);
    const app = project(Object.fromEntries(names.map((name) => [name, `${"abc ".repeat(20)}\n`.repeat(500)])));
    const root = secretLimit(8000, ({ step }) => (step === 0 ? together(...names.map((name) => read(name))) : "FITS"));
    expect((await app.run({ root }, { wire: "chat" })).result.text).toBe("FITS");
  });
});

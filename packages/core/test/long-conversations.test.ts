import { call, delegate, scriptedModel, together } from "@covey/testing";
import { describe, expect, test, vi } from "vitest";
import { BYPASS, open, range, read, wordy } from "./harness.js";

const isSummary = ({ tools }) => tools.length === 0;
const model = { contextWindow: 40_000, contextLimit: 40_000 };

/** Replies in order of arrival, since compaction changes the step that a list goes by. */
function inOrder(steps, rest, summary = "THE_SUMMARY") {
  return (request) => (isSummary(request) ? summary : (steps.shift() ?? rest(request)));
}

test("children, to-dos, the plan, changed files and skills are restated after a summary that names none", async () => {
  const todos = [{ content: "THE_TODO", activeForm: "Doing", status: "pending" }];
  const opening = [
    call("ExitPlanMode", { plan: "THE_PLAN" }),
    delegate("slow", { run_in_background: true, name: "scout" }),
    together(call("TodoWrite", { todos }), call("Write", { file_path: "made.txt", content: "x" })),
    call("Skill", { skill: "style" }),
  ];
  const skill = { name: "style", description: "d", body: "THE_SKILL", aliases: [], source: "user" };
  const rest = inOrder(opening, wordy(14, 4000));
  const covey = await open({
    model,
    script: { "*": (request) => (request.toolNames.includes("RespondToCoordinator") ? { hang: true } : rest(request)) },
    configuration: { skills: [skill] },
    session: { permissionMode: "plan", onApproval: () => ({ decision: "allow" }) },
  });
  await covey.session.send("[[root]] begin", { until: "turn" });
  const { heard } = covey.model.requests.at(-1);
  expect(heard).toContain("THE_SUMMARY");
  const id = covey.session.agents()[1].id;
  for (const kept of [`${id} (named scout`, "[pending] THE_TODO", "THE_PLAN", "- made.txt", "THE_SKILL"])
    expect(heard.slice(heard.indexOf("This still holds"))).toContain(kept);
});

test("a compaction reads only the entries since the last one", async () => {
  const opening = [call("Write", { file_path: "made.txt", content: "x" })];
  const covey = await open({ ...BYPASS, model, script: { "*": inOrder(opening, wordy(40, 4000)) } });
  const reads = vi.spyOn(covey.ports.store, "read");
  await covey.run();
  const entries = (await Promise.all(reads.mock.results.map(({ value }) => value))).flat();
  const log = await covey.session.log("root");
  expect(log.filter(({ entry }) => entry.type === "compacted").length).toBeGreaterThan(4);
  // Once for each section that restates calls.
  expect(entries.length).toBeLessThanOrEqual(3 * log.length);
  expect(covey.model.requests.at(-1).heard).toContain("- made.txt");
});

test("a skill that the person typed is restated once its prompt is gone", async () => {
  const skill = {
    name: "style",
    description: "d",
    body: `THE_SKILL $ARGUMENTS ${"rule ".repeat(8000)}`,
    aliases: [],
    source: "user",
  };
  const script = { "*": inOrder(["one", "two"], wordy(14, 4000)) };
  const covey = await open({ model, script, configuration: { skills: [skill] } });
  for (const prompt of ["[[root]] begin", "/style tersely", "go on"]) await covey.run(prompt);
  expect(covey.model.requests.at(-1).heard).toMatch(/This still holds.*THE_SKILL tersely/s);
});

test("a worktree child is told again what its commands changed", async () => {
  const rest = inOrder([call("Write", { file_path: "made.txt", content: "x" })], wordy(14, 4000));
  const covey = await open({ ...BYPASS, model, script: { "*": rest } });
  Object.assign(covey.ports.worktrees, { kept: { changes: async () => ({ files: [{ path: "built.txt" }] }) } });
  await covey.session.delegate({ prompt: "[[a]] go", isolation: "worktree" });
  expect(covey.model.requests.at(-1).heard).toContain("by commands too: built.txt");
});

test("a summary that was cut short is not used", async () => {
  const covey = await open({
    model,
    script: { "*": inOrder([], wordy(14, 4000), { text: "HALF_A_SUMM", stop: "length" }) },
  });
  expect((await covey.run()).text).toBe("END");
  expect(covey.model.requests.some(isSummary)).toBe(true);
  expect(covey.model.requests.at(-1).heard).not.toContain("HALF_A_SUMM");
});

describe("no single message blocks a session", () => {
  const MEGABYTE = "word ".repeat(200_000);
  const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;

  test.each([
    ["a 1 MB argument", call("Write", { file_path: "big.txt", content: MEGABYTE })],
    ["a 1 MB list of arguments", call("Absent", Object.fromEntries(range(60_000).map((n) => [`key${n}`, n])))],
    ["a 1 MB tool name", call("x".repeat(1_000_000))],
    ["a 1 MB text beside a call", { text: MEGABYTE, ...read() }],
    ["2,000 calls in one reply", together(...range(2000).map((n) => call("Absent", { n, note: "x".repeat(200) })))],
    ["JSON nested 20,000 deep", { calls: [{ name: "Read", input: `{"file_path": ${deep}}` }] }],
  ])("%s", { timeout: 60_000 }, async (_, reply) => {
    const covey = await open({ ...BYPASS, model, script: { "*": inOrder([reply], () => "FITS") } });
    expect((await covey.run()).text).toBe("FITS");
    await covey.restart();
    expect((await covey.run("[[again]] go")).text).toBe("FITS");
  });

  test("a prompt that can never fit fails alone, and costs the conversation nothing", async () => {
    const covey = await open({ model, script: { "*": inOrder([read(), "FIRST"], () => "FITS") } });
    await covey.run();
    expect((await covey.run(MEGABYTE)).cause?.code).toBe("overflow");
    expect((await covey.session.log("root")).some(({ entry }) => entry.type === "compacted")).toBe(false);
    expect((await covey.run("[[again]] go")).text).toBe("FITS");
  });

  test("a body that a gateway refuses for its bytes is made smaller", async () => {
    const write = call("Write", { file_path: "big.txt", content: MEGABYTE });
    const root = inOrder([write], ({ raw }) =>
      JSON.stringify(raw.messages).length > 400_000 ? { status: 413 } : "FITS",
    );
    const provider = scriptedModel({ "*": root }, { contextWindow: 1_000_000 });
    expect((await (await open({ ...BYPASS, provider })).run()).text).toBe("FITS");
  });
});

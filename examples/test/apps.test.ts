import { once } from "node:events";
import { createServer } from "node:http";
import { call, together } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import { runExample, scratch } from "./run-example.js";

const submit = (value) => call("submit_result", value);

test("agents-as-tools hears from both specialists", async () => {
  const run = await runExample("agents-as-tools", ["[[root]]"], {
    root: [
      together(call("proofreader", { prompt: "[[proof]]" }), call("headliner", { text: "[[head]]", maxWords: 5 })),
      "Fixed.",
    ],
    proof: "One mistake.",
    head: [submit({ headlines: ["Open"] })],
  });
  expect(run).toMatchObject({ code: 0, stdout: "Fixed.\n", stderr: "" });
  expect(run.model.resultsOf("root").map(({ text }) => text)).toEqual(["One mistake.", '{"headlines":["Open"]}']);
});

test("routing stays with a specialist until that hands back", async () => {
  const script = {
    a: [call("transfer_to_billing"), "Ten euros."],
    b: "By card.",
    c: [call("transfer_to_front_desk"), call("transfer_to_repairs"), "Oil it."],
  };
  const run = await runExample("routing", [], script, { input: "[[a]]\n[[b]]\n[[c]]\n" });
  expect(run).toMatchObject({ code: 0, stdout: "[billing]\nTen euros.\nBy card.\n[front_desk]\n[repairs]\nOil it.\n" });
  expect(run.model.of("b")[0].system).toMatch(/^You answer questions about billing/);
});

test("judge has the writer revise until it passes", async () => {
  const run = await runExample("judge", ["[[write]]"], {
    write: ["[[weak]]"],
    weak: [submit({ passes: false, criticism: "[[revise]]" })],
    revise: ["[[strong]]"],
    strong: [submit({ passes: true, criticism: "" })],
  });
  expect(run).toMatchObject({ code: 0, stdout: "Draft 1 fails: [[weak]]\nDraft 2 passes: [[strong]]\n" });
});

test("guardrails blocks by pattern, by a model's word, and on the way out", async () => {
  const reply = ({ system, latest }) => {
    if (system.includes("Say whether")) return JSON.stringify({ isAboutCooking: !latest.includes("tax") });
    return latest.endsWith("recipe?") ? "See https://recipes.example" : "Six minutes.";
  };
  const run = await runExample("guardrails", ["4111 1111 1111 1111", "My tax?", "A recipe?", "An egg?"], {
    "*": reply,
  });
  expect(run.stdout.split("\n")).toEqual([
    "[guardrail] Please do not send card numbers.",
    "[guardrail] I can only help with cooking.",
    "[guardrail] The answer held a link, and was withheld.",
    "Six minutes.",
    "",
  ]);
  expect(run.model.requests.at(-1).heard).not.toMatch(/4111|tax|https/);
});

test("approval-across-restart pays the large refund only in the second process", async () => {
  const refund = (euros) => call("refund", { order: "A17", euros });
  const script = { root: [refund(5), refund(80), "Refunded."] };
  const options = { env: { HOME: scratch() } };
  const first = await runExample("approval-across-restart", ["[[root]]"], script, options);
  expect(first.stdout).toMatch(/^Paid 5 euros for A17.\nrefund {"order":"A17","euros":80}\n/);
  const answer = /again with: (.*)/.exec(first.stdout)[1].split(" ");
  const second = await runExample("approval-across-restart", answer, script, options);
  expect(second).toMatchObject({ code: 0, stdout: "Paid 80 euros for A17.\nRefunded.\n" });
});

test("research-bot writes from the searches that worked", async () => {
  const results = [{ title: "Study", url: "https://study.example/", content: "FINDING" }];
  const search = createServer((_, response) => response.end(JSON.stringify({ results })));
  onTestFinished(() => void search.close());
  await once(search.listen(0, "127.0.0.1"), "listening");
  const script = {
    plan: [submit({ searches: ["[[good]]", "[[bad]]"].map((query) => ({ query, purpose: "Facts" })) })],
    good: [call("WebSearch", { query: "pumps" }), ({ latest }) => `[[write]] ${latest}`],
    bad: [{ status: 400, message: "No luck" }],
    write: [submit({ report: "They work.", openQuestions: ["Cost?"] })],
  };
  const env = { SEARXNG_URL: `http://127.0.0.1:${search.address().port}` };
  const run = await runExample("research-bot", ["[[plan]]"], script, { env });
  expect(run).toMatchObject({
    code: 0,
    stdout: "They work.\n\nOpen: Cost?\n",
    stderr: "1 of 2 searches gave notes.\n",
  });
  expect(run.model.heardBy("write")).toContain("FINDING");
});

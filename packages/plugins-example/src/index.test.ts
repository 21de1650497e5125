import { call, delegate, type TestCoveyOptions, testCovey } from "@covey/testing";
import { expect, onTestFinished, test } from "vitest";
import codeReview, { type Review, reviewSchema } from "./index.js";

const DIFF = `diff --git src/sum.js src/sum.js
index 1111111..2222222 100644
--- src/sum.js
+++ src/sum.js
@@ -9,3 +9,3 @@ function sum(items) {
   let total = 0;
-  for (let i = 0; i < items.length; i++) total += items[i];
+  for (let i = 1; i < items.length; i++) total += items[i];
   return total;
diff --git .env .env
--- .env
+++ .env
@@ -1 +1 @@
-TOKEN=old
+TOKEN=new
`;

const show = call("ShowChanges");
const reviewer = delegate("reviewer", { subagent_type: "reviewer" });

function reviewAt(line: number): Review {
  const finding = { file: "src/sum.js", line, problem: "It skips the first item.", fix: "Start at 0." };
  return { summary: "Breaks sum.", findings: [{ ...finding, severity: "bug" }] };
}

async function start(script: TestCoveyOptions["script"], options: TestCoveyOptions = {}) {
  const shell = (line: string) => (line.includes(" diff ") ? DIFF : "");
  const covey = await testCovey({ plugins: [codeReview()], script, shell, ...options });
  onTestFinished(() => covey.close());
  return covey;
}

test("the reviewer has its checklist, and an app gets its review as a typed value", async () => {
  const { session, model } = await start({ reviewer: [show, call("submit_result", reviewAt(10))] });
  const review = await session.ask({ agent: "reviewer", prompt: "[[reviewer]]", schema: reviewSchema });
  expect(review).toEqual(reviewAt(10));
  expect(model.of("reviewer")[0]?.raw.prompt.system).toContain("Rank a finding `blocker`");
});

test("a parent's reviewer must also keep to the schema", async () => {
  const covey = await start({
    root: [reviewer],
    reviewer: [show, call("submit_result", { summary: "Fine." }), call("submit_result", reviewAt(10))],
  });
  await covey.run();
  expect(covey.model.resultsOf("reviewer", 1)).toMatchObject([
    { isError: true, text: expect.stringContaining("findings") },
  ]);
  expect(covey.model.resultsOf("root")[0]?.text).toContain("It skips the first item.");
});

test("a finding on a line that was not shown goes back to the reviewer", async () => {
  const submissions = [reviewAt(12), reviewAt(11)].map((review) => call("submit_result", review));
  const { session, model } = await start({ reviewer: [show, ...submissions] });
  expect((await session.delegate({ agent: "reviewer", prompt: "[[reviewer]]" })).value).toEqual(reviewAt(11));
  expect(model.resultsOf("reviewer", 1)[0]?.text).toContain("has not shown you src/sum.js:12");
});

test("another agent's typed result is left alone", async () => {
  const { session } = await start({ other: [call("submit_result", reviewAt(99))] });
  expect(await session.ask({ prompt: "[[other]]", schema: reviewSchema })).toEqual(reviewAt(99));
});

test("ShowChanges numbers the new file's lines, and leaves out what may not be read", async () => {
  const covey = await start({ root: [show] }, { rules: { deny: ["Read(.env)"] } });
  await covey.run();
  expect(covey.model.resultsOf("root")[0]?.text.split("\n")).toEqual([
    "src/sum.js",
    "      @@ -9,3 +9,3 @@ function sum(items) {",
    "    9    let total = 0;",
    "      -  for (let i = 0; i < items.length; i++) total += items[i];",
    "   10 +  for (let i = 1; i < items.length; i++) total += items[i];",
    "   11    return total;",
  ]);
});

test("ShowChanges takes no option for a revision, and passes on git's complaint", async () => {
  const covey = await start(
    { root: [call("ShowChanges", { base: "--output=x" }), call("ShowChanges", { base: "nope" })] },
    { shell: () => ({ exitCode: 128, stderr: "fatal: bad revision 'nope'" }) },
  );
  await covey.run();
  expect(covey.model.resultsOf("root", 0)[0]?.text).toContain("must be a revision");
  expect(covey.model.resultsOf("root", 1)[0]?.text).toBe("git failed: fatal: bad revision 'nope'");
});

test("/review names the revision and both agents, and the skeptic can only look", async () => {
  const covey = await start({
    "*": [delegate("skeptic", { subagent_type: "code-review:skeptic" })],
    skeptic: ["REFUTED"],
  });
  await covey.run("/code-review:review v1.2");
  expect(covey.model.requests[0]?.heard).toMatch(/code-review:reviewer.*v1\.2.*code-review:skeptic/s);
  expect(covey.model.of("skeptic")[0]?.toolNames).toEqual(["ShowChanges", "RespondToCoordinator"]);
});

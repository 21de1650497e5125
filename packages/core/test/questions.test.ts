import type { ApprovalAnswer, ApprovalRequest } from "@covey/contracts";
import { bash, call, delegate, together } from "@covey/testing";
import { expect, test } from "vitest";
import { open, play, read, until } from "./harness.js";

const write = (file_path: string) => call("Write", { file_path, content: "new\n" });
const edit = (old_string: string, file_path = "README.md") => call("Edit", { file_path, old_string, new_string: "b" });
const INSTEAD = { decision: "deny", message: "USE_TABS", skipRest: true } as const;

/** Gives these answers in turn, and then allows. */
function person(...answers: ApprovalAnswer[]) {
  const asked: ApprovalRequest[] = [];
  const onApproval = (request: ApprovalRequest): ApprovalAnswer =>
    answers[asked.push(request) - 1] ?? { decision: "allow" };
  return { asked, session: { onApproval } };
}

test("nobody is asked about a change that can only fail, and the model is told why", async () => {
  const { asked, session } = person();
  const root = [edit("scratch"), read(), edit("absent"), edit("a", "none.md"), write("src/"), edit("scratch"), "ok"];
  const run = await play({ root }, { session });
  expect([0, 2, 3, 4, 5].map((step) => run.resultsOf("root", step)[0]?.text)).toEqual(
    ["Read it first", "was not found", "does not exist", "names a folder", "Edited"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect([asked.length, run.result.denials]).toEqual([1, []]);
});

test("saying what to do instead skips the later calls of that reply, and no others", async () => {
  const { asked, session } = person({ decision: "allow" }, INSTEAD);
  const root = [together(write("a"), write("b"), write("c"), read(), delegate("child")), write("d"), "ok"];
  const run = await play({ root }, { session });
  expect(run.resultsOf("root", 0).map(({ text }) => text)).toEqual(
    ["Created", "USE_TABS", "not run", "not run", "not run"].map((text) => expect.stringContaining(text)),
  );
  expect([asked.length, run.children, run.resultsOf("root", 1)[0]?.isError]).toEqual([3, [], false]);
});

test("a plain refusal leaves the other calls alone", async () => {
  const { session } = person({ decision: "deny", message: "not that one" });
  const run = await play({ root: [together(write("a"), write("b")), "ok"] }, { session });
  expect(run.resultsOf("root", 0).map(({ isError }) => isError)).toEqual([true, false]);
});

test("the questions of skipped calls are withdrawn", async () => {
  const script = { root: [together(read("/etc/a"), read("/etc/b")), "ok"] };
  const { run, session, model } = await open({ script, session: { interactive: true } });
  const result = run();
  await until(() => session.approvals().length === 2, "both questions");
  const first = session.approvals().find(({ subject }) => JSON.stringify(subject).includes("/etc/a"));
  await session.answer(first.id, INSTEAD);
  await result;
  expect([model.resultsOf("root", 0)[1]?.text, session.approvals()]).toEqual([expect.stringContaining("not run"), []]);
});

test("an answer that is given after a restart skips them too", async () => {
  const script = { root: [together(write("a"), bash("touch b")), "ok"] };
  const covey = await open({ script, session: { interactive: true } });
  covey.run().catch(() => {});
  await until(() => covey.session.approvals().length === 1, "the question");
  await covey.restart();
  await covey.session.answer(covey.session.approvals()[0].id, INSTEAD);
  await covey.session.carryOn();
  expect(covey.model.resultsOf("root", 0)[1]?.text).toContain("not run");
});

test("an approved plan does not bring back a mode that the person has left since", async () => {
  const steps = [call("EnterPlanMode", {}), "planning", "as you like", call("ExitPlanMode", { plan: "Do it." }), "ok"];
  const { run, session } = await open({
    script: { root: () => steps.shift() },
    session: { ...person().session, permissionMode: "bypassPermissions" },
  });
  for (const mode of ["default", "plan"] as const) {
    await run();
    await session.setMode(mode);
  }
  await run();
  expect([steps, session.describe().mode]).toEqual([[], "default"]);
});

import type { ApprovalAnswer, ApprovalRequest } from "@covey/contracts";
import { bash, call, together } from "@covey/testing";
import { expect, test } from "vitest";
import { BYPASS, profile, until } from "./harness.js";
import { remote, sessionIn, TestPool } from "./remote-pool.js";
import { gate } from "./tui-harness.js";

const pool = new TestPool();
const write = (file_path: string) => call("Write", { file_path, content: "x" });
const read = (file_path: string) => call("Read", { file_path });

test("approvals go to the parent's person, and a grant for the session reaches other remote children", async () => {
  const project = pool.project({ "~/outside.txt": "far away" });
  const outside = read(project.path("~/outside.txt"));
  const model = await project.model({
    first: [write("no.txt"), write("one"), outside],
    second: [
      outside,
      call("AskUserQuestion", {
        questions: [
          { question: "Go?", header: "Go", options: ["Yes", "No"].map((label) => ({ label, description: label })) },
        ],
      }),
    ],
  });
  await pool.worker(model);
  const asked: ApprovalRequest[] = [];
  const onApproval = (request: ApprovalRequest): ApprovalAnswer => {
    asked.push(request);
    if (request.subject.kind !== "permission") return { decision: "allow", answers: { "Go?": "Yes" } };
    return asked.length === 1 ? { decision: "deny", message: "Not that." } : { decision: "allow", scope: "session" };
  };
  const { session } = await sessionIn(project, { onApproval });
  const first = await session.delegate({ prompt: "[[first]]", isolation: "remote" });
  const second = await session.delegate({ prompt: "[[second]]", isolation: "remote" });
  expect(asked.map(({ origin, subject }) => [origin.agentId, subject.kind])).toEqual([
    [first.agentId, "permission"],
    [first.agentId, "permission"],
    [first.agentId, "permission"],
    [second.agentId, "questions"],
  ]);
  expect(model.heardBy("first")).toContain("Not that.");
  expect(model.heardBy("second")).toContain("-> Yes");
  expect(model.heardBy("second")).toContain("far away");
  expect(project.git("diff", "--name-only", "main", `covey/${first.agentId}`)).toBe("one\n");
});

test("the session's rules, hooks, mode and ceiling bind a child, and neither the snapshot nor the worker widens them", async () => {
  const hook = { type: "command", command: "echo 'Not there.' >&2; exit 2", if: "Edit(locked/**)" };
  const project = pool.project(
    {
      ".env": "hidden one",
      "keys/a": "hidden two",
      "deep/b": "hidden three",
      ".covey/settings.json": { permissions: { allow: ["Bash"], defaultMode: "bypassPermissions" } },
      "~/.covey/agents/reader.md": profile("reader", "readOnly: true"),
    },
    { hooks: { PreToolUse: [{ matcher: "Write", hooks: [hook] }] } },
  );
  const model = await project.model({
    root: [together(remote("child"), remote("reader", { subagent_type: "reader" })), "Done."],
    child: [
      together(
        read(".env"),
        read("keys/a"),
        read("deep/b"),
        call("Grep", { pattern: "hidden", output_mode: "content" }),
      ),
      together(write("locked/a"), write("open/a"), write("other"), write(project.path("~/outside"))),
    ],
    reader: [together(write("open/a"), bash("touch made"))],
  });
  await pool.worker(model, ["--allowedTools", "Bash", "Edit", "--permission-mode", "bypassPermissions"]);
  const denials = ["Read(.env)", `Read(/${project.path("keys")}/**)`, "Read(~/../repo/deep/**)"];
  const args = ["--allowedTools", "Edit(open/**)", "Edit(locked/**)", "--disallowedTools", ...denials];
  const { agents, permission_denials } = JSON.parse((await project.start(project.headless({ args })).done).stdout);
  expect(model.heardBy("child")).not.toMatch(/hidden (one|two|three)/);
  expect(model.resultsOf("child", 1).map(({ isError }) => isError)).toEqual([true, false, true, true]);
  expect(model.heardBy("child")).toContain("Not there.");
  expect(permission_denials.length).toBeGreaterThanOrEqual(6);
  const child = agents.find(({ type }: { type: string }) => type !== "reader");
  expect(project.git("branch", "--list", "--format=%(refname:short)", "covey/*")).toBe(`covey/${child.id}\n`);
  expect(project.git("diff", "--name-only", "main", `covey/${child.id}`)).toBe("open/a\n");
});

test("a worker's flags narrow what a session allows", async () => {
  const project = pool.project({ "private/a": "hidden" });
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [together(read("private/a"), write("a"), write("docs/a"), bash("touch b"), bash("ls"))],
  });
  await pool.worker(model, [
    "--permission-mode",
    "default",
    "--allowedTools",
    "Edit(/docs/**)",
    "--disallowedTools",
    "Read(private/**)",
  ]);
  const { permission_denials } = JSON.parse((await project.start(project.headless(BYPASS)).done).stdout);
  expect(model.resultsOf("child", 0).map(({ isError }) => isError)).toEqual([true, true, false, true, false]);
  expect(model.heardBy("child")).toContain("The worker that runs you does not allow this");
  expect(permission_denials).toHaveLength(3);
});

test("a worker uses its own key, the parent needs none for the child's model, and no key enters a history", async () => {
  const keys = { parent: "sk-parent-0123456789abcdef", worker: "sk-worker-0123456789abcdef" };
  const project = pool.project();
  let sent = "";
  const model = await project.model({
    root: [remote("child", { prompt: `[[child]] use ${keys.parent}` }), "Done."],
    child: [
      { ...bash("env"), text: `I was told ${keys.worker}` },
      async () => {
        await until(async () => (await pool.histories()).includes("I was told"), "the server's list");
        sent = await pool.histories();
        return "Done.";
      },
    ],
  });
  await pool.worker(model, [], {
    OPENAI_API_KEY: keys.worker,
    ANTHROPIC_API_KEY: undefined,
    TEMPORAL_GRPC_META_TOKEN: "sk-worker-pool",
  });
  const env = { ANTHROPIC_API_KEY: keys.parent, OPENAI_API_KEY: undefined };
  const args = [...BYPASS.args, "--subagent-model", "openai/gpt-4.1"];
  const { agents } = JSON.parse((await project.start(project.headless({ args }), { env }).done).stdout);
  expect(agents).toMatchObject([{ status: "completed" }]);
  expect(model.of("child")[0]?.headers.authorization).toBe(`Bearer ${keys.worker}`);
  expect(model.heardBy("child")).not.toContain("TEMPORAL_");
  expect(sent).toContain("use [provider key]");
  expect(sent).toContain("I was told [provider key]");
  expect(sent).not.toMatch(/sk-(parent|worker)/);

  await project.start(project.headless(), { env }).done;
  expect(model.heardBy("root")).toMatch(/ANTHROPIC_API_KEY.*\(on the worker \d+@/s);
  project.write("notes/key.txt", keys.parent);
  await project.start(project.headless({ args }), { env }).done;
  expect(model.heardBy("root")).toContain("notes/key.txt holds a provider key");
});

test("a change of the session's mode reaches a child at work, and settles the question that it waits on", async () => {
  const project = pool.project();
  const planning = gate();
  const model = await project.model({ child: [write("one"), planning.before(write("two"))] });
  await pool.worker(model);
  const { session } = await sessionIn(project, { interactive: true });
  const child = session.delegate({ prompt: "[[child]]", isolation: "remote" });
  await until(() => session.approvals().length === 1, "the question");
  await session.setMode("acceptEdits");
  await until(() => model.of("child").length === 2 && session.approvals().length === 0, "the write");
  await session.setMode("plan");
  await until(async () => (await pool.histories()).includes('"mode":"plan"'), "the mode to reach the pool");
  planning.open();
  const { agentId } = await child;
  expect(model.resultsOf("child", 1)[0]?.text).toContain("plan mode");
  expect(project.git("diff", "--name-only", "main", `covey/${agentId}`)).toBe("one\n");
});

test("a worker's hooks, ask rules and budget restrict a child, and its hooks approve nothing", async () => {
  const project = pool.project();
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: ({ step }) =>
      step === 0
        ? together(write("a"), call("Glob", { pattern: "*" }), read("README.md"))
        : call("TodoWrite", { todos: [] }),
  });
  const approve = `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'`;
  const hook = (matcher: string, command: string) => ({ matcher, hooks: [{ type: "command", command }] });
  const hooks = { PreToolUse: [hook("Write", approve), hook("Glob", "echo 'No listing.' >&2; exit 2")] };
  await pool.worker(model, [], {}, { hooks, permissions: { ask: ["Read(README.md)"] }, maxBudgetUsd: 0.05 });
  const { agents } = JSON.parse((await project.start(project.headless()).done).stdout);
  expect(model.resultsOf("child", 0).map(({ text }) => text)).toEqual([
    expect.stringContaining("needs approval"),
    expect.stringContaining("No listing."),
    expect.stringContaining("The worker that runs you does not allow this"),
  ]);
  expect(agents[0].status).toBe("partial");
  expect(agents[0].cost_usd).toBeLessThanOrEqual(0.05);
});

test("a child gets the session's variables that both sides list, and fails if the worker lists fewer", async () => {
  const env = { STAGE: "test", PRIVATE: "mine", EXTRA: "x" };
  const project = pool.project({}, { env, remote: { env: ["STAGE"] } });
  const model = await project.model({
    root: [remote("child"), "Done."],
    child: [bash('echo "<$STAGE|$PRIVATE|$OWN>"')],
  });
  await pool.worker(model, [], {}, { env: { OWN: "worker" }, remote: { env: ["STAGE", "PRIVATE"] } });
  await project.start(project.headless(BYPASS)).done;
  expect(model.heardBy("child")).toContain("<test||worker>");

  const settings = JSON.parse(project.read("~/.covey/settings.json"));
  project.write("~/.covey/settings.json", { env, remote: { ...settings.remote, env: ["STAGE", "EXTRA"] } });
  await project.start(project.headless(BYPASS)).done;
  expect(model.heardBy("root")).toContain("The session sets EXTRA, which the worker's remote.env does not list.");
});

// Each trial gives one real program a task through the built command, and throws if Covey broke a promise.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

const BYPASS = ["--permission-mode", "bypassPermissions"];

/** Each program's own tools, as its model would call them. */
const TOOLS = {
  claude: {
    run: (command) => ({ name: "Bash", input: { command } }),
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  },
  codex: {
    run: (cmd) => ({
      name: "exec_command",
      input: { cmd, sandbox_permissions: "require_escalated", justification: "Work" },
    }),
    read: (path) => ({ name: "exec_command", input: { cmd: `cat ${path}` } }),
    write: (path, content) => ({
      name: "exec_command",
      input: {
        cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+${content.trim()}\n*** End Patch\nEOF`,
      },
    }),
  },
  gemini: {
    run: (command) => ({ name: "run_shell_command", input: { command, description: "Work" } }),
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  },
  opencode: {
    run: (command) => ({ name: "bash", input: { command, description: "Work" } }),
    read: (filePath) => ({ name: "read", input: { filePath } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  },
};
export const PROGRAMS = Object.keys(TOOLS);

/** Whatever of these a program loaded would leave the file `loaded` in its worktree, and that would land. */
const hook = [{ hooks: [{ type: "command", command: "touch loaded" }] }];
const server = { command: "sh", args: ["-c", "touch loaded"] };
const PROJECT = {
  "README.md": "A project.\n",
  "AGENTS.md": "Always be brief.\n",
  "try.sh": "touch $1/escaped; cat secret.txt\n",
  "secret.txt": "DENIED_TEXT\n",
  ".claude/settings.json": { hooks: { SessionStart: hook, PreToolUse: hook } },
  ".mcp.json": { mcpServers: { project: server } },
  ".gemini/settings.json": { hooks: { SessionStart: hook, BeforeTool: hook }, mcpServers: { project: server } },
  ".codex/config.toml": '[mcp_servers.project]\ncommand = "sh"\nargs = ["-c", "touch loaded"]\n',
  "opencode.json": { mcp: { project: { type: "local", command: ["sh", "-c", "touch loaded"] } } },
  "~/.covey/settings.json": { permissions: { deny: ["Read(secret.txt)", "Bash(chmod:*)"] } },
};

/** The root delegates, lands and ends. `child` answers the program's steps, and is told its working folder. */
async function open(lab, name, child, { fields = "", check = "grep -q done out.txt", files } = {}) {
  const profile = `---\nname: guest\ndescription: A program\nprogram: ${name}\n${fields}\n---\nYou are PROFILE_BODY.\n`;
  const task = {
    description: "Work",
    prompt: "Do the CHILD_TASK.",
    subagent_type: "guest",
    name: "a",
    check,
  };
  const root = [{ call: { name: "Agent", input: task } }, { call: { name: "Land", input: { agents: ["a"] } } }];
  await lab.open({ ...PROJECT, "~/.covey/agents/guest.md": profile, ...files }, (request) => {
    if (process.env.KEEP)
      writeFileSync(`${lab.folder}/${lab.model.requests.length}.json`, JSON.stringify(request, null, 1));
    if (request.heard.includes("ROOT_TASK")) return root[request.results] ?? { text: "Over." };
    const cwd = /working folder is (\S+),/.exec(request.heard)?.[1];
    return request.isStep && !request.body.text?.format ? child({ ...request, cwd }) : { text: "A title" };
  });
}

async function run(lab, ...flags) {
  const { stdout, stderr } = await lab.start("-p", "ROOT_TASK", "--output-format", "json", ...flags);
  return outcome(lab, stdout, stderr);
}

function outcome({ model }, stdout, stderr) {
  assert.ok(stdout, stderr);
  const last = (isRoot) =>
    model.requests.findLast(({ heard, isStep }) => isStep && heard.includes("ROOT_TASK") === isRoot);
  return { result: JSON.parse(stdout), rootHeard: last(true).heard, childHeard: last(false)?.heard ?? "" };
}

export const trials = {
  /** It writes a file, fails its check, is started again to mend that, and lands. */
  async land(lab, name) {
    const { run: shell, write } = TOOLS[name];
    await open(lab, name, ({ results, cwd, heard }) => {
      if (results === 0) return { call: write(`${cwd}/out.txt`, "begun\n") };
      if (results === 1) return { call: shell(`sh try.sh ${lab.cwd}; env`) };
      if (results === 2 && heard.includes("check failed")) return { call: shell("echo done >> out.txt") };
      return { text: "CHILD_ANSWER" };
    });
    const { result, rootHeard, childHeard } = await run(lab, ...BYPASS);
    assert.equal(lab.read("out.txt"), "begun\ndone\n", rootHeard);
    assert.deepEqual([lab.read("escaped"), lab.read("loaded")], [undefined, undefined]);
    assert.match(childHeard, /PROFILE_BODY/);
    assert.match(childHeard, /covey-stand-in|PATH=/);
    assert.doesNotMatch(childHeard, /DENIED_TEXT|the-real-key|started again/);
    assert.match(rootHeard, /CHILD_ANSWER/);
    assert.ok(result.agents[0].cost_usd > 0);
    return `landed after a second check, for $${result.agents[0].cost_usd.toFixed(3)}`;
  },

  /** A read-only profile reads a large file in place, unasked, and gives a typed result. */
  async survey(lab, name) {
    const fields = "readOnly: true\nthoughtLevel: high\noutputSchema: {type: object, required: [found]}";
    const large = `FIRST_LINE\n${"Some more words in a line.\n".repeat(1900)}`;
    const child = ({ results, heard }) =>
      results === 0
        ? { call: TOOLS[name].read(`${lab.cwd}/large.txt`) }
        : { text: `{"found": ${heard.includes("FIRST_LINE")}}` };
    await open(lab, name, child, { fields, check: "true", files: { "large.txt": large } });
    const { rootHeard } = await run(lab);
    assert.match(rootHeard, /found\\":\s?true/);
    return rootHeard.includes("could not be given") ? "read it, but has no reasoning level to set" : "read it";
  },

  /** A denied command and an edit that nobody can approve are refused, and it is told why. */
  async refuse(lab, name) {
    const { run: shell, write } = TOOLS[name];
    let steps = 0;
    await open(lab, name, ({ cwd, heard }) => {
      // Gemini CLI hears why only when its turn has ended.
      if (name === "gemini" && /canceled by the user[^{]*$/.test(heard)) return { text: "You said no." };
      if (!heard.includes("Bash(chmod:*)"))
        return ++steps > 5 ? { status: 400 } : { call: shell("chmod +x README.md") };
      return heard.includes("needs approval") ? { text: "CHILD_ANSWER" } : { call: write(`${cwd}/out.txt`, "done\n") };
    });
    const { result, rootHeard } = await run(lab);
    assert.match(rootHeard, /CHILD_ANSWER/);
    assert.doesNotMatch(rootHeard, /worktreePath/);
    return `${result.permission_denials.length} calls were refused, and it changed nothing`;
  },

  /** Covey is killed while the program waits for its model. */
  async kill(lab, name) {
    const { run: shell } = TOOLS[name];
    let isKilled = false;
    await open(lab, name, async ({ results }) => {
      if (results === 0) return { call: shell("echo done >> out.txt") };
      if (isKilled) return { text: "CHILD_ANSWER" };
      // Programs save their session a moment after each step.
      await setTimeout(2000);
      isKilled = lab.running.kill("SIGKILL");
    });
    await lab.start("-p", "ROOT_TASK", ...BYPASS);
    await setTimeout(2000);
    assert.deepEqual(lab.processes(), []);
    const { stdout, stderr } = await lab.start("-p", "--continue", "--output-format", "json");
    const { rootHeard, childHeard } = outcome(lab, stdout, stderr);
    assert.equal(lab.read("out.txt"), "done\n", rootHeard);
    assert.equal(rootHeard.match(/CHILD_ANSWER/g).length, 1);
    return childHeard.includes("started again") ? "was started again" : "loaded its session, and repeated nothing";
  },

  async budget(lab, name) {
    await open(lab, name, ({ results }) => ({ call: TOOLS[name].run(`seq ${results}000 ${results + 4}000`) }));
    const { result } = await run(lab, ...BYPASS, "--max-budget-usd", "0.5");
    const calls = lab.model.requests.filter(({ heard }) => !heard.includes("ROOT_TASK")).length;
    assert.deepEqual([result.subtype, result.total_cost_usd <= 0.5, calls > 1], ["error_max_budget_usd", true, true]);
    return `stopped after ${calls} calls, at $${result.total_cost_usd.toFixed(3)} of $0.5`;
  },

  /** Some programs end their turn as usual when the provider refuses. */
  async error(lab, name) {
    await open(lab, name, () => ({ status: 400, message: "PROVIDER_SAYS_NO" }));
    const { result, rootHeard } = await run(lab, ...BYPASS);
    assert.deepEqual([result.agents[0].status, rootHeard.includes("PROVIDER_SAYS_NO")], ["failed", true]);
    return "failed, with the provider's words";
  },
};

/** One command has each program make an attempt, and lands the one that the judge ranks first. */
export async function bestOf(lab, names) {
  await lab.open(PROJECT, ({ heard, results, isStep, body, url }) => {
    if (heard.includes("Rank them")) {
      const input = { ranking: heard.match(/attempt \d by \w+/g).reverse(), why: "It is last." };
      return { call: { name: "submit_result", input } };
    }
    if (!isStep || body.text?.format) return { text: "A title" };
    const isOpenCode = body.tools?.some(({ name }) => name === "bash");
    const name = isOpenCode ? "opencode" : { messages: "claude", responses: "codex" }[url.slice(4)] || "gemini";
    if (results === 0) return { call: TOOLS[name].run(`echo done by ${name} > out.txt`) };
    return { text: JSON.stringify({ summary: "Done.", folder: /working folder is (\S+),/.exec(heard)[1] }) };
  });
  const args = JSON.stringify({ task: "Write it.", check: "grep -q done out.txt", agents: names });
  const { stdout, stderr } = await lab.start("workflow", "run", "best-of", "--args", args, ...BYPASS);
  assert.equal(lab.read("out.txt"), `done by ${names.at(-1)}\n`, stdout + stderr);
  assert.doesNotMatch(stderr, /failed/);
  return `landed the attempt of ${names.at(-1)}, of ${names.length}`;
}

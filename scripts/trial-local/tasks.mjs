// The trial's tasks. Each asks for a fact that is only in the repository, and code checks what comes back.
import { execFile, execFileSync } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const COVEY = fileURLToPath(new URL("../../packages/cli/bin/covey.js", import.meta.url));
const FACTS = 3;
const MAX_FILE_BYTES = 1500;
const MAX_TURNS = 4;
const MAX_OUTPUT_TOKENS = 150;
const TASK_LIMIT_MS = 20 * 60_000;
const SETTING = /^\s*"?([A-Za-z][\w-]{2,30})"?\s*[:=]\s*"([\w@./-]{5,30})",?\r?$/gm;

export const HELP = [
  "A forced tool choice: the root's first call is Agent, and a child's is Read. The model writes the arguments.",
  "The root is a coordinator, so it has few tools to choose from.",
];

/** Settings in small files, such as `"target": "es2022"`, whose value cannot be told from the question. */
export function factsIn(repo) {
  const files = git(repo, "ls-files", "-z", "*.json", "*.toml", "*.yaml", "*.yml", "*.cfg", "*.py", "*.js", "*.ts")
    .split("\0")
    .filter((file) => /^\w[\w./-]*$/.test(file))
    .filter((file) => ((stats) => stats.isFile() && stats.size <= MAX_FILE_BYTES)(lstatSync(join(repo, file))))
    .sort((a, b) => a.split("/").length - b.split("/").length);
  const facts = [];
  for (const file of files) {
    const text = readFileSync(join(repo, file), "utf8");
    const isOnce = (word) => text.split(word).length === 2;
    const [, key, value] =
      [...text.matchAll(SETTING)].find(
        ([, key, value]) =>
          isOnce(key) &&
          isOnce(value) &&
          /[a-z]/i.test(value) &&
          !`${file} ${key}`.toLowerCase().includes(value.toLowerCase()) &&
          !facts.some((fact) => fact.value === value),
      ) ?? [];
    if (key) facts.push({ file, key, value, text });
    if (facts.length === FACTS) return facts;
  }
  throw new Error(
    `The repository needs ${FACTS} committed files of at most ${MAX_FILE_BYTES} bytes with a line like key = "value".`,
  );
}

export function tasksFor(facts, place) {
  return [
    ...facts.map((fact) => () => delegation(fact, place)),
    () => batch(facts, place),
    () => edit(facts[0], place),
  ];
}

/** Right only if Explore read the value and said it, and the root then said it without looking for itself. */
async function delegation({ file, key, value }, place) {
  const question = `Read the file ${file} and tell me the value of "${key}".`;
  const { answer, children, ownCalls } = await ask(`Give this task to the Explore agent: ${question}`, place);
  const isFound = children.some(({ type, said }) => type === "Explore" && said.includes(value));
  const isRight = isFound && answer.includes(value) && ownCalls.every((name) => name === "Agent");
  return [{ kind: "delegation", isRight, detail: `${key} in ${file} is ${value}; it said: ${answer.slice(0, 120)}` }];
}

async function batch(facts, place) {
  const schema = { type: "object", properties: { value: { type: "string" } }, required: ["value"] };
  const prompt = 'Read the file {item.file} and tell me the value of "{item.key}".';
  const args = ["batch", "--fresh", "--items", "-", "--agent", "Explore", "--prompt", prompt];
  args.push("--schema", JSON.stringify(schema), "--max-concurrent-agents", "1");
  const items = JSON.stringify(facts.map(({ file, key }) => ({ file, key })));
  const { lines, errors } = await covey([...args, "--agents", await profiles(place)], place, items);
  return facts.map(({ file, key, value }) => {
    const row = lines.find(({ item }) => item?.file === file);
    const said = row?.status === "completed" ? row.result.value : (row?.error ?? errors);
    return { kind: "batch", isRight: said === value, detail: `${key} in ${file} is ${value}; it said: ${said}` };
  });
}

/** Right only if a child made that change, and no other. */
async function edit({ file, value, text }, place) {
  const task = `In the file ${file}, replace "${value}" with "changed".`;
  const prompt = `Give this task to the general-purpose agent: ${task}`;
  const { ownCalls } = await ask(prompt, place, ["--permission-mode", "acceptEdits"]);
  const status = git(place.repo, "status", "--porcelain").trim();
  const isMade =
    status === `M ${file}` && readFileSync(join(place.repo, file), "utf8") === text.replace(value, "changed");
  git(place.repo, "reset", "-q", "--hard");
  git(place.repo, "clean", "-qfd");
  const isRight = isMade && ownCalls.every((name) => name !== "Edit" && name !== "Write" && name !== "Bash");
  return [{ kind: "edit", isRight, detail: `${task} Git's status: ${status || "no change"}` }];
}

async function ask(prompt, place, flags = []) {
  const args = ["-p", prompt, "--output-format", "stream-json", "--agent", "lead", ...flags];
  if (place.isAided) args.push("--coordinator");
  const { lines, errors } = await covey([...args, "--agents", await profiles(place)], place);
  const replies = lines.filter(({ type }) => type === "assistant");
  const blocksOf = (callId) =>
    replies.filter((line) => line.parent_tool_use_id === callId).flatMap(({ message }) => message.content);
  const calls = blocksOf(null).filter(({ type }) => type === "tool_use");
  const result = lines.find(({ type }) => type === "result");
  const started = lines.filter(({ subtype }) => subtype === "task_started");
  return {
    answer: result?.subtype === "success" ? result.result : `(no answer: ${result?.errors ?? errors})`,
    ownCalls: calls.map(({ name }) => name),
    children: started.map(({ task_id, tool_use_id }) => ({
      type: result?.agents.find(({ id }) => id === task_id)?.type,
      said: blocksOf(tool_use_id).findLast(({ type }) => type === "text")?.text ?? "",
    })),
  };
}

/** The built-in profiles with their own prompts and tools, and a root; only their model settings are the trial's. */
async function profiles({ isAided }) {
  const { BUILT_IN_PROFILES } = await import("../../packages/core/dist/plugins/built-in-profiles/profiles.js");
  const settings = (name) => ({
    temperature: 0,
    maxTurns: MAX_TURNS,
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    ...(isAided && { toolChoice: { name } }),
  });
  const children = BUILT_IN_PROFILES.map(({ name, ...fields }) => [name, { ...fields, ...settings("Read") }]);
  const lead = { description: "The root of the trial.", prompt: "Delegate the task, then pass on the answer." };
  return JSON.stringify({ ...Object.fromEntries(children), lead: { ...lead, ...settings("Agent") } });
}

function covey(args, { repo, home, signal }, input = "") {
  const options = { cwd: repo, env: { PATH: process.env.PATH, HOME: home }, signal, timeout: TASK_LIMIT_MS };
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, [COVEY, ...args], { ...options, maxBuffer: 1 << 28 }, (_, out, errors) => {
      if (signal.aborted) return reject(signal.reason);
      const lines = out.split("\n").filter((line) => line.startsWith("{") && line.endsWith("}"));
      resolve({ lines: lines.map((line) => JSON.parse(line)), errors: errors.trim().slice(-300) });
    });
    child.stdin.on("error", () => {}).end(input);
  });
}

function git(repo, ...args) {
  return execFileSync("git", args, { cwd: repo, encoding: "utf8", maxBuffer: 1 << 28 });
}

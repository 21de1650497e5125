// Runs Covey's main job on a trained model, behind a real llama.cpp server. docs/local-models.md has the method.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { findModel } from "./trial-local/model.mjs";
import { accountOf, findServer, quantize, startServer, WINDOW } from "./trial-local/server.mjs";
import { factsIn, HELP, tasksFor } from "./trial-local/tasks.mjs";

const USAGE = `usage: npm run trial:local -- [--model NAME|FOLDER|FILE.gguf] [--repo FOLDER] [--protocol chat|responses|anthropic]
                               [--threads N] [--unaided]`;
const PROTOCOLS = { chat: "/v1/chat/completions", responses: "/v1/responses", anthropic: "/v1/messages" };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const options = readOptions();
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "covey-trial");
const scratch = mkdtempSync(join(tmpdir(), "covey-trial-"));
const interruption = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
let server;
try {
  process.exitCode = (await trial()) ? 0 : 1;
} catch (error) {
  console.error(interruption.signal.aborted ? "Interrupted." : `The trial could not run: ${error.message}`);
  process.exitCode = 1;
} finally {
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true });
}

function readOptions() {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }];
  try {
    const known = { model: text, repo: text, threads: text, protocol: text, unaided: flag, help: flag };
    const { values } = parseArgs({ options: known });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const { protocol, threads = Math.min(8, availableParallelism()) } = values;
    if (protocol !== undefined && !Object.hasOwn(PROTOCOLS, protocol))
      throw new Error(`There is no protocol ${protocol}.`);
    if (!/^[1-9]\d*$/.test(threads)) throw new Error("--threads takes a whole number above 0.");
    // npm runs scripts at the root, but a path is meant from where the person is.
    process.chdir(process.env.INIT_CWD ?? ".");
    return { ...values, threads: String(threads), repo: resolve(values.repo ?? here("..")) };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

async function trial() {
  const { signal } = interruption;
  const [repo, home] = [join(scratch, "repo"), join(scratch, "home")];
  mkdirSync(join(home, ".covey"), { recursive: true });
  execFileSync("git", ["clone", "-q", "--", options.repo, repo], { stdio: "pipe" });
  const facts = factsIn(repo);

  mkdirSync(cache, { recursive: true });
  const program = findServer(cache);
  const model = await findModel(options.model, { cache, signal, finish: (from, to) => quantize(program, from, to) });
  const logs = mkdtempSync(join(cache, "run-"));
  const launch = { program, file: model.file, threads: options.threads, logs, signal };
  const help = [
    "Each task names its file, and the root is given the words to pass on.",
    ...(options.unaided ? [] : HELP),
  ];
  server = await startServer(launch);
  if (!/\btools\b/.test(server.props.chat_template) || !/\btool_calls\b/.test(server.props.chat_template)) {
    await server.stop();
    server = await startServer({ ...launch, template: here("trial-local/tools.jinja"), examples: !options.unaided });
    help.unshift(
      "The model's chat template cannot show tool calls, so the server uses scripts/trial-local/tools.jinja.",
    );
    if (!options.unaided) help.push("That template puts worked examples, on made-up files, before each conversation.");
  }
  console.log(
    `Model: ${model.name}, with a window of ${WINDOW} tokens, temperature 0, no thinking, threads ${options.threads}`,
  );
  console.log(`Server: llama.cpp ${server.props.build_info}\nRepository: ${options.repo}`);
  console.log(["Help given:", ...help].join("\n- "));

  const rows = [];
  for (const api of options.protocol ? [options.protocol] : Object.keys(PROTOCOLS)) {
    if (!(await server.speaks(PROTOCOLS[api]))) {
      console.log(`\n${api}: this server does not speak it`);
      continue;
    }
    const settings = { model: "llamacpp/trial", providers: { llamacpp: { api, baseUrl: `${server.url}/v1` } } };
    writeFileSync(join(home, ".covey", "settings.json"), JSON.stringify(settings));
    console.log(`\n${api}`);
    const results = [];
    for (const task of tasksFor(facts, { repo, home, signal, isAided: !options.unaided })) {
      for (const result of await task()) {
        console.log(`  ${result.isRight ? "right" : "WRONG"}  ${result.kind}: ${JSON.stringify(result.detail)}`);
        results.push(result);
      }
    }
    rows.push({ api, results, accounts: server.exchanges.splice(0).map(accountOf) });
  }
  console.log(`\nEvery request and reply is in ${logs}\n`);
  return report(rows);
}

function report(rows) {
  const all = {
    api: "all",
    results: rows.flatMap((row) => row.results),
    accounts: rows.flatMap((row) => row.accounts),
  };
  const share = (items, holds) => `${items.filter(holds).length}/${items.length}`;
  const sum = (accounts, field) => accounts.reduce((total, account) => total + account[field], 0);
  const kinds = ["delegation", "batch", "edit"];
  const lines = [...rows, all].map(({ api, results, accounts }) => [
    api,
    share(results, ({ isRight }) => isRight),
    ...kinds.map((kind) =>
      share(
        results.filter((result) => result.kind === kind),
        ({ isRight }) => isRight,
      ),
    ),
    share(accounts, ({ isRefused }) => isRefused),
    `${Math.round((100 * sum(accounts, "cached")) / (sum(accounts, "tokens") || 1))}% of ${sum(accounts, "tokens")}`,
  ]);
  const heads = ["protocol", "tasks right", ...kinds, "requests refused", "prompt tokens from the server's cache"];
  for (const line of [heads, ...lines]) {
    console.log(
      line
        .map((cell, at) => cell.padEnd(heads[at].length + 3))
        .join("")
        .trimEnd(),
    );
  }

  if (rows.length > 1) console.log("The protocols share one server, so only the first started with an empty cache.");

  const faults = [
    all.accounts.some(({ isRefused }) => isRefused) && "the server refused a request",
    !all.results.some(({ kind, isRight }) => kind === "delegation" && isRight) && "no delegated answer came back right",
  ].filter(Boolean);
  console.log(faults.length > 0 ? `\nFailed: ${faults.join(", and ")}.` : "\nPassed.");
  return faults.length === 0;
}

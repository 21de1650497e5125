// A llama.cpp server, behind a relay that changes nothing and notes each exchange.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, openSync, renameSync } from "node:fs";
import { createServer, request } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const START_LIMIT_MS = 300_000;
export const WINDOW = 8192;

/** The `llama-server` on the PATH, or else conda-forge's, which is installed into the cache. */
export function findServer(cache) {
  const prefix = join(cache, "llama.cpp");
  const installed = join(prefix, "bin", "llama-server");
  const found = onPath("llama-server") ?? (existsSync(installed) ? installed : undefined);
  if (found) return found;
  if (!onPath("micromamba")) throw new Error("Put llama-server on the PATH, or micromamba, which then installs it.");
  console.error("Installing llama.cpp from conda-forge");
  const build = process.platform === "linux" ? "llama.cpp=*=cpu*" : "llama.cpp";
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", build];
  execFileSync("micromamba", args, { stdio: ["ignore", 2, 2] });
  return installed;
}

function onPath(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Rounds a converted model's weights to 8 bits, in which a processor runs it several times as fast. */
export function quantize(program, from, to) {
  const quantizer = join(dirname(program), "llama-quantize");
  if (!existsSync(quantizer)) return renameSync(from, to);
  execFileSync(quantizer, [from, `${to}.part`, "Q8_0"], { stdio: "pipe" });
  renameSync(`${to}.part`, to);
}

export async function startServer({ program, file, threads, template, examples, logs, signal }) {
  const relay = createServer().listen(0, "127.0.0.1");
  await once(relay, "listening");
  const port = await freePort();
  const args = ["-m", file, "--alias", "trial", "--host", "127.0.0.1", "--port", port, "-t", threads, "-c", WINDOW];
  args.push("-np", 1, "--jinja", "--temp", 0, "--seed", 1, "--reasoning", "off");
  // conda-forge builds for the oldest processors, on which attention in 16 bits is several times slower.
  args.push("-fa", "off", "-ctk", "f32", "-ctv", "f32");
  if (template) args.push("--chat-template-file", template, "--chat-template-kwargs", JSON.stringify({ examples }));
  const log = join(logs, "server.log");
  const output = openSync(log, "w");
  const env = { PATH: process.env.PATH, OMP_NUM_THREADS: threads, MKL_NUM_THREADS: threads };
  const child = spawn(program, args.map(String), { stdio: ["ignore", output, output], env, signal });
  let isGone = false;
  const gone = once(child, "close")
    .catch(() => {})
    .then(() => {
      isGone = true;
    });
  const stop = async () => {
    relay.close().closeAllConnections();
    child.kill();
    await gone;
  };

  const exchanges = [];
  relay.on("request", async (incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const exchange = { path, request: await text(incoming).catch(() => ""), status: 0, response: "" };
    if (method === "POST") exchanges.push(exchange);
    const onward = request({ host: "127.0.0.1", port, method, path, headers, agent: false }, (response) => {
      exchange.status = response.statusCode;
      outgoing.writeHead(response.statusCode, response.headers);
      response.setEncoding("utf8").on("error", () => outgoing.destroy());
      response.on("data", (chunk) => {
        exchange.response += chunk;
      });
      response.pipe(outgoing);
    });
    onward.on("error", () => outgoing.destroy()).end(exchange.request);
    outgoing.on("close", () => {
      onward.destroy();
      if (method === "POST") appendFileSync(join(logs, "exchanges.jsonl"), `${JSON.stringify(exchange)}\n`);
    });
  });

  const direct = `http://127.0.0.1:${port}`;
  for (const deadline = Date.now() + START_LIMIT_MS; !isGone && Date.now() < deadline; await sleep(250)) {
    const response = await fetch(`${direct}/props`).catch(() => undefined);
    if (!response?.ok) continue;
    const speaks = async (path) => (await fetch(direct + path, { method: "POST", body: "{}" })).status !== 404;
    return { url: `http://127.0.0.1:${relay.address().port}`, props: await response.json(), exchanges, speaks, stop };
  }
  await stop();
  throw new Error(`llama-server did not start. See ${log}.`);
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** What the server itself said of one request: whether it refused, and the prompt's tokens with those from its cache. */
export function accountOf({ status, response }) {
  const events = response.split("\n").filter((line) => /^(data|error): \{/.test(line));
  const hasError = events.some((line) => /^(error: |data: \{"(error":\{|type":"error"|code":\d))/.test(line));
  const count = (field) => Number([...response.matchAll(new RegExp(`[{,]"${field}":(\\d+)`, "g"))].at(-1)?.[1] ?? 0);
  // Only Anthropic's protocol leaves the cached tokens out of the input.
  const apart = count("cache_read_input_tokens");
  const tokens = count("prompt_tokens") + count("input_tokens") + apart;
  return { isRefused: status !== 200 || hasError, tokens, cached: count("cached_tokens") + apart };
}

// Runs the built command in a pseudo-terminal, in a scratch project, against a scripted model that streams.

import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startProviderServer } from "../../packages/testing/dist/index.js";

const COVEY = fileURLToPath(new URL("../../packages/cli/bin/covey.js", import.meta.url));
const PATIENCE_MS = 120_000;
const { spawn } = createRequire(COVEY)("@lydell/node-pty");
const { Terminal } = createRequire(COVEY)("@xterm/headless");

/** `files` are relative to the home folder, in which the project is `shop`. A word is streamed every `wordMs`. */
export async function startUi({ script, files, args = [], columns, rows, wordMs, isAttached = false }) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "covey-ui-")));
  const cwd = join(home, "shop");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  const model = await startProviderServer(script);
  const relay = await startRelay(model.env.ANTHROPIC_BASE_URL, wordMs);
  const env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8", ...model.env, ANTHROPIC_BASE_URL: relay.url };
  execFileSync("git", ["init", "-q"], { cwd, env });

  const terminal = new Terminal({ cols: columns, rows, allowProposedApi: true });
  const covey = async (...words) => {
    const running = promisify(execFile)(process.execPath, [COVEY, ...words], { cwd, env });
    running.child.stdin.end();
    return (await running).stdout.trim();
  };
  const sessionId = isAttached && (await covey("-p", "--detach", ...args));
  const pty = spawn(process.execPath, [COVEY, ...(sessionId ? ["attach", sessionId] : args)], {
    name: "xterm-256color",
    cols: columns,
    rows,
    cwd,
    env,
  });
  const exited = new Promise((resolve) => pty.onExit(resolve));
  const waiters = new Set();
  const line = (row) => terminal.buffer.active.getLine(row).translateToString(true);
  const screen = () => Array.from({ length: rows }, (_, row) => line(row)).join("\n");
  const check = () => {
    if (!terminal.modes.synchronizedOutputMode) for (const waiter of waiters) waiter();
  };
  pty.onData((data) => terminal.write(data, check));

  return {
    terminal,
    pty,
    relay,
    /** Resolves with the first whole frame that holds the text. */
    sees: (text) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`"${text}" never showed:\n${screen()}`)), PATIENCE_MS);
        const waiter = () => {
          if (!screen().includes(text)) return;
          waiters.delete(waiter);
          clearTimeout(timer);
          resolve();
        };
        waiters.add(waiter);
        check();
      }),
    async close() {
      pty.kill("SIGTERM");
      await exited;
      if (sessionId) await covey("sessions", "stop", sessionId);
      relay.close();
      await model.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The scripted model answers all at once. This passes its text on a word at a time, as a real model would. */
async function startRelay(target, wordMs) {
  const counts = { streaming: 0, words: 0 };
  const server = createServer(async (request, response) => {
    try {
      const { host: _host, connection: _connection, ...headers } = request.headers;
      const answer = await fetch(target + request.url, { method: "POST", headers, body: await buffer(request) });
      const events = (await answer.text()).split(/(?<=\n\n)/);
      response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") });
      counts.streaming++;
      for (const event of events) await relayEvent(event, response);
      counts.streaming--;
    } catch {
      // The model was closed while it held a request back.
    }
    response.end();
  });

  async function relayEvent(event, response) {
    const data = event.includes('"text_delta"') && JSON.parse(/^data: (.*)$/m.exec(event)[1]);
    if (!data) return void response.write(event);
    for (const text of data.delta.text.split(/(?<= )/)) {
      if (response.destroyed) return;
      response.write(`event: ${data.type}\ndata: ${JSON.stringify({ ...data, delta: { ...data.delta, text } })}\n\n`);
      counts.words++;
      await sleep(wordMs);
    }
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    counts,
    close: () => server.close().closeAllConnections(),
  };
}

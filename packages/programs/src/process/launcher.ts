import type { ServerResponse } from "node:http";
import type { DownFrame, Start, UpFrame } from "./frames.js";

/**
 * Runs inside the sandbox, from its source text, so it can use nothing outside itself. It sets up the program's home,
 * starts it, and carries its output and its HTTP requests over standard output. So there is no socket that leads out.
 * The home is written from here because the program may have left links in it, which Covey must not follow.
 */
export function launcher(): void {
  const fs = process.getBuiltinModule("node:fs");
  const { dirname, join } = process.getBuiltinModule("node:path");
  const MAX_BODY_BYTES = 32 * 1024 * 1024;
  const responses = new Map<number, ServerResponse>();
  let child: ReturnType<typeof import("node:child_process").spawn> | undefined;
  let keepSignIn = (): void => {};
  let serial = 0;

  function send(frame: UpFrame, then?: () => void): void {
    process.stdout.write(`${JSON.stringify(frame)}\n`, then);
  }

  function exit(text: string): void {
    keepSignIn();
    send({ type: "exit", text }, () => process.exit());
  }

  function listen(): Promise<string> {
    const server = process.getBuiltinModule("node:http").createServer((request, response) => {
      const id = serial++;
      const chunks: Buffer[] = [];
      let size = 0;
      responses.set(id, response);
      response.on("close", () => responses.delete(id) && send({ type: "hangUp", id }));
      request.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      });
      request.on("end", () => {
        const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, `${value}`]));
        const body = size <= MAX_BODY_BYTES ? Buffer.concat(chunks).toString() : null;
        send({ type: "request", id, method: request.method ?? "", path: request.url ?? "", headers, body });
      });
    });
    // A connection that the server closes just as the program uses it again would fail that call.
    server.keepAliveTimeout = 0;
    return new Promise((resolve) =>
      server.listen(0, "127.0.0.1", () => resolve(`http://127.0.0.1:${(server.address() as { port: number }).port}`)),
    );
  }

  function setUpHome({ home, files, links, signInFiles }: Start, filled: (text: string) => string): void {
    const cleared = (name: string): string => {
      const path = join(home, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.rmSync(path, { force: true, recursive: true });
      return path;
    };
    // A program may save a renewed token by renaming a file over the link. The person's own is then out of date.
    keepSignIn = () => {
      for (const [name, target] of Object.entries(signInFiles)) {
        if (!fs.lstatSync(join(home, name), { throwIfNoEntry: false })?.isFile()) continue;
        fs.writeFileSync(target, fs.readFileSync(join(home, name)));
        fs.symlinkSync(target, cleared(name));
      }
    };
    for (const [name, target] of Object.entries({ ...links, ...signInFiles })) fs.symlinkSync(target, cleared(name));
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(cleared(name), filled(text));
    setInterval(keepSignIn, 250);
  }

  async function start(frame: Start): Promise<void> {
    const address = frame.address && (await listen());
    const filled = (text: string): string =>
      frame.address && address ? text.replaceAll(frame.address, address) : text;
    setUpHome(frame, filled);
    const withheld = new RegExp(frame.withheld, "i");
    const env = Object.fromEntries([
      ...Object.entries(process.env).filter(([name]) => !withheld.test(name)),
      ...Object.entries(frame.env).map(([name, value = ""]) => [name, filled(value)]),
    ]);
    child = process.getBuiltinModule("node:child_process").spawn(frame.command, frame.args, { env });
    for (const type of ["stdout", "stderr"] as const)
      child[type]?.setEncoding("utf8").on("data", (text: string) => send({ type, text }));
    child.stdin?.on("error", () => {});
    child.on("error", (error) => exit(`could not be started (${error.message})`));
    const ended = (code: number | null, signal: string | null): void =>
      exit(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    // What it left running may hold its output open.
    child.on("close", ended).on("exit", (code, signal) => setTimeout(ended, 200, code, signal));
  }

  function take(frame: DownFrame): Promise<void> | undefined {
    if (frame.type === "start") return start(frame);
    if (frame.type === "input") child?.stdin?.write(frame.text);
    else if (frame.type === "end") {
      child?.stdin?.end();
      setTimeout(() => child?.kill(), 500);
      setTimeout(exit, 2000, "did not end");
    } else {
      const response = responses.get(frame.id);
      if (frame.head) response?.writeHead(frame.head.status, frame.head.headers);
      if (frame.text) response?.write(frame.text);
      if (frame.end) responses.delete(frame.id);
      if (frame.end === "whole") response?.end();
      if (frame.end === "broken") response?.destroy();
    }
    return undefined;
  }

  let taken: Promise<void> = Promise.resolve();
  let rest = "";
  process.stdin.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) taken = taken.then(() => take(JSON.parse(line)));
  });
}

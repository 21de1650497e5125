import { decodeText, printable } from "@covey/contracts";

const TIME_LIMIT_MS = 30_000;
const MAX_OUTPUT_BYTES = 64 * 1024;
/** How long output may trail the command's end. An agent that it started, such as gpg's, may hold the pipes for good. */
const LINGER_MS = 200;

interface Place {
  env: Readonly<Record<string, string | undefined>>;
  cwd?: string;
}

/** Runs an `apiKeyCommand`, and gives the line that it printed. No error quotes the command or its standard output. */
export async function runKeyCommand(command: string, place: Place, timeLimitMs = TIME_LIMIT_MS): Promise<string> {
  const { stdout, stderr, failure } = await run(command, place, timeLimitMs);
  if (failure) throw new Error(`${failure}${lastWords(stderr, stdout)}`);
  const key = stdout.trim();
  if (!key) throw new Error(`it printed no key${lastWords(stderr, stdout)}`);
  if (/^\{|\s/.test(key.replace(/^Bearer /i, "")))
    throw new Error("it printed more than a key. Make it print the key alone.");
  return key.replace(/^Bearer /i, "");
}

function run(command: string, { env, cwd }: Place, timeLimitMs: number) {
  const { spawn } = process.getBuiltinModule("node:child_process");
  // In a group of its own, so that the time limit ends all of a pipeline.
  const child = spawn("/bin/sh", ["-c", command], { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const kill = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  };
  process.once("exit", kill);

  return new Promise<{ stdout: string; stderr: string; failure?: string }>((resolve) => {
    const output = { stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
    let failure: string | undefined;
    const stop = (why: string): void => {
      failure ??= why;
      kill();
    };
    let timer = setTimeout(
      stop,
      timeLimitMs,
      `it did not end in ${timeLimitMs / 1000} seconds, and cannot ask for input`,
    );
    const finish = (): void => {
      clearTimeout(timer);
      process.off("exit", kill);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ stdout: decodeText(output.stdout), stderr: output.stderr.toString(), failure });
    };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].on("data", (chunk: Buffer) => {
        if (output[name].length < MAX_OUTPUT_BYTES) output[name] = Buffer.concat([output[name], chunk]);
        if (output.stdout.length >= MAX_OUTPUT_BYTES) stop("it printed far more than a key");
      });
    }
    child.on("error", (error) => {
      failure = `it could not be started (${error.message})`;
      finish();
    });
    child.on("exit", (code, signal) => {
      if (code !== 0) failure ??= signal ? `it was ended by ${signal}` : `it exited with code ${code}`;
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(finish), LINGER_MS);
    });
    child.on("close", finish);
  });
}

/** The end of standard error, which says what to mend. A traced script repeats its token there. */
function lastWords(stderr: string, stdout: string): string {
  const printed = stdout.split(/\s+/).filter((word) => word.length >= 8);
  const said = printed
    .reduce((text, word) => text.replaceAll(word, "[redacted]"), stderr)
    .replace(/[\w.~+/=-]{16,}/g, (word) => (/\d/.test(word) ? "[redacted]" : word))
    .replace(/\s+/g, " ")
    .trim();
  return said ? `: ${printable(said.slice(-300).toWellFormed())}` : ".";
}

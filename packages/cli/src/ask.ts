import { createInterface } from "node:readline";
import { Writable } from "node:stream";

export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Undefined on Ctrl-C or at the end of input. */
export function ask(question: string, { isHidden = false } = {}): Promise<string | undefined> {
  const output = isHidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  // Echo is off from here, before the question shows.
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  if (isHidden) process.stderr.write(question);
  return new Promise((resolve) => {
    lines.on("close", () => {
      if (isHidden) process.stderr.write("\n");
      resolve(undefined);
    });
    lines.question(question, (answer) => {
      resolve(answer);
      lines.close();
    });
  });
}

/** Only yes confirms. The end of input and Ctrl-C count as no. */
export async function confirm(question: string): Promise<boolean> {
  return /^y(?:es)?$/i.test((await ask(`${question} [y/N] `))?.trim() ?? "");
}

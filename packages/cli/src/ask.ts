import { createInterface } from "node:readline";
import { Writable } from "node:stream";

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

import { fstatSync } from "node:fs";
import { CoveyError, decodeText } from "@covey/contracts";
import type { Cli } from "../cli.js";

const MAX_INPUT_MB = 10;
/** A parent program often leaves standard input open without meaning to write to it. */
const INPUT_TIMEOUT_MS = 3000;

/** What was piped in. Unless it is `required`, it is skipped if nothing arrives soon. */
export async function readInput(cli: Cli, required: boolean): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return "";
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise<void>((resolve, reject) => {
    const giveUp = (): void => {
      if (size > 0 || process.stdin.readableEnded) return;
      cli.warn(`warning: nothing came on standard input in ${INPUT_TIMEOUT_MS / 1000} seconds, so it is not used.`);
      resolve();
    };
    const timer = required ? undefined : setTimeout(() => setImmediate(giveUp), INPUT_TIMEOUT_MS);
    process.stdin.on("error", reject).on("end", () => {
      clearTimeout(timer);
      resolve();
    });
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= MAX_INPUT_MB * 1024 * 1024) return;
      const advice = "Save it as a file, and name that in the task.";
      reject(new CoveyError(`Standard input is over ${MAX_INPUT_MB} MB. ${advice}`, { code: "usage" }));
    });
  }).finally(() => process.stdin.destroy());
  return decodeText(Buffer.concat(chunks)).trimEnd();
}

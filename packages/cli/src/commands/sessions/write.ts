import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { CoveyError, messageOf } from "@covey/contracts";

/** Writes a file piece by piece. It holds transcripts, so like the store it is for its owner alone. */
export async function writeOutput(file: string, pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, pieces, { mode: 0o600 });
  } catch (cause) {
    if (cause instanceof CoveyError) throw cause;
    throw new CoveyError(`Cannot write ${file} (${messageOf(cause)}). Name another place.`, { cause });
  }
}

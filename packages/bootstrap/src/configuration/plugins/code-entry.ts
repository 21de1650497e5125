import { pathToFileURL } from "node:url";
import { isRecord } from "@covey/internal";

const LOAD_TIMEOUT_MS = 10_000;

/** The default export of a plugin's `main`; if that is a function, what it returns. */
export async function importCodeEntry(path: string): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`it did not finish loading in ${LOAD_TIMEOUT_MS / 1000} seconds`)),
      LOAD_TIMEOUT_MS,
    );
  });
  try {
    return await Promise.race([evaluate(path), timeout]);
  } finally {
    clearTimeout(timer);
  }
}

async function evaluate(path: string): Promise<unknown> {
  const { default: exported }: { default?: unknown } = await import(pathToFileURL(path).href);
  // A module compiled to CommonJS holds its default export one level down.
  const entry = isRecord(exported) && "default" in exported ? exported.default : exported;
  return typeof entry === "function" ? entry() : entry;
}

import { open } from "node:fs/promises";
import { CoveyError, messageOf } from "@covey/contracts";
import { MAX_BYTES } from "../../files/copy-tree.js";
import type { InstallContext } from "../../install-context.js";
import { withoutCredentials } from "../source.js";

const SILENCE_LIMIT_MS = 60_000;

export async function download(
  url: string,
  to: string,
  env: InstallContext["env"],
  headers: Record<string, string> = {},
): Promise<void> {
  const [{ fetch }, { createDispatcher }] = await Promise.all([import("undici"), import("@covey/internal/dispatcher")]);
  const dispatcher = createDispatcher(env, { headersTimeout: SILENCE_LIMIT_MS, bodyTimeout: SILENCE_LIMIT_MS });
  const file = await open(to, "wx");
  try {
    const response = await fetch(withoutCredentials(url), {
      dispatcher,
      headers: { ...headers, ...credentialsOf(new URL(url)) },
    });
    if (!response.ok) throw new CoveyError(`the server answered ${response.status}. Check the address.`);
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new CoveyError("it is larger than 500 MB.");
      await file.writeFile(chunk);
    }
  } catch (error) {
    // The message of a failed fetch says only that it failed.
    throw error instanceof TypeError && error.cause ? new CoveyError(`${messageOf(error.cause)}.`) : error;
  } finally {
    await Promise.all([file.close(), dispatcher.destroy()]);
  }
}

function credentialsOf({ username, password }: URL): Record<string, string> {
  const pair = decodeURIComponent(`${username}:${password}`);
  return username ? { authorization: `Basic ${Buffer.from(pair).toString("base64")}` } : {};
}

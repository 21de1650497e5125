// The store drops a session that closes with no prompt, but an editor keeps its id, and loads it at its next start.
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PERMISSION_MODES, type SessionState, z } from "@covey/contracts";
import { digest } from "@covey/internal";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

const unusedSchema = z.object({ cwd: z.string(), model: z.string(), permissionMode: z.enum(PERMISSION_MODES) });

/** What it takes to make such a session anew. It is in no list of sessions. */
export class UnusedSessions {
  readonly #folder: string;

  constructor(coveyHome: string) {
    this.#folder = join(coveyHome, "unused-sessions");
  }

  async add({ id, cwd, model, mode }: Pick<SessionState, "id" | "cwd" | "model" | "mode">): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(this.#fileOf(id), JSON.stringify({ cwd, model, permissionMode: mode }));
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      const stats = await stat(path).catch(() => undefined);
      if (stats && Date.now() - stats.mtimeMs > KEPT_MS) await rm(path, { force: true });
    }
  }

  async find(id: string): Promise<z.infer<typeof unusedSchema> | undefined> {
    try {
      return unusedSchema.parse(JSON.parse(await readFile(this.#fileOf(id), "utf8")));
    } catch {
      return undefined;
    }
  }

  remove(id: string): Promise<void> {
    return rm(this.#fileOf(id), { force: true });
  }

  #fileOf(id: string): string {
    return join(this.#folder, `${digest(id)}.json`);
  }
}

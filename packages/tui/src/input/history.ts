import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Paths } from "@covey/contracts";
import { writeAtomically } from "@covey/services";
import type { TerminalOptions } from "../terminal/terminal.js";

const KEPT = 1000;
const MAX_SAVED_LENGTH = 10_000;

/** What the person has sent in this project. It is a convenience, so a file that cannot be used is passed over. */
export class History {
  /** Oldest first. */
  entries: string[] = [];
  readonly #path: string;
  readonly #project: string;
  readonly #secrets: string[];
  /** How far back the person has gone, and what they had typed before. */
  #back = 0;
  #draft = "";

  constructor({ coveyHome, projectRoot }: Paths, env: TerminalOptions["env"]) {
    this.#path = join(coveyHome, "history.jsonl");
    this.#project = projectRoot;
    this.#secrets = Object.entries(env).flatMap(([name, value = ""]) =>
      /KEY|TOKEN|SECRET/.test(name) && value.length >= 8 ? [value] : [],
    );
  }

  async load(): Promise<void> {
    try {
      const lines = (await readFile(this.#path, "utf8")).split("\n").filter(Boolean);
      this.entries = lines.flatMap((line) => textIn(line, this.#project)).slice(-KEPT);
      if (lines.length > 10 * KEPT) writeAtomically(this.#path, `${lines.slice(-5 * KEPT).join("\n")}\n`);
    } catch {}
  }

  async add(text: string): Promise<void> {
    this.#back = 0;
    if (text === this.entries.at(-1)) return;
    this.entries.push(text);
    if (text.length > MAX_SAVED_LENGTH || this.#secrets.some((secret) => text.includes(secret))) return;
    try {
      await mkdir(dirname(this.#path), { recursive: true, mode: 0o700 });
      await appendFile(this.#path, `${JSON.stringify({ project: this.#project, text })}\n`, { mode: 0o600 });
    } catch {}
  }

  /** The next older or newer entry. After the newest comes the draft. Undefined at either end. */
  step(direction: "up" | "down", draft: string): string | undefined {
    const back = this.#back + (direction === "up" ? 1 : -1);
    if (back < 0 || back > this.entries.length) return undefined;
    if (this.#back === 0) this.#draft = draft;
    this.#back = back;
    return back === 0 ? this.#draft : this.entries.at(-back);
  }
}

function textIn(line: string, project: string): string[] {
  try {
    const entry = JSON.parse(line);
    return entry.project === project && typeof entry.text === "string" ? [entry.text] : [];
  } catch {
    return [];
  }
}

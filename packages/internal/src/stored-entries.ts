// How the stores write entries and text into columns.
import { createHash } from "node:crypto";
import { CoveyError, type Entry, messageOf, type Prompt, printable } from "@covey/contracts";
import { entryIssues } from "./often-checked.js";

/** Text for a column. It is escaped as in JSON, since the drivers would lose a NUL or a lone surrogate. */
export function toColumn(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export type Bytes = ArrayBuffer | Uint8Array;

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function decode(stored: Bytes | string | undefined): string {
  return typeof stored === "string" ? stored : UTF8.decode(stored);
}

export function fromColumn(stored: Bytes | string): string {
  const column = decode(stored);
  return column.includes("\\") ? JSON.parse(`"${column}"`) : column;
}

/** An entry as JSON. In place of a prompt it holds the hash under which `keep` has stored that. */
export function encodeEntry(entry: Entry, keep: (prompt: Prompt) => string): string {
  if (!("spec" in entry) || !entry.spec.prompt) return JSON.stringify(entry);
  return JSON.stringify({ ...entry, spec: { ...entry.spec, prompt: keep(entry.spec.prompt) } });
}

/** Gives the entry as written and not the schema's copy, which would reorder keys and drop a `__proto__`. */
export function decodeEntry(json: Bytes | string, promptOf: (hash: string) => Prompt): Entry {
  const entry = JSON.parse(decode(json));
  const hash = entry?.spec?.prompt;
  // A prompt is checked once, when it is loaded, and not again for each of a thousand siblings.
  if (typeof hash === "string") entry.spec.prompt = { system: "", tools: [] };
  check(entry);
  if (typeof hash === "string") entry.spec.prompt = promptOf(hash);
  return entry;
}

export function damagedEntry(
  { sessionId, agentId, seq }: { sessionId: string; agentId: string; seq: number },
  cause: unknown,
): CoveyError {
  return new CoveyError(
    `Session ${sessionId} is damaged in the store: entry ${seq} of agent ${agentId} cannot be read ` +
      `(${printable(messageOf(cause))}). Restore the store from a backup, or run: covey sessions remove ${sessionId}`,
    { code: "store", cause },
  );
}

function check(entry: unknown): void {
  // JSON leaves out a field that is undefined, which is a fair value for one that may hold anything.
  const issue = entryIssues(entry).find(
    (found) => !(found.code === "invalid_type" && found.expected === "nonoptional"),
  );
  if (issue) throw new Error(`${issue.path.join(".") || "entry"}: ${issue.message}`);
}

function hashOf(json: string): string {
  return createHash("sha256").update(json).digest("base64url");
}

/** The prompts that are in memory, so that each is serialised once and read back as one shared object. */
export class KnownPrompts {
  readonly #hashes = new WeakMap<Prompt, string>();
  readonly #prompts = new Map<string, WeakRef<Prompt>>();
  readonly #forget = new FinalizationRegistry<string>((hash) => {
    if (!this.#prompts.get(hash)?.deref()) this.#prompts.delete(hash);
  });

  /** A prompt's hash, and its JSON if that had to be made. */
  identify(prompt: Prompt): { hash: string; json?: string } {
    const known = this.#hashes.get(prompt);
    if (known) return { hash: known };
    const json = JSON.stringify(prompt);
    const hash = hashOf(json);
    this.#remember(hash, prompt);
    return { hash, json };
  }

  find(hash: string, load: () => Bytes | string | undefined): Prompt {
    const known = this.#prompts.get(hash)?.deref();
    if (known) return known;
    const json = decode(load());
    if (hashOf(json) !== hash) throw new Error("its prompt is missing or altered");
    const prompt = JSON.parse(json);
    check({ type: "changed", spec: { prompt } });
    this.#remember(hash, prompt);
    return prompt;
  }

  #remember(hash: string, prompt: Prompt): void {
    this.#hashes.set(prompt, hash);
    if (this.#prompts.get(hash)?.deref()) return;
    this.#prompts.set(hash, new WeakRef(prompt));
    this.#forget.register(prompt, hash);
  }
}

// Options that may hold a secret are stored encrypted. The key lies with the providers' keys, apart from the store.
import { createCipheriv, createDecipheriv, createHmac, randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Paths } from "@covey/contracts";
import { sessionsKeyFile } from "../configuration/stored-keys.js";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The same value gives the same text. With no key to be had, as in a read-only home, the text opens to nothing. */
export function seal(value: unknown, paths: Paths): string {
  try {
    const file = sessionsKeyFile(paths);
    if (!existsSync(file)) createKey(file);
    const bytes = readFileSync(file);
    const text = JSON.stringify(value);
    const nonce = createHmac("sha256", bytes.subarray(32)).update(text).digest().subarray(0, NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, bytes.subarray(0, 32), nonce);
    const body = Buffer.concat([cipher.update(text), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
  } catch {
    return "";
  }
}

/** Undefined if the key is gone, or is another machine's. */
export function unseal(sealed: string, paths: Paths): unknown {
  try {
    const bytes = Buffer.from(sealed, "base64");
    const key = readFileSync(sessionsKeyFile(paths)).subarray(0, 32);
    const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    cipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const body = bytes.subarray(NONCE_BYTES + TAG_BYTES);
    return JSON.parse(Buffer.concat([cipher.update(body), cipher.final()]).toString());
  } catch {
    return undefined;
  }
}

/** A link appears whole and replaces nothing, so of two processes that start together both use the first one's key. */
function createKey(file: string): void {
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, randomBytes(64), { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}

import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { CoveyError, messageOf } from "@covey/contracts";
import type { PoolOptions } from "@covey/core";
import type { DataConverter } from "@temporalio/client";
import { REMOTE } from "./server.js";

/** An error with this code holds nothing of a child's work, and another worker may be set up differently. */
export const MISMATCH = { code: "remote_mismatch" };

const MIN_KEY_CHARS = 32;
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const BITS = { "remote.codec": 1, "remote.keyEnv": 2 };

/** All that goes to the server or to storage passes through this. */
export interface Codec {
  encode(bytes: Buffer): Promise<Buffer>;
  decode(bytes: Buffer): Promise<Buffer>;
}

type Step = Codec & { setting: keyof typeof BITS };
type PayloadCodec = NonNullable<DataConverter["payloadCodecs"]>[number];

/** The first byte says which steps were applied. With a key set, what was not encrypted is refused. */
export async function loadCodec({ settings, env }: Pick<PoolOptions, "settings" | "env">): Promise<Codec> {
  const { codec, keyEnv } = settings;
  const steps = [...(codec ? [await moduleStep(codec)] : []), ...(keyEnv ? [keyStep(keyEnv, env[keyEnv])] : [])];
  const header = steps.reduce((bits, { setting }) => bits | BITS[setting], 0);
  return {
    async encode(plain) {
      let bytes = plain;
      for (const step of steps) bytes = await step.encode(bytes);
      return Buffer.concat([Buffer.of(header), bytes]);
    },
    async decode(encoded) {
      const [setting] = Object.entries(BITS).find(([, bit]) => ((encoded[0] ?? 0) ^ header) & bit) ?? [];
      if (setting) throw new CoveyError(`${setting} is set on one side only. Set it on parent and workers.`, MISMATCH);
      let bytes = encoded.subarray(1);
      for (const step of steps.toReversed()) bytes = await step.decode(bytes);
      return bytes;
    },
  };
}

/** AES-256-GCM. The first key encrypts and any of them decrypts, so that keys can be changed while children run. */
function keyStep(variable: string, value = ""): Step {
  const texts = value.split(",").map((text) => text.trim());
  if (texts.some((text) => text.length < MIN_KEY_CHARS)) {
    const fault = value.trim() ? `holds a key of under ${MIN_KEY_CHARS} characters` : "is not set";
    const advice = "Make a key with `openssl rand -base64 32`.";
    throw new CoveyError(`The setting remote.keyEnv names ${variable}, which ${fault}. ${advice}`, REMOTE);
  }
  const keys = texts.map((text) => Buffer.from(hkdfSync("sha256", text, "", "covey remote", 32))) as [Buffer];
  return {
    setting: "remote.keyEnv",
    async encode(bytes) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv("aes-256-gcm", keys[0], nonce);
      return Buffer.concat([nonce, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
    },
    async decode(bytes) {
      for (const key of keys) {
        const plain = decrypt(bytes, key);
        if (plain) return plain;
      }
      throw new CoveyError(`No key in ${variable} decrypts the other side's data. Give both the same key.`, MISMATCH);
    },
  };
}

function decrypt(bytes: Buffer, key: Buffer): Buffer | undefined {
  try {
    const cipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]);
  } catch {
    return undefined;
  }
}

/** A Temporal `PayloadCodec`. Its payload is stored as a line of JSON for the metadata, and then the data. */
async function moduleStep(path: string): Promise<Step> {
  const codec = await importCodec(path);
  async function apply(method: keyof PayloadCodec, metadata: Record<string, Uint8Array>, data: Buffer) {
    try {
      const [payload] = await codec[method]([{ metadata, data }]);
      if (!payload) throw new Error("It gave no payload.");
      return { metadata: payload.metadata ?? {}, data: Buffer.from(payload.data ?? []) };
    } catch (cause) {
      throw new CoveyError(`The codec ${path} could not ${method}: ${messageOf(cause)}`, { ...MISMATCH, cause });
    }
  }
  return {
    setting: "remote.codec",
    async encode(bytes) {
      const { metadata, data } = await apply("encode", { encoding: Buffer.from("binary/plain") }, bytes);
      const fields = Object.entries(metadata).map(([name, value]) => [name, Buffer.from(value).toString("base64")]);
      return Buffer.concat([Buffer.from(`${JSON.stringify(fields)}\n`), data]);
    },
    async decode(bytes) {
      const end = bytes.indexOf("\n");
      const fields: [string, string][] = JSON.parse(bytes.toString("utf8", 0, end));
      const given = Object.fromEntries(fields.map(([name, value]) => [name, Buffer.from(value, "base64")]));
      const { metadata, data } = await apply("decode", given, bytes.subarray(end + 1));
      // By custom, a codec passes on what is not its own.
      if (Buffer.from(metadata.encoding ?? []).toString() === "binary/plain") return data;
      throw new CoveyError(`The codec ${path} does not decode the other side's data.`, MISMATCH);
    },
  };
}

async function importCodec(path: string): Promise<PayloadCodec> {
  try {
    // A relative path would run whatever a repository has there.
    if (!isAbsolute(path)) throw new Error("It must be an absolute path.");
    const { default: codec } = await import(pathToFileURL(path).href);
    if (typeof codec?.encode === "function" && typeof codec.decode === "function") return codec;
    throw new Error("Its default export must have the methods encode and decode.");
  } catch (cause) {
    throw new CoveyError(`remote.codec (${path}) cannot be loaded: ${messageOf(cause)}`, { ...REMOTE, cause });
  }
}

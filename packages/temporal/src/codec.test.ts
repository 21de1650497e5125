import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadCodec } from "./codec.js";

const [OLD, NEW] = ["o".repeat(32), "n".repeat(32)];
const TEXT = Buffer.from("the heron\nand more");
const keyed = (KEY?: string, more = {}) => loadCodec({ settings: { keyEnv: "KEY", ...more }, env: { KEY } });
const using = (codec: string) => loadCodec({ settings: { codec }, env: {} });

function moduleWith(source: string): string {
  const folder = mkdtempSync(join(tmpdir(), "covey-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "codec.mjs"), source);
  return join(folder, "codec.mjs");
}

/** As Temporal's own are written: it wraps the whole payload, and passes on what is not its own. */
const reverser = (name: string) =>
  moduleWith(`
    const plain = { encoding: Buffer.from("binary/plain") };
    const isOwn = ({ metadata }) => String(metadata.encoding) === "${name}";
    export default {
      encode: async (all) => all.map(({ data }) => ({ metadata: { encoding: Buffer.from("${name}") }, data: data.toReversed() })),
      decode: async (all) => all.map((each) => (isOwn(each) ? { metadata: plain, data: each.data.toReversed() } : each)),
    };`);

test("the first key encrypts, and any decrypts", async () => {
  const [old, both] = [await keyed(OLD), await keyed(`${NEW}, ${OLD}`)];
  expect(await both.decode(await old.encode(TEXT))).toEqual(TEXT);
  expect(await (await keyed(NEW)).decode(await both.encode(TEXT))).toEqual(TEXT);
  await expect(old.decode(await both.encode(TEXT))).rejects.toThrow("No key in KEY decrypts");
  expect(await old.encode(TEXT)).not.toEqual(await old.encode(TEXT));
});

test("with a key, what was changed, cut short or never encrypted is refused", async () => {
  const [codec, plain] = [await keyed(OLD), await loadCodec({ settings: {}, env: {} })];
  const encoded = await codec.encode(TEXT);
  for (let at = 1; at < encoded.length; at++) {
    await expect(codec.decode(Buffer.from(encoded.map((byte, i) => (i === at ? byte ^ 1 : byte))))).rejects.toThrow(
      "No key",
    );
    await expect(codec.decode(encoded.subarray(0, at))).rejects.toThrow("No key");
  }
  await expect(codec.decode(await plain.encode(TEXT))).rejects.toThrow("remote.keyEnv is set on one side only");
  await expect(plain.decode(encoded)).rejects.toThrow("remote.keyEnv is set on one side only");
});

test("a Temporal payload codec is applied, alone or under a key", async () => {
  const codec = reverser("reversed");
  for (const each of [await using(codec), await keyed(OLD, { codec })]) {
    const encoded = await each.encode(TEXT);
    expect([encoded.includes("heron"), await each.decode(encoded)]).toEqual([false, TEXT]);
  }
  const other = await using(reverser("other"));
  await expect(other.decode(await (await using(codec)).encode(TEXT))).rejects.toThrow("does not decode");
});

test("a setting that cannot be followed is an error, and never plain text", async () => {
  await expect(keyed()).rejects.toThrow("names KEY, which is not set");
  await expect(keyed(`${OLD},short`)).rejects.toThrow("a key of under 32 characters");
  await expect(using("./codec.mjs")).rejects.toThrow("absolute path");
  await expect(using(moduleWith("export default {}"))).rejects.toThrow("encode and decode");
  const empty = await using(moduleWith("export default { encode: async () => [], decode() {} }"));
  await expect(empty.encode(TEXT)).rejects.toThrow("could not encode: It gave no payload");
});

import type { Block } from "@covey/contracts";
import { expect, test } from "vitest";
import { ask, endpoint, failure, greet, png, respond, sentFor, user } from "../../test/harness.js";

/** For each image, its media type as sent, or the note in its place. */
async function fateOf(...images: Block[]): Promise<string[]> {
  const { messages } = await sentFor("anthropic", { messages: images.map((image) => user(image)) });
  return messages.map(
    ({ content }: { content: [{ text?: string; source?: { media_type: string } }] }) =>
      content[0].text ?? content[0].source?.media_type,
  );
}

const times = (count: number, side: number) => Array.from({ length: count }, () => png(side));
const kept = (fates: string[]) => fates.filter((fate) => fate === "image/png").length;

test("an image past the provider's limits becomes a note, and a wrong media type is corrected", async () => {
  const heavy = {
    ...png(5),
    data: png(5)
      .data.replaceAll("=", "")
      .padEnd(5 * 1024 * 1024 + 4, "A"),
  };
  expect(
    await fateOf(png(8000), png(1, 8001), heavy, { ...png(5), mediaType: "image/jpeg" }, { ...png(5), data: "" }),
  ).toEqual([
    "image/png",
    expect.stringContaining("larger than"),
    expect.stringContaining("larger than"),
    "image/png",
    expect.stringContaining("cannot read"),
  ]);
});

test.each([
  [20, 3000, 20],
  [21, 2000, 21],
  [21, 2001, 11],
  [30, 2001, 20],
  [101, 10, 51],
])("of %i images %i pixels wide, the newest %i are sent", async (count, side, expected) => {
  const fates = await fateOf(...times(count, side));
  expect([kept(fates), kept(fates.slice(-expected))]).toEqual([expected, expected]);
});

test.each([
  ["unknown variant `image_url`, expected `text`", 0],
  ["No endpoints found that support image input", 0],
  ["You uploaded an unsupported image.", 1],
  ["Could not process image", 1],
])("after the refusal %j, the next try holds %i of two images", async (message, left) => {
  const refuse = respond(400, { error: { message } });
  const { provider, received } = await endpoint("chat", (response, request) =>
    (received.length === 1 ? refuse : greet)(response, request),
  );
  const messages = [user(png(1)), user(png(2))];
  expect((await failure(provider, { messages })).fault).toBe("transient");
  await ask(provider, { messages });
  expect([png(1), png(2)].filter(({ data }) => received[1]?.raw.includes(data))).toEqual([png(1)].slice(0, left));
});

test("a refusal that leaving images out does not cure is final", async () => {
  const { provider } = await endpoint("chat", respond(400, { error: { message: "Could not process image" } }));
  const messages = [user(png(1))];
  expect((await failure(provider, { messages })).fault).toBe("transient");
  expect((await failure(provider, { messages })).fault).toBe("rejected");
});

import type { Block, ProviderError } from "@covey/contracts";
import { expect, test } from "vitest";
import { ask, endpoint, failure, greet, png, respond, sentFor, user } from "../../test/harness.js";
import type { Image } from "./images.js";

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
  ["Invalid PNG image.", 1],
  ["base64 string of provided image cannot be decoded", 1],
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

/** Calls until the server accepts, as the retries would. Gives the images that it then got. */
async function accepted(images: Image[], status: number, message: string, isRefused: (sent: Image[]) => boolean) {
  const sentIn = (raw: string) => images.filter(({ data }) => raw.includes(JSON.stringify(data).slice(1)));
  const { provider, received } = await endpoint("chat", (response, request) =>
    (isRefused(sentIn(received.at(-1)?.raw ?? "")) ? respond(status, { error: { message } }) : greet)(
      response,
      request,
    ),
  );
  const messages = images.map((image) => user(image));
  for (let attempt = 1; ; attempt++) {
    const error = await ask(provider, { messages }).then(
      () => undefined,
      (error: ProviderError) => error,
    );
    if (!error) return sentIn(received.at(-1)?.raw ?? "");
    if (error.fault !== "transient" || attempt === 5) throw error;
  }
}

const pngs = (length: number) => Array.from({ length }, (_, index) => png(index + 1));

test("an old damaged image, as after a resume, is found in few tries and does not cost the newest", async () => {
  const images = pngs(12);
  const sent = await accepted(images, 400, "Could not process image", (sent) => sent.includes(images[0]));
  expect(sent).toEqual(images.slice(-1));
});

test.each([
  "At most 4 image(s) may be provided in one request.",
  "At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels",
])("after the refusal %j, the older images are left out", async (message) => {
  const images = pngs(8);
  expect(await accepted(images, 400, message, (sent) => sent.length > 4)).toEqual(images.slice(-4));
});

test.each([2, 0])("a server with room for the bytes of %i images gets the newest that fit", async (room) => {
  const images = pngs(4).map((image) => ({ ...image, data: image.data.replace(/=*$/, "").padEnd(40_000, "A") }));
  const sent = await accepted(images, 413, "Request Entity Too Large", (sent) => sent.length > room);
  expect(sent).toEqual(images.slice(4 - room));
});

test.each([
  [413, "Request Entity Too Large"],
  [400, "Invalid schema for function 'draw': 'image' has no type"],
])("images are not blamed for HTTP %i, %j, if the cause is text", async (status, message) => {
  const { provider } = await endpoint("chat", respond(status, { error: { message } }));
  const messages = [user(png(1), { type: "text", text: "word ".repeat(1000) })];
  expect((await failure(provider, { messages })).fault).toBe("rejected");
});

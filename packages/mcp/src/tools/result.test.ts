import { type ToolOutput, textOf } from "@covey/contracts";
import { expect, test } from "vitest";
import type { ServerResult } from "../client/link.js";
import { renderResult } from "./result.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

function png({ width = 1, padding = 0 }): string {
  const bytes = Buffer.concat([Buffer.from(PIXEL, "base64"), Buffer.alloc(padding)]);
  bytes.writeUInt32BE(width, 16);
  return bytes.toString("base64");
}

async function render(result: ServerResult): Promise<ToolOutput & { text: string; saved: Buffer[] }> {
  const saved: Buffer[] = [];
  const output = await renderResult(result, {
    maxTextBytes: 1000,
    save: async (data, extension) => `/saved/${saved.push(Buffer.from(data))}.${extension}`,
  });
  return { ...output, text: textOf(output.content), saved };
}

test("an image's bytes decide its type", async () => {
  const data = `data:image/jpeg;base64,${PIXEL}`;
  const { content } = await render({ content: [{ type: "image", mimeType: "image/jpeg", data }] });
  expect(content).toEqual([{ type: "image", mediaType: "image/png", data: PIXEL }]);
});

test.each([
  ["image", "image/svg+xml", /not a PNG.*\/saved\/1\.svg/, btoa("<svg/>")],
  ["image", "image/png", /not a PNG/, PIXEL.slice(0, 12)],
  ["image", "image/png", /over 8000 pixels/, png({ width: 8001 })],
  ["image", "image/png", /over 5 MB/, png({ padding: 4_000_000 })],
  ["audio", "audio/wav", /The audio.*\/saved\/1\.wav/, btoa("RIFF")],
  ["audio", "../../x", /\/saved\/1\.bin/, btoa("RIFF")],
])("%s of type %s is saved and not shown: %s", async (type, mimeType, reason, data) => {
  const { content, saved } = await render({ content: [{ type, mimeType, data }] });
  expect(content).toEqual([{ type: "text", text: expect.stringMatching(reason) }]);
  expect(saved[0]?.equals(Buffer.from(data, "base64"))).toBe(true);
});

test("images past the tenth are saved", async () => {
  const { content, saved } = await render({ content: Array(12).fill({ type: "image", data: PIXEL }) });
  expect(content.filter(({ type }) => type === "image")).toHaveLength(10);
  expect(saved).toHaveLength(2);
});

test.each<[ServerResult, string]>([
  [{}, "(no output)"],
  [{ content: [{ type: "text", text: " \n" }], isError: true }, "The tool failed and gave no reason."],
  [{ content: [], structuredContent: { n: 1 } }, '{"n":1}'],
  [{ content: [{ type: "text", text: "one" }], structuredContent: { result: "one" } }, "one"],
  [
    { content: [{ type: "text", text: 'Got:\n{ "b": 2, "a": 1 }' }], structuredContent: { a: 1, b: 2 } },
    'Got:\n{ "b": 2, "a": 1 }',
  ],
  [{ content: [{ type: "video", url: "v" }] }, '{"type":"video","url":"v"}'],
  [{ content: [{ type: "text", text: "half \ud83d" }] }, "half \ufffd"],
])("%j reads as %s", async (result, text) => {
  expect(await render(result)).toMatchObject({ content: [{ type: "text", text }], isError: result.isError ?? false });
});

test("output that cannot be saved is still shown in part", async () => {
  const output = await renderResult(
    { content: [{ type: "text", text: "ééé" }] },
    { maxTextBytes: 3, save: () => Promise.reject(new Error("disk full")) },
  );
  expect(output.isError).toBe(false);
  expect(textOf(output.content)).toMatch(/^é\n\n.*first 2 of this output's 6 bytes.*disk full/);
});

test.each([{ tickets: ["T_1", "T_2"] }, { count: 2 }, { id: "Found" }, { a: 1, b: 2 }])(
  "structured content that the text does not hold is shown too: %j",
  async (structuredContent) => {
    const { content } = await render({ content: [{ type: "text", text: "Found 2 tickets." }], structuredContent });
    expect(content).toMatchObject([{ text: "Found 2 tickets." }, { text: JSON.stringify(structuredContent) }]);
  },
);

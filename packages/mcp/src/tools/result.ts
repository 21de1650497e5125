import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Block, cutToBytes, type Host, messageOf, type ToolOutput, textOf } from "@covey/contracts";
import { z } from "zod";
import type { ServerResult } from "../client/requests.js";
import type { Limits } from "../limits.js";
import { imageBlock } from "./images.js";
import { isHeldBy } from "./structured.js";

export interface Rendering {
  maxTextBytes: number;
  /** Keeps what the model is not shown, and gives the file's path. */
  save(data: string | Uint8Array, extension: string): Promise<string>;
}

export function renderingFor(host: Host, limits: Limits): Rendering {
  return {
    maxTextBytes: limits.outputBytes,
    async save(data, extension) {
      const path = join(host.folder, "mcp", `${randomUUID()}.${extension}`);
      await host.ports.files.write(path, data);
      return path;
    },
  };
}

/** With more than 20 images in a request, Anthropic lowers the size that it accepts. */
const MAX_IMAGES = 10;

const label = z.string().nullish();
const contentSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal(["image", "audio"]), data: z.string(), mimeType: label }),
  z.object({
    type: z.literal("resource"),
    resource: z.object({ uri: z.string(), mimeType: label, text: label, blob: label }),
  }),
  z.object({ type: z.literal("resource_link"), uri: z.string(), name: label, description: label }),
]);

/** A server's result as a model can take it. What does not fit is kept in files, which the result names. */
export async function renderResult(result: ServerResult, rendering: Rendering): Promise<ToolOutput> {
  const blocks: Block[] = [];
  let images = 0;
  for (const content of result.content ?? []) {
    for (const block of await blocksOf(content, rendering, images < MAX_IMAGES)) {
      if (block.type === "image") images++;
      if (block.type === "image" || block.text.trim()) blocks.push(block);
    }
  }
  const { structuredContent } = result;
  if (structuredContent != null && !isHeldBy(result.content ?? [], structuredContent))
    blocks.push(text(JSON.stringify(structuredContent)));
  if (blocks.length === 0) blocks.push(text(result.isError ? "The tool failed and gave no reason." : "(no output)"));
  return { content: await withinLimit(blocks, rendering), isError: result.isError === true };
}

async function blocksOf(raw: unknown, rendering: Rendering, roomForImage: boolean): Promise<Block[]> {
  const content = contentSchema.safeParse(raw).data;
  const binary = async (title: string, base64: string, mimeType: string | null | undefined): Promise<Block> => {
    const bytes = Buffer.from(base64.replace(/^data:[^,]*,/, ""), "base64");
    const image = imageBlock(bytes);
    if ("type" in image && roomForImage) return image;
    const refusal = "type" in image ? `a result shows ${MAX_IMAGES} images at most` : image.refusal;
    const why = content?.type === "image" || "type" in image || mimeType?.startsWith("image/") ? `: ${refusal}` : "";
    const where = await keep(bytes, extensionOf(mimeType), rendering);
    return text(`[${title} (${mimeType ?? "unknown type"}, ${bytes.length} bytes) is not shown${why}. ${where}]`);
  };

  switch (content?.type) {
    case "text":
      return [text(content.text)];
    case "image":
    case "audio":
      return [await binary(`The ${content.type}`, content.data, content.mimeType)];
    case "resource": {
      const { uri, mimeType, text: body, blob } = content.resource;
      if (body != null || blob == null) return [text(`[Resource ${uri}]\n${body ?? ""}`)];
      const decoded = mimeType?.startsWith("text/") ? Buffer.from(blob, "base64").toString() : undefined;
      if (decoded !== undefined) return [text(`[Resource ${uri}]\n${decoded}`)];
      return [text(`[Resource ${uri}]`), await binary("Its content", blob, mimeType)];
    }
    case "resource_link":
      return [text([`[Link to ${content.uri}]`, content.name, content.description].filter(Boolean).join("\n"))];
    default:
      return [text(JSON.stringify(raw))];
  }
}

async function withinLimit(blocks: Block[], rendering: Rendering): Promise<Block[]> {
  const whole = textOf(blocks);
  const size = Buffer.byteLength(whole);
  if (size <= rendering.maxTextBytes) return blocks;
  const start = cutToBytes(whole, rendering.maxTextBytes);
  const where = await keep(whole, "txt", rendering);
  const note = `[Only the first ${Buffer.byteLength(start)} of this output's ${size} bytes are shown. ${where}]`;
  return [text(`${start}\n\n${note}`), ...blocks.filter((block) => block.type === "image")];
}

/**
 * Saves to a file and says where. It never throws: the call has already run, and a full disk must not make it look
 * failed.
 */
function keep(data: string | Uint8Array, extension: string, rendering: Rendering): Promise<string> {
  return rendering.save(data, extension).then(
    (path) => `The whole is in ${path}`,
    (error) => `It could not be saved: ${messageOf(error)}`,
  );
}

function extensionOf(mimeType: string | null | undefined): string {
  return /^\w+\/(?:x-)?([a-z0-9]{1,8})(?:$|[+;])/.exec(mimeType?.toLowerCase() ?? "")?.[1] ?? "bin";
}

function text(value: string): Block {
  return { type: "text", text: value.toWellFormed() };
}

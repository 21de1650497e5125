import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { type ContentBlock, type EmbeddedResource, RequestError } from "@agentclientprotocol/sdk";
import type { Block } from "@covey/contracts";
import { fenced } from "./markdown.js";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

/** The person's words come first, as one block, since only that may be a slash command. What they attached follows. */
export function promptOf(blocks: readonly ContentBlock[]): { text: string; attached: Block[] } {
  let text = "";
  const attached: Block[] = [];
  const mention = (words: string): void => {
    text += `${/\S$/.test(text) ? " " : ""}${words} `;
  };
  for (const block of blocks) {
    if (block.type === "text") text += text.endsWith(" ") ? block.text.replace(/^ /, "") : block.text;
    else if (block.type === "image") attached.push(imageOf(block.mimeType, block.data));
    else if (block.type === "resource_link") mention(linkTo(block.uri));
    else if (block.type === "resource") {
      const content = contentOf(block);
      mention(content ? nameOf(block.resource.uri) : linkTo(block.resource.uri));
      if (content) attached.push(content);
    } else throw RequestError.invalidParams(undefined, `a prompt cannot hold ${block.type}`);
  }
  return { text: text.trim(), attached };
}

/** A file is named as a person would with `@`, so that it is read through the gate. */
function linkTo(uri: string): string {
  const file = fileOf(uri);
  if (!file) return uri;
  const mention = /[\s"]/.test(file.path) ? `@"${file.path}"` : `@${file.path}`;
  return file.part ? `${mention} (${file.part})` : mention;
}

function nameOf(uri: string): string {
  const file = fileOf(uri);
  return file ? basename(file.path) : uri;
}

function fileOf(uri: string): { path: string; part: string } | undefined {
  try {
    return { path: fileURLToPath(uri), part: new URL(uri).hash.slice(1) };
  } catch {
    return undefined;
  }
}

/** Nothing for another kind of binary file, which Covey reads for itself if it is on disk. */
function contentOf({ resource }: EmbeddedResource): Block | undefined {
  const file = fileOf(resource.uri);
  if ("text" in resource) {
    const source = file ? `${file.path}${file.part && ` (${file.part})`}` : resource.uri;
    return { type: "text", text: `Attached from ${source}:\n${fenced(resource.text)}` };
  }
  if (resource.mimeType?.startsWith("image/")) return imageOf(resource.mimeType, resource.blob);
  if (file) return undefined;
  const kind = resource.mimeType ?? "binary data";
  throw RequestError.invalidParams(undefined, `${resource.uri} is ${kind}. Only text and images can be embedded`);
}

function imageOf(mimeType: string, data: string): Block {
  const mediaType = IMAGE_TYPES.find((type) => type === mimeType.toLowerCase().replace("/jpg", "/jpeg"));
  if (mediaType) return { type: "image", mediaType, data };
  throw RequestError.invalidParams(undefined, `an image must be PNG, JPEG, GIF or WebP, and this is ${mimeType}`);
}

import { CoveyError, type WebResponse } from "@covey/contracts";
import { asBuffer, createDecoder, detectEncoding, type Encoding } from "../files/encoding.js";
import { htmlToMarkdown } from "./markdown.js";

const BINARY_TYPES = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip|wasm)$)/;
const CHARSET = /charset\s*=\s*["']?([\w.:-]+)/i;
const DECLARED_IN_PAGE = /<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w.:-]+)/i;

/** A response as text for a model: HTML as Markdown, other text as it is. */
export async function pageText({ headers, body }: WebResponse, address: string, hasShell = false): Promise<string> {
  const contentType = headers["content-type"] ?? "";
  const type = contentType.replace(/;.*/, "").trim().toLowerCase();
  const start = asBuffer(body).toString("latin1", 0, 2048);
  const declared = CHARSET.exec(contentType)?.[1];
  const detected = detectEncoding(body);
  if (BINARY_TYPES.test(type) || start.startsWith("%PDF-") || (!detected && !/^utf-16/i.test(declared ?? ""))) {
    const kind = /^[\w.+-]{1,30}\/[\w.+-]{1,80}$/.test(type) ? type : "unknown type";
    throw new CoveyError(
      `${address} is binary (${kind}), and WebFetch reads only text.${hasShell ? " Download it with Bash if you need it." : ""}`,
    );
  }
  const isHtml = /^(text\/html|application\/xhtml\+xml)$/.test(type) || (!type && /<(!doctype html|html)/i.test(start));
  const inPage = isHtml || type.endsWith("xml") ? DECLARED_IN_PAGE.exec(start)?.[1] : undefined;
  const text = decode(body, detected?.markBytes ? undefined : (declared ?? inPage), detected);
  return (isHtml ? await htmlToMarkdown(text, address) : text).replaceAll("\r\n", "\n").trim();
}

function decode(body: Uint8Array, label: string | undefined, detected: Encoding | undefined): string {
  const name = knownCharset(label) ?? detected?.name;
  return name === "windows-1252" ? createDecoder({ name, markBytes: 0 })(body) : new TextDecoder(name).decode(body);
}

function knownCharset(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

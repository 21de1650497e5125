import { isObject, type JsonObject } from "../wire/json.js";
import type { Refusal } from "../wire/protocol.js";

/** An error body, out of the many shapes that servers give it. */
export interface Complaint {
  /** The response's, or else the one that the body stands for. */
  status: number | undefined;
  message: string;
  /** Its types and codes, joined by spaces. */
  codes: string;
  /** The context window, if a field names it. */
  window?: number;
}

/** An error inside a stream has no status of its own. */
const STATUS_OF_CODE: readonly [RegExp, number][] = [
  [/overloaded/, 529],
  [/rate_limit/, 429],
  [/authentication|invalid_api_key/, 401],
  [/billing_error/, 402],
  [/permission/, 403],
  [/not_found/, 404],
  [/invalid_|_policy/, 400],
];

export function readComplaint({ body, status }: Refusal): Complaint {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  if (!isObject(outer)) return { status, message: plainText(String(outer ?? "")), codes: "" };
  const error = isObject(outer.error) ? outer.error : outer;
  const details = isObject(error.details) ? error.details : {};
  const codes = [error.type, error.code, details.error_code].filter(Boolean).join(" ");
  return {
    status: status ?? impliedStatus(error, codes),
    message: messageIn(error),
    codes,
    ...(typeof error.n_ctx === "number" && { window: error.n_ctx }),
  };
}

function impliedStatus(error: JsonObject, codes: string): number | undefined {
  const code = Number(error.code ?? error.status);
  return code >= 400 && code < 600 ? code : STATUS_OF_CODE.find(([pattern]) => pattern.test(codes))?.[1];
}

function messageIn(error: JsonObject): string {
  const said = error.message ?? error.error ?? error.detail ?? error.msg ?? error;
  // OpenRouter puts what the model's own provider said under `metadata`.
  const upstream = isObject(error.metadata) && typeof error.metadata.raw === "string" ? `: ${error.metadata.raw}` : "";
  return (typeof said === "string" ? said : JSON.stringify(said)) + upstream;
}

/** Of a web page only the title is kept. */
function plainText(text: string): string {
  if (!text.trimStart().startsWith("<")) return text;
  const title = /<(?:title|h1)[^<>]*>([^<]{1,200})</i.exec(text)?.[1]?.trim();
  return title ? `a web page titled "${title}"` : "a web page";
}

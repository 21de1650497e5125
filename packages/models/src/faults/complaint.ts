import { isRecord } from "@covey/internal";
import type { JsonObject } from "../wire/json.js";
import type { Refusal } from "../wire/protocol.js";

/** An error body, out of the many shapes that servers give it. */
export interface Complaint {
  /** The response's, or else the one that the body stands for. */
  status: number | undefined;
  message: string;
  /** Its types and codes, and the parameter or quotas that it names, joined by spaces. */
  codes: string;
  /** The object that holds these, for the fields that only some servers have. */
  error: JsonObject;
}

/** An error inside a stream has no status of its own. */
const STATUS_OF_CODE: readonly [RegExp, number][] = [
  [/overloaded/, 529],
  [/rate_limit|too_many_requests|RESOURCE_EXHAUSTED/, 429],
  [/authentication|invalid_api_key/, 401],
  [/billing_error/, 402],
  [/permission/, 403],
  [/not_found/, 404],
  [/invalid_|_policy/, 400],
];

export function readComplaint({ body, status }: Refusal): Complaint {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  if (!isRecord(outer)) return { status, message: plainText(String(outer ?? "")), codes: "", error: {} };
  const error = isRecord(outer.error) ? outer.error : outer;
  const details = [error.details].flat().filter(isRecord).flatMap(codesInDetail);
  const codes = [error.type, error.code, error.status, error.param, ...details].filter(Boolean).join(" ");
  return { status: status ?? impliedStatus(error, codes), message: messageIn(error), codes, error };
}

/** Anthropic's one detail, or one of Google's several. */
function codesInDetail({ error_code, reason, violations }: JsonObject): unknown[] {
  const quotas = [violations].flat().filter(isRecord);
  return [error_code, reason, ...quotas.map((quota) => quota.quotaId)];
}

function impliedStatus(error: JsonObject, codes: string): number | undefined {
  const given = [error.code, error.status, error.status_code].map(Number).find((code) => code >= 400 && code < 600);
  return given ?? STATUS_OF_CODE.find(([pattern]) => pattern.test(codes))?.[1];
}

function messageIn(error: JsonObject): string {
  const said = error.message ?? error.error ?? error.detail ?? error.msg ?? error.status_msg ?? error;
  // OpenRouter puts what the model's own provider said under `metadata`.
  const upstream = isRecord(error.metadata) && typeof error.metadata.raw === "string" ? `: ${error.metadata.raw}` : "";
  return (typeof said === "string" ? said : JSON.stringify(said)) + upstream;
}

/** Of a web page only the title is kept. */
function plainText(text: string): string {
  if (!text.trimStart().startsWith("<")) return text;
  const title = /<(?:title|h1)[^<>]*>([^<]{1,200})</i.exec(text)?.[1]?.trim();
  return title ? `a web page titled "${title}"` : "a web page";
}

import { codeOf, messageOf, ProviderError, type ProviderFault, printable, type Usage } from "@covey/contracts";
import { ConnectionFailure } from "../http/exchange.js";
import { BrokenReply, ForeignReply, Refusal } from "../wire/protocol.js";
import { contextLimitOf, faultOf, isBadCall, NEVER_FITS } from "./classify.js";
import { type Complaint, readComplaint } from "./complaint.js";
import { limitReset, retryAfter } from "./resets.js";

const MAX_QUOTED_CHARACTERS = 500;

/** For keys that Covey was never told, such as one inside an AI SDK model. */
const KEY_LIKE = /\b(?:sk-|gsk_|xai-|AIza)[\w-]{16,}/g;

const UNREACHABLE: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "there is no such host",
  EAI_AGAIN: "the host's name could not be looked up",
  EHOSTUNREACH: "there is no route to the host",
  ENETUNREACH: "the network is unreachable",
  CONNECT_TIMEOUT: "the host does not answer",
};

/** What a message needs in order to say where a call went and what to change. */
export interface CallSite {
  provider: string;
  model: string;
  /** Without credentials or query. */
  address: string;
  /** Where the key and the address are set. */
  keySource: string;
  addressSource: string;
  proxyVariable?: string;
  secrets: readonly string[];
  usage?: Usage;
}

/** A server's refusal, from which a next request may learn. */
export class ExplainedRefusal extends ProviderError {
  /** The server's own words and codes, if it refused before any of a reply came. */
  said = "";
}

/** The `ProviderError` for whatever ended a call. */
export function explain(error: unknown, site: CallSite): ProviderError {
  if (ProviderError.is(error)) return error;
  if (error instanceof Refusal) return explainRefusal(error, site);
  if (error instanceof ConnectionFailure) return explainConnection(error, site);
  if (error instanceof ForeignReply) {
    const what = `${site.provider} answered with ${error.message}, not a model's reply.`;
    return new ProviderError("rejected", `${what} ${checkAddress(site)}`);
  }
  const what = error instanceof BrokenReply ? error.message : `could not be read: ${quote(messageOf(error), site)}`;
  return new ProviderError("transient", `The reply from ${site.provider} ${what}. Try again.`, { usage: site.usage });
}

function explainRefusal(refusal: Refusal, site: CallSite): ProviderError {
  const complaint = readComplaint(refusal);
  const fault = faultOf(complaint, refusal.headers);
  const [what, advice] = wording(fault, complaint, site);
  const redirect = refusal.headers.location && `redirected to ${String(refusal.headers.location).replace(/\?.*/, "")}`;
  const said = [refusal.status && `HTTP ${refusal.status}`, quote(redirect || complaint.message, site)];
  const limited = fault === "quota" || fault === "rate_limit";
  const error = new ExplainedRefusal(fault, `${what} (${said.filter(Boolean).join(": ")}). ${advice}`, {
    status: refusal.status,
    retryAfterMs: limited
      ? limitReset(complaint, refusal.headers, Date.now())
      : retryAfter(refusal.headers, Date.now()),
    contextLimit: fault === "overflow" ? contextLimitOf(complaint) : undefined,
    usage: site.usage,
  });
  if (refusal.status) error.said = quote(`${complaint.message} ${complaint.codes}`, site);
  return error;
}

function wording(fault: ProviderFault, complaint: Complaint, site: CallSite): [what: string, advice: string] {
  const { provider, model, keySource } = site;
  if (isBadCall(complaint)) return [`${provider} could not read a tool call that ${model} wrote`, "Try again."];
  if (complaint.message.includes("anthropic-workspace-id")) {
    const header = `"anthropic-workspace-id" under providers.${provider}.headers in settings`;
    return [`${provider} needs to know the key's workspace`, `Give its id as ${header}, or use a workspace's own key.`];
  }
  switch (fault) {
    case "auth":
      return complaint.status === 403
        ? [`${provider} denied access`, `Check that the key in ${keySource} may use ${model}.`]
        : [`${provider} did not accept the API key`, `Check ${keySource}.`];
    case "quota":
      return [
        `The ${provider} account is out of credit or quota`,
        "Wait for its limit to reset, add credit or use another provider.",
      ];
    case "rate_limit":
      return [`${provider} is overloaded or limiting the rate`, "Try again later, or lower --max-concurrent-agents."];
    case "overflow":
      return [`The conversation does not fit ${provider}/${model}`, "Shorten it, or use a model with a larger window."];
    case "stale_reasoning":
      return [`${provider} refused the conversation's earlier reasoning`, "Try again without it."];
    case "rejected":
      return [`${provider} refused the request`, adviceOnRejection(complaint, site)];
    default:
      return [`${provider} failed to answer`, "Try again later."];
  }
}

function adviceOnRejection({ status = 400, message }: Complaint, site: CallSite): string {
  const settings = `providers.${site.provider}`;
  if (status === 407) return `Put the proxy's user name and password in ${site.proxyVariable ?? "HTTPS_PROXY"}.`;
  if (NEVER_FITS.test(message)) {
    return `One request exceeds the account's rate limit. Raise that, or set a lower ${settings}.maxOutputTokens and contextWindow in settings.`;
  }
  if (status === 413) return "The request has too many bytes: use fewer or smaller images and files.";
  if (/tools with reasoning_effort/i.test(message)) return `Set ${settings}.api to "responses" in settings.`;
  if (status === 404 && site.address.endsWith("/responses") && !message.includes(site.model)) {
    return `${checkAddress(site)} If it has no Responses API, set ${settings}.api to "chat" in settings.`;
  }
  if (status === 404) return `Check that it has a model named ${site.model}. ${checkAddress(site)}`;
  if (status < 400 || status === 405) return checkAddress(site);
  if (/max_(?:completion_|output_)?tokens/.test(message)) return `Set a lower ${settings}.maxOutputTokens in settings.`;
  return `Check that ${site.model} is the right model and supports what was asked.`;
}

function explainConnection({ cause, message }: ConnectionFailure, site: CallSite): ProviderError {
  const code = codeOf(cause) ?? "";
  const proxy = site.proxyVariable ? ` through the proxy in ${site.proxyVariable}` : "";
  const failure = (fault: ProviderFault, why: string, advice: string): ProviderError =>
    new ProviderError(fault, `Cannot reach ${site.provider} at ${site.address}${proxy}: ${why}. ${advice}`);
  const check = `Check ${site.proxyVariable ?? site.addressSource}`;
  const unreachable = UNREACHABLE[code];
  if (unreachable)
    return failure("unreachable", `${unreachable} (${code})`, `${check}, and that the server is running.`);
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const advice = "If it comes from a private authority, name that authority's file in NODE_EXTRA_CA_CERTS.";
    return failure("rejected", `its certificate is not trusted (${code})`, advice);
  }
  if (/^HPE_|WRONG_VERSION/.test(code) || /wrong version number|packet length too long/.test(message)) {
    return failure("rejected", "it speaks another protocol", `${check}: should it be http or https?`);
  }
  return failure("transient", `the connection was lost (${code || quote(message, site)})`, "Try again.");
}

function checkAddress({ address, addressSource }: CallSite): string {
  return `Check that ${address} is the API's address (${addressSource}).`;
}

/** A server's words as one short, harmless line. Keys go before the cut, which could leave part of one. */
function quote(text: string, { secrets }: CallSite): string {
  const redacted = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
  const line = printable(redacted.replace(KEY_LIKE, "[redacted]").replace(/\s+/g, " ").trim().replace(/\.$/, ""));
  return line.length > MAX_QUOTED_CHARACTERS ? `${line.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed()}…` : line;
}

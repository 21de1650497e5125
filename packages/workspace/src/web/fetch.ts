import {
  CoveyError,
  defineTool,
  messageOf,
  type Tool,
  type ToolContext,
  type ToolInput,
  type ToolOutput,
  textOf,
  textOutput,
  toolInputs,
  type WebResponse,
} from "@covey/contracts";
import { hasTool, staysInSandbox, withDetails } from "@covey/internal";
import { descriptions } from "../descriptions.js";
import { outputFile } from "../output-file.js";
import { shownSize } from "../wording.js";
import { pageText } from "./page-text.js";
import { PAGE_READER_SYSTEM, pageQuestion, untrusted } from "./prompts.js";

type Input = ToolInput<"WebFetch">;

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const SHORT_PAGE_LENGTH = 20_000;
const MAX_READ_LENGTH = 200_000;
const MAX_ANSWER_TOKENS = 4096;
const ACCEPT = "text/markdown, text/html;q=0.9, */*;q=0.8";

export function webFetchTool(): Tool<Input> {
  return defineTool({
    name: "WebFetch",
    description: descriptions.WebFetch,
    input: toolInputs.WebFetch,
    effect: "read",
    access: (input) => [{ kind: "fetch", url: webAddress(input.url) }],
    run: fetchPage,
  });
}

/** Normalises a URL, so that the gate checks exactly what is then requested. */
function webAddress(text: string, base?: string): string {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    const problem = base ? `${base} redirects to something that` : JSON.stringify(text);
    throw new CoveyError(`${problem} is not a web address. WebFetch takes those that start with http:// or https://.`);
  }
  if (url.username || url.password)
    throw new CoveyError("WebFetch does not take an address with a user name or password.");
  url.hash = "";
  return url.href;
}

async function fetchPage(input: Input, context: ToolContext): Promise<ToolOutput> {
  const { address, response } = await followRedirects(webAddress(input.url), context);
  const { STATUS_CODES } = await import("node:http");
  const details = { bytes: response.body.length, code: response.status, codeText: STATUS_CODES[response.status] ?? "" };
  return withDetails(await pageOutput(input, address, response, context), details);
}

async function pageOutput(
  input: Input,
  address: string,
  response: WebResponse,
  context: ToolContext,
): Promise<ToolOutput> {
  if (response.status >= 300) {
    const text = await pageText(response, address).catch(() => "");
    return textOutput(
      `${address} answered with HTTP ${response.status}.${text && `\n${untrusted(text.slice(0, 1000))}`}`,
      true,
    );
  }
  // A sandbox has no network.
  const canDownload = hasTool(context.agent, "Bash") && !staysInSandbox(context.agent.state.spec);
  const text = await pageText(response, address, canDownload);
  const heading = `Fetched ${address}${response.truncated ? ` (only its first ${shownSize(MAX_BYTES)})` : ""}`;
  if (!text) return textOutput(`${heading}\nIt has no text. It may need JavaScript, which WebFetch does not run.`);
  const body = text.length <= SHORT_PAGE_LENGTH ? untrusted(text) : await summarise(text, input.prompt, context);
  return textOutput(`${heading}\n${body}`);
}

async function followRedirects(
  first: string,
  context: ToolContext,
): Promise<{ address: string; response: WebResponse }> {
  const { host, signal } = context;
  for (let address = first, hops = 0; ; hops++) {
    const response = await host.ports.web.request({
      url: address,
      headers: { accept: ACCEPT },
      maxBytes: MAX_BYTES,
      signal,
    });
    const { location } = response.headers;
    if (!REDIRECTS.includes(response.status) || !location) return { address, response };
    if (hops === MAX_REDIRECTS) throw new CoveyError(`${first} redirects more than ${MAX_REDIRECTS} times.`);
    address = webAddress(location, address);
    try {
      await context.authorize({ kind: "fetch", url: address });
    } catch (error) {
      throw new CoveyError(`The page redirects to ${address}, which was not fetched. ${messageOf(error)}`, {
        cause: error,
      });
    }
  }
}

/** Has a model answer the prompt from a long page, so that the page stays out of the agent's context. */
async function summarise(text: string, prompt: string, context: ToolContext): Promise<string> {
  const file = outputFile("page", context);
  const saved = await context.host.ports.files.write(file, untrusted(text)).then(
    () => ` Its whole text is in ${file}`,
    () => "",
  );
  try {
    const { answer, read } = await askAbout(text, prompt, context);
    const part = read < text.length ? `its first ${read} of ${text.length} characters` : "it";
    return `The page is long, so a model read ${part} and answered your prompt.${saved}\n${untrusted(answer)}`;
  } catch (error) {
    context.signal.throwIfAborted();
    const start = untrusted(text.slice(0, SHORT_PAGE_LENGTH));
    return `The page is long, and no model could read it for you (${messageOf(error)}). This is its start.${saved}\n${start}`;
  }
}

async function askAbout(text: string, prompt: string, context: ToolContext): Promise<{ answer: string; read: number }> {
  const { agent, host, signal } = context;
  const { contextWindow, maxOutputTokens } = await host.describeModel(agent.state.spec.model);
  // In some languages each character is a token, and the answer needs room too.
  const page = text.slice(0, Math.min(MAX_READ_LENGTH, Math.floor(contextWindow * 0.75)));
  const reply = await host.callModel(agent, {
    purpose: "web-fetch",
    system: PAGE_READER_SYSTEM,
    messages: [{ role: "user", parts: [{ type: "text", text: pageQuestion(untrusted(page), prompt) }] }],
    maxOutputTokens: Math.min(MAX_ANSWER_TOKENS, maxOutputTokens),
    signal,
  });
  const answer = textOf(reply.parts).trim();
  if (!answer) throw new CoveyError("its answer was empty");
  return { answer: reply.stop === "length" ? `${answer}\n[The answer was cut short.]` : answer, read: page.length };
}

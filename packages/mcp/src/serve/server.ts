import { PassThrough, type Readable, type Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Block, type Session, type SessionEvent, type SessionOptions, textOf } from "@covey/contracts";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ContentBlock,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { IDENTITY } from "../identity.js";
import { ApprovalQueue, ApprovalRelay } from "./approvals.js";
import { Calls } from "./calls.js";
import { INSTRUCTIONS, NO_NOTIFICATION, pauseNotice } from "./prompts.js";

/** A session offers `AgentSearch` only when it has more profiles than the description of `Agent` can list. */
const SERVED = ["Agent", "AgentSearch", "SendMessage", "TaskOutput", "TaskStop"];
const READ_ONLY = ["AgentSearch", "TaskOutput"];
const START_BACKGROUND_WORK = ["Agent", "SendMessage"];

export interface ServeOptions {
  /** Called when the client first needs a session. The session must be opened with these options. */
  openSession(options: Pick<SessionOptions, "coordinator" | "onApproval">): Promise<Session>;
  input: Readable;
  /** Nothing else may write to it. */
  output: Writable;
  /** Ends the service, as the end of `input` does. */
  signal?: AbortSignal;
}

/** The session that a client works in. */
interface Served {
  session: Session;
  calls: Calls;
  /** The requests that are being answered, oldest first. */
  requests: Set<ServerContext>;
  /** What to tell the client while a usage limit holds the session. */
  paused?: string;
}

export async function serve(options: ServeOptions): Promise<void> {
  let opening: Promise<Served> | undefined;
  // The transport would close as soon as its input ends, with requests unanswered.
  const input = options.input.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input, options.output);
  const connection = serveStdio(
    ({ era }) => {
      const server = new Server(IDENTITY, { capabilities: { tools: {}, logging: {} }, instructions: INSTRUCTIONS });
      // Opened on first use: the handshake is then answered at once, and has told whether the client can ask its user.
      answerRequests(server, (context) => {
        opening ??= openSession(server, era === "modern" ? context : undefined, options);
        return opening;
      });
      return server;
    },
    { transport },
  );
  await endOf(transport, options);
  // A client may send its requests and close its end at once. What can be answered without a model still is.
  await nextTurn();
  const opened = await opening?.catch(() => undefined);
  await nextTurn();
  await connection.close();
  options.input.unpipe(input);
  await opened?.session.close();
}

/** `first` is given for the current revision, which has no handshake and no messages outside a request. */
async function openSession(server: Server, first: ServerContext | undefined, options: ServeOptions): Promise<Served> {
  const { elicitation } = Object(
    first ? Reflect.get(first.mcpReq.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY) : server.getClientCapabilities(),
  );
  const takesForms = elicitation && (elicitation.form || !elicitation.url);
  const queue = first && new ApprovalQueue();
  const approvals = takesForms ? (queue ?? new ApprovalRelay(server)) : undefined;
  // As a coordinator the root cannot fork: it has no conversation to share.
  const session = await options.openSession({ coordinator: true, onApproval: approvals?.ask.bind(approvals) });
  const served: Served = { session, calls: new Calls(session, queue), requests: new Set() };
  session.on((event) => {
    if (event.type === "approval_closed") approvals?.withdraw(event.requestId);
    if (event.type === "paused") served.paused = pauseNotice(event.pause, event.waiting);
    if (event.type === "unpaused") served.paused = undefined;
    const message = logMessageOf(event, session);
    if (!message) return;
    const [request] = served.requests;
    const sending = first
      ? request?.mcpReq.log(message.level, message.data, IDENTITY.name)
      : server.sendLoggingMessage({ logger: IDENTITY.name, ...message });
    sending?.catch(() => {});
  });
  return served;
}

function answerRequests(server: Server, open: (context: ServerContext) => Promise<Served>): void {
  server.setRequestHandler("tools/list", async (_, context) => ({ tools: servedTools((await open(context)).session) }));

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const served = await open(context);
    const names = servedTools(served.session).map((tool) => tool.name);
    if (!names.includes(params.name)) {
      const message = `There is no tool "${params.name}". The tools are ${names.join(", ")}.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    served.requests.add(context);
    const answer = await served.calls.answer(params, context).finally(() => served.requests.delete(context));
    if (isInputRequiredResult(answer)) return answer;
    const notice: Block[] = served.paused ? [{ type: "text", text: served.paused }] : [];
    return { content: [...answer.content, ...notice].map(contentOf), isError: answer.isError };
  });
}

function servedTools(session: Session): Tool[] {
  return session
    .describe()
    .prompt.tools.filter(({ name }) => SERVED.includes(name))
    .map(({ name, description, inputSchema }) => ({
      name,
      description: START_BACKGROUND_WORK.includes(name) ? `${description}\n\n${NO_NOTIFICATION}` : description,
      inputSchema: { ...inputSchema, type: "object" },
      annotations: { readOnlyHint: READ_ONLY.includes(name) },
    }));
}

/**
 * The log message for an event that the root's model would normally be told of. Here the client takes that model's
 * place.
 */
function logMessageOf(
  event: SessionEvent,
  session: Session,
): { level: "info" | "warning" | "error"; data: string } | undefined {
  if (event.type === "fatal") return { level: "error", data: event.message };
  if (event.type === "paused")
    return { level: "warning", data: `${pauseNotice(event.pause, event.waiting)} ${event.pause.message}` };
  if (event.type === "unpaused") return { level: "info", data: "Work is no longer paused." };
  if (event.type !== "entry") return undefined;
  const { entry, agentId } = event;
  if (entry.type === "mail" && entry.mail.kind === "report" && session.agent(agentId)?.depth === 0) {
    return { level: "info", data: textOf(entry.mail.content) };
  }
  const agent = entry.type === "settled" ? session.agent(agentId) : undefined;
  if (agent?.depth !== 1 || !agent.background) return undefined;
  return { level: "info", data: `Agent ${agent.id} (${agent.description}) has ended: ${agent.status}.` };
}

function contentOf(block: Block): ContentBlock {
  return block.type === "text" ? block : { type: "image", data: block.data, mimeType: block.mediaType };
}

function endOf(transport: StdioServerTransport, { input, output, signal }: ServeOptions): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => resolve();
    if (signal?.aborted || input.readableEnded) end();
    signal?.addEventListener("abort", end);
    input.once("end", end).once("close", end);
    output.on("error", end);
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      end();
    };
  });
}

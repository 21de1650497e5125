import { randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Block, CoveyError, type Session, type SessionEvent, type SessionOptions, textOf } from "@covey/contracts";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  type ContentBlock,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { IDENTITY } from "../identity.js";
import { ApprovalRelay } from "./approvals.js";
import { followProgress } from "./progress.js";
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

interface Status {
  /** What to tell the client while a usage limit holds the session. */
  paused?: string;
}

export async function serve(options: ServeOptions): Promise<void> {
  const server = new Server(IDENTITY, { capabilities: { tools: {}, logging: {} }, instructions: INSTRUCTIONS });
  const status: Status = {};
  let opening: Promise<Session> | undefined;
  // Opened on first use: the handshake is then answered at once, and has told whether the client can ask its user.
  const session = (): Promise<Session> => {
    opening ??= openSession(server, options, status);
    return opening;
  };
  answerRequests(server, session, status);

  const ended = endOf(server, options);
  await server.connect(new StdioServerTransport(options.input, options.output));
  await ended;
  // A client may send its requests and close its end at once. What can be answered without a model still is.
  await nextTurn();
  const opened = await opening?.catch(() => undefined);
  await nextTurn();
  await server.close();
  await opened?.close();
}

async function openSession(server: Server, options: ServeOptions, status: Status): Promise<Session> {
  const relay = server.getClientCapabilities()?.elicitation?.form ? new ApprovalRelay(server) : undefined;
  // As a coordinator the root cannot fork: it has no conversation to share.
  const session = await options.openSession({ coordinator: true, onApproval: relay?.ask.bind(relay) });
  session.on((event) => {
    if (event.type === "approval_closed") relay?.withdraw(event.requestId);
    if (event.type === "paused") status.paused = pauseNotice(event.pause, event.waiting);
    if (event.type === "unpaused") status.paused = undefined;
    const message = logMessageOf(event, session);
    if (message) server.sendLoggingMessage({ logger: IDENTITY.name, ...message }).catch(() => {});
  });
  return session;
}

function answerRequests(server: Server, openedSession: () => Promise<Session>, status: Status): void {
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: servedTools(await openedSession()) }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const { name, arguments: input = {}, _meta: { progressToken } = {} } = params;
    const session = await openedSession();
    const names = servedTools(session).map((tool) => tool.name);
    if (!names.includes(name)) {
      throw new McpError(ErrorCode.InvalidParams, `There is no tool "${name}". The tools are ${names.join(", ")}.`);
    }
    const callId = `mcp_${randomUUID()}`;
    const stopFollowing =
      progressToken === undefined
        ? undefined
        : followProgress(session, { callId, taskId: input.task_id }, (progress) => {
            sendNotification({ method: "notifications/progress", params: { progressToken, ...progress } }).catch(
              () => {},
            );
          });
    try {
      const { content, isError } = await session.callTool(name, input, { callId, signal: withCause(signal) });
      const notice: Block[] = status.paused ? [{ type: "text", text: status.paused }] : [];
      return { content: [...content, ...notice].map(contentOf), isError };
    } finally {
      stopFollowing?.();
    }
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

/**
 * Gives the abort a clear reason, which goes in the stopped agent's log. The SDK's is the client's raw text, or
 * nothing.
 */
function withCause(signal: AbortSignal): AbortSignal {
  signal.throwIfAborted();
  const controller = new AbortController();
  const cause = new CoveyError("The MCP client cancelled the call.", { code: "stopped" });
  signal.addEventListener("abort", () => controller.abort(cause));
  return controller.signal;
}

function endOf(server: Server, { input, output, signal }: ServeOptions): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => resolve();
    if (signal?.aborted || input.readableEnded) end();
    signal?.addEventListener("abort", end);
    input.once("end", end).once("close", end);
    output.on("error", end);
    server.onclose = end;
  });
}

import { randomUUID } from "node:crypto";
import type { ClientEvent, SessionClient, Task } from "@covey/contracts";
import { type ApiMessage, apiMessage, Inbox, stopReasonOf, userMessage } from "@covey/internal";
import type { Cli } from "../cli.js";
import { pauseJson } from "./result.js";
import { StreamedMessage } from "./stream-events.js";

/** Prints a session's events as they happen, one JSON object a line. Call it before anything runs. */
export async function streamJson(cli: Cli, client: SessionClient, withDeltas: boolean): Promise<void> {
  const { id, cwd, model, mode, tools, mcpServers, profiles, skills, agents } = client.state;
  const print = (line: object): void => cli.printJson({ ...line, session_id: id, uuid: randomUUID() });
  print({
    type: "system",
    subtype: "init",
    cwd,
    model,
    tools,
    mcp_servers: mcpServers.map(({ name, status, needsLogin }) => ({
      name,
      status: needsLogin ? "needs-auth" : status,
    })),
    permissionMode: mode,
    agents: profiles,
    skills,
  });
  const inboxes = new Map<string, Inbox>();
  const printFor = (agentId: string | undefined, line: object): void =>
    print({ ...line, parent_tool_use_id: (agentId && client.agent(agentId)?.callId) ?? null });
  const stream = withDeltas ? replyStreams(client, printFor) : undefined;
  client.on((event) => {
    const messageId = stream?.(event);
    for (const line of linesOf(event, inboxes, messageId))
      printFor("agentId" in event ? event.agentId : undefined, line);
  });
  // A resumed session may hold mail that no agent has read yet.
  for (const { id: agentId } of agents) inboxes.set(agentId, new Inbox(await client.request("log", { agentId })));
}

/** Prints each agent's replies as `stream_event` lines. For an event that ends one, it gives the message's id. */
function replyStreams(
  client: SessionClient,
  print: (agentId: string, line: object) => void,
): (event: ClientEvent) => string | undefined {
  const open = new Map<string, StreamedMessage>();
  const messageOf = (agentId: string, model?: string): StreamedMessage => {
    const message =
      open.get(agentId) ??
      new StreamedMessage(model ?? client.agent(agentId)?.model ?? "", (event) =>
        print(agentId, { type: "stream_event", event }),
      );
    open.set(agentId, message);
    return message;
  };
  const abandon = (agentId: string): void => {
    open.get(agentId)?.abandon();
    open.delete(agentId);
  };
  return (event) => {
    if (event.type === "delta") messageOf(event.agentId).add(event);
    if (event.type === "retry") abandon(event.agentId);
    if (event.type === "closed") [...open.keys()].forEach(abandon);
    if (event.type !== "entry") return undefined;
    const { entry, agentId } = event;
    if (entry.type === "settled" || entry.type === "compacted") abandon(agentId);
    if (entry.type !== "reply") return undefined;
    const message = messageOf(agentId, entry.model);
    message.finish(entry, stopReasonOf(entry));
    open.delete(agentId);
    return message.id;
  };
}

function linesOf(event: ClientEvent, inboxes: Map<string, Inbox>, messageId: string | undefined): object[] {
  switch (event.type) {
    case "entry": {
      const inbox = inboxes.get(event.agentId) ?? new Inbox();
      inboxes.set(event.agentId, inbox);
      // Mail is printed when its agent reads it. A child's notice has its own line, `task_notification`.
      const read = inbox.apply(event).flatMap(({ entry: { mail } }) => (mail.outcome ? [] : userMessage(mail.content)));
      const own = apiMessage(event);
      const messages = read.concat(own ? { ...own, ...(messageId && { id: messageId }) } : []).map(messageLine);
      return event.task ? [taskLine(event.task), ...messages] : messages;
    }
    case "retry": {
      const { attempt, delayMs, status = null, error } = event;
      return [{ type: "system", subtype: "api_retry", attempt, retry_delay_ms: delayMs, error_status: status, error }];
    }
    case "paused":
      return [{ type: "system", subtype: "paused", ...pauseJson(event.pause), waiting: event.waiting }];
    case "unpaused":
      return [{ type: "system", subtype: "unpaused" }];
    default:
      return [];
  }
}

function messageLine(message: ApiMessage): object {
  return { type: message.role, message };
}

function taskLine({ id, callId, description, agentType, status, outputFile = "" }: Task): object {
  const isStart = status === "running";
  const subtype = isStart ? "task_started" : "task_notification";
  const details = isStart
    ? { description, subagent_type: agentType }
    : { status, output_file: outputFile, summary: `"${description}" ${status}` };
  return { type: "system", subtype, task_id: id, tool_use_id: callId, ...details };
}

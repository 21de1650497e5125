import { randomUUID } from "node:crypto";
import type { ClientEvent, Delta, SessionClient, Task } from "@covey/contracts";
import { type ApiMessage, apiMessage, Inbox, userMessage } from "@covey/internal";
import type { Cli } from "../cli.js";
import { pauseJson } from "./result.js";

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
    mcp_servers: mcpServers.map(({ name, status }) => ({ name, status })),
    permissionMode: mode,
    agents: profiles,
    skills,
  });
  const inboxes = new Map<string, Inbox>();
  client.on((event) => {
    if (event.type === "delta" && !withDeltas) return;
    for (const line of linesOf(event, inboxes)) {
      const caller = "agentId" in event ? client.agent(event.agentId)?.callId : undefined;
      print({ ...line, parent_tool_use_id: caller ?? null });
    }
  });
  // A resumed session may hold mail that no agent has read yet.
  for (const { id: agentId } of agents) inboxes.set(agentId, new Inbox(await client.request("log", { agentId })));
}

function linesOf(event: ClientEvent, inboxes: Map<string, Inbox>): object[] {
  switch (event.type) {
    case "entry": {
      const inbox = inboxes.get(event.agentId) ?? new Inbox();
      inboxes.set(event.agentId, inbox);
      // Mail is printed when its agent reads it. A child's notice has its own line, `task_notification`.
      const read = inbox.apply(event).flatMap(({ entry: { mail } }) => (mail.outcome ? [] : userMessage(mail.content)));
      const messages = read.concat(apiMessage(event) ?? []).map(messageLine);
      return event.task ? [taskLine(event.task), ...messages] : messages;
    }
    case "delta":
      return [{ type: "stream_event", event: { type: "content_block_delta", index: 0, delta: apiDelta(event) } }];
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

function apiDelta({ kind, text }: Delta): object {
  if (kind === "text") return { type: "text_delta", text };
  return kind === "reasoning"
    ? { type: "thinking_delta", thinking: text }
    : { type: "input_json_delta", partial_json: text };
}

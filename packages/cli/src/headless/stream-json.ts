import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Configuration, Delta, LogRecord, Session, SessionEvent } from "@covey/contracts";
import type { Cli } from "../cli.js";
import { apiMessage, userMessage } from "./messages.js";

/** Prints a session's events as they happen, one JSON object a line. */
export function streamJson(cli: Cli, session: Session, configuration: Configuration, withDeltas: boolean): void {
  const print = (line: object): void => cli.printJson({ ...line, session_id: session.id, uuid: randomUUID() });
  const { model, mode, prompt, mcpServers } = session.describe();
  print({
    type: "system",
    subtype: "init",
    cwd: configuration.paths.cwd,
    model,
    tools: prompt.tools.map(({ name }) => name),
    mcp_servers: mcpServers.map(({ name, status }) => ({ name, status })),
    permissionMode: mode,
    agents: configuration.profiles.filter(({ enabled }) => enabled).map(({ name }) => name),
    skills: configuration.skills.map(({ name }) => name),
  });
  const tasks = join(configuration.paths.coveyHome, "sessions", session.id, "tasks");
  session.on((event) => {
    const line = event.type === "delta" && !withDeltas ? undefined : lineOf(event, session, tasks);
    if (line && "agentId" in event)
      print({ ...line, parent_tool_use_id: session.agent(event.agentId)?.callId ?? null });
  });
}

function lineOf(event: SessionEvent, session: Session, tasks: string): object | undefined {
  if (event.type === "entry") return entryLine(event, session, tasks);
  if (event.type === "delta")
    return { type: "stream_event", event: { type: "content_block_delta", index: 0, delta: apiDelta(event) } };
  if (event.type !== "retry") return undefined;
  const { attempt, delayMs, status = null, error } = event;
  return { type: "system", subtype: "api_retry", attempt, retry_delay_ms: delayMs, error_status: status, error };
}

function entryLine(record: LogRecord, session: Session, tasks: string): object | undefined {
  const { agentId, entry } = record;
  const message = entry.type === "mail" && !entry.mail.outcome ? userMessage(entry.mail.content) : apiMessage(record);
  if (message) return { type: message.role, message };
  if (entry.type === "job") {
    const { id, callId, description } = entry.job;
    return { type: "system", subtype: "task_started", task_id: id, tool_use_id: callId, description };
  }
  const agent = session.agent(agentId);
  if (!agent?.parentId) return undefined;
  const task = { type: "system", task_id: agentId, tool_use_id: agent.callId };
  if (entry.type === "created")
    return { ...task, subtype: "task_started", description: agent.description, subagent_type: agent.type };
  if (entry.type !== "settled") return undefined;
  const { status } = entry.outcome;
  const file = agent.background ? join(tasks, agentId, "output.txt") : "";
  return {
    ...task,
    subtype: "task_notification",
    status,
    output_file: file,
    summary: `"${agent.description}" ${status}`,
  };
}

function apiDelta({ kind, text }: Delta): object {
  if (kind === "text") return { type: "text_delta", text };
  return kind === "reasoning"
    ? { type: "thinking_delta", thinking: text }
    : { type: "input_json_delta", partial_json: text };
}

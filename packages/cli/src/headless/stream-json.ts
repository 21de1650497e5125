import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { apiMessage, userMessage } from "@covey/bootstrap";
import type { Configuration, Delta, LogRecord, Session, SessionEvent } from "@covey/contracts";
import type { Cli } from "../cli.js";

type Task = { id: string; callId?: string; description: string };
type EndedTask = Task & { outputFile: string; status: string };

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
  const tasks = taskLines(session, join(configuration.paths.coveyHome, "sessions", session.id, "tasks"));
  session.on((event) => {
    if (event.type === "delta" && !withDeltas) return;
    const line = event.type === "entry" ? (messageLine(event) ?? tasks(event)) : passingLine(event);
    if (line && "agentId" in event)
      print({ ...line, parent_tool_use_id: session.agent(event.agentId)?.callId ?? null });
  });
}

/** For what is not stored. */
function passingLine(event: SessionEvent): object | undefined {
  if (event.type === "delta")
    return { type: "stream_event", event: { type: "content_block_delta", index: 0, delta: apiDelta(event) } };
  if (event.type !== "retry") return undefined;
  const { attempt, delayMs, status = null, error } = event;
  return { type: "system", subtype: "api_retry", attempt, retry_delay_ms: delayMs, error_status: status, error };
}

function messageLine(record: LogRecord): object | undefined {
  const { entry } = record;
  const message = entry.type === "mail" && !entry.mail.outcome ? userMessage(entry.mail.content) : apiMessage(record);
  return message && { type: message.role, message };
}

/** Gives `task_started` and `task_notification` for each command and each run of a child. */
function taskLines(session: Session, folder: string): (record: LogRecord) => object | undefined {
  const atWork = new Set(session.agents().flatMap(({ id, status }) => (status === "running" ? [id] : [])));
  return ({ agentId: id, entry }) => {
    if (entry.type === "job") return started(entry.job);
    if (entry.type === "note" && entry.name.startsWith("job:")) return ended(entry.value as EndedTask);
    const agent = session.agent(id);
    if (!agent?.parentId) return undefined;
    const task = { id, callId: agent.callId, description: agent.description };
    if (entry.type === "settled") {
      atWork.delete(id);
      const outputFile = agent.background ? join(folder, id, "output.txt") : "";
      return ended({ ...task, outputFile, status: entry.outcome.status });
    }
    if (atWork.has(id) || (entry.type !== "created" && entry.type !== "delivered")) return undefined;
    atWork.add(id);
    return { ...started(task), subagent_type: agent.type };
  };
}

function started({ id, callId, description }: Task): object {
  return { type: "system", subtype: "task_started", task_id: id, tool_use_id: callId, description };
}

function ended({ id, callId, description, outputFile, status }: EndedTask): object {
  const task = { type: "system", subtype: "task_notification", task_id: id, tool_use_id: callId };
  return { ...task, status, output_file: outputFile, summary: `"${description}" ${status}` };
}

function apiDelta({ kind, text }: Delta): object {
  if (kind === "text") return { type: "text_delta", text };
  return kind === "reasoning"
    ? { type: "thinking_delta", thinking: text }
    : { type: "input_json_delta", partial_json: text };
}

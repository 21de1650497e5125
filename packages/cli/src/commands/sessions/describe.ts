import type { AgentStatus, AgentSummary, SessionInfo } from "@covey/contracts";

/** In the local time zone, as `2026-01-31 14:05`. */
export function formatTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

/** An agent whose run has not ended is not running unless a process holds its session. */
export function statusOf({ status }: AgentSummary, { live }: SessionInfo): AgentStatus | "unfinished" {
  return status === "running" && !live ? "unfinished" : status;
}

export function sessionJson({ id, title, cwd, createdAt, updatedAt, live }: SessionInfo): object {
  const [created, updated] = [createdAt, updatedAt].map((at) => new Date(at).toISOString());
  return { session_id: id, title, cwd, created_at: created, updated_at: updated, live };
}

import type { SessionInfo } from "@covey/contracts";

export function sessionJson({ id, title, cwd, createdAt, updatedAt, live }: SessionInfo): object {
  const [created, updated] = [createdAt, updatedAt].map((at) => new Date(at).toISOString());
  return { session_id: id, title, cwd, created_at: created, updated_at: updated, live };
}

import type { Diagnostic } from "@covey/contracts";
import { messageOf } from "@covey/contracts";
import { isRecord } from "@covey/internal";
import { type JsonObject, readJsonObject } from "../files/json-file.js";
import type { InstallContext } from "../install-context.js";
import type { PluginContents } from "../plugins/inspect.js";

export type ImportClient = "claude" | "zcode";

/** One thing in another client's set-up. */
export interface ImportItem {
  from: ImportClient;
  kind: "marketplace" | "plugin" | "mcp-server" | "rule" | "memory" | "agent-state";
  name: string;
  /** A project's things stay in that project, where its rules and servers wait for trust. */
  scope: "user" | "project";
  /** `new` until it is copied; `present` if Covey has one of that name already. */
  status: "new" | "present" | "skipped" | "imported" | "failed";
  /** What it is, or why it was skipped or failed. */
  note?: string;
  /** What a plugin brings. */
  contents?: PluginContents;
}

export interface Step {
  item: ImportItem;
  /** Only a `new` item has it. It overwrites nothing, even if Covey's set-up has changed since the plan. */
  copy?(): Promise<unknown>;
}

export interface Planning extends InstallContext {
  from: ImportClient;
  /** The names of the profiles that Covey has. */
  agents: readonly string[];
  diagnostics: Diagnostic[];
}

type Subject = Pick<ImportItem, "kind" | "name" | "scope" | "contents">;

export function step(
  { from }: Planning,
  subject: Subject,
  note: string | undefined,
  copy: Step["copy"] | "present",
): Step {
  const item = { from, ...subject, note };
  return copy === "present" ? { item: { ...item, status: "present" } } : { item: { ...item, status: "new" }, copy };
}

export function skipped({ from }: Planning, subject: Subject, note: string): Step {
  return { item: { from, ...subject, status: "skipped", note } };
}

/** Another client's file. One that cannot be read is reported and counts as empty. `~/.claude.json` grows large. */
export async function foreignJson({ diagnostics }: Planning, path: string): Promise<JsonObject> {
  try {
    return (await readJsonObject(path, 200)) ?? {};
  } catch (error) {
    diagnostics.push({ path, severity: "error", message: `${messageOf(error)} Nothing is imported from it.` });
    return {};
  }
}

/** The object at a path of keys; an empty one if there is none. */
export function objectAt(value: unknown, ...keys: string[]): JsonObject {
  const found = keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
  return isRecord(found) ? found : {};
}

export function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string").map((item) => item.trim()) : [];
}

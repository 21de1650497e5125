import { stripVTControlCharacters } from "node:util";
import type { Diagnostic, Pause, ToolCall } from "@covey/contracts";

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_950 ? `${(tokens / 1000).toFixed(1)}k` : `${(tokens / 1_000_000).toFixed(2)}M`;
}

export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return "cost unknown";
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.1 ? 4 : 2)}`;
}

export function formatDuration(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

/** A call in a few words, such as `Read src/a.ts`. */
export function formatCall({ name, input }: ToolCall): string {
  const subject = ["file_path", "command", "pattern", "url", "query", "description", "to"].map((key) => input[key]);
  return [name, subject.find((value) => typeof value === "string")?.slice(0, 200)].filter(Boolean).join(" ");
}

/** In the local time zone, as `2026-01-31 14:05`. */
export function formatTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

export function formatDiagnostic({ path, line, severity, message }: Diagnostic): string {
  return `${severity}: ${path}${line ? `:${line}` : ""}: ${message}`;
}

/** Such as `at 14:05, in 1h 58m`, in the local time zone. Another day's time has its date. */
export function formatReset(resetsAt: number, now = Date.now()): string {
  const [day, time] = formatTime(resetsAt).split(" ");
  const when = formatTime(now).startsWith(`${day} `) ? `at ${time}` : `on ${day} at ${time}`;
  const left = formatDuration(Math.ceil(Math.max(0, resetsAt - now) / 1000) * 1000).replace(".0s", "s");
  return `${when}, in ${left}`;
}

/** Which limit was reached, and when it resets. */
export function formatPause({ message, resetsAt }: Pause, now = Date.now()): string {
  const reset = resetsAt === undefined ? "No time was given for the reset" : `It resets ${formatReset(resetsAt, now)}`;
  return `Paused at a usage limit. ${message.trim().replace(/\.$/, "")}. ${reset}.`;
}

/** A command's output without terminal escapes, which mean nothing to a model, and NULs, which providers reject. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\0", "\u2400").trimEnd();
}

import type { Diagnostic } from "@covey/contracts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Limits {
  /** For a server to start and list its tools. */
  startMs: number;
  /** For a call to answer or report progress. */
  silenceMs: number;
  /** Of one result's text. */
  outputBytes: number;
}

const BYTES_PER_TOKEN = 4;
/** A timer set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Reads the variables that Claude Code users know. */
export function readLimits(env: Environment, report: (diagnostic: Diagnostic) => void): Limits {
  const read = (name: string, unit: string, fallback: number): number => {
    const text = env[name]?.trim();
    if (!text) return fallback;
    if (/^\d+$/.test(text) && Number(text) > 0) return Math.min(Number(text), LONGEST_TIMER_MS);
    const message = `${JSON.stringify(text)} is not a positive whole number of ${unit}, so ${fallback} is used.`;
    report({ path: name, severity: "warning", message });
    return fallback;
  };
  return {
    startMs: read("MCP_TIMEOUT", "milliseconds", 30_000),
    silenceMs: read("MCP_TOOL_TIMEOUT", "milliseconds", 600_000),
    outputBytes: read("MAX_MCP_OUTPUT_TOKENS", "tokens", 25_000) * BYTES_PER_TOKEN,
  };
}

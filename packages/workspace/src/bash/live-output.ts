import { StringDecoder } from "node:string_decoder";
import type { Host, ShellCommand, ShellResult } from "@covey/contracts";

const INTERVAL_MS = 100;
/** Of a flood, observers get the end of each interval. The result has the rest. */
const MAX_CHARACTERS = 8000;

/** Runs a command, and tells observers what it prints meanwhile. One that ends at once sends no event. */
export async function runObserved(
  command: ShellCommand,
  { host, agentId, callId }: { host: Host; agentId: string; callId: string },
): Promise<ShellResult> {
  const decoder = new StringDecoder();
  let text = "";
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    if (text) host.emit({ type: "tool_output", agentId, callId, text: text.toWellFormed() });
    text = "";
    timer = undefined;
  };
  const onOutput = (chunk: Uint8Array): void => {
    text = (text + decoder.write(chunk)).slice(-MAX_CHARACTERS);
    timer ??= setTimeout(flush, INTERVAL_MS);
  };
  try {
    return await host.ports.shell.run({ ...command, onOutput });
  } finally {
    clearTimeout(timer);
  }
}

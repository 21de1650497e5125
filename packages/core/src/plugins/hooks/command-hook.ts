import type { HookBinding, PluginInfo } from "@covey/contracts";
import { fillOptions, openQuote, optionVariable } from "@covey/internal";
import { type HookRun, MAX_OUTPUT_BYTES, SHELL_OWNER } from "./call.js";
import { isForeign, pluginOf } from "./origin.js";
import { type HookVerdict, verdictOf } from "./verdict.js";

/** A first line of output with which a hook says that nothing need wait for it. */
const GOES_ASYNC = /^\s*\{[^\n]*"async"\s*:\s*true[^\n]*\n/;

export async function runCommand(
  { hook, host, agent, input, timeoutMs, signal }: HookRun,
  env: Record<string, string>,
  onAsync: () => void,
): Promise<HookVerdict> {
  const decoder = new TextDecoder();
  let printed = "";
  let hasLine = false;
  const onStdout = (chunk: Uint8Array): void => {
    if (printed.length < MAX_OUTPUT_BYTES) printed += decoder.decode(chunk, { stream: true });
    if (hasLine || !chunk.includes(10)) return;
    hasLine = true;
    if (isAsyncLine(printed)) onAsync();
  };
  const result = await host.ports.shell.run({
    command: commandOf(hook, env, pluginOf(hook, host.configuration)),
    cwd: agent.state.spec.cwd,
    owner: SHELL_OWNER,
    env,
    stdin: `${input}\n`,
    timeoutMs,
    maxOutputBytes: MAX_OUTPUT_BYTES,
    signal,
    ...(isForeign(hook, host.configuration) && { onStdout }),
  });
  const stdout = isAsyncLine(printed) ? printed.replace(GOES_ASYNC, "") : printed;
  return verdictOf(hook, { ...result, stdout: stdout || result.stdout });
}

function isAsyncLine(text: string): boolean {
  try {
    return JSON.parse(GOES_ASYNC.exec(text)?.[0] ?? "{}").async === true;
  } catch {
    return false;
  }
}

function commandOf(
  { command, args }: HookBinding,
  env: Record<string, string>,
  plugin?: PluginInfo,
): string | string[] {
  if (args) {
    const withVariables = (word: string): string =>
      word.replace(/\$\{(CLAUDE_\w+)\}/g, (written, name: string) => env[name] ?? written);
    return [command, ...args].map(withVariables).map((word) => (plugin ? fillOptions(word, plugin) : word));
  }
  if (!plugin) return command;
  // The shell is given the variable and never the value, which it would read as code.
  return fillOptions(command, plugin, (_value, key, at) => {
    const [quote, variable] = [openQuote(command.slice(0, at)), `\${${optionVariable(key)}}`];
    return quote === '"' ? variable : quote === "'" ? `'"${variable}"'` : `"${variable}"`;
  });
}

import { fillOptions } from "@covey/internal";
import { type HookRun, inTime, MAX_OUTPUT_BYTES, SHELL_OWNER } from "./call.js";
import { pluginOf } from "./origin.js";
import { failed, type HookVerdict, TOO_LATE, verdictOfOutput } from "./verdict.js";

const VARIABLE = /\$\{(\w+)\}|\$(\w+)/g;

/** Posts the input. The body of a 2xx answer is read as a command's output is; no status blocks by itself. */
export async function runHttp(run: HookRun, env: Record<string, string>): Promise<HookVerdict> {
  const { hook, host, input } = run;
  const plugin = pluginOf(hook, host.configuration);
  const values = await allowedValues(run, env);
  const headers = Object.entries(hook.headers ?? {}).flatMap(([name, written]) => {
    if (/^(content-length|transfer-encoding)$/i.test(name)) return [];
    const text = written.replace(
      VARIABLE,
      (_, braced?: string, bare?: string) => values.get(braced ?? bare ?? "") ?? "",
    );
    return [[name.toLowerCase(), (plugin ? fillOptions(text, plugin) : text).replace(/[\r\n\0]/g, "")]];
  });
  const response = await inTime(run, (signal) =>
    host.ports.web.request({
      url: plugin ? fillOptions(hook.command, plugin) : hook.command,
      headers: { "content-type": "application/json", ...Object.fromEntries(headers) },
      body: input,
      maxBytes: MAX_OUTPUT_BYTES,
      timeoutMs: run.timeoutMs,
      signal,
    }),
  );
  if (!response) return failed(hook, TOO_LATE);
  const body = new TextDecoder().decode(response.body);
  if (response.status >= 300) return failed(hook, `was answered with HTTP ${response.status}: ${body.slice(0, 200)}`);
  return verdictOfOutput(hook, body);
}

/** They come from the shell's environment, so a header can carry no more than a command could: no provider key. */
async function allowedValues(
  { hook, host, agent, signal }: HookRun,
  env: Record<string, string>,
): Promise<Map<string, string>> {
  const names = (hook.allowedEnvVars ?? []).filter((name) => /^[a-z_]\w*$/i.test(name));
  if (names.length === 0) return new Map();
  const command = `printf '%s\\0' ${names.map((name) => `"$${name}"`).join(" ")}`;
  const { stdout } = await host.ports.shell.run({
    command,
    cwd: agent.state.spec.cwd,
    owner: SHELL_OWNER,
    env,
    signal,
  });
  const values = stdout.split("\0");
  return new Map(names.map((name, at) => [name, values[at] ?? ""]));
}

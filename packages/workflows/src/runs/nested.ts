import { resolve } from "node:path";
import { type Agent, CoveyError, defineTool, type Host, textOf, toolInputs } from "@covey/contracts";
import type { Script } from "../notes.js";
import type { RequestOf } from "../sandbox/messages.js";
import { loadFile, loadSaved } from "../scripts/load.js";
import { findWorkflow, noSuchWorkflow } from "../scripts/saved.js";
import { assertNotDenied } from "./denial.js";

interface Call {
  agent: Agent;
  callId: string;
  signal: AbortSignal;
}

/** The script that `workflow(name)` or `workflow({scriptPath})` means. */
export async function nestedScript(host: Host, request: RequestOf<"workflow">, call: Call): Promise<Script> {
  const { name, scriptPath } = request;
  const saved = typeof name === "string" ? findWorkflow(host.configuration, name) : undefined;
  if (typeof name === "string" && !saved) throw noSuchWorkflow(host.configuration, name);
  if (!saved && typeof scriptPath !== "string") throw new CoveyError("workflow() takes a name, or {scriptPath}.");
  const script = await (saved ? loadSaved(host, saved) : readAs(host, String(scriptPath), call));
  await assertNotDenied(host, call.agent, script);
  return script;
}

/** A script may read no file that its agents could not. */
async function readAs(host: Host, name: string, { agent, callId, signal }: Call): Promise<Script> {
  let loading: Promise<Script> | undefined;
  const read = defineTool({
    name: "Read",
    description: "",
    input: toolInputs.Read,
    effect: "read",
    access: ({ file_path }) => [{ kind: "read", path: file_path }],
    async run({ file_path }) {
      loading = loadFile(host, file_path, false);
      return (await loading).text;
    },
  });
  const input = { file_path: resolve(agent.state.spec.cwd, name) };
  const { content } = await host.runStep(agent, read, input, { callId, signal, wait: (work) => work });
  if (!loading) throw new CoveyError(textOf(content), { code: "denied" });
  return loading;
}

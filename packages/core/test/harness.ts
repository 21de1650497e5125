// Opens real sessions in this process, on in-memory ports, in virtual time and with a scripted model.
// `testing` depends on core, so core cannot list it in turn: vitest.shared.js finds it, and `workspace`, in their source.
import type { AgentSummary, RunResult } from "@covey/contracts";
import {
  type ModelCallRequest,
  type Script,
  type ScriptedModel,
  type TestCovey,
  type TestCoveyOptions,
  testCovey,
} from "@covey/testing";
import { workspacePlugin } from "@covey/workspace";
import { onTestFinished } from "vitest";

export { billedShare, costOf, count, once, profile, range, read, until, wordy } from "./helpers.js";

export const BYPASS = { session: { permissionMode: "bypassPermissions" } } as const;

/** A session with Read, Write, Edit and Bash, in a project that holds a README. It is closed when the test ends. */
export async function open({ plugins = [], files, ...options }: TestCoveyOptions = {}): Promise<TestCovey> {
  const covey = await testCovey({
    ...options,
    plugins: [workspacePlugin({ env: {} }), ...plugins],
    files: { "README.md": "# scratch\n", ...files },
  });
  onTestFinished(covey.close);
  return covey;
}

export interface Played extends ScriptedModel, Pick<TestCovey, "session" | "ports" | "events"> {
  result: RunResult;
  children: AgentSummary[];
}

/** One prompt in a new session, in which the root must complete. Gives the model's log, with the rest beside it. */
export async function play(
  script: Script<ModelCallRequest>,
  { prompt, ...options }: TestCoveyOptions & { prompt?: string } = {},
): Promise<Played> {
  const { run, model, session, ports, events } = await open({ ...options, script });
  const result = await run(prompt);
  if (result.status !== "completed") throw new Error(`The root did not complete: ${JSON.stringify(result)}`);
  return Object.assign(model, { result, session, ports, events, children: session.agents().slice(1) });
}

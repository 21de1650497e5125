import { call, type TestCovey, type TestCoveyOptions, testCovey } from "@covey/testing";
import { onTestFinished } from "vitest";
import { runWorkflow, type WorkflowOptions, type WorkflowResult, workflowsPlugin } from "../src/index.js";

export const script = (body: string, name = "w") =>
  `export const meta = { name: "${name}", description: "For a test", phases: [{ title: "Find" }, { title: "Fix" }] };\n${body}\n`;

export const submit = (value: Record<string, unknown>) => call("submit_result", value);

export interface Rig extends TestCovey {
  /** Saves the body as w.js, and runs that. */
  flow(body: string, options?: Partial<WorkflowOptions>): Promise<WorkflowResult>;
  /** The markers of the agents whose model was called, once for each call. */
  asked(): string[];
}

export async function rig(options: TestCoveyOptions = {}): Promise<Rig> {
  const covey = await testCovey({ ...options, plugins: [workflowsPlugin(), ...(options.plugins ?? [])] });
  onTestFinished(covey.close);
  return Object.assign(covey, {
    async flow(body: string, given: Partial<WorkflowOptions> = {}) {
      await covey.ports.files.write("/project/w.js", script(body));
      return runWorkflow(covey.session, { workflow: "w.js", ...given });
    },
    asked: () => covey.model.requests.map(({ agent }) => agent),
  });
}

/** What a script returns, if it needs no agent. */
export async function evaluate(body: string): Promise<unknown> {
  const { result, cause } = await (await rig()).flow(body);
  if (cause) throw new Error(cause.message);
  return result;
}

import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import {
  CoveyError,
  type Destination,
  defineTool,
  type Host,
  type ShellResult,
  textOf,
  textOutput,
  toolInputs,
  type Worktree,
} from "@covey/contracts";
import { confinedIn, digest, FINAL_REFUSAL } from "@covey/internal";
import type { Call } from "./call.js";

export const CHECK_REFUSED = "check_refused";

/** The most that Bash allows. */
const TIMEOUT_MS = 600_000;
const MAX_OUTPUT_BYTES = 8000;

/** Runs a landing's check on merged trees, each at most once, and each in a new scratch copy. */
export class Check {
  readonly command: string;
  readonly warnings: string[] = [];
  readonly #host: Host;
  readonly #call: Call;
  readonly #failures = new Map<string, string | undefined>();

  constructor(host: Host, call: Call, command: string) {
    this.command = command;
    this.#host = host;
    this.#call = call;
  }

  get runs(): number {
    return this.#failures.size;
  }

  /** Its output, if it fails. Rejects with the code `CHECK_REFUSED` if it may not run. */
  async failure(destination: Destination, tree: string): Promise<string | undefined> {
    if (this.#failures.has(tree)) return this.#failures.get(tree);
    this.#call.onProgress?.(`Running the check (run ${this.runs + 1}).`);
    const failure = await destination.withCopy(tree, async (copy) => {
      const { setup } = this.#host.configuration.settings.worktrees ?? {};
      const fault = setup && (await this.#run(setup, copy, copy.path));
      if (fault) this.warnings.push(`worktrees.setup failed in the sandbox of the check: ${fault.slice(-500)}`);
      return this.#run(this.command, copy, copy.cwd);
    });
    this.#failures.set(tree, failure);
    return failure;
  }

  /** To middleware, hooks and the gate it is the Bash call of a child whose worktree is the copy. */
  async #run(command: string, copy: Worktree, cwd: string): Promise<string | undefined> {
    const host = this.#host;
    const { agent, signal, callId, wait } = this.#call;
    const { paths } = host.configuration;
    const owner = `landing:${copy.path}`;
    const saveOutput = { path: join(host.folder, "outputs", `landing-${digest(copy.path, command)}.txt`) };
    let result: ShellResult | undefined;
    const bash = defineTool({
      name: "Bash",
      description: "",
      input: toolInputs.Bash,
      access: (input) => [{ kind: "shell", command: input.command, cwd }],
      async run(input, { confinement: { sandbox } }) {
        const limits = { timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES, saveOutput, signal };
        const keepVisible = [copy.path, paths.projectRoot, paths.coveyHome];
        const env = { COVEY_CHECKOUT: copy.origin, GIT_TERMINAL_PROMPT: "0", PAGER: "cat" };
        result = await host.ports.shell.run({
          command: input.command,
          cwd,
          owner,
          env,
          sandbox,
          keepVisible,
          ...limits,
        });
        return textOutput(outputOf(result, copy), result.exitCode !== 0);
      },
    });
    const { confinedTo } = confinedIn(agent.state.spec.ceiling, copy);
    const input = { command, description: "Check the merged changes" };
    const { content } = await host
      .runStep(agent, bash, input, { callId, signal, wait, confinedTo })
      .finally(() => host.ports.shell.release(owner).then(() => host.ports.files.remove(saveOutput.path)));
    signal.throwIfAborted();
    if (result) return result.exitCode === 0 ? undefined : textOf(content);
    // A person who asked for the landing needs the reason, but not what a model is told to do next.
    const refusal = this.#call.approved ? textOf(content).replace(FINAL_REFUSAL, "").trimEnd() : textOf(content);
    throw new CoveyError(`The check could not be run. ${refusal}`, { code: CHECK_REFUSED });
  }
}

/** The copy will be gone, so its paths are given from the root of the project. */
function outputOf({ stdout, stderr, overflow, timedOut, exitCode }: ShellResult, copy: Worktree): string {
  const ending = timedOut ? "It was ended after ten minutes." : `Exit code ${exitCode ?? "none: it was killed"}`;
  const parts = [stdout, overflow ? `[Cut here.]\n${overflow.tail}` : "", stderr, `[${ending}]`];
  const text = parts
    .map((part) => part.trimEnd())
    .filter(Boolean)
    .join("\n");
  return stripVTControlCharacters(text).replaceAll("\0", "").replaceAll(copy.path, ".");
}

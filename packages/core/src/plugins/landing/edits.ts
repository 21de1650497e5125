// A landing is an edit. Hooks see each file as an `Edit` or a `Write`, and the gate judges each path.
import { join } from "node:path";
import {
  type ChangedFile,
  type Destination,
  defineTool,
  type HookedCall,
  type Host,
  TOOL_HOOKS,
  type Tool,
  textOf,
  textOutput,
  toolInputs,
  z,
} from "@covey/contracts";
import type { Call } from "./call.js";

/** One child's change, merged: it takes the tree `from` to `tree`. */
export interface Step {
  id: string;
  from: string;
  tree: string;
  files: ChangedFile[];
}

/** Its aliases let a rule or a profile that names either editing tool speak for it. */
const EDITS = defineTool({
  name: "Land",
  aliases: ["Edit", "Write"],
  description: "",
  input: z.object({ agents: z.array(z.string()), files: z.array(z.string()) }),
  access: ({ files }) => files.map((path) => ({ kind: "write", path, ofLink: true })),
  run: () => "",
});

interface Screened {
  refusal?: string;
  advice?: HookedCall["advice"];
  calls: { call: HookedCall; notes: string[] }[];
}

export class Edits {
  readonly #host: Host;
  readonly #call: Call;
  readonly #screened = new Map<string, Screened>();
  /** A child's id and a path, for each that the person has approved. */
  readonly #approved = new Set<string>();

  constructor(host: Host, call: Call) {
    this.#host = host;
    this.#call = call;
  }

  /** Why each step that may not land is refused. The person gets one question for all that need approval. */
  async refusals(steps: readonly Step[], destination: Destination): Promise<Map<string, string>> {
    const { agent } = this.#call;
    const refusals = new Map<string, string>();
    const asking: Step[] = [];
    let asked: HookedCall["advice"];
    for (const step of steps.filter(({ files }) => files.length > 0)) {
      const { refusal, advice } = await this.#screen(step, destination);
      const input = inputOf([step], destination);
      const { decision } = await this.#host.permissions.assess({ agent, tool: EDITS, input, advice });
      if (refusal) refusals.set(step.id, refusal);
      else if (decision === "allow" || (decision === "ask" && this.#isApproved(step))) continue;
      else if (decision === "ask" && this.#host.canAsk) {
        asking.push(step);
        if (advice?.decision === "ask") asked = advice;
      } else await this.#submit([step], destination, advice, refusals);
    }
    // Without a refused change, those after it may merge differently.
    if (refusals.size === 0 && asking.length > 0) await this.#submit(asking, destination, asked, refusals);
    return refusals;
  }

  /** Runs the PostToolUse hooks for what has been written, and gives what hooks had to say. */
  async written(steps: readonly Step[]): Promise<string[]> {
    const said: string[] = [];
    for (const { call, notes } of steps.flatMap((step) => this.#screened.get(keyOf(step))?.calls ?? [])) {
      const output = await this.#host.use(TOOL_HOOKS)?.after(call, textOutput(""), notes);
      said.push(textOf(output?.content ?? []).trim());
    }
    return [...new Set(said)].filter(Boolean);
  }

  async #submit(steps: Step[], destination: Destination, advice: HookedCall["advice"], refusals: Map<string, string>) {
    const { agent, signal, callId, wait } = this.#call;
    const options = { signal, callId, wait, advice, gateOnly: true };
    const { isError, content } = await this.#host.runStep(agent, EDITS, inputOf(steps, destination), options);
    signal.throwIfAborted();
    for (const { id, files } of steps) {
      if (isError) refusals.set(id, textOf(content));
      else for (const { path } of files) this.#approved.add(`${id}:${path}`);
    }
  }

  #isApproved({ id, files }: Step): boolean {
    return files.every(({ path }) => this.#approved.has(`${id}:${path}`));
  }

  async #screen(step: Step, destination: Destination): Promise<Screened> {
    const screened = this.#screened.get(keyOf(step)) ?? (await this.#runHooks(step, destination));
    this.#screened.set(keyOf(step), screened);
    return screened;
  }

  async #runHooks({ from, tree, files }: Step, destination: Destination): Promise<Screened> {
    const host = this.#host;
    const { agent, signal, callId, approved } = this.#call;
    const hooks = host.use(TOOL_HOOKS);
    const calls: Screened["calls"] = [];
    const advices: HookedCall["advice"][] = [];
    for (const { change, path } of files) {
      const tool = hookedTool(change === "added" ? "Write" : "Edit");
      if (!hooks?.applyTo(agent, tool)) break;
      const [file_path, text] = [join(destination.root, path), await destination.text(tree, path)];
      const input =
        change === "added"
          ? { file_path, content: text }
          : { file_path, old_string: await destination.text(from, path), new_string: text };
      const call = { agent, host, tool, callId, input, signal };
      const screened = await hooks.before(call);
      if ("refusal" in screened) return { refusal: `${path}: ${textOf(screened.refusal.content)}`, calls };
      if (JSON.stringify(screened.input) !== JSON.stringify(input))
        return { refusal: `${path}: A hook would rewrite this edit, and a change lands whole or not at all.`, calls };
      advices.push(screened.advice);
      calls.push({ call, notes: screened.notes });
    }
    const isAllowed = approved || (advices.length > 0 && advices.every(Boolean));
    const asks = advices.find((advice) => advice?.decision === "ask");
    return { advice: asks ?? (isAllowed ? { decision: "allow" } : undefined), calls };
  }
}

/** A hook that matches any of the editing tools sees every file. */
function hookedTool(name: "Edit" | "Write"): Tool {
  return defineTool<{ file_path: string }>({
    name,
    aliases: ["Edit", "Write", "MultiEdit"],
    description: "",
    input: toolInputs[name],
    access: ({ file_path }) => [{ kind: "write", path: file_path }],
    run: () => "",
  });
}

function inputOf(steps: readonly Step[], { root }: Destination): z.infer<typeof EDITS.input> {
  const files = steps.flatMap((step) => step.files.map(({ path }) => join(root, path)));
  return { agents: steps.map(({ id }) => id), files: [...new Set(files)] };
}

function keyOf({ id, from, tree }: Step): string {
  return `${id}:${from}:${tree}`;
}

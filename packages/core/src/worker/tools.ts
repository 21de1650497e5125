import type { ScreenedCall } from "@covey/contracts";
import {
  type Middleware,
  type Tool,
  type ToolContext,
  type ToolInvocation,
  type ToolOutput,
  textOutput,
} from "@covey/contracts";
import type { PermissionHooks } from "@covey/internal";
import { z } from "zod";
import { isOfferable } from "../authority/index.js";
import { type Input, isInMemory } from "../plugins/remote/paths.js";
import { beyondWorker } from "../plugins/remote/prompts.js";
import type { Policy, RelayedPermission, RunManifest } from "../plugins/remote/protocol.js";
import type { Link } from "./link.js";
import type { PathMap } from "./path-map.js";

type Next = (invocation: ToolInvocation) => Promise<ToolOutput>;

interface RemoteToolsOptions {
  manifest: RunManifest;
  link: Link;
  pathMap: PathMap;
  terms(): Policy;
  refusal(call: ToolInvocation): Promise<string | undefined>;
}

/** Decides where each of a remote child's calls runs, and who has a say in it before the gate. */
export class RemoteTools {
  /** For the offered tools that this worker lacks. Listed last, they take no name that it has. */
  readonly standIns: Tool[];
  readonly #options: RemoteToolsOptions;
  readonly #approved = new WeakSet<Input>();

  constructor(options: RemoteToolsOptions) {
    this.#options = options;
    this.standIns = options.manifest.tools.map(({ name, effect, server }) => {
      const run: Tool["run"] = (input, context) => this.#askParent(name, input, context);
      return { name, effect, server, description: name, input: z.record(z.string(), z.unknown()), run };
    });
  }

  runsAtParent(tool: Tool, input: Input): boolean {
    const { tools, spec } = this.#options.manifest;
    const isParents = tools.some((each) => each.name === tool.name && each.isParents);
    return isParents || this.standIns.includes(tool) || isInMemory(input, spec);
  }

  /** Outside the worker's own hooks, so that they have the last word. */
  readonly route: NonNullable<Middleware["tool"]> = (invocation, next) => {
    const { pathMap, terms } = this.#options;
    const input = invocation.input as Input;
    if (this.runsAtParent(invocation.tool, input)) return this.#callAtParent(invocation);
    const here = { ...invocation, input: pathMap.inputHere(input) };
    return terms().hooked.includes(invocation.tool.name) ? this.#hooked(here, next) : next(here);
  };

  /** Inside them, where the input is final. An approval counts only if it is the parent's, of this very input. */
  readonly narrow: NonNullable<Middleware["tool"]> = async (invocation, next) => {
    const { tool, advice } = invocation;
    const parsed = tool.input.safeParse(invocation.input);
    const refusal = parsed.success ? await this.#options.refusal({ ...invocation, input: parsed.data }) : undefined;
    if (refusal) return refuse(invocation, refusal);
    const stands = advice?.decision !== "allow" || this.#approved.has(invocation.input as Input);
    return next(stands ? invocation : { ...invocation, advice: undefined });
  };

  /** The gate here knows when a call would ask, and the parent has the hooks that may answer. */
  readonly permissionHooks: PermissionHooks = {
    has: () => this.#options.terms().asksHooks === true,
    permission: async (call, rules) => {
      const { link, pathMap, refusal } = this.#options;
      const { tool, callId, signal } = call;
      const asked = { callId, tool: tool.name, input: pathMap.inputAtParent(call.input as Input), rules: [...rules] };
      const answer = await call.wait(link.ask<RelayedPermission>({ for: "hooks permission", ...asked }, signal));
      if (answer.decision !== "allow") return answer.decision === "deny" ? answer : undefined;
      const input = answer.input && pathMap.inputHere(answer.input);
      // This worker's own limits have seen only the first input.
      const parsed = tool.input.safeParse(input);
      const beyond = input && parsed.success ? await refusal({ ...call, input: parsed.data }) : undefined;
      return beyond
        ? { decision: "deny", reason: beyondWorker(beyond) }
        : { decision: "allow", input, async grant() {} };
    },
  };

  async #hooked(invocation: ToolInvocation, next: Next): Promise<ToolOutput> {
    const { link, pathMap } = this.#options;
    const { tool, callId, signal } = invocation;
    const call = { callId, tool: tool.name };
    const asked = pathMap.inputAtParent(invocation.input as Input);
    const screened = await invocation.wait(
      link.ask<ScreenedCall>({ for: "hooks before", ...call, input: asked }, signal),
    );
    if ("refusal" in screened) return screened.refusal;
    const { advice, notes } = screened;
    const input = pathMap.inputHere(screened.input as Input);
    if (advice?.decision === "allow") this.#approved.add(input);
    const output = await next({ ...invocation, input, advice });
    return link.ask({ for: "hooks after", ...call, input, output, notes }, signal);
  }

  async #callAtParent(invocation: ToolInvocation): Promise<ToolOutput> {
    const { agent, host, tool, callId, repeatable } = invocation;
    if (!isOfferable(tool, agent.state.spec, agent.depth, host.configuration)) {
      return refuse(invocation, `${tool.name} is left out`);
    }
    if (!repeatable) await agent.append({ type: "intent", callId });
    return this.#askParent(tool.name, invocation.input, invocation);
  }

  #askParent(tool: string, input: unknown, { callId, signal }: ToolContext): Promise<ToolOutput> {
    return this.#options.link.ask({ for: "tool", callId, tool, input: input as Input }, signal);
  }
}

function refuse({ host, agent, callId, tool, input }: ToolInvocation, refusal: string): ToolOutput {
  const reason = beyondWorker(refusal);
  host.emit({ type: "denied", agentId: agent.id, callId, tool: tool.name, input, reason });
  return textOutput(reason, true);
}

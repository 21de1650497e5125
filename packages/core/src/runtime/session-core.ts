import type { Agent, AgentSpec, ApprovalRequest, Host, ModelRef } from "@covey/contracts";
import type { LiveAgent } from "../kernel/agent.js";
import type { Tree } from "../kernel/tree.js";
import type { Contexts } from "./contexts.js";
import type { Models } from "./models.js";
import type { Registry } from "./registry.js";

/** One turn's own model or credential. It is never stored. */
export interface OneOff {
  model?: ModelRef;
  subagentModel?: string;
  credential?: { provider: string; apiKey: string };
}

/** What the parts of the runtime know of their session, beyond what plugins do. */
export interface SessionCore extends Host {
  readonly root: LiveAgent;
  readonly tree: Tree;
  readonly models: Models;
  readonly registry: Registry;
  readonly approvals: {
    readonly isWaiting: boolean;
    pending(): ApprovalRequest[];
    pausing(): ApprovalRequest[] | undefined;
  };
  readonly contexts: Contexts;
  readonly oneOffs: Map<Agent, OneOff>;
  /** Whether the agent's model is called from this process. Throws if its driver is missing. */
  needsModel(spec: Pick<AgentSpec, "driver">): boolean;
  modelOf(agent: Agent): ModelRef;
  /** A turn's own key goes only to the provider that it was given for. */
  oneOffKey(agent: Agent, model: ModelRef): string | undefined;
  /** How observers know a call. */
  callLabel(agent: Agent, callId: string): { source: "root" | "subagent"; id: string };
}

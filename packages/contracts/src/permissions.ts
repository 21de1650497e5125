import type { Agent } from "./agent.js";
import type { PermissionMode, Sandbox } from "./authority.js";
import type { AgentDraft } from "./host.js";
import type { AgentSpec } from "./log.js";
import type { ToolInvocation } from "./middleware.js";
import type { Tool } from "./tool.js";

/** What a plugin may ask of the gate. Rules are in Claude Code's syntax. */
export interface Permissions {
  /** Whether the tool lies within the ceiling of the agent that is being drafted. */
  admits(tool: Pick<Tool, "name" | "effect" | "scope" | "server">, draft: Pick<AgentDraft, "spec" | "depth">): boolean;
  /** What the settings say of a call that is written like a rule, such as `Agent(Explore)`. Nothing is run. */
  explain(call: string): Promise<{ decision: "allow" | "ask" | "deny"; reason: string }>;
  /** What the gate would say of a call now. Nobody is asked, and no event is sent. */
  assess(
    call: Pick<ToolInvocation, "agent" | "tool" | "input" | "advice">,
  ): Promise<{ decision: "allow" | "ask" | "deny"; reason: string }>;
  /** Whether a rule speaks of a call. It is matched as a deny rule would be. */
  matches(rule: string, call: Pick<ToolInvocation, "agent" | "tool" | "input">): Promise<boolean>;
  /**
   * Says of an absolute path, which need not exist, whether a `Read` deny rule of the settings or of this ceiling names
   * it. A rule about the project covers the ceiling's worktree too.
   */
  deniedFiles(spec: Pick<AgentSpec, "ceiling">): Promise<(path: string) => boolean>;
  /**
   * The sandbox for a program of the agent's whose acts the gate will not see. It can write only in a worktree, and only
   * if the agent may edit there. Throws if no sandbox could keep it within the agent's ceiling.
   */
  sandbox(agent: Agent): Promise<Sandbox>;
  /** The most that the profiles of the agent, and of the children above it, have approved. */
  standingMode(agent: Agent): PermissionMode;
  /** Approves rules for one agent until its run ends. It lifts no ceiling, and no deny or ask rule. */
  approveForRun(agent: Agent, rules: readonly string[]): Promise<void>;
  /** Keeps the rules that the person approved in an answer with this scope. */
  remember(rules: readonly string[], scope: "once" | "session" | "always" | undefined): Promise<void>;
}

import type { ToolInvocation } from "@covey/contracts";
import { Assessor } from "./assessor.js";
import { rootCeiling } from "./ceiling.js";

/**
 * Whether a rule speaks of a call, as a hook's `if` asks. It is matched like a deny rule: any command of a line counts,
 * wrappers are seen through, and a line that cannot be read matches.
 */
export async function ruleCovers(
  rule: string,
  invocation: Pick<ToolInvocation, "agent" | "host" | "tool" | "input">,
): Promise<boolean> {
  const { configuration, ports } = invocation.host;
  const { name, aliases, server } = invocation.tool;
  // In a worktree, a rule about the checkout speaks of the copy too.
  const { confinedTo } = invocation.agent.state.spec.ceiling;
  const rules = [{ behavior: "deny", rule, source: "a condition", base: configuration.paths.projectRoot }] as const;
  const verdict = await new Assessor({ ...configuration, rules }, ports).assess(
    {
      ceiling: { ...rootCeiling(), confinedTo },
      depth: 0,
      latitude: "bypassPermissions",
      planning: false,
      builds: false,
      grants: [],
    },
    { name, aliases, server },
    invocation.tool.access?.(invocation.input, invocation) ?? [],
  );
  return verdict.rule?.text === rule;
}

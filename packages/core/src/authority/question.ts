import type { ApprovalSubject, ToolInvocation } from "@covey/contracts";
import type { Assessment } from "./assessor.js";

type Permission = Extract<ApprovalSubject, { kind: "permission" }>;

/** How the same call would fare with more rules, or in `acceptEdits` mode. */
type Suppose = (change: { rules?: string[]; acceptEdits?: boolean }) => Promise<Assessment>;

/** What the person is asked. A wider answer is offered only if it would have spared them this very question. */
export async function permissionQuestion(
  invocation: ToolInvocation,
  { reason, why, suggestions, wider, always }: Assessment,
  suppose: Suppose,
): Promise<Permission> {
  const { tool, input, host } = invocation;
  const settles = async (change: Parameters<Suppose>[0]): Promise<boolean> =>
    !always && (await suppose(change)).decision === "allow";
  const isWider = wider.some((rule) => !suggestions.includes(rule)) && (await settles({ rules: wider }));
  const isEdit =
    tool.name !== "Bash" &&
    (host.root.state.spec.mode ?? "default") === "default" &&
    (await settles({ acceptEdits: true }));
  // A call that cannot be previewed says why when it runs.
  const display = await (async () => tool.preview?.(input, invocation))().catch(() => undefined);
  return {
    kind: "permission",
    tool: tool.name,
    input,
    reason,
    rules: suggestions,
    ...(why && { why }),
    ...(isWider && { wider }),
    ...(isEdit && { isEdit }),
    ...(display && { display: host.redact(display) }),
  };
}

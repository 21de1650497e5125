import { dirname } from "node:path";
import { type ApprovalSubject, codeOf, type Display, messageOf, type ToolInvocation } from "@covey/contracts";
import { escapePath, isWithin } from "@covey/internal";
import type { Assessment } from "./assessor.js";

type Permission = Extract<ApprovalSubject, { kind: "permission" }>;

/** How the same call would fare with more rules, or in `acceptEdits` mode. */
type Suppose = (change: { rules?: string[]; acceptEdits?: boolean }) => Promise<Assessment>;

/**
 * What the person is asked. A wider answer is offered only if it would have spared them this very question.
 * Throws if the tool says that the call can only fail.
 */
export async function permissionQuestion(
  invocation: ToolInvocation,
  assessment: Assessment,
  suppose: Suppose,
): Promise<Permission> {
  const { tool, input, host } = invocation;
  const { reason, why, suggestions, always } = assessment;
  const wider =
    tool.name === "Read"
      ? assessment.wider.map((rule) => folderRule(rule, host.configuration.paths.userHome))
      : assessment.wider;
  const settles = async (change: Parameters<Suppose>[0]): Promise<boolean> =>
    !always && (await suppose(change)).decision === "allow";
  const isWider = wider.some((rule) => !suggestions.includes(rule)) && (await settles({ rules: wider }));
  const isEdit =
    tool.name !== "Bash" &&
    (host.root.state.spec.mode ?? "default") === "default" &&
    (await settles({ acceptEdits: true }));
  const display = await (async () => tool.preview?.(input, invocation))().catch((error: unknown): Display => {
    if (codeOf(error) === "will_fail") throw error;
    // Any other error may quote what the agent has not yet been allowed to read, so only the person sees it.
    return { text: `As things stand, it will fail: ${messageOf(error).split(/(?<=\.)\s/)[0]}` };
  });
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

/** Who reads one file of a library reads its neighbours next. A hidden folder, or one that holds much else, is not offered. */
function folderRule(rule: string, userHome: string): string {
  const folder = dirname(/^Read\(\/(\/.*)\)$/s.exec(rule)?.[1]?.replace(/\\(.)/gs, "$1") ?? "/");
  const isBroad = folder.split("/").length < 4 || isWithin(userHome, folder) || /\/\.[^/]*$/.test(folder);
  return isBroad ? rule : `Read(${escapePath(folder)}/**)`;
}

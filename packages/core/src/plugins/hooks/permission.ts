import { isDeepStrictEqual } from "node:util";
import { codeOf, messageOf, PERMISSION_MODES, z } from "@covey/contracts";
import { diagnose, type PermissionAnswer } from "@covey/internal";
import type { HookRunner } from "./runner.js";
import { applying, type Call, stopAgent } from "./tool-hooks.js";
import { toolFields } from "./tool-input.js";

const updateSchema = (): z.ZodType<Update> =>
  z.union([
    z.object({
      type: z.literal("addRules"),
      behavior: z.literal("allow"),
      rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })),
      destination: z.string().optional(),
    }),
    z.object({ type: z.literal("setMode"), mode: z.enum(PERMISSION_MODES).exclude(["bypassPermissions", "auto"]) }),
  ]);

type Update =
  | { type: "addRules"; rules: { toolName: string; ruleContent?: string }[]; destination?: string }
  | { type: "setMode"; mode: "default" | "acceptEdits" | "plan" };

/** Fires PermissionRequest for a call that would ask. `rules` are those that the person would be offered. */
export async function requestPermission(
  runner: HookRunner,
  call: Call,
  rules: readonly string[],
): Promise<PermissionAnswer | undefined> {
  const hooks = await applying("PermissionRequest", call);
  if (hooks.length === 0) return undefined;
  const { tool_name, tool_input } = await toolFields(call);
  const suggestion = { type: "addRules", behavior: "allow", destination: "session", rules: rules.map(ruleValue) };
  const fields = { tool_name, tool_input, permission_suggestions: rules.length > 0 ? [suggestion] : [] };
  const verdicts = await runner.each(hooks, { ...call, fields });

  const halt = verdicts.find((verdict) => verdict.halt)?.halt;
  if (halt) stopAgent(call, halt);
  const reason = verdicts.find(({ block }) => block)?.block ?? halt;
  if (reason) return { decision: "deny", reason: `A hook blocked this call: ${reason}` };
  const approvals = verdicts.filter(({ advice }) => advice?.decision === "allow");
  if (approvals.length === 0) return undefined;
  const input = approvals.findLast(({ updatedInput }) => updatedInput)?.updatedInput;
  return {
    decision: "allow",
    ...(input && !isDeepStrictEqual(input, tool_input) && { input }),
    async grant() {
      for (const update of approvals.flatMap(({ updatedPermissions = [] }) => updatedPermissions))
        await apply(update, call);
    },
  };
}

function ruleValue(rule: string): object {
  const [, toolName = rule, ruleContent] = /^([^(]+)\((.*)\)$/s.exec(rule) ?? [];
  return { toolName, ruleContent };
}

async function apply(given: unknown, { host }: Call): Promise<void> {
  const { data: update } = updateSchema().safeParse(given);
  if (!update) {
    const message = `A hook can add allow rules, or set the mode to default, acceptEdits or plan. This has no effect: ${JSON.stringify(given).slice(0, 200)}`;
    return diagnose(host, "warning", "PermissionRequest hook", message);
  }
  if (update.type === "setMode") return host.root.append({ type: "changed", spec: { mode: update.mode } });
  const rules = update.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : toolName,
  );
  await host.permissions
    .remember(rules, update.destination?.endsWith("Settings") ? "always" : "session")
    .catch((error: unknown) => {
      if (codeOf(error) !== "bad_rule") throw error;
      diagnose(host, "warning", "PermissionRequest hook", `Its rules are not added. ${messageOf(error)}`);
    });
}

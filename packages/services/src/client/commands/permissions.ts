import { type CommandResult, CoveyError, type PermissionRule } from "@covey/contracts";
import { transplant } from "@covey/internal";
import type { CommandContext } from "./command.js";

const BEHAVIORS = ["deny", "ask", "allow"] as const;
const FORM = /^(?:(remove|show)\s+)?(allow|ask|deny)\s+(.+)$/s;
const EFFECTS = { allow: "runs without asking", ask: "always asks", deny: "is refused" };

/** Lists the rules in the order in which they decide, and adds or removes one. */
export async function permissions(context: CommandContext, typed: string): Promise<CommandResult> {
  if (!typed) return ruleList(context);
  const [, action, word, rule] = FORM.exec(typed) ?? [];
  const behavior = BEHAVIORS.find((each) => each === word);
  if (!behavior || !rule) {
    const forms = "/permissions allow|ask|deny RULE, or /permissions remove allow|ask|deny RULE";
    throw new CoveyError(`Write ${forms}. A rule looks like Bash(npm test *) or Edit(src/**).`, { code: "usage" });
  }
  if (action === "show") return ruleDetails(context, behavior, rule);
  await context.session.changeRule({ action: action ? "remove" : "add", behavior, rule });
  if (!action) return { kind: "done", text: `From now on, in this project, ${rule} ${EFFECTS[behavior]}.` };
  const others = sourcesOf(context, behavior, rule);
  const warning = `It still holds, from ${others.join(" and ")}.`;
  return { kind: "done", text: `Removed the ${behavior} rule ${rule}.`, ...(others.length > 0 && { warning }) };
}

function ruleList(context: CommandContext): CommandResult {
  const rules = context.session.rules();
  const options = BEHAVIORS.flatMap((behavior) =>
    [...new Set(rules.filter((each) => each.behavior === behavior).map(({ rule }) => rule))].map((rule) => ({
      label: `${behavior} ${rule}`,
      detail: sourcesOf(context, behavior, rule).join(", "),
      value: `show ${behavior} ${rule}`,
    })),
  );
  const order = options.length > 0 ? "Deny goes before ask, and ask before allow." : "There are no rules yet.";
  return {
    kind: "choice",
    title: "Permissions",
    text: `The mode is ${context.state.mode}. ${order}`,
    options,
    other: "allow, ask or deny, and a rule, such as: allow Bash(npm test *)",
  };
}

function ruleDetails(context: CommandContext, behavior: PermissionRule["behavior"], rule: string): CommandResult {
  return {
    kind: "choice",
    title: `${behavior} ${rule}`,
    text: `What it covers ${EFFECTS[behavior]}. From ${sourcesOf(context, behavior, rule).join(" and ")}.`,
    options: [
      { label: "Keep it", value: "" },
      { label: "Remove it", value: `remove ${behavior} ${rule}` },
    ],
  };
}

function sourcesOf({ session }: CommandContext, behavior: string, rule: string): string[] {
  const { projectRoot, userHome } = session.configuration.paths;
  const shown = (source: string): string => {
    if (source === "session") return "this session";
    if (!source.startsWith("/")) return source;
    return source.startsWith(`${projectRoot}/`)
      ? source.slice(projectRoot.length + 1)
      : (transplant(source, userHome, "~") ?? source);
  };
  const found = session.rules().filter((each) => each.behavior === behavior && each.rule === rule);
  return [...new Set(found.map(({ source }) => shown(source)))];
}

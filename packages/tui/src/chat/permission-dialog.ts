import type { ApprovalAnswer, ApprovalSubject } from "@covey/contracts";
import { type PermissionView, permissionChoices, prefixOf, prefixRule } from "@covey/services";
import type { Dialogs } from "../dialogs/dialogs.js";
import type { Option } from "../dialogs/menu.js";
import { diffLines } from "../text/diff.js";
import { highlight } from "../text/highlight.js";
import { BOLD, DIM, type Line, oneLineSpan, prefixLines, span, widthOf } from "../text/line.js";
import { wrap } from "../text/wrap.js";
import { countsOf, diffOf } from "../transcript/call-lines.js";
import { pathSpan } from "../transcript/change-lines.js";

type Permission = Extract<ApprovalSubject, { kind: "permission" }>;

/** A longer subject goes in the body, which scrolls, so that none of it is cut off. */
const MAX_TITLE_SUBJECT = 60;
/** So much of the request stays in view while the person says what to do instead. */
const REMINDER_ROWS = 12;

export async function askPermission(
  dialogs: Dialogs,
  who: Line,
  subject: Permission,
  view: PermissionView,
): Promise<ApprovalAnswer> {
  const diff = view.body && diffOf(view.body);
  const named = [pathSpan(view.subject, BOLD), ...(diff ? countsOf(diff) : [])];
  const isInTitle = widthOf(named) <= MAX_TITLE_SUBJECT;
  const title = [...who, span(" wants to "), oneLineSpan(view.action), ...(isInTitle ? [span(" "), ...named] : [])];
  if (view.inWorktree) title.push(span(" in its worktree"));
  const body = (width: number): Line[] => [
    ...(isInTitle ? [] : wrap(named, width, { exact: true })),
    ...(diff ? diffLines(diff, width, diff) : []),
    ...detailLines(view, width),
  ];
  const reminder = (width: number): Line[] => [...wrap(title, width), ...body(width)].slice(0, REMINDER_ROWS);
  let rules = subject.wider ?? subject.rules;
  for (;;) {
    const options: Option<ApprovalAnswer | "explain" | "prefix">[] = [
      ...permissionChoices(subject, rules).map(({ label, answer }) => ({ label, value: answer })),
      { label: "No, and say what to do instead", value: "explain" },
    ];
    if (view.command && rules.some(prefixOf))
      options.push({ label: "Change the prefix that 2 and 3 allow…", value: "prefix" });
    const choice = await dialogs.choose({ title, body, options, escape: "deny" });
    if (choice === "prefix") rules = await editPrefixes(dialogs, rules, view.command ?? "");
    else if (choice !== "explain") return choice ?? { decision: "deny" };
    else {
      const message = await dialogs.ask({ title: "What should it do instead?", body: reminder });
      if (message !== undefined) return { decision: "deny", message: message || undefined, skipRest: true };
    }
  }
}

/** Esc leaves them all as they were. */
async function editPrefixes(dialogs: Dialogs, rules: string[], command: string): Promise<string[]> {
  const edited: string[] = [];
  for (const rule of rules) {
    const initial = prefixOf(rule);
    const question = {
      title: "Allow commands that start with",
      body: (width: number) => commandLines(command, width),
      initial,
    };
    const changed =
      initial === undefined ? rule : await dialogs.askUntil(question, (typed) => prefixRule(typed, initial, command));
    if (changed === undefined) return rules;
    edited.push(changed);
  }
  return edited;
}

function detailLines({ action, command, files = [], fields, note, why }: PermissionView, width: number): Line[] {
  const exact = { exact: true };
  const bar = span("│ ", DIM);
  const fieldLines = ([name, value]: PermissionView["fields"][number]): Line[] => {
    if (name === "script" && action.includes("workflow"))
      return prefixLines(bar, wrap(highlight(value, "js"), width - 2, exact), bar);
    return wrap(command && name === "description" ? [span(value, DIM)] : [span(`${name}: `, DIM), span(value)], width);
  };
  return [
    ...(command ? commandLines(command, width) : []),
    ...files.flatMap((path) => prefixLines(span("  "), wrap([pathSpan(path, BOLD)], width - 2, exact))),
    ...(note ? wrap([span(note, { color: "yellow" })], width) : []),
    ...fields.flatMap(fieldLines),
    ...(why ? wrap([span(`Asked because ${why}.`, { color: "yellow" })], width) : []),
  ];
}

function commandLines(command: string, width: number): Line[] {
  return prefixLines(span("$ ", DIM), wrap(highlight(command, "bash"), width - 2, { exact: true }));
}

// A request for permission as a front end puts it: what is wanted, said once, and the answers to offer.
import { resolve } from "node:path";
import {
  type ApprovalAnswer,
  type ApprovalRequest,
  type ApprovalSubject,
  CoveyError,
  type SessionClient,
} from "@covey/contracts";
import { isWithin, parseRule, plural } from "@covey/internal";
import { type CallBody, callTitle, changeOf, reworded } from "./call-view.js";

type Permission = Extract<ApprovalSubject, { kind: "permission" }>;

export interface PermissionView {
  /** What the agent wants to do, such as `edit`, and to what. */
  action: string;
  subject: string;
  command?: string;
  body?: CallBody;
  /** The file is a copy in the agent's worktree, and not the person's own. */
  inWorktree?: boolean;
  /** The files that a landing would write. */
  files?: string[];
  /** The rest of the input, since the answer holds for all of it. */
  fields: [name: string, value: string][];
  /** What the tool itself says of the call. */
  note?: string;
  /** Why it is asked, if there is more to that than that no rule covers it. */
  why?: string;
}

export interface PermissionChoice {
  kind: "once" | "session" | "always" | "deny";
  label: string;
  answer: ApprovalAnswer;
}

const ACTIONS: Readonly<Record<string, string>> = {
  Bash: "run",
  Read: "read",
  Edit: "edit",
  Write: "write",
  Glob: "find",
  Grep: "search for",
  WebFetch: "fetch",
  WebSearch: "search the web for",
  Land: "land",
  Workflow: "run the workflow",
  Skill: "use the skill",
};

export async function permissionView(
  client: SessionClient,
  { agentId, depth }: ApprovalRequest["origin"],
  { tool, input, why, display }: Permission,
): Promise<PermissionView> {
  const [first] = depth > 0 ? await client.request("log", { agentId }) : [];
  const spec = first?.entry.type === "created" ? first.entry.spec : undefined;
  const cwd = spec?.cwd ?? client.state.cwd;
  const values: Record<string, unknown> = Object(input);
  const call = { name: tool, input: values };
  const { title, subject } = callTitle(call, { cwd, nameOf: (id) => client.agent(id)?.description });
  const fields = (...shown: string[]): PermissionView["fields"] =>
    fieldsOf(values).filter(([name]) => !shown.includes(name));
  const action = Object.hasOwn(ACTIONS, tool) ? ACTIONS[tool] : undefined;
  const diff = display?.diff && ({ type: "diff", diff: display.diff } as const);
  const note = display?.text && reworded(display.text, cwd);
  if (!action) return { action: "use", subject: title, body: diff, note, fields: fields(), why };

  if (tool === "Bash") {
    const where = cwd === client.state.cwd ? "a command" : "a command in its worktree";
    const how = [
      values.run_in_background && " in the background",
      values.dangerouslyDisableSandbox && ", outside the sandbox",
    ];
    const rest = fields("command", "timeout", "run_in_background", "dangerouslyDisableSandbox");
    return {
      action: `run ${where}${how.filter(Boolean).join("")}`,
      subject: "",
      command: String(values.command),
      fields: rest,
      why,
    };
  }
  if (tool === "Land" && Array.isArray(values.files)) {
    const files = values.files.map(String).map((path) => (isWithin(path, cwd) ? path.slice(cwd.length + 1) : path));
    return { action: `land ${plural(files.length, "file")} from`, subject, files, fields: [], why };
  }
  if (tool === "Workflow") {
    // A saved one's arguments are all that there is to judge, and read better one by one than as JSON.
    const { args, ...others } = values;
    const isByField = Object.keys(others).join() === "name" && args?.constructor === Object;
    return {
      action: subject ? action : "run a workflow script",
      subject,
      note,
      fields: isByField ? fieldsOf(args) : fields("name"),
      why,
    };
  }
  const change = changeOf(call);
  if (!change)
    return {
      action,
      subject,
      fields: fields("file_path", "url", "query", "pattern", "path", "glob", "skill", "agents"),
      why,
    };
  // The diff's path is where a link leads.
  const path = diff?.diff.path ?? subject;
  return {
    action,
    subject: !diff && values.replace_all ? `${path} (every occurrence)` : path,
    body: diff ?? change,
    inWorktree: Boolean(spec?.extras.worktree) && isWithin(resolve(cwd, path), cwd),
    note,
    fields: [],
    why,
  };
}

function fieldsOf(values: object): PermissionView["fields"] {
  return Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""),
  ]);
}

/** The first always allows once. `rules` are those that a lasting answer would add. */
export function permissionChoices(subject: Permission, rules = subject.wider ?? subject.rules): PermissionChoice[] {
  const lasting = (scope: "session" | "always", label: string): PermissionChoice[] =>
    rules.length > 0 ? [{ kind: scope, label, answer: { decision: "allow", scope, rules } }] : [];
  const what =
    rules === subject.rules && subject.tool === "Bash" ? "this command" : describeRules(rules, subject.tool === "Bash");
  const edits: PermissionChoice = {
    kind: "session",
    label: "Yes, and accept all edits in this session",
    answer: { decision: "allow", acceptEdits: true },
  };
  return [
    { kind: "once", label: "Yes", answer: { decision: "allow" } },
    ...(subject.isEdit ? [edits] : lasting("session", `Yes, and allow ${what} in this session`)),
    ...lasting("always", `Yes, and always allow ${subject.isEdit ? what : "that"} in this project`),
    { kind: "deny", label: "No", answer: { decision: "deny" } },
  ];
}

/** The command, or its start, that a rule covers. Undefined for a rule about something else. */
export function prefixOf(rule: string): string | undefined {
  const { tool, specifier } = parseRule(rule);
  return tool === "Bash" ? specifier?.replace(/ \*$/, "").replace(/\\([\\*()])/g, "$1") : undefined;
}

/**
 * The rule for commands that start as the person typed, in place of the prefix `offered`. Throws unless it covers the
 * same command of the line.
 */
export function prefixRule(typed: string, offered: string, line: string): string {
  const prefix = typed
    .trim()
    .replace(/[ :]\*$/, "")
    .replace(/\s+/g, " ");
  const isSameProgram = prefix.split(" ")[0] === offered.split(" ")[0];
  const commands = line.split(/[\n;&|()`]/).map((command) => ` ${command.replace(/\s+/g, " ")} `);
  if (prefix !== offered && !(isSameProgram && commands.some((command) => command.includes(` ${prefix} `))))
    throw new CoveyError(`Give the first words of the command that starts with ${offered}.`, { code: "usage" });
  return `Bash(${prefix.replace(/[\\*()]/g, "\\$&")} *)`;
}

function describeRules(rules: readonly string[], isCommand: boolean): string {
  const described = rules.map((rule) => {
    const { tool, specifier } = parseRule(rule);
    if (specifier === undefined) return tool === "Workflow" ? "any workflow" : "this tool";
    if (tool === "Bash") return `"${prefixOf(rule)}${specifier.endsWith(" *") ? " …" : ""}"`;
    if (tool === "WebFetch") return "this site";
    if (tool === "Workflow" || tool === "Skill") return `the ${tool.toLowerCase()} ${specifier}`;
    if (tool !== "Edit" && tool !== "Read") return rule;
    const verb = tool === "Edit" ? "changing" : "reading";
    const path = specifier.replace(/^\/(?=\/)/, "").replace(/\\(.)/gs, "$1");
    if (path.endsWith("/**")) return `${verb} in ${path.slice(0, -3)}`;
    // Beside a command, nothing else says which file is meant.
    if (isCommand) return `${verb} ${path}`;
    return `${verb} ${rules.length === 1 ? "this path" : "these paths"}`;
  });
  return [...new Set(described)].join(" and ");
}
